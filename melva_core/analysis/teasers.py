"""Tells what a page says of its own subject from what its cards say of other pages."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from melva_core.analysis.class_names import stable_classes
from melva_core.analysis.groups.find import Card, Group, find_groups
from melva_core.analysis.groups.outline import elements_of
from melva_core.analysis.spans import JSON, Span
from melva_core.analysis.title import find_title
from melva_core.document.text_index import Node, TextIndex, cached_per_page
from melva_core.document.urls import stays_on_page
from melva_core.values.prices import mentions_money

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


def looks_like_card(doc: TextIndex, at: int) -> bool:
    """Whether an element is a link around several texts, an entry that opens with one, or one of a row.

    This finds a lone card too, and does not wait for the page's lists. It may take a row of a panel for one.
    """
    node = doc.nodes[at]
    if not 1 < node.end - node.start <= _MOST_TEXTS:
        return False
    lead = _opening_link(doc, at)
    if lead and (node.tag in ("a", "li", "article") or "itemscope" in node.attributes):
        return True
    # Badges and buttons make cards unlike, but each opens with a link to its own page.
    linked = (each for each in _neighbours(doc, at) if lead and _opening_link(doc, each) not in ("", lead))
    return any(
        each not in _spine(doc)
        and _is_priced(doc, each) == _is_priced(doc, at)
        and doc.text_of(each) != doc.text_of(at)
        for each in (*_twins(doc, at), *linked)
    )


def _opening_link(doc: TextIndex, at: int) -> str:
    """The address of a link that begins before its first text does."""
    links, node = doc.by_tag.get("a", []), doc.nodes[at]
    first = links[(place := bisect_left(links, at)) : place + 1]
    return next(
        (_address_of(doc.nodes[a]) for a in first if a < node.after and doc.nodes[a].start == node.start), ""
    )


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
        if _twins(doc, holder):
            return True
    return False


def _twins(doc: TextIndex, at: int) -> list[int]:
    """The neighbours that have like parts, if it and they have a link or a button."""
    return [each for each in _neighbours(doc, at) if _are_alike(doc, at, each)] if _is_linked(doc, at) else []


def _is_linked(doc: TextIndex, at: int) -> bool:
    controls = (doc.by_tag.get(tag, []) for tag in ("a", "button"))
    return any(bisect_left(each, at) < bisect_left(each, doc.nodes[at].after) for each in controls)


def _is_priced(doc: TextIndex, at: int) -> bool:
    node = doc.nodes[at]
    return any(mentions_money(each.text[:_MOST_TEXTS]) for each in doc.text_nodes[node.start : node.end])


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
    return frozenset(filter(None, (_address_of(doc.nodes[at]) for at in elements_of(doc, card))))


def _address_of(node: Node) -> str:
    """That of a link to another page."""
    href = node.attributes.get("href", "") if node.tag == "a" else ""
    return "" if stays_on_page(href) else href
