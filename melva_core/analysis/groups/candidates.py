"""The runs of like elements that may be lists, each with a weight."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from statistics import fmean

from melva_core.analysis.groups.kinds import sort_into_kinds
from melva_core.analysis.groups.outline import Card, MarkupShape, Outline, likeness
from melva_core.analysis.groups.siblings import spanning_cards
from melva_core.analysis.regions import Region

SHORT_LINK = 20  # Characters. The entries of a menu have fewer, and the titles of an archive more.

_SAMPLE = 16  # Cards that stand for a list.
_WEIGHED = 30  # Runs that are looked at closely.
_LONG_CARD = 900  # Characters. More text does not make a card more of a record.
_INLINE = frozenset({"br", "hr", "img", "em", "i", "u", "code", "sup", "option", "th", "label", "button"})
_LINKS = 12  # Of a card.
_WEIGHT_OF_TEXTS = {0: 0.0, 1: 0.3, 2: 0.8}
_WEIGHT_OF_REGION = {Region.SIDE: 0.5, Region.RELATED: 0.4, Region.MENU: 0.15}


@dataclass(frozen=True, slots=True)
class Candidate:
    """Cards, and what a sample of them shows. Shares are of that sample."""

    cards: Sequence[Card]
    sample: Sequence[Card]
    shape: MarkupShape  # The parts that most cards have.
    variety: MarkupShape  # The parts that two or more have.
    regularity: float  # The mean likeness of a card to that shape.
    texts: int  # The median number of text nodes.
    size: int  # The median number of characters.
    linked: float  # The share with a link that no other has.
    links_per_text: float  # In a menu, or a column of menus, it is 1.
    has_image: bool
    region: Region
    weight: float  # How much of a list it is. It has meaning only beside that of another.


def find_candidates(outline: Outline, least: float = 0.0) -> list[Candidate]:
    """The weightiest runs, best first. They may overlap, as a grid's rows and its cards do.

    A run is not looked at closely if it cannot well have the `least` share of the best one's weight.
    """
    runs = [(_rough_weight(outline, cards), cards) for cards in _runs(outline)]
    found, best = [], 0.0
    for rough, cards in sorted(runs, key=lambda run: -run[0])[:_WEIGHED]:
        if rough >= least * best and (candidate := describe(outline, cards)).weight:
            found.append(candidate)
            best = max(best, candidate.weight)
    return sorted(found, key=lambda each: -each.weight)


def describe(outline: Outline, cards: Sequence[Card]) -> Candidate:
    count = min(len(cards), _SAMPLE)
    sample = [cards[i * len(cards) // count] for i in range(count)]
    shapes = [outline.shape_of(card) for card in sample]
    shape = shared_parts(shapes, count // 2 + 1)
    extents = [outline.extent(card) for card in sample]
    regularity = fmean([likeness(shape, each) for each in shapes])
    texts = sorted(outline.texts(*extent) for extent in extents)[(count - 1) // 2]
    size = sorted(outline.size(*extent) for extent in extents)[(count - 1) // 2]
    links = [links_of(outline, card) for card in sample]
    linked = _share_with_own(links)
    links_per_text = min(
        sorted(map(partial(_count_links, outline), sample, links))[count // 2] / (texts or 1), 1
    )
    text_nodes = outline.doc.text_nodes
    distinct = _share_with_own([{text.text for text in text_nodes[a : min(b, a + 40)]} for a, b in extents])
    region = sorted(outline.regions[card[0]] for card in sample)[(count - 1) // 2]
    if region is Region.MENU and texts > 2 and linked > 0.5 and links_per_text < 0.6:
        region = Region.SIDE  # `filters` may also name what holds the results.
    has_image = bool(shape & outline.images)
    weight = (
        _mass(outline, cards)
        * min(shape.bit_count() + 1, 40) ** 0.6
        * _WEIGHT_OF_TEXTS.get(texts, 1)
        * (1 - 0.5 * (texts > 2 and links_per_text > 0.8))
        * (0.35 + 0.65 * linked)
        * regularity
        * distinct
        * (1 - 1 / (len(cards) + 0.5))
        * _WEIGHT_OF_REGION.get(region, 1)
    )
    return Candidate(
        cards,
        sample,
        shape,
        shared_parts(shapes, 2),
        regularity,
        texts,
        size,
        linked,
        links_per_text,
        has_image,
        region,
        weight,
    )


def shared_parts(shapes: Sequence[MarkupShape], least: int) -> MarkupShape:
    """The parts that at least so many of the shapes have."""
    seen = [0] * least  # Those seen once or more, twice or more, and so on.
    for shape in shapes:
        for times in range(least - 1, 0, -1):
            seen[times] |= seen[times - 1] & shape
        seen[0] |= shape
    return seen[-1]


def links_of(outline: Outline, card: Card) -> set[str]:
    """The addresses of a card's first links."""
    places = _link_places(outline, card)[:_LINKS]
    return {*outline.hrefs[places.start : places.stop]}


def _count_links(outline: Outline, card: Card, first: set[str]) -> float:
    """The number of a card's distinct links, estimated from the first."""
    return len(first) * max(len(_link_places(outline, card)) / _LINKS, 1)


def _link_places(outline: Outline, card: Card) -> range:
    return range(bisect_left(outline.links, card[0]), bisect_left(outline.links, outline.last[card[-1]] + 1))


def _share_with_own(sets: Sequence[set[str]]) -> float:
    seen: set[str] = set()
    repeated: set[str] = set()
    for each in sets:
        repeated |= seen & each
        seen |= each
    return sum(not each <= repeated for each in sets) / len(sets)


def _runs(outline: Outline) -> Iterator[list[Card]]:
    nodes = outline.doc.nodes
    kind_of = sort_into_kinds(outline)

    def sort_of(at: int) -> Hashable:
        return (
            kind_of[at] if nodes[at].tag in ("tr", "div", "li") else (nodes[at].tag, outline.classes[at][:1])
        )

    yield from _threads(outline)
    spanned: set[tuple[int, int]] = set()
    for kind in dict.fromkeys(kind_of.values()):
        members = kind.members
        if len(members) < 2 or nodes[members[0]].tag in _INLINE:
            continue
        if len({nodes[at].parent for at in members}) == len(members):
            continue  # One in each parent is a field of those, not a list.
        members = _without_menus(outline, members)
        if nodes[members[0]].tag == "tr":
            members = _first_rows(outline, members)
        filled: list[Card] = [(at,) for at in members if outline.size(nodes[at].start, nodes[at].end)]
        if len(filled) > 1 and (kind.shape or nodes[members[0]].tag == "a"):
            yield filled
        adjacent = len({outline.following[at] for at in members}.intersection(members))
        # Kinds come in the order of the page. One that begins in a span of as many would cut records askew.
        if 3 * adjacent < len(members) and (len(members), members[0]) not in spanned:
            cards = spanning_cards(outline, members, sort_of)
            if len(cards := [card for card in cards if outline.size(*outline.extent(card))]) > 1:
                spanned.update((len(cards), at) for at in cards[0])
                yield cards


def _threads(outline: Outline) -> Iterator[list[Card]]:
    """Elements of one name, at any depth, of which some stand within what holds another, as replies do."""
    nodes, namesakes = outline.doc.nodes, defaultdict(list)
    for at in outline.shown:
        if outline.classes[at] and nodes[at].end - nodes[at].start > 2:
            namesakes[nodes[at].tag, outline.classes[at][0]].append(at)
    for members in namesakes.values():
        if len(members) < 3:
            continue
        pairs = [(nodes[one], nodes[other].parent, other) for one, other in pairwise(members)]
        is_nested = any(one.parent < parent < nodes[one.parent].after for one, parent, _ in pairs)
        if is_nested and all(one.after <= other for one, _, other in pairs):
            yield [(at,) for at in members]


def _without_menus(outline: Outline, members: list[int]) -> list[int]:
    """Leaves out the parents that hold only short links, as a menu may have the tags of a list beside it."""
    nodes = outline.doc.nodes
    if nodes[members[0]].tag not in ("li", "a"):
        return members
    fuller = {
        node.parent
        for node in map(nodes.__getitem__, members)
        if node.end - node.start > 1 or outline.size(node.start, node.end) >= SHORT_LINK
    }
    rest = [at for at in members if nodes[at].parent in fuller or outline.shapes[at] & outline.images]
    return rest if len(rest) > 1 else members


def _first_rows(outline: Outline, rows: list[int]) -> list[int]:
    """The rows that begin a record, where just every second or third has a link or spans the next ones."""
    nodes = outline.doc.nodes
    linked = [at for at in rows if _link_places(outline, (at,))]
    spanning = [
        at for at in rows if at + 1 < len(nodes) and nodes[at + 1].attributes.get("rowspan", "1") != "1"
    ]
    firsts = (each for each in (linked, spanning) if len(rows) > 3 and each in (rows[::2], rows[::3]))
    return next(firsts, rows)


def _mass(outline: Outline, cards: Sequence[Card]) -> float:
    """It grows more with the number of cards than with their length, so cards outweigh their rows."""
    return sum([min(outline.size(*outline.extent(card)), _LONG_CARD) ** 0.5 for card in cards])


def _rough_weight(outline: Outline, cards: Sequence[Card]) -> float:
    middle = cards[len(cards) // 2]
    parts = min(outline.shape_of(middle).bit_count() + 1, 40)
    size = min(outline.size(*outline.extent(middle)), _LONG_CARD)
    return float(len(cards) * size**0.5 * parts**0.6 * _WEIGHT_OF_REGION.get(outline.regions[middle[0]], 1))
