"""Settles which cards belong to a list: like ones beside it are taken in, and adverts are left out."""

from collections.abc import Sequence

from melva_core.analysis.groups.candidates import Candidate, links_of
from melva_core.analysis.groups.claims import Claims
from melva_core.analysis.groups.featured import is_advert, with_featured
from melva_core.analysis.groups.outline import HEADINGS, Card, Outline, likeness
from melva_core.analysis.regions import Region

_NEAR = 12  # Text nodes between a list and a card that may still belong to it.
_ALIKE = 0.65  # The likeness that an element of another name needs.
_TELLING = 10  # With so many parts, a shape alone shows an element to be a card.


def settled_cards(outline: Outline, candidate: Candidate) -> list[Card]:
    cards = [card for card in candidate.cards if not _is_intruder(outline, candidate, card)]
    if len(cards) < 2:
        return list(candidate.cards)
    if any(len(card) > 1 for card in candidate.sample):
        return cards
    return with_featured(outline, _with_strays(outline, candidate, cards))


def _is_intruder(outline: Outline, candidate: Candidate, card: Card) -> bool:
    """Whether it is only wrapped as the cards are. That takes an advert's name, or else two signs.

    A sparse record may show one.
    """
    shape, usual = outline.shape_of(card), candidate.shape
    held = (shape & usual).bit_count() / usual.bit_count() if usual else 1
    if held >= 0.8:
        return False
    if is_advert(outline, card) and not _are_adverts(outline, candidate.sample):
        return True
    texts = outline.texts(*outline.extent(card))
    signs = (
        held < 0.5 or 3 * texts <= candidate.texts,
        (candidate.linked > 0.6 or 4 * texts <= candidate.texts) and not links_of(outline, card),
        2 * (shape & ~candidate.variety).bit_count() >= shape.bit_count(),
        outline.regions[card[0]] > max(candidate.region, outline.regions[candidate.cards[1][0]]),
    )
    return sum(signs) > 1


def _are_adverts(outline: Outline, cards: Sequence[Card]) -> bool:
    """Whether most are named so, as on a page of small ads."""
    return 2 * sum(is_advert(outline, card) for card in cards) > len(cards)


def _with_strays(outline: Outline, candidate: Candidate, cards: list[Card]) -> list[Card]:
    """Adds the cards that stand in another wrapper: a larger first one, those after a banner."""
    strays = _lookalikes(outline, candidate, {card[0] for card in cards})
    if not strays:
        return cards
    usual = outline.classes[cards[len(cards) // 2][0]][:1]
    # A member that is named otherwise may be a wrapper of cards, which then take its place.
    odd = [at for (at,) in cards if outline.classes[at][:1] != usual and _holds_several(outline, at, strays)]
    claims = Claims(outline)
    kept = [at for at in (*({at for (at,) in cards} - {*odd}), *strays, *odd) if claims.take((at,))]
    return [(at,) for at in _chained(outline, sorted(kept), cards[0][0], outline.last[cards[-1][0]])]


def _holds_several(outline: Outline, at: int, strays: dict[int, float]) -> bool:
    return sum(child in strays for child in outline.children(at)) > 1


def _lookalikes(outline: Outline, candidate: Candidate, members: set[int]) -> dict[int, float]:
    """Other elements that could be cards, the likest first."""
    nodes, shapes, shape = outline.doc.nodes, outline.shapes, candidate.shape
    (model,) = candidate.cards[len(candidate.cards) // 2]
    name, region = outline.classes[model][:1], max(outline.regions[model], Region.COMMENTS)
    is_telling = shape.bit_count() >= _TELLING
    parents = {nodes[at].parent for at in members}
    found = {}
    for at in outline.shown if is_telling else outline.doc.by_tag[nodes[model].tag]:
        if not shapes[at] & shape or at in members or outline.regions[at] > region:
            continue
        is_namesake = nodes[at].tag == nodes[model].tag and outline.classes[at][:1] == name
        alike = likeness(shapes[at], shape)
        if not is_namesake and alike < _ALIKE:
            continue
        if is_namesake and nodes[at].parent in parents and not shapes[at] & ~candidate.variety:
            fits = bool(outline.size(nodes[at].start, nodes[at].end)) and not _is_intruder(
                outline, candidate, (at,)
            )
        elif 2 * outline.texts(nodes[at].start, nodes[at].end) <= candidate.texts:
            fits = False
        elif is_namesake and name:
            fits = alike >= 0.5
        else:
            fits = alike >= _ALIKE if is_telling else is_namesake and alike == 1 and shape.bit_count() > 2
        if fits:
            found[at] = alike
    return dict(sorted(found.items(), key=lambda item: (-item[1], -item[0])))


def _chained(outline: Outline, heads: Sequence[int], first: int, last: int) -> Sequence[int]:
    """Those from `first` to `last`, and those close to them. A heading after the end begins another list."""
    nodes = outline.doc.nodes
    inside = [place for place, at in enumerate(heads) if first <= at <= last]
    low, high = inside[0], inside[-1]

    def is_near(before: int, after: int) -> bool:
        return outline.texts(nodes[before].end, nodes[after].start) <= _NEAR

    def is_parted(before: int, after: int) -> bool:
        return any(
            node.tag in HEADINGS and not node.hidden for node in nodes[outline.last[before] + 1 : after]
        )

    while low and is_near(heads[low - 1], heads[low]):
        low -= 1
    while len(pair := heads[high : high + 2]) == 2 and is_near(*pair) and not is_parted(*pair):
        high += 1
    return heads[low : high + 1]
