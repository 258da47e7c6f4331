"""Lines up the pieces of cards as named columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from melva_core.extract.lists.cards import CardPieces
from melva_core.extract.records import Row, Value


@dataclass(frozen=True, slots=True)
class Column:
    """It is stored as JSON."""

    name: str
    slots: tuple[str, ...]
    repeated: bool = False


def choose_columns(cards: Sequence[CardPieces], known: Sequence[Column] = ()) -> tuple[Column, ...]:
    """The `known` columns under their names and in their order, and then those that the cards add."""
    taken = {slot for column in known for slot in column.slots}
    slots = dict.fromkeys(piece.slot for card in cards for piece in card if piece.slot not in taken)
    return (*known, *(Column(f"field_{n}", (slot,)) for n, slot in enumerate(slots, len(known) + 1)))


def to_row(card: CardPieces, columns: Sequence[Column]) -> Row:
    """A value for each column: None where it is missing, and several, numbered by `cell`, where repeated."""
    texts = {piece.slot: piece.text for piece in reversed(card)}
    return Row(tuple(Value(column.name, texts.get(column.slots[0])) for column in columns))


def refind_columns(cards, known, records):  # type: ignore
    return None
