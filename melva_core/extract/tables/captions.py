"""Finds a table's title: its own caption, or else the heading above it."""

from lxml.etree import _Element as Element

from melva_core.document.content import read_content
from melva_core.document.document import Document

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def own_caption(document: Document, table: Element, *, unhide: bool) -> str | None:
    """Returns the table's `caption`, that of the figure around it, or its accessible name."""
    caption = table.find("caption")
    parent = table.getparent()
    if caption is None and parent is not None and parent.tag == "figure":
        caption = parent.find("figcaption")
    text = "" if caption is None else read_content(document, caption, unhide=unhide).text
    return text or " ".join(table.get("aria-label", "").split()) or None


def nearest_headings(document: Document, tables: list[Element]) -> dict[Element, str]:
    """Returns the last visible heading before each of these tables, in one pass over the page."""
    wanted = set(tables)
    found: dict[Element, str] = {}
    unread: list[Element] = []
    text = ""
    for element in document.root.iter(*_HEADINGS, *{str(table.tag) for table in tables}):
        if element in wanted:
            texts = (read_content(document, heading).text for heading in reversed(unread))
            text = next(filter(None, texts), text)
            unread = []
            found[element] = text
        elif element.tag in _HEADINGS:
            unread.append(element)
    return found
