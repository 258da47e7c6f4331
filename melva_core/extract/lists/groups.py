"""Finds the groups of repeated cards on a page, and chooses the main one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from melva_core.document.text_index import TextIndex
from melva_core.extract.lists.candidates import describe
from melva_core.extract.lists.card_pattern import CardPattern
from melva_core.extract.lists.header_row import split_header, table_of
from melva_core.extract.lists.listings import Listing, find_listings
from melva_core.extract.lists.matching import matching_runs, pattern_of, place_of
from melva_core.extract.lists.outline import Card, Outline
from melva_core.extract.lists.ranking import Ranking, Signs, read_signs, shipped_ranking
from melva_core.extract.lists.regions import Region
from melva_core.extract.lists.surroundings import Surroundings

__all__ = ["Card", "Group", "find_groups"]

_MOST_GROUPS = 4
_MOST_RUNS = 8  # Of one pattern on one page.
_KNOWN = 0.9  # The least confidence in a list that stands where the site's main lists do.


@dataclass(frozen=True, slots=True)
class Group:
    """The cards of one list, in the order of the page."""

    cards: tuple[Card, ...]
    pattern: CardPattern
    main: bool
    confidence: float  # The probability that it is the page's main list.
    caption: str | None = None
    header: Card = ()  # A row of labels above the cards, marked up as they are.
    table: int | None = None  # The `table` element whose own rows the cards are.


class _Rated(NamedTuple):
    listing: Listing
    signs: Signs
    pattern: CardPattern
    confidence: float


def find_groups(
    doc: TextIndex, known: Sequence[CardPattern] = (), ranking: Ranking | None = None
) -> list[Group]:
    """The page's lists, best first. `known` are the patterns of the site's main lists on other pages."""
    if not doc.text_nodes:
        return []
    outline = Outline(doc)
    around, ranking = Surroundings(outline), ranking or shipped_ranking()
    listings = find_listings(outline)
    weight = sum(listing.candidate.weight for listing in listings)

    def rate(listing: Listing, pattern: CardPattern | None = None) -> _Rated:
        signs = read_signs(around, listing.candidate, max(weight, listing.candidate.weight))
        own, confidence = pattern_of(outline, listing.candidate, signs), ranking.probability(signs)
        if pattern is None:
            pattern = next((each for each in known if each.is_like(own)), None)
        elif {pattern.prices, own.prices} == {"none", "all"} and (
            len(listing.candidate.cards) > 2 or not own.name
        ):
            pattern = None  # Posts in the markup of products.
        if pattern is not None and _is_in_place(around, listing, signs, pattern):
            return _Rated(listing, signs, pattern, _KNOWN + (1 - _KNOWN) * confidence)
        return _Rated(listing, signs, pattern or own, confidence * (len(listing.candidate.cards) > 1))

    rated = [rate(listing) for listing in listings]
    rated += [rate(listing, pattern) for pattern in known for listing in _matches(outline, pattern, listings)]
    groups: list[Group] = []
    taken = bytearray(len(doc.text_nodes))
    for each in sorted(rated, key=lambda each: -each.confidence):
        cards, main = each.listing.candidate.cards, not groups and each.confidence > 0.5
        if (main or _is_worth_naming(each)) and all(
            taken.find(1, *outline.extent(card)) < 0 for card in cards
        ):
            for start, end in map(outline.extent, cards):
                taken[start:end] = b"\1" * (end - start)
            caption, table = _caption(around, each.listing, main), table_of(outline, cards)
            confidence = round(each.confidence, 3)
            groups.append(
                Group(tuple(cards), each.pattern, main, confidence, caption, each.listing.header, table)
            )
    return groups[:_MOST_GROUPS]


def _matches(outline: Outline, pattern: CardPattern, listings: Sequence[Listing]) -> list[Listing]:
    """The lists of a pattern's cards. One that was found without it is kept, as it also has the odd cards."""
    found = []
    for run in sorted(matching_runs(outline, pattern), key=len, reverse=True)[:_MOST_RUNS]:
        header, cards = split_header(outline, run)
        heads = {card[0] for card in cards}
        same = (each for each in listings if heads <= {card[0] for card in each.candidate.cards})
        if cards:
            found.append(next(same, None) or Listing(describe(outline, cards), header))
    return found


def _is_in_place(around: Surroundings, listing: Listing, signs: Signs, pattern: CardPattern) -> bool:
    """Whether cards of a known pattern stand as its main lists do, and not beside the page's own subject."""
    outline, candidate = around.outline, listing.candidate
    if all(place_of(outline, card) != pattern.within for card in candidate.sample):
        return False
    if (candidate.region > Region.COMMENTS and not pattern.aside) or (signs.related and not pattern.aside):
        return False
    if signs.pager:
        return True
    holds_title = any(card[0] <= (outline.title or 0) <= outline.last[card[-1]] for card in candidate.sample)
    is_below_subject = signs.subheaded and (
        not pattern.subheaded or around.prose(*around.lead(candidate.cards)) > 600
    )
    return not (holds_title or is_below_subject or signs.own_price or signs.declared_item)


def _is_worth_naming(rated: _Rated) -> bool:
    """Whether a reader would call it a list of records, although it is not the main one."""
    candidate, signs = rated.listing.candidate, rated.signs
    has_fields = candidate.texts > 1 or candidate.has_image
    is_comments = signs.in_comments and candidate.texts > 1
    return (
        len(candidate.cards) > 1
        and has_fields
        and candidate.regularity > 0.6
        and (signs.bare < 0.4 or bool(is_comments))
    )


def _caption(around: Surroundings, listing: Listing, main: bool) -> str | None:
    """The heading just above the list. A main list that has none, or has sections, takes the page's title."""
    outline, cards = around.outline, listing.candidate.cards
    heading = around.subheading((listing.header or cards[0])[0], reach=1 if main else 3)
    if main and around.lead(cards)[0] and (heading is None or around.has_sections(cards)):
        heading = outline.title
    return None if heading is None else outline.doc.text(*outline.extent((heading,)))
