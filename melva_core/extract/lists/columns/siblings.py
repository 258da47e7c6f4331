"""Lines up like siblings, which share a slot, by their traits. Or finds that they are one repeated field."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from statistics import fmean

from melva_core.extract.lists.cards.pieces import Piece, traits_of
from melva_core.extract.lists.cards.slots import HEADINGS, is_named_as_list, parse_slot

Traits = tuple[tuple[str, float], ...]  # Each with the share of a column's values that have it.

# By the first letter of a trait: value, unit, kind, look, shape, marks, words, length and position.
_WEIGHTS = {"v": 4.0, "u": 4.0, "k": 3.0, "l": 3.0, "s": 2.0, "m": 1.0, "w": 1.0, "n": 0.7, "p": 2.0}
_MOST_TRAITS = 40
_SAMPLE, _FEW = 60, 3
_USUAL = 0.8
_MOST_FIELDS = 12  # More siblings than this are a list.


def profile(pieces: Sequence[Piece]) -> Traits:
    """The commonest traits of a column's values. A value counts in full as soon as it has been seen."""
    sample = pieces[:_SAMPLE]
    counts = Counter(chain.from_iterable(map(traits_of, sample)))
    return tuple(
        (trait, 1.0 if trait[0] == "v" else round(count / len(sample), 2))
        for trait, count in counts.most_common(_MOST_TRAITS)
    )


def fit(piece: Piece, traits: Mapping[str, float]) -> float:
    return sum([_WEIGHTS[trait[0]] * traits[trait] for trait in traits_of(piece) if trait in traits])


def line_up(pieces: Sequence[Piece], columns: Sequence[Mapping[str, float]]) -> list[tuple[int, int]]:
    """Pairs (piece, column) that keep both in order, use up the fewer, and fit best."""
    count, spare = min(len(pieces), len(columns)), abs(len(pieces) - len(columns))
    if not spare or not count:
        return [(n, n) for n in range(count)]

    def pair(n: int, skipped: int) -> tuple[int, int]:
        return (n, n + skipped) if len(pieces) < len(columns) else (n + skipped, n)

    # best[n][s]: the best fit of the first n pairs with at most s of the longer side skipped.
    best = [[0.0] * (spare + 1)]
    for n in range(count):
        row: list[float] = []
        for skipped in range(spare + 1):
            piece, column = pair(n, skipped)
            row.append(max([best[n][skipped] + fit(pieces[piece], columns[column]), *row[-1:]]))
        best.append(row)
    pairs, skipped = [], spare
    for n in reversed(range(count)):
        skipped = best[n + 1].index(best[n + 1][skipped])
        pairs.append(pair(n, skipped))
    return pairs[::-1]


def sibling_traits(held: Sequence[Sequence[Piece]]) -> list[Traits]:
    """The traits of each of the fields that like siblings are. The fullest cards show which there are."""
    counts = Counter(map(len, held))
    most, (usual, times) = max(counts), counts.most_common(1)[0]
    if most == 1:  # Kept for the day that it gains a sibling.
        return [profile([pieces[0] for pieces in held[:_FEW]])]
    siblings = _transposed(held, most)
    if usual < most and times >= _USUAL * len(held):
        # A rare extra sibling says too little of the others, so the usual cards go first.
        usuals = _transposed(held, usual)
        for at, n in line_up([each[0] for each in siblings], [dict(profile(each)) for each in usuals]):
            siblings[at] += usuals[n]
    if len(counts) > 1:
        traits = [dict(profile(each)) for each in siblings]
        siblings = [[] for _ in siblings]
        for pieces in sorted(held, key=len, reverse=True)[:_SAMPLE]:
            for at, n in line_up(pieces, traits):
                siblings[n].append(pieces[at])
    return list(map(profile, siblings))


def _transposed(held: Sequence[Sequence[Piece]], count: int) -> list[list[Piece]]:
    return [list(each) for each in zip(*(pieces for pieces in held if len(pieces) == count), strict=True)]


def is_repeated(held: Sequence[Sequence[Piece]]) -> bool:
    """Whether the siblings of each card are items of one kind, as tags are, rather than different fields."""
    slot = parse_slot(held[0][0].slot)
    counts = {len(pieces) for pieces in held}
    is_named = is_named_as_list(slot)
    if slot.attribute == "src+" or max(counts) > 2 * _MOST_FIELDS:
        return True
    if max(counts) <= _FEW and (held[0][0].kind == "date" or not HEADINGS.isdisjoint(slot.tags)):
        return False
    if max(counts) == 1:
        return is_named and slot.steps[0].tag in ("a", "li") and not slot.attribute
    if max(counts) > _MOST_FIELDS / 2 and len(counts) > 4:
        return True
    if not is_named and sum(len(pieces) > 1 for pieces in held) < 0.15 * len(held):
        return False
    several = [pieces for pieces in held[:_SAMPLE] if len(pieces) > 1] or [max(held, key=len)]
    if fmean(len({(piece.kind, piece.look) for piece in pieces}) == 1 for pieces in several) < 0.7:
        return False
    if is_named or slot.label or max(counts) > _MOST_FIELDS:
        return True
    if (
        fmean(
            len({_folder(piece) for piece in pieces}) == 1 and bool(_folder(pieces[0])) for pieces in several
        )
        > 0.7
    ):
        return True
    if _wanders(held):
        return True
    is_alike = (
        fmean(len({any(map(str.isdecimal, piece.text)) for piece in pieces}) == 1 for pieces in several) > 0.7
    )
    units = {trait for piece in several[0] for trait in traits_of(piece) if trait[0] == "u"}
    return is_alike and len(counts) > 2 and len(units) < 2


def _folder(piece: Piece) -> str:
    address = piece.text if piece.kind == "link" else piece.link or ""
    path, _, query = address.partition("?")
    folder = path.rstrip("/").rpartition("/")[0]
    return path if query and folder.count("/") < 3 else folder  # `/item?id=1` and `/hide?id=1` share none.


def _wanders(held: Sequence[Sequence[Piece]]) -> bool:
    """Whether words change places among cards with as many siblings, which a missing field cannot explain."""
    places: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
    for pieces in held:
        if len(pieces) > 1:
            for n, piece in enumerate(pieces):
                if any(map(str.isalpha, piece.text)):
                    places[piece.text, len(pieces)].append(n)
    most = max(map(len, held))
    moves = [max(each) - min(each) > most - count for (_, count), each in places.items() if len(each) > 1]
    return bool(moves) and fmean(moves) >= 0.3
