"""The confidence that a list is its page's main one, given the site's known patterns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from melva_core.analysis.groups.card_pattern import CardPattern
from melva_core.analysis.groups.listings import CardList
from melva_core.analysis.groups.matching import pattern_of, place_of
from melva_core.analysis.groups.outline import Card
from melva_core.analysis.groups.signs import STRIP, Signs, list_features, read_signs
from melva_core.analysis.groups.surroundings import Surroundings
from melva_core.analysis.regions import Region
from melva_core.scoring.shipped import scorer_of

MAIN_LIST = "lists.main"
_IN_PLACE = 0.85  # The least confidence in known cards that stand where the site's main lists do.
_OUT_OF_PLACE = 0.2  # The factor on the odds of cards aside or below a subject; on a strip's confidence.
_FEW = 3  # Cards.
_LONG_LEAD = 600  # Characters of running text that are more than a listing's introduction.


class Rated(NamedTuple):
    listing: CardList
    signs: Signs
    pattern: CardPattern
    confidence: float  # Whatever other lists the page has.


def rate(
    around: Surroundings,
    listing: CardList,
    known: Sequence[CardPattern],
    *,
    is_match: bool = False,
) -> Rated:
    """With `is_match`, the cards were found by the one known pattern."""
    count, signs = len(listing.candidate.cards), read_signs(around, listing)
    own = pattern_of(around.outline, listing.candidate, signs)
    confidence = scorer_of(MAIN_LIST).probability(list_features(around, listing, signs)) if count > 1 else 0.0
    for pattern in known:
        # Posts may have the markup of products. But the one product of a last page may lack its price.
        is_its_card = bool(pattern.name) or own.parts == pattern.parts
        is_same = pattern.agrees_on_prices(own) or (count < 3 and is_its_card and own.prices == "none")
        if is_same if is_match else pattern.is_like(own):
            is_vouched_for = not (pattern.doubtful and 1 < count <= _FEW)
            if _is_subordinate(listing, signs, pattern):
                lowered = _OUT_OF_PLACE * confidence
                confidence = lowered if count <= STRIP else lowered / (1 - confidence + lowered)
            elif is_vouched_for and _is_in_place(around, listing, signs, pattern):
                confidence = _IN_PLACE + (1 - _IN_PLACE) * confidence
            return Rated(listing, signs, pattern, confidence)
    # One page's mistake must not overrule the others, which show as much and can judge it by themselves.
    is_doubtful = confidence < _IN_PLACE and count <= _FEW
    return Rated(listing, signs, replace(own, doubtful=is_doubtful), confidence)


def beside_rivals(rated: Sequence[Rated]) -> dict[Card, float]:
    """The probability of each list, by its first card, given that at most one of them is the main list.

    Two that would each be 0.9 alone are each below a half.
    """
    odds: dict[Card, float] = {}
    for each in sorted(rated, key=lambda each: each.confidence):
        odds[each.listing.candidate.cards[0]] = each.confidence / max(1 - each.confidence, 1e-9)
    return {card: own / (1 + sum(odds.values())) for card, own in odds.items()}


def _is_subordinate(listing: CardList, signs: Signs, pattern: CardPattern) -> bool:
    """Whether the cards stand aside or under a heading of their own, and the site's main lists do not."""
    if (listing.candidate.region > Region.COMMENTS or signs.related) and not pattern.aside:
        return True
    return signs.subheaded and not pattern.subheaded and not signs.pager


def _is_in_place(around: Surroundings, listing: CardList, signs: Signs, pattern: CardPattern) -> bool:
    """Whether the cards have the parent that they should, on a page that shows no subject of its own."""
    outline, candidate = around.outline, listing.candidate
    if all(place_of(outline, card) != pattern.within for card in candidate.sample):
        return False
    holds_title = any(card[0] <= (outline.title or 0) <= outline.last[card[-1]] for card in candidate.sample)
    follows_text = signs.subheaded and around.prose(*around.lead(candidate.cards)) > _LONG_LEAD
    if holds_title and len(candidate.cards) == 1:  # A post's own page.
        return False
    return signs.pager or not (follows_text or signs.own_price or signs.declared_item)
