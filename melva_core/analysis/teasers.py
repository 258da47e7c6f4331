"""Tells what a page says of its own subject from what its cards say of other pages."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from melva_core.analysis.class_names import stable_classes
from melva_core.analysis.groups.find import Card, Group, find_groups
from melva_core.analysis.groups.outline import elements_of
from melva_core.analysis.spans import JSON, Span
from melva_core.analysis.title import find_title
from melva_core.document.text_index import TextIndex, cached_per_page

_LINKED = 0.7  # The share of a list's cards that must lead to a page of their own.
_ALIKE = 0.6  # The share of their parts that two cards have in common.
_FIRST_PARTS = 60
_MOST_TEXTS = 80  # Of a card.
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
    if span.kind == JSON or not _may_be_in_card(doc, span.node):
        return None
    extents = _cards(doc).extents
    at = bisect_right(extents, span.node, key=lambda extent: extent.start) - 1
    return extents[at] if at >= 0 and span.node in extents[at] else None


def is_listing(doc: TextIndex) -> bool:
    """Whether the page is mainly a list of cards that lead to other pages. Rarely, a detail page seems so."""
    return _cards(doc).is_listing


def are_of_cards(doc: TextIndex, spans: Sequence[Span], group: Group) -> bool:
    """Whether half of the values stand in these cards, and so tell of the pages that they lead to.

    A card often has the markup of its own page, so that the patterns of that page fit it.
    """
    extents = [elements_of(doc, card) for card in group.cards]
    inside = sum(span.kind != JSON and any(span.node in each for each in extents) for span in spans)
    return 2 * inside >= len(spans) and _leads_away(doc, group)


@cached_per_page
def _may_be_in_card(doc: TextIndex, at: int) -> bool:
    """Whether it is in a linked element beside another with like parts. This spares finding most lists."""
    nodes, spine = doc.nodes, _spine(doc)
    for holder in doc.ancestors(at):
        if (
            holder in spine
            or nodes[holder].parent < 0
            or nodes[holder].end - nodes[holder].start > _MOST_TEXTS
        ):
            return False
        if _is_linked(doc, holder) and any(
            _are_alike(doc, holder, each) for each in _neighbours(doc, holder)
        ):
            return True
    return False


def _is_linked(doc: TextIndex, at: int) -> bool:
    links = doc.by_tag.get("a", [])
    return bisect_left(links, at) < bisect_left(links, doc.nodes[at].after)


def _neighbours(doc: TextIndex, at: int) -> list[int]:
    """Its nearest siblings with the same tag, on either side."""
    node = doc.nodes[at]
    siblings = _siblings(doc, node.tag)[node.parent]
    return [each for each in siblings[max(node.nth - 3, 0) : node.nth + 2] if each != at]


@cached_per_page
def _siblings(doc: TextIndex, tag: str) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    for at in doc.by_tag[tag]:
        found.setdefault(doc.nodes[at].parent, []).append(at)
    return found


def _are_alike(doc: TextIndex, one: int, other: int) -> bool:
    first, second = _parts(doc, one), _parts(doc, other)
    return _is_linked(doc, other) and len(first & second) >= _ALIKE * max(len(first), len(second))


@cached_per_page
def _parts(doc: TextIndex, at: int) -> set[tuple[str, tuple[str, ...]]]:
    nodes = doc.nodes[at : min(doc.nodes[at].after, at + _FIRST_PARTS)]
    return {(node.tag, stable_classes(node.attributes.get("class", ""))[:1]) for node in nodes}


@cached_per_page
def _spine(doc: TextIndex) -> frozenset[int]:
    """The page's title and what holds it, which is no card of another page."""
    title = find_title(doc)
    return frozenset() if title is None else frozenset(doc.ancestors(title))


@cached_per_page
def _cards(doc: TextIndex) -> _Cards:
    groups = [group for group in find_groups(doc) if _leads_away(doc, group)]
    extents = (elements_of(doc, card) for group in groups for card in group.cards)
    return _Cards(
        sorted((each for each in extents if each.start not in _spine(doc)), key=lambda each: each.start),
        any(group.main and group.confidence >= _SURE_LISTING for group in groups),
    )


def _leads_away(doc: TextIndex, group: Group) -> bool:
    links = {_links(doc, card) for card in group.cards} - {frozenset()}
    return len(links) >= _LINKED * len(group.cards)


def _links(doc: TextIndex, card: Card) -> frozenset[str]:
    nodes = (doc.nodes[at] for at in elements_of(doc, card))
    hrefs = (node.attributes.get("href", "") for node in nodes if node.tag == "a")
    return frozenset(href for href in hrefs if href and not href.startswith(("#", "javascript:")))
