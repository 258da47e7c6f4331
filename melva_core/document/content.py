"""What a reader sees inside an element: its text, links and the like."""

from dataclasses import dataclass

from melva_core.document.css.style import Style
from melva_core.document.document import Document
from melva_core.document.icons import ICON_TAGS, icon_text
from melva_core.document.joints import BREAK
from melva_core.document.text import SPECIAL_TAGS, Text, alt_text, walk
from melva_core.document.tree import Element
from melva_core.values.words import collapse

_CONTROLS = frozenset({"input", "select", "button", "textarea"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_SPECIAL = SPECIAL_TAGS | _CONTROLS | _HEADINGS | {"table", "time"}
_WRAPPERS = frozenset({"a", "b", "div", "em", "font", "i", "p", "small", "span", "strong"})
_TABLE_ROLES = ("table", "grid", "treegrid")


@dataclass(slots=True)  # Never changed, but a frozen class is slow to make and a named tuple to read.
class Content:
    """What a reader sees inside an element."""

    text: str
    links: tuple[str, ...]  # Absolute where the page's address allows, in order.
    style: Style  # That of the first visible text; the element's own where there is none.
    bold_share: float = 0.0  # Of the characters of `text`.
    link_share: float = 0.0
    images: int = 0
    controls: int = 0  # Visible inputs, selects, buttons and text areas.
    breaks: int = 0  # Line breaks and block boundaries between text nodes.
    elements: int = 0  # Visible descendants.
    tables: int = 0  # Visible tables among them.
    headings: int = 0  # Visible h1 to h6 among them.
    datetime: str | None = None  # Of a `time` element that holds all the text.


def read_content(document: Document, element: Element, *, unhide: bool = False) -> Content:
    """Reads an element. With `unhide`, as if its table and all around it were shown, as in an open tab."""
    style, _, _, tag = document.styles[element]
    if not style.displayed and (not unhide or _hidden_within_table(document, element)):
        return Content("", (), style)
    reveal = unhide and not style.visible and not document.style(_table_of(element)).visible
    if style.sign or tag in _SPECIAL:
        return _read(document, element, style, reveal)
    if not len(element):  # Most cells; the walk would give the same.
        text = collapse(element.text or "") if (style.visible or reveal) and not style.wordless else ""
        return Content(text, (), style, 1.0 if style.bold and text else 0.0)
    return _read_wrapped(document, element) or _read(document, element, style, reveal)


def _read_wrapped(document: Document, element: Element) -> Content | None:
    """Reads one shown text in plain wrappers, such as a link, as the walk would. None for anything else."""
    hrefs, wrappers = [], 0
    while children := len(element):
        if children > 1 or (element.text or "").strip():
            return None
        element, wrappers = element[0], wrappers + 1
        if element.tag not in _WRAPPERS or (element.tail or "").strip():
            return None
        style, _, attributes, tag = document.styles[element]
        if style.hidden or style.raised or style.sign:
            return None
        if tag == "a" and "href" in attributes:
            hrefs.append(attributes["href"])
    if not style.visible or style.wordless or not (text := collapse(element.text or "")):
        return None
    links, bold, linked = tuple(map(document.resolve, hrefs)), float(style.bold), float(bool(hrefs))
    return Content(text, links, style, bold, linked, 0, 0, 0, wrappers)


def _read(document: Document, top: Element, style: Style, reveal: bool) -> Content:
    parts: list[str] = []
    links, alts, icons, times = [], [], [], []
    characters = bold = linked = controls = breaks = elements = tables = headings = 0
    for item in walk(document.styles, top, reveal=reveal, note_marks=document.note_marks):
        if item is None or (item.hidden if isinstance(item, Text) else item[-1]):
            continue
        if isinstance(item, Text):
            if not parts:
                style = item.style
            else:
                parts.append(item.joint)
                breaks += item.gap == BREAK
            parts.append(item.text)
            characters += (count := len(item.text))
            bold += count if item.style.bold else 0
            linked += 0 if item.link is None else count
            continue
        element, tag, attributes, _, _, _ = item
        elements += (is_inner := element is not top)
        if not parts and tag in ICON_TAGS and (icon := icon_text(element)):
            icons.append(collapse(icon))
        if tag == "a":
            if (href := attributes.get("href")) is not None:
                links.append(document.resolve(href))
        elif tag in _SPECIAL:
            if (alt := alt_text(element)) is not None:
                alts.append(alt)
            if tag == "time" and is_inner:
                times.append(element)
            controls += tag in _CONTROLS
            tables += is_inner and tag == "table"
            headings += is_inner and tag in _HEADINGS
    text, total = "".join(parts) or " ".join(filter(None, alts)) or " ".join(icons), characters or 1
    counts = len(alts), controls, breaks, elements, tables, headings
    is_time = len(times) == 1 and _read(document, times[0], style, reveal).text == text
    datetime = times[0].get("datetime", "").strip() or None if is_time else None
    return Content(text, tuple(links), style, bold / total, linked / total, *counts, datetime)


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
