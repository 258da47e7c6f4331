"""Makes the pattern of a list, and finds a pattern's cards on another page."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from melva_core.analysis.groups.candidates import Candidate, describe, shared_parts
from melva_core.analysis.groups.card_pattern import LEAST_HELD, CardPattern, Prices
from melva_core.analysis.groups.claims import Claims
from melva_core.analysis.groups.featured import with_featured
from melva_core.analysis.groups.header_row import split_header
from melva_core.analysis.groups.listings import CardList
from melva_core.analysis.groups.outline import Card, Outline, likeness
from melva_core.analysis.groups.siblings import runs_from
from melva_core.analysis.groups.signs import Signs
from melva_core.analysis.regions import Region

_MOST_RUNS = 8  # Of one pattern on one page.


def pattern_of(outline: Outline, candidate: Candidate, signs: Signs) -> CardPattern:
    nodes, sample = outline.doc.nodes, candidate.sample
    ((tag, _),) = Counter(nodes[card[0]].tag for card in sample).most_common(1)
    sample = [card for card in sample if nodes[card[0]].tag == tag]
    most = len(sample) - len(sample) // 5
    names = Counter(name for card in sample for name in dict.fromkeys(outline.classes[card[0]]))
    followers = dict.fromkeys(nodes[at].tag for card in sample for at in card[1:])
    ((within, _),) = Counter(place_of(outline, card) for card in sample).most_common(1)
    prices: Prices = "all" if signs.priced > 0.7 else "some" if signs.priced else "none"
    return CardPattern(
        tags=" ".join((tag, *sorted(followers))),
        name=next((name for name, count in names.items() if count >= most), ""),
        parts=" ".join(outline.names_of(shared_parts([outline.shape_of(card) for card in sample], most))),
        within=within,
        prices=prices,
        subheaded=signs.subheaded,
        aside=candidate.region > Region.COMMENTS or signs.related,
    )


def place_of(outline: Outline, card: Card) -> str:
    parent = outline.doc.nodes[card[0]].parent
    return ".".join((outline.doc.nodes[parent].tag, *outline.classes[parent][:1]))


def matching_listings(outline: Outline, pattern: CardPattern, listings: Sequence[CardList]) -> list[CardList]:
    """The lists of a pattern's cards. One that was found without it is kept, as it also has the odd cards."""
    found: list[CardList] = []
    for run in sorted(_matching_runs(outline, pattern), key=len, reverse=True)[:_MOST_RUNS]:
        header, cards = split_header(outline, run)
        if cards:
            heads = {card[0] for card in cards}
            same = (each for each in listings if heads <= {card[0] for card in each.candidate.cards})
            listing = next(same, None) or CardList(
                describe(outline, _completed(outline, cards, header)), header, 0.0
            )
            if not any(listing is each for each in found):
                found.append(listing)
    return found


def _completed(outline: Outline, cards: Sequence[Card], header: Card) -> list[Card]:
    return [card for card in with_featured(outline, cards) if card != header]


def _matching_runs(outline: Outline, pattern: CardPattern) -> list[list[Card]]:
    """The cards that fit a pattern, by the kind of place that they stand in."""
    parts = pattern.parts.split()
    shape = outline.shape_named(parts)
    fits = []
    for card in _possible_cards(outline, pattern):
        own = outline.shape_of(card)
        if (own & shape).bit_count() >= LEAST_HELD * len(parts) and outline.size(*outline.extent(card)):
            alike = likeness(own, shape)
            if pattern.name or (alike >= 0.4 and place_of(outline, card) == pattern.within):
                fits.append((alike, card))
    # A wrapper may hold the same parts as its cards, so of equally like ones the inner is taken.
    claims = Claims(outline)
    cards = [card for _, card in sorted(fits, reverse=True) if claims.take(card)]
    places = groupby(sorted(cards), lambda card: (outline.regions[card[0]], place_of(outline, card)))
    return [list(run) for _, run in places]


def _possible_cards(outline: Outline, pattern: CardPattern) -> Sequence[Card]:
    tag, *followers = pattern.tags.split()
    heads = [
        at
        for at in outline.doc.by_tag.get(tag, ())
        if outline.regions[at] is not Region.FRAME
        and (not pattern.name or pattern.name in outline.classes[at])
    ]
    if not followers:
        return [(at,) for at in heads]
    nodes, shape = outline.doc.nodes, outline.shape_named(pattern.parts.split())
    # Of two bare rows to a record, the first in each table shows which ones begin a record.
    if tag in followers and not pattern.name:
        firsts: dict[int, int] = {}
        heads = [
            at
            for at in heads
            if outline.shapes[at] & shape
            and likeness(outline.shapes[at], outline.shapes[firsts.setdefault(nodes[at].parent, at)]) > 0.7
        ]
    cards = []
    for run in runs_from(outline, heads):
        # What has another tag is past the card's end.
        fitting = (nodes[at].tag in followers for at in run[1:])
        length = next((place for place, fits in enumerate(fitting, 1) if not fits), len(run))
        cards.append(tuple(run[:length]))
    return cards
