"""What a reader sees inside an element: its text, links and the like."""

from typing import NamedTuple

from melva_core.document.css.style import Style
from melva_core.document.document import Document
from melva_core.document.text import collapse, is_folded, is_footnote_mark, selected_text
from melva_core.document.tree import Element

# What these hold is code, or a fallback that a browser does not show.
_OPAQUE = frozenset(
    {"script", "style", "noscript", "template", "iframe", "noembed", "noframes", "video", "audio", "title"}
    | {"desc", "annotation", "annotation-xml", "canvas"}
)
_CONTROLS = frozenset({"input", "select", "button", "textarea"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_SPECIAL = _OPAQUE | _CONTROLS | _HEADINGS | {"a", "img", "svg", "br", "table", "details"}
_TABLE_ROLES = ("table", "grid", "treegrid")


class Content(NamedTuple):
    """What a reader sees inside an element."""

    text: str
    links: tuple[str, ...]  # Absolute where the page's address allows, in order.
    style: Style  # That of the first visible text; the element's own where there is none.
    bold_share: float  # Of the characters of `text`.
    link_share: float
    images: int
    controls: int  # Visible inputs, selects, buttons and text areas.
    breaks: int  # Line breaks and block boundaries between runs of text.
    elements: int  # Visible descendants.
    tables: int  # Visible tables among them.
    headings: int  # Visible h1 to h6 among them.


def read_content(document: Document, element: Element, *, unhide: bool = False) -> Content:
    """With `unhide`, read as if the element's table and all around it were shown, as for a hidden tab."""
    style = document.style(element)
    if not style.displayed and (not unhide or _hidden_within_table(document, element)):
        return Content("", (), style, 0.0, 0.0, 0, 0, 0, 0, 0, 0)
    reveal = unhide and not style.visible and not document.style(_table_of(element)).visible
    if not len(element) and element.tag not in _SPECIAL:
        text = collapse(element.text or "") if style.visible or reveal else ""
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
        text = collapse("".join(self.parts) if self.characters else " ".join(self.alts))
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
                if node is top or not (style.hidden or (style.raised and is_footnote_mark(node, link))):
                    stack.append((node, style, around, link))
                    self._enter(node, style, link, node is not top, stack)
                    continue
            elif entered.block:
                self.at_break = True
            if node is not top and (tail := node.tail) and not is_folded(node.getparent()):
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
                self._add(f" {selected_text(node)} ", style, link)
                return
            if is_folded(node):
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
        if count := len(collapse(text)):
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
