"""What a reader sees inside an element: its text, links and the like."""

import re

from melva_core.page.document import Document
from melva_core.page.engine import Element
from melva_core.page.model import Content, Style

# What these hold is code, or a fallback that a browser does not show.
_OPAQUE = frozenset(
    {"script", "style", "noscript", "template", "iframe", "noembed", "noframes", "video", "audio", "title"}
    | {"desc", "annotation", "annotation-xml", "canvas"}
)
_CONTROLS = frozenset({"input", "select", "button", "textarea"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_SPECIAL = _OPAQUE | _CONTROLS | _HEADINGS | {"a", "img", "svg", "br", "table", "details"}
_TABLE_ROLES = ("table", "grid", "treegrid")
_UNSEEN = re.compile("[\xad\u200b\u2060\ufeff]")  # Soft hyphens and other hints on where to break lines.
_MARK = re.compile(r"[\[(].{0,40}[\])]|.{0,8}|[\W\d]*", re.S)


def read_content(document: Document, element: Element, *, unhide: bool = False) -> Content:
    """With `unhide`, read as if the element's table and all around it were shown, as for a hidden tab."""
    style = document.style(element)
    if not style.displayed and (not unhide or _hidden_within_table(document, element)):
        return Content("", (), style, 0.0, 0.0, 0, 0, 0, 0, 0, 0)
    reveal = unhide and not style.visible and not document.style(_table_of(element)).visible
    if not len(element) and element.tag not in _SPECIAL:
        text = _collapse(element.text or "") if style.visible or reveal else ""
        return Content(text, (), style, float(style.bold and bool(text)), 0.0, 0, 0, 0, 0, 0, 0)
    return _Reader(document, reveal).read(element, style)


class _Reader:
    """One walk over an element, with a stack of its own because pages nest deeper than Python."""

    def __init__(self, document: Document, reveal: bool) -> None:
        self.document, self.reveal = document, reveal
        self.parts: list[str] = []
        self.links: list[str] = []
        self.alts: list[str] = []
        self.first: Style | None = None
        self.at_break = False
        self.characters = self.bold = self.linked = 0
        self.images = self.controls = self.breaks = self.elements = self.tables = self.headings = 0

    def read(self, element: Element, style: Style) -> Content:
        self._walk(element, style)
        text = _collapse("".join(self.parts) if self.characters else " ".join(self.alts))
        total = self.characters or 1
        return Content(
            text,
            tuple(self.links),
            self.first or style,
            self.bold / total,
            self.linked / total,
            self.images,
            self.controls,
            self.breaks,
            self.elements,
            self.tables,
            self.headings,
        )

    def _walk(self, top: Element, top_style: Style) -> None:
        style_of = self.document.style
        # Each entry is an element to enter, or one to leave, with the style and the link around it.
        stack: list[tuple[Element, Style | None, Style, Element | None]] = [(top, None, top_style, None)]
        while stack:
            node, entered, around, link = stack.pop()
            if entered is None:
                style = style_of(node)
                if node is top or not (style.hidden or (style.raised and _is_footnote_mark(node, link))):
                    stack.append((node, style, around, link))
                    self._enter(node, style, link, node is not top, stack)
                    continue
            elif entered.block:
                self.at_break = True
            if node is not top and (tail := node.tail) and not _is_folded(node.getparent()):
                self._add(tail, around, link)

    def _enter(
        self,
        node: Element,
        style: Style,
        link: Element | None,
        inner: bool,
        stack: list[tuple[Element, Style | None, Style, Element | None]],
    ) -> None:
        tag, text = node.tag, node.text
        seen = style.visible or self.reveal
        self.elements += seen and inner
        self.at_break |= style.block or tag == "br"
        if tag in _SPECIAL:
            if tag in _OPAQUE:
                return
            if tag == "a" and (href := node.get("href")) is not None:
                link = node
                if seen:
                    self.links.append(self.document.resolve(href))
            elif seen:
                self._count(node, inner)
            if tag == "select":
                self._add(f" {_selected(node)} ", style, link)
                return
            if _is_folded(node):
                text = None
        if text:
            self._add(text, style, link)
        if len(node):
            stack.extend([(child, None, style, link) for child in reversed(node)])

    def _count(self, node: Element, inner: bool) -> None:
        tag = node.tag
        if tag in ("img", "svg") or (tag == "input" and node.get("type", "").lower() == "image"):
            self.images += 1
            self.alts.append(node.get("alt") or node.get("aria-label") or node.findtext("title") or "")
        self.controls += tag in _CONTROLS
        self.tables += inner and tag == "table"
        self.headings += inner and tag in _HEADINGS

    def _add(self, text: str, style: Style, link: Element | None) -> None:
        if not (style.visible or self.reveal):
            return
        if count := len(text.strip() if text.isascii() else _UNSEEN.sub("", text).strip()):
            if self.first is None:
                self.first = style
            elif self.at_break:
                self.breaks += 1
                self.parts.append(" ")
            self.at_break = False
            self.characters += count
            self.bold += count * style.bold
            self.linked += count * (link is not None)
        self.parts.append(text)


def _collapse(text: str) -> str:
    return " ".join((text if text.isascii() else _UNSEEN.sub("", text)).split())


def _is_folded(element: Element | None) -> bool:
    return element is not None and element.tag == "details" and element.get("open") is None


def _selected(select: Element) -> str:
    options = list(select.iter("option"))
    chosen = [option for option in options if option.get("selected") is not None]
    if select.get("multiple") is None:
        chosen = chosen[-1:] or options[:1]
    return " ".join(option.get("label") or _all_text(option) for option in chosen)


def _is_footnote_mark(superscript: Element, link: Element | None) -> bool:
    """A short superscript that is all link. The 2 of a linked "km²" is not one: the link says more."""
    text = _all_text(superscript)
    if link is not None:
        linked = _all_text(link)
    else:
        linked = "".join(_all_text(a) for a in superscript.iter("a") if a.get("href") is not None)
    return bool(linked) and _letters(linked) == _letters(text) and _MARK.fullmatch(text) is not None


def _all_text(element: Element) -> str:
    return _collapse("".join(element.itertext()))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _is_table(element: Element) -> bool:
    return element.tag == "table" or element.get("role") in _TABLE_ROLES


def _table_of(element: Element) -> Element:
    """The table that an element is or belongs to; outside any, the element itself."""
    return element if _is_table(element) else next(filter(_is_table, element.iterancestors()), element)


def _hidden_within_table(document: Document, element: Element) -> bool:
    table = _table_of(element)
    for node in (element, *element.iterancestors()):
        if node is table:
            break
        if document.style(node).hidden:
            return True
    return False
