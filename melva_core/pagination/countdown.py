"""Reads the pager of a listing that counts down, whose oldest page keeps the number 1.

A link to a lower number is also how any other listing leads back, so the whole pager must bear it out.
"""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from melva_core.document.document import Document
from melva_core.pagination import labels
from melva_core.pagination.addresses import AddressStep, Move, is_unnumbered, step, step_down
from melva_core.pagination.labels import PAGER_NAME, Says, says
from melva_core.pagination.numbers import beside_current


class PagerLink(NamedTuple):
    node: int
    url: str
    number: int | None  # The page that its label names.


class Descent(NamedTuple):
    """A bar that runs from high numbers to low ones, as in 9 **8** 7."""

    higher: str | None
    lower: str | None  # The next page, if the bar is not merely written backwards.


def descent(document: Document, links: Sequence[PagerLink]) -> Descent | None:
    """The links beside the current page's number, if the bar descends."""
    higher = lower = None
    for link in links:
        if link.number is None:
            continue
        move = step(document.url, link.url)
        if beside_current(document, link.node, link.number - 1, is_before=False):
            higher = higher or (link.url if _turns_page(document, link, move) else None)
        elif beside_current(document, link.node, link.number + 1, is_before=True):
            # From the first page, whose address has no number, the step is upwards.
            way = move if is_unnumbered(document.url, link.url) else step_down(document.url, link.url)
            lower = lower or (link.url if way and _turns_page(document, link, way) else None)
    return Descent(higher, lower) if higher or lower else None


def may_be_mirrored(document: Document, links: Sequence[PagerLink]) -> bool:
    """Whether a bar that descends in the markup may be one that counts up from the right."""
    for link in links:
        signs = "".join(labels.labels(document.text_index, link.node))
        if labels.is_right_to_left(document, link.node) or any(map(_is_of_right_to_left_script, signs)):
            return True
        # The page whose address has no number is the first.
        if link.number == 1 and is_unnumbered(link.url, document.url):
            return True
        is_on_first = link.number == 2 and beside_current(document, link.node, 1, is_before=False)
        if is_on_first and is_unnumbered(document.url, link.url):
            return True
    return False


def leads_back(document: Document, link: PagerLink) -> bool:
    """Whether it says so, or its number stands just before the current one in a bar that ascends."""
    if link.number is not None:
        return beside_current(document, link.node, link.number + 1, is_before=False)
    return any(Says.PREVIOUS in says(label) for label in labels.labels(document.text_index, link.node))


def _turns_page(document: Document, link: PagerLink, move: AddressStep) -> bool:
    """Years, seasons and issues descend too, so the address or the markup must speak of pages."""
    if move.move in (Move.COUNTS, Move.APPENDS):
        return bool(PAGER_NAME.search(labels.names_around(document.text_index, link.node, 4)))
    return move.move is Move.PAGES and move.is_same_listing


def _is_of_right_to_left_script(sign: str) -> bool:
    return unicodedata.bidirectional(sign) in ("R", "AL", "AN") or "ARABIC" in unicodedata.name(sign, "")
