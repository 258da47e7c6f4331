"""Lines up the pieces of cards as named columns."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from melva_core.extract.lists.cards.labels import labelled_slots
from melva_core.extract.lists.cards.passages import PROSE_CHARS, passage_slots
from melva_core.extract.lists.cards.pieces import OLD_PRICE, SALE_PRICE, CardPieces, Piece
from melva_core.extract.lists.cards.wildcards import Wildcards
from melva_core.extract.lists.columns.fields import CardField
from melva_core.extract.lists.columns.meanings import settle
from melva_core.extract.lists.columns.rows import CardReader, Column, resolved
from melva_core.extract.lists.columns.siblings import is_repeated, line_up, profile, sibling_traits
from melva_core.extract.lists.columns.title_prefix import prefixed_titles, with_whole_titles
from melva_core.extract.lists.columns.variants import check_field_count, group_slots
from melva_core.extract.records import Row

__all__ = ["Column", "choose_columns", "to_rows"]

_SALE_SLOTS = (SALE_PRICE, OLD_PRICE)


def choose_columns(cards: Sequence[CardPieces], known: Sequence[Column] = ()) -> tuple[Column, ...]:
    """The `known` columns under their names and in their order, and then those that the cards add."""
    return settle(*fields_of(cards, known), len(cards))


def fields_of(
    cards: Sequence[CardPieces], known: Sequence[Column] = ()
) -> tuple[list[CardField], list[CardField]]:
    """The fields of the `known` columns, and the nameless new ones in the order of the card."""
    wildcards = Wildcards(slot for column in known for slot in column.slots)
    wildcards.learn(cards)
    cards = list(map(wildcards.apply, cards))
    known = with_whole_titles(known, cards)
    before = CardReader(known)
    whole = passage_slots(cards, {slot: slot in before.whole for slot in before.by_slot})
    # Known like siblings stay apart, however much those of a few cards look like one passage.
    whole -= {slot for slot, takers in before.by_slot.items() if len(takers) > 1} - before.whole
    labelled = labelled_slots(cards, before.by_slot, before.labelled)
    labelled -= prefixed_titles(cards, labelled - before.labelled)
    read = [resolved(card, whole, labelled) for card in cards]
    columns = _lined_up(read, known, whole)
    check_field_count(len(columns))
    reader = CardReader(columns)
    fields = [CardField(column, {}) for column in columns]
    places: defaultdict[int, list[float]] = defaultdict(list)
    for number, pieces in enumerate(read):
        order = {id(piece): at for at, piece in enumerate(pieces)}
        slots = {piece.slot: at for at, piece in enumerate(pieces)}
        for n, cell in reader.place(pieces).items():
            fields[n].cells[number] = cell
            places[n].append(order.get(id(cell[0]), slots[cell[0].slot]) / len(pieces))
    for n, own in places.items():
        fields[n].place = sum(own) / len(own)
    new = sorted((n for n in places if n >= len(known)), key=lambda n: (fields[n].place, n))
    new += [n for n in range(len(known), len(columns)) if n not in places]
    return fields[: len(known)], [fields[n] for n in new]


def to_rows(cards: Sequence[CardPieces], columns: Sequence[Column]) -> list[Row]:
    """A value for each named column: None where it is missing, and numbered by `cell` where repeated."""
    return list(map(CardReader(columns).row, cards))


def _lined_up(cards: Sequence[list[Piece]], known: Sequence[Column], whole: set[str]) -> list[Column]:
    """The known columns with the slots that join them, and nameless ones for all other pieces."""
    members: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for n, column in enumerate(known):
        if shared := tuple(slot for slot in column.slots if slot not in _SALE_SLOTS):
            members[shared].append(n)
    sets = group_slots(cards, list(members))
    set_of = {slot: n for n, slots in enumerate(sets) for slot in slots}
    held: list[dict[int, list[Piece]]] = [{} for _ in sets]
    sales: dict[str, None] = {}
    for number, card in enumerate(cards):
        for piece in card:
            if piece.slot in _SALE_SLOTS:
                sales[piece.slot] = None
            else:
                held[set_of[piece.slot]].setdefault(number, []).append(piece)
    columns = list(known)
    for slots, positions, cells in zip(sets, members.values(), held, strict=False):
        for n in positions:
            joined = tuple(dict.fromkeys((*known[n].slots, *slots)))
            columns[n] = replace(known[n], slots=joined, whole=known[n].whole or not whole.isdisjoint(slots))
        first = columns[positions[0]]
        if cells and not first.repeated and not (first.whole and len(positions) == 1):
            _add_siblings(columns, positions, tuple(slots), max(cells.values(), key=len))
    for slots, cells in zip(sets[len(members) :], held[len(members) :], strict=True):
        columns += _new_columns(tuple(slots), list(cells.values()), not whole.isdisjoint(slots))
    taken = {slot for column in known for slot in column.slots}
    return columns + [Column(None, (slot,)) for slot in sales if slot not in taken]


def _new_columns(slots: tuple[str, ...], held: list[list[Piece]], is_whole: bool) -> list[Column]:
    most = max(map(len, held))
    lengths = [len(piece.text) for pieces in held for piece in pieces if piece.kind == "text"]
    is_prose = bool(lengths) and sum(lengths) / sum(map(len, held)) >= PROSE_CHARS
    if is_whole or (is_prose and len(set(map(len, held))) > 2):
        return [Column(None, slots, whole=True)]
    if is_repeated(held):
        return [Column(None, slots, repeated=True)]
    check_field_count(most)
    return [Column(None, slots, rank=n, traits=traits) for n, traits in enumerate(sibling_traits(held))]


def _add_siblings(
    columns: list[Column], positions: list[int], slots: tuple[str, ...], fullest: list[Piece]
) -> None:
    """Adds a column for each sibling that a card has beyond the known ones."""
    if len(fullest) <= len(positions):
        return
    check_field_count(len(fullest))
    ranked = sorted(positions, key=lambda n: columns[n].rank)
    matched = dict(line_up(fullest, [dict(columns[n].traits) for n in ranked]))
    for rank, piece in enumerate(fullest):
        if rank in matched:
            n = ranked[matched[rank]]
            columns[n] = replace(columns[n], rank=rank)
        else:
            columns.append(Column(None, slots, rank=rank, traits=profile([piece])))
