"""Tells what a page says of its own subject from what its cards say of other pages."""

from bisect import bisect_right
from typing import NamedTuple

from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.extract.lists.groups.find import Card, Group, find_groups
from melva_core.extract.lists.groups.page_title import find_title
from melva_core.extract.triples.patterns.spans import JSON, Span

_LINKED = 0.7  # The share of a list's cards that must lead to a page of their own.
_SURE_LISTING = 0.7  # Above the bar for a main list: an entity that is taken for a listing is lost.


class _Cards(NamedTuple):
    extents: list[range]  # The elements of each card, in the order of the page.
    is_listing: bool


def in_card(doc: TextIndex, span: Span) -> bool:
    """Whether it stands in a card that leads to another page, as a related product's does.

    The page's own facts and ingredients lead nowhere, and so are no cards. A cast list may be.
    """
    return card_around(doc, span) is not None


def card_around(doc: TextIndex, span: Span) -> range | None:
    """The elements of that card."""
    if span.kind == JSON or span.node in _spine(doc):
        return None
    extents = _cards(doc).extents
    at = bisect_right(extents, span.node, key=lambda extent: extent.start) - 1
    return extents[at] if at >= 0 and span.node in extents[at] else None


def is_listing(doc: TextIndex) -> bool:
    """Whether the page is mainly a list of cards that lead to other pages. Rarely, a detail page seems so."""
    return _cards(doc).is_listing


@cached_per_page
def _spine(doc: TextIndex) -> frozenset[int]:
    """The page's title and what holds it, which is no card of another page."""
    title = find_title(doc)
    return frozenset() if title is None else frozenset(doc.ancestors(title))


@cached_per_page
def _cards(doc: TextIndex) -> _Cards:
    groups = [group for group in find_groups(doc) if _leads_away(doc, group)]
    extents = (_extent(doc, card) for group in groups for card in group.cards)
    return _Cards(
        sorted((each for each in extents if each.start not in _spine(doc)), key=lambda each: each.start),
        any(group.main and group.confidence >= _SURE_LISTING for group in groups),
    )


def _leads_away(doc: TextIndex, group: Group) -> bool:
    links = {_links(doc, card) for card in group.cards} - {frozenset()}
    return len(links) >= _LINKED * len(group.cards)


def _links(doc: TextIndex, card: Card) -> frozenset[str]:
    nodes = (doc.nodes[at] for at in _extent(doc, card))
    hrefs = (node.attributes.get("href", "") for node in nodes if node.tag == "a")
    return frozenset(href for href in hrefs if href and not href.startswith(("#", "javascript:")))


def _extent(doc: TextIndex, card: Card) -> range:
    end = card[-1] + 1
    while end < len(doc.nodes) and doc.nodes[end].parent >= card[-1]:
        end += 1
    return range(card[0], end)
