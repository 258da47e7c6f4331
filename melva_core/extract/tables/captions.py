"""Finds a table's title: its own caption, the title line above it, or the heading that it stands under."""

import re
from functools import cache
from itertools import islice, pairwise

from lxml.etree import _Element as Element

from melva_core.document.content import read_content
from melva_core.document.document import Document
from melva_core.extract.text_features import describe_text

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_PARAGRAPHS = ("p", "ul", "ol", "dl", "pre", "blockquote")
_TITLE_NAME = re.compile(r"title|caption", re.IGNORECASE)
_ASIDE_NAME = re.compile(r"\b(?:aside|tip|note|warning|caution|admonition|callout|alert)\b", re.IGNORECASE)
_RECENT_HEADINGS = 8
_WRAPPERS = 4
_TITLE_ELEMENTS = 40
_LONGEST_TITLE = 160


def own_caption(document: Document, table: Element, *, unhide: bool) -> str | None:
    """Returns the table's `caption`, that of the figure around it, or its accessible name."""
    caption = table.find("caption")
    parent = table.getparent()
    if caption is None and parent is not None and parent.tag == "figure":
        caption = parent.find("figcaption")
    text = "" if caption is None else read_content(document, caption, unhide=unhide).text
    return text or " ".join(table.get("aria-label", "").split()) or None


def nearest_headings(document: Document, tables: list[Element]) -> dict[Element, str]:
    """Returns the title line right above each of these tables, or else the heading that it stands under."""
    wanted = set(tables)
    found: dict[Element, str] = {}
    headings: list[Element] = []

    @cache
    def text_of(element: Element) -> str:
        return read_content(document, element).text

    for element in document.root.iter(*_HEADINGS, *{str(table.tag) for table in tables}):
        if element in wanted:
            recent = list(islice(filter(text_of, reversed(headings)), _RECENT_HEADINGS))
            above = _block_above(element)
            own = (each for each in recent if not _heads_another_box(each, element, above))
            heading = next(own, recent[0] if recent else None)
            found[element] = _title_line(document, above) or ("" if heading is None else text_of(heading))
        elif element.tag in _HEADINGS:
            headings.append(element)
    return found


def _block_above(table: Element) -> Element | None:
    """Returns the element whose text comes right before the table, or before the wrappers around it."""
    for element in islice((table, *table.iterancestors()), _WRAPPERS):
        if element.tag in ("td", "th", "li"):
            break
        for earlier in islice(element.itersiblings(preceding=True), 3):
            if (earlier.tail or "").strip():
                return None
            if _has_text(earlier):
                return earlier
        if (parent := element.getparent()) is None or (parent.text or "").strip():
            break
    return None


def _title_line(document: Document, block: Element | None) -> str:
    """Returns the text of a block that is one short line, and is bold or named as a title."""
    if block is None or block.tag not in ("p", "div", "b", "strong", "span", "center", "header"):
        return ""
    if next(islice(block.iter(), _TITLE_ELEMENTS, None), None) is not None:
        return ""
    content = read_content(document, block)
    if content.breaks or content.tables or content.controls or content.headings or content.link_share > 0.5:
        return ""
    is_named = _TITLE_NAME.search(block.get("class", "")) is not None
    is_bold = content.bold_share > 0.9 and describe_text(content.text)[0].letters > 0.5
    return content.text if (is_named or is_bold) and len(content.text) <= _LONGEST_TITLE else ""


def _heads_another_box(heading: Element, table: Element, above: Element | None) -> bool:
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
            return box is not above or _ASIDE_NAME.search(names) is not None
    return False


def _has_text(element: Element) -> bool:
    return element.tag not in ("script", "style") and any(text.strip() for text in element.itertext())
