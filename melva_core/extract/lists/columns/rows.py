"""Columns, and how they read a card."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Literal

from melva_core.extract.lists.cards.pieces import ADDRESSES, OLD_PRICE, SALE_PRICE, CardPieces, Piece
from melva_core.extract.lists.cards.wildcards import Wildcards
from melva_core.extract.lists.columns.siblings import Traits, line_up
from melva_core.extract.records import Row, Value

ColumnRole = Literal["title", "link", "image", "price", "old_price", "date", "rating"]


@dataclass(frozen=True, slots=True)
class Column:
    """One field of a kind of list. It is stored as JSON."""

    name: str | None  # None if it is left out.
    slots: tuple[str, ...]
    repeated: bool = False
    whole: bool = False  # It is running text, which is read with all that it holds.
    role: ColumnRole | None = None  # It outlasts a name given by a seed.
    rank: int = 0  # Among the columns of like siblings, which share their slots.
    traits: Traits = ()
    constant: str | None = None  # The text for which it is left out.


def resolved(card: CardPieces, whole: Container[str], labelled: Container[str]) -> list[Piece]:
    """The card with either a passage or its parts, and with labels moved into the slots that have them."""
    pieces: list[Piece] = []
    skip = 0
    for piece in card:
        if skip:
            skip -= not piece.covers
        elif piece.covers:
            if piece.slot in whole:
                pieces.append(piece)
                skip = piece.covers
        elif piece.label and piece.slot in labelled:
            if not piece.cut:
                at = next((n for n in reversed(range(len(pieces))) if pieces[n].kind not in ADDRESSES), None)
                if at is not None and pieces[at].text.rstrip(" :：") == piece.label:
                    del pieces[at]
            pieces.append(piece._replace(slot=piece.labelled_slot, text=piece.text[piece.cut :]))
        else:
            pieces.append(piece)
    return pieces


class CardReader:
    """Gives each piece of a card to its column."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = tuple(columns)
        self.by_slot: dict[str, tuple[int, ...]] = {}
        for n in sorted(range(len(columns)), key=lambda n: columns[n].rank):
            for slot in columns[n].slots:
                self.by_slot[slot] = (*self.by_slot.get(slot, ()), n)
        self.whole = {slot for column in columns if column.whole for slot in column.slots}
        self.labelled = {slot.partition("=")[0] for slot in self.by_slot if "=" in slot}
        self._wildcards = Wildcards(self.by_slot)
        roles = {column.role: n for n, column in enumerate(columns)}
        self._title, self._link = roles.get("title", -1), roles.get("link")
        self._traits = [dict(column.traits) for column in columns]
        # A link that has a column of its own, as `author_link`, would be in the typed view twice.
        names = {column.name for column in columns}
        self._linking = {n for n, c in enumerate(columns) if c.role is None and f"{c.name}_link" not in names}

    def read(self, card: CardPieces) -> dict[int, list[Piece]]:
        """The pieces of each column that has any, by its position."""
        return self.place(resolved(self._wildcards.apply(card), self.whole, self.labelled))

    def place(self, pieces: Sequence[Piece]) -> dict[int, list[Piece]]:
        shared: dict[tuple[int, ...], list[Piece]] = {}
        sale: dict[int, list[Piece]] = {}
        for piece in pieces:
            if takers := self.by_slot.get(piece.slot):
                if piece.slot in (SALE_PRICE, OLD_PRICE):
                    sale[takers[0]] = [piece]
                else:
                    shared.setdefault(takers, []).append(piece)
        cells: dict[int, list[Piece]] = {}
        for takers, held in shared.items():
            first = self.columns[takers[0]]
            if first.repeated or len(held) == len(takers) == 1:
                cells[takers[0]] = held
            elif first.whole and len(takers) == 1:
                cells[takers[0]] = [Piece(held[0].slot, " ".join(piece.text for piece in held))]
            else:
                free = [n for n in takers if n not in sale]
                for at, n in line_up(held, [self._traits[n] for n in free]):
                    cells[free[n]] = [held[at]]
        if self._title in cells and self._link is not None:
            # A title's own link is the card's, however many other links look like it.
            title = cells[self._title][0]
            if title.link and (
                self._link not in cells or self._link in self.by_slot.get(f"{title.slot}@href", ())
            ):
                cells[self._link] = [Piece(title.slot, title.link, "link")]
        return cells | sale

    def row(self, card: CardPieces) -> Row:
        cells, values = self.read(card), list[Value]()
        key = cells[self._link][-1].text if self._link in cells else None
        for n, column in enumerate(self.columns):
            if column.name is None:
                continue
            if n not in cells:
                values.append(Value(column.name, None))
            for cell, piece in enumerate(cells.get(n, ())):
                is_own = piece.link != key and piece.kind != "image" and n in self._linking
                links = (piece.link,) if piece.link and is_own else ()
                place = cell if column.repeated else None
                values.append(Value(column.name, piece.text, links, place, datetime=piece.datetime))
        return Row(tuple(values), key=key)
