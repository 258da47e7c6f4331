"""Settles which cards belong to a list: like ones beside it are taken in, and adverts are left out."""

from collections.abc import Sequence

from melva_core.extract.lists.candidates import Candidate, links_of
from melva_core.extract.lists.outline import HEADINGS, Card, Outline, likeness
from melva_core.extract.lists.regions import Region

_NEAR = 12  # Text nodes between a list and a card that may still belong to it.
_TELLING = 10  # With so many parts, a shape alone shows an element to be a card.


def settled_cards(outline: Outline, candidate: Candidate) -> list[Card]:
    cards = [card for card in candidate.cards if not _is_intruder(outline, candidate, card)]
    if len(cards) < 2:
        return list(candidate.cards)
    return (
        cards if any(len(card) > 1 for card in candidate.sample) else _with_strays(outline, candidate, cards)
    )


def _is_intruder(outline: Outline, candidate: Candidate, card: Card) -> bool:
    """Whether it is only wrapped as the cards are. Any one sign could be that of a sparse record."""
    shape = outline.shape_of(card)
    if shape & candidate.shape == candidate.shape:
        return False
    held = (shape & candidate.shape).bit_count() / candidate.shape.bit_count()
    is_short = 3 * outline.texts(*outline.extent(card)) <= candidate.texts
    is_unlinked = candidate.linked > 0.6 and not links_of(outline, card)
    is_foreign = likeness(shape, candidate.shape) < 0.4 and held < 0.6
    is_announced = outline.regions[card[0]] > max(candidate.region, outline.regions[candidate.cards[1][0]])
    return held < 0.8 and is_short + is_unlinked + is_foreign + is_announced > 1 - (is_short and held < 0.6)


def _with_strays(outline: Outline, candidate: Candidate, cards: list[Card]) -> list[Card]:
    """Adds the cards that stand in another wrapper: a larger first one, those after a banner."""
    nodes = outline.doc.nodes
    strays = _lookalikes(outline, candidate, {card[0] for card in cards})
    if not strays:
        return cards
    taken = bytearray(len(outline.doc.text_nodes))
    usual = outline.classes[cards[len(cards) // 2][0]][:1]
    kept = set()
    # A member that is named otherwise may be a wrapper of cards, so those come first.
    odd = [at for (at,) in cards if outline.classes[at][:1] != usual and _holds_several(outline, at, strays)]
    for at in (*sorted({at for (at,) in cards} - {*odd}), *strays, *odd):
        start, end = nodes[at].start, nodes[at].end
        if taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            kept.add(at)
    return [(at,) for at in _chained(outline, sorted(kept), cards[0][0], outline.last[cards[-1][0]])]


def _holds_several(outline: Outline, at: int, strays: dict[int, float]) -> bool:
    return sum(child in strays for child in outline.children(at)) > 1


def _lookalikes(outline: Outline, candidate: Candidate, members: set[int]) -> dict[int, float]:
    """Other elements that could be cards, the likest first."""
    nodes, shapes, shape = outline.doc.nodes, outline.shapes, candidate.shape
    (model,) = candidate.cards[len(candidate.cards) // 2]
    name, region = outline.classes[model][:1], max(outline.regions[model], Region.COMMENTS)
    is_telling = shape.bit_count() >= _TELLING
    found = {}
    for at in outline.shown if is_telling else outline.doc.by_tag[nodes[model].tag]:
        if not shapes[at] & shape or at in members or outline.regions[at] > region:
            continue
        if nodes[at].tag == nodes[model].tag and outline.classes[at][:1] == name:
            needed = 0.5 if name else 0.65 if is_telling else 1 if shape.bit_count() > 2 else 2
        else:
            needed = 0.65 if is_telling else 2
        alike = likeness(shapes[at], shape)
        if alike >= needed and 2 * outline.texts(nodes[at].start, nodes[at].end) > candidate.texts:
            found[at] = alike
    return dict(sorted(found.items(), key=lambda item: (-item[1], -item[0])))


def _chained(outline: Outline, heads: Sequence[int], first: int, last: int) -> Sequence[int]:
    """Those from `first` to `last`, and those that join them closely. A heading after the end begins another list."""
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
