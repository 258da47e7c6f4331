"""Pages whose content is hidden until a style sheet loads."""

from collections.abc import Iterator

from melva_core.document.document import Document
from melva_core.document.styles import Declared
from melva_core.document.text import Text, walk
from melva_core.document.tree import Element

_SHOWN = (("display", "block"), ("visibility", "visible"))
_SHOWN_TABLE = (("display", "table"), ("visibility", "visible"))
_MOST_PROSE = 4  # Times the text of a table that a page is about.
# These are closed with their style sheet too.
_CLOSED = (
    "ancestor-or-self::*[self::dialog or self::details or self::nav or @aria-hidden='true' or @role='dialog'"
    " or @role='tabpanel' or contains(@class, 'modal') or contains(@class, 'popup')]"
)


def uncovered(document: Document, declared: Declared) -> Document:
    """The document, with its main table shown if it shows none, or its main wrapper if it shows no text."""
    table = next((each for each in document.root.iter("table") if _is_shown(document, each)), None)
    if table is not None and any(_shown(document, table)):  # What stands above it then needs no style.
        return document
    curtain = _around_table(document) if any(_shown(document, document.root)) else _around_page(document)
    if curtain is None:
        return document
    opened = Document(document.url, document.root, declared, lacks_sheet=True, served_at=document.served_at)
    opened.styles.add(curtain, _SHOWN_TABLE if curtain.tag == "table" else _SHOWN)
    return opened


def _around_page(document: Document) -> Element | None:
    wrapper: Element | None = document.root
    while wrapper is not None and _is_shown(document, wrapper):
        children = (child for child in wrapper if child.tag not in ("head", "script", "style", "template"))
        wrapper = max(children, key=_length, default=None)
    return wrapper


def _around_table(document: Document) -> Element | None:
    tables = document.root.findall(".//table")
    if not tables or any(_is_shown(document, each) for each in tables):
        return None
    table = max(tables, key=_length)
    if table.xpath(_CLOSED) or _MOST_PROSE * _length(table) < sum(map(len, _shown(document, document.root))):
        return None
    return [each for each in (table, *table.iterancestors()) if not _is_shown(document, each)][-1]


def _shown(document: Document, top: Element) -> Iterator[str]:
    if document.style(top).displayed:
        for item in walk(document.styles, top):
            if isinstance(item, Text) and not item.hidden:
                yield item.text


def _is_shown(document: Document, element: Element) -> bool:
    return document.style(element).displayed and document.style(element).visible


def _length(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())
