"""Finds the groups of repeated cards on a page, and chooses the main one."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from melva_core.analysis.groups.candidates import SHORT_LINK, describe, find_candidates
from melva_core.analysis.groups.card_pattern import CardPattern
from melva_core.analysis.groups.claims import Claims
from melva_core.analysis.groups.header_row import split_header, table_of
from melva_core.analysis.groups.listings import CardList, find_listings
from melva_core.analysis.groups.matching import matching_listings
from melva_core.analysis.groups.outline import Card, Outline
from melva_core.analysis.groups.rating import MAIN_LIST, Rated, beside_rivals, rate
from melva_core.analysis.groups.surroundings import Surroundings
from melva_core.analysis.regions import Region, in_site_frame
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.scoring.shipped import scorer_of

__all__ = ["Card", "Group", "find_groups", "group_of", "groups_around"]

_MOST_GROUPS = 4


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


def find_groups(
    doc: TextIndex, known: Sequence[CardPattern] = (), asked: Sequence[CardPattern] = ()
) -> list[Group]:
    """The page's lists, best first.

    `known` are the patterns of the site's main lists on other pages. Cards that fit one that the user has
    `asked` for are a list however little they look like one.
    """
    if not doc.text_nodes:
        return []
    around, listings = survey(doc)
    outline, least = around.outline, scorer_of(MAIN_LIST).threshold
    rated = [
        rate(around, listing, [pattern], is_match=True)
        for pattern in dict.fromkeys((*known, *asked))
        for listing in matching_listings(outline, pattern, listings)
    ]
    matched = {each.listing.candidate.cards[0] for each in rated if each.listing in listings}
    rated += [rate(around, each, known) for each in listings if each.candidate.cards[0] not in matched]
    groups: list[Group] = []
    claims, confidences = Claims(outline), beside_rivals(rated)
    familiar = [each for each in rated if each.pattern in known and each.confidence > least]
    for each in sorted(rated, key=lambda each: (_are_fields(outline, each, familiar), -each.confidence)):
        is_asked = each.pattern in asked
        main = not groups and each.confidence > least and (each.pattern in known or not is_asked)
        is_wanted = main or is_asked or (len(groups) < _MOST_GROUPS and _is_worth_naming(each))
        if is_wanted and claims.take_all(each.listing.candidate.cards):
            groups.append(_group(around, each, main, confidences[each.listing.candidate.cards[0]]))
    return groups


@cached_per_page
def survey(doc: TextIndex) -> tuple[Surroundings, list[CardList]]:
    """What the page shows by itself, whichever patterns are known."""
    outline = Outline(doc)
    return Surroundings(outline), find_listings(outline)


def groups_around(doc: TextIndex, text_nodes: Collection[int]) -> Iterator[Group]:
    """Any run of like elements that holds one of these texts, the likeliest list first. None is main."""
    around, _ = survey(doc)
    outline = around.outline
    for candidate in find_candidates(outline):
        extents = map(outline.extent, candidate.cards)
        if any(start <= at < end for start, end in extents for at in text_nodes):
            header, cards = split_header(outline, candidate.cards)
            listing = CardList(describe(outline, cards) if header and cards else candidate, header, 0.0)
            yield _group(around, rate(around, listing, ()), False, 0.0)


def group_of(doc: TextIndex, cards: Sequence[Card]) -> Group:
    """These very cards, as the page's main list."""
    around, _ = survey(doc)
    header, rest = split_header(around.outline, cards)
    listing = CardList(describe(around.outline, rest or cards), header if rest else (), 0.0)
    return _group(around, rate(around, listing, ()), True, 1.0)


def _group(around: Surroundings, rated: Rated, main: bool, confidence: float) -> Group:
    listing, cards = rated.listing, tuple(rated.listing.candidate.cards)
    caption, table = _caption(around, listing, main), table_of(around.outline, cards)
    return Group(cards, rated.pattern, main, round(confidence, 3), caption, listing.header, table)


def _are_fields(outline: Outline, rated: Rated, others: Sequence[Rated]) -> bool:
    """Whether its cards are unlinked parts of another list's, as the two prices of a page's lone card are."""
    candidate = rated.listing.candidate
    cards = (card for each in others for card in each.listing.candidate.cards)
    first = candidate.cards[0][0]
    return candidate.linked < 0.5 and any(card[0] < first <= outline.last[card[-1]] for card in cards)


def _is_worth_naming(rated: Rated) -> bool:
    """Whether a reader would call it a list of records, although it is not the main one."""
    candidate, signs = rated.listing.candidate, rated.signs
    if len(candidate.cards) < 2 or candidate.regularity < 0.7:
        return False
    # Mere links are related items if they show pictures or say so.
    if candidate.texts < 2 or candidate.links_per_text > 0.8:
        return candidate.has_image or (signs.related and candidate.texts < 3)
    if candidate.region is Region.COMMENTS:
        return True
    if candidate.size < 1.5 * SHORT_LINK and not (candidate.has_image or signs.priced or signs.dated):
        return False  # Filters with their counts.
    return signs.bare < 0.4 and signs.essay < 0.8 and candidate.shape.bit_count() > 1


def _caption(around: Surroundings, listing: CardList, main: bool) -> str | None:
    """The heading just above the list. A main list takes the page's title, unless that is the site's."""
    outline, cards = around.outline, listing.candidate.cards
    heading = around.subheading((listing.header or cards[0])[0], reach=1 if main else 3)
    title = outline.title if main and around.lead(cards)[0] else None
    if title and (heading is None or not in_site_frame(outline.doc, title) or around.has_sections(cards)):
        heading = title
    return None if heading is None else outline.doc.text(*outline.extent((heading,)))
