"""Finds a table's title: its caption, title line or heading, and the subtitles under that."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import islice, pairwise

from lxml.etree import _Element as Element

from melva_core.document.content import Content, read_content
from melva_core.document.document import Document
from melva_core.extract.text_features import describe_text
from melva_core.values.scale_lines import closing_scale, is_scale_line
from melva_core.values.words import COLONS, collapse

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_PARAGRAPHS = ("p", "ul", "ol", "dl", "pre", "blockquote")
_TITLE_NAME = re.compile(r"title|caption", re.IGNORECASE)
_ASIDE_NAME = re.compile(r"\b(?:aside|tip|note|warning|caution|admonition|callout|alert)\b", re.IGNORECASE)
_BRACKETED = re.compile(r"[(（].{1,160}[)）]")
_LINE_TAGS = ("p", "div", "b", "strong", "span", "center", "header", "small", "i", "em", "font")
_SUBTITLES = 3
_RECENT_HEADINGS = 8
_WRAPPERS = 4
_EMPTY_ELEMENTS = 200  # Anchors and blank lines.
_TITLE_ELEMENTS = 40
_LONGEST_TITLE = 160

_ReadLine = Callable[[Element | None], Content | None]


def own_caption(document: Document, table: Element, *, unhide: bool) -> str | None:
    """Returns the table's `caption`, that of the figure around it, or its accessible name."""
    caption = next(table.iterchildren("caption"), None)
    parent = table.getparent()
    if caption is None and parent is not None and parent.tag == "figure":
        caption = parent.find("figcaption")
    text = "" if caption is None else read_content(document, caption, unhide=unhide).text
    return text or " ".join(table.get("aria-label", "").split()) or None


class Titles:
    """What stands above the tables of a page. It is read once, and only for a table that is asked about."""

    def __init__(self, document: Document, tables: list[Element]) -> None:
        self._headings: list[Element] = []
        self._before: dict[Element, int] = {}  # How many of them stand before each table.
        self._text_of = cache(lambda heading: read_content(document, heading).text)
        self._read: _ReadLine = cache(partial(_read_line, document))
        self._above = cache(partial(_lines_above, self._read))
        wanted = set(tables)
        for element in (
            document.root.iter(*_HEADINGS, *{str(table.tag) for table in tables}) if tables else ()
        ):
            if element in wanted:
                self._before[element] = len(self._headings)
            elif element.tag in _HEADINGS:
                self._headings.append(element)
        self._sharing = Counter(self._before.values())

    def heading(self, table: Element) -> str:
        """Returns the title line right above a table, or else the heading that it stands under."""
        if title := _title_line(self._read, self._above(table)[1]):
            return title
        earlier = map(self._headings.__getitem__, reversed(range(self._before[table])))
        last = ""
        for heading in islice(filter(self._text_of, earlier), _RECENT_HEADINGS):
            if not _heads_another_box(heading, table):
                return self._text_of(heading)
            last = last or self._text_of(heading)
        return last

    def lead_in(self, table: Element) -> str:
        """Returns the sentence that announces a table, if others stand under the same heading."""
        block = self._above(table)[1]
        content = self._read(block)
        if not content or self._sharing[self._before[table]] < 2 or _title_line(self._read, block):
            return ""
        is_lead_in = content.text.endswith(COLONS) or closing_scale(content.text)
        return content.text.rstrip(":：. ") if is_lead_in and len(content.text) <= _LONGEST_TITLE else ""

    def subtitles(self, table: Element) -> list[str]:
        """Returns the bracketed and scale lines right above a table, and a scale that ends the one before."""
        lines, block = self._above(table)
        content = self._read(block)
        if content and (scale := closing_scale(content.text)):
            return [scale, *lines]
        if block is not None and _title_line(self._read, block):  # Such as a period, under the scale.
            return [*filter(is_scale_line, self._above(block)[0]), *lines]
        return lines


def whole_caption(title: str | None, subtitles: Iterable[str]) -> str | None:
    """Returns the title, followed in brackets by each subtitle that it does not hold yet."""
    caption = title or ""
    for line in subtitles:
        if line not in caption:
            caption += f" {line}" if _BRACKETED.fullmatch(line) else f" ({line.rstrip(':')})"
    return caption.lstrip() or None


def _lines_above(read: _ReadLine, table: Element) -> tuple[list[str], Element | None]:
    """Returns the subtitles right above the table, from the top down, and the block above them."""
    lines: list[str] = []
    block = _block_above(table)
    while block is not None and len(lines) < _SUBTITLES:
        content = read(block)
        if content is None or content.links or not _is_subtitle(content):
            break
        lines.insert(0, content.text)
        block = _block_above(block)
    return lines, block


def _is_subtitle(content: Content) -> bool:
    if _BRACKETED.fullmatch(content.text):
        return True
    return is_scale_line(content.text) and not content.breaks


def _read_line(document: Document, block: Element | None) -> Content | None:
    """Reads a block if it holds a little text and nothing else."""
    if block is None or block.tag not in _LINE_TAGS:
        return None
    if next(islice(block.iter(), _TITLE_ELEMENTS, None), None) is not None:
        return None
    content = read_content(document, block)
    return None if content.tables or content.controls else content


def _block_above(table: Element) -> Element | None:
    """Returns the element whose text comes right before the table, or before the wrappers around it."""
    for element in islice((table, *table.iterancestors()), _WRAPPERS):
        if element.tag in ("td", "th", "li"):
            break
        for passed, earlier in enumerate(element.itersiblings(preceding=True)):
            if passed > _EMPTY_ELEMENTS or (earlier.tail or "").strip():
                return None
            if _has_text(earlier):
                return earlier
        if (parent := element.getparent()) is None or (parent.text or "").strip():
            break
    return None


def _title_line(read: _ReadLine, block: Element | None) -> str:
    """Returns the text of a block that is one short line, and is bold or named as a title."""
    content = read(block)
    if block is None or content is None or content.headings or content.link_share > 0.5:
        return ""
    if content.breaks:  # Only a bold title with its scale under it.
        is_title = content.style.bold and closing_scale(content.text) and len(content.text) <= _LONGEST_TITLE
        return content.text if is_title else ""
    is_named = _TITLE_NAME.search(block.get("class", "")) is not None
    is_bold = content.bold_share > 0.9 and describe_text(content.text)[0].letters > 0.5
    return content.text if (is_named or is_bold) and len(content.text) <= _LONGEST_TITLE else ""


def _heads_another_box(heading: Element, table: Element) -> bool:
    """Whether a heading belongs to a box, such as a tip, that has its own text and ends before the table."""
    if heading.tag == "h1":
        return False
    around_table = set(table.iterancestors())
    for inner, box in pairwise((heading, *heading.iterancestors())):
        if box in around_table or box.tag in ("td", "th", "header", "hgroup"):
            break
        if any(after.tag in _PARAGRAPHS and _has_text(after) for after in inner.itersiblings()):
            # Right above the table, a heading with a line under it is as likely the head of its card.
            names = f"{box.tag!s} {box.get('class', '')} {box.get('role', '')}"
            return box is not _block_above(table) or _ASIDE_NAME.search(names) is not None
    return False


def _has_text(element: Element) -> bool:
    return element.tag not in ("script", "style") and any(map(collapse, element.itertext()))
