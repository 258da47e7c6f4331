"""Reads a bar of page numbers, which needs no language."""

import re

from melva_core.document.document import Document
from melva_core.document.text_index import TextIndex
from melva_core.document.urls import stays_on_page
from melva_core.pagination.addresses import AddressStep, Move, step
from melva_core.pagination.labels import Says, names, parts, says, wrappers

# As in "2", "[2]", "Page 2", "第2页" and "11-20".
_LABEL = re.compile(r"(\D{0,16}?)(\d{1,6})(?:\s*[-–—~]\s*(\d{1,6}))?(\D{0,12})")
_CURRENT = re.compile(r"\b(?:active|current|selected|cur|curr|on|now|act|sel)\b")
_REACH = 4  # Text nodes from one number to the next: separators, and words for screen readers.


def page_numbers(label: str) -> tuple[int, int] | None:
    """The first and last number of a label that names a page, or a range of records."""
    match = _LABEL.fullmatch(label)
    if match is None or says(match[1] + " " + match[4]) & (Says.UNKNOWN | Says.THINGS | Says.NEXT):
        return None
    return int(match[2]), int(match[3] or match[2])


def follows_current(document: Document, link: int, first: int, move: AddressStep) -> bool:
    """Whether the number of this link, `first`, comes after the current page's in their bar."""
    # A bar that marks no page as current is on its first, if the address has no number.
    is_second = move.is_same_listing and not move.skips and move.move in (Move.PAGES, Move.APPENDS)
    for is_before in (True, False):  # Some bars run backwards.
        at = _neighbour(document.text_index, link, first - 1, is_before=is_before)
        if at is not None and ((first == 2 and is_second) or _is_current(document, at)):
            return True
    return False


def beside_current(document: Document, link: int, current: int, *, is_before: bool) -> bool:
    """Whether the number just before this link, or else just after it, is `current` and that of this page."""
    at = _neighbour(document.text_index, link, current, is_before=is_before)
    return at is not None and _is_current(document, at)


def _neighbour(doc: TextIndex, link: int, number: int, *, is_before: bool) -> int | None:
    """The text node of the nearest number on one side of the link, if it is this one."""
    own = doc.nodes[link]
    before = range(own.start - 1, max(own.start - 1 - _REACH, -1), -1)
    for at in before if is_before else range(own.end, min(own.end + _REACH, len(doc.text_nodes))):
        if match := _LABEL.fullmatch(doc.text_nodes[at].text):
            is_it = int(match[3] or match[2]) == number
            # The ids of a table's rows count up too, but a bar stands in one row.
            return at if is_it and row_of(doc, doc.text_nodes[at].node) == row_of(doc, link) else None
    return None


def _is_current(document: Document, text_node: int) -> bool:
    doc = document.text_index
    link = _link_around(doc, doc.text_nodes[text_node].node)
    if link is None:
        return True
    marked = [*parts(doc, link), *wrappers(doc, link)]
    if any(node.attributes.get("aria-current", "false") != "false" for node in marked):
        return True
    href = doc.nodes[link].attributes["href"]
    if _CURRENT.search(names(marked)) or stays_on_page(href):
        return True
    url = document.resolve(href)
    return step(document.url, url).move is Move.STAYS and step(url, document.url).move is Move.STAYS


def row_of(doc: TextIndex, node: int) -> int | None:
    return next((at for at in doc.ancestors(node) if doc.nodes[at].tag == "tr"), None)


def _link_around(doc: TextIndex, node: int) -> int | None:
    around = doc.ancestors(node)[:4]
    return next(
        (at for at in around if doc.nodes[at].tag == "a" and "href" in doc.nodes[at].attributes), None
    )
