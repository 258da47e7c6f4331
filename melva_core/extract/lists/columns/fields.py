"""A column with the values that a sample of cards has in it."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from melva_core.extract.lists.cards.markup_names import field_name
from melva_core.extract.lists.cards.pieces import Piece, PieceKind
from melva_core.extract.lists.cards.slots import HEADINGS, Slot, parse_slot
from melva_core.extract.lists.columns.rows import Column
from melva_core.values.price_roles import is_free
from melva_core.values.words import words

_WIDE = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")
_NAMED_KINDS: dict[str, PieceKind] = {
    "price": "price",
    "date": "date",
    "published": "date",
    "rating": "rating",
}


@dataclass(eq=False)
class CardField:
    column: Column
    cells: dict[int, list[Piece]]  # By the number of the card.
    place: float = 0.0  # From 0, first on its cards, to 1.

    @cached_property
    def pieces(self) -> list[Piece]:
        return [piece for cell in self.cells.values() for piece in cell]

    @cached_property
    def texts(self) -> set[str]:
        return {piece.text for piece in self.pieces}

    @cached_property
    def kind(self) -> PieceKind:
        """That of half of its values or more, or else that which its name says of short figures."""
        if kinds := [piece.kind for piece in self.pieces if piece.kind != "text"]:
            usual = max(dict.fromkeys(kinds), key=kinds.count)
            free = sum([is_free(piece.text) for piece in self.pieces]) if "price" in kinds else 0
            if 2 * kinds.count(usual) >= len(self.pieces) - free:
                return usual
        if not (self.length < 40 and self.has_figures):
            return "text"
        name = "_".join(words(self.slot.label)) or next(
            filter(None, map(field_name, self.slot.steps[0].names)), ""
        )
        return _NAMED_KINDS.get(name, "text")

    @cached_property
    def slot(self) -> Slot:
        return parse_slot(self.column.slots[0] if self.column.slots else "")

    @cached_property
    def words(self) -> set[str]:
        """Those of its label, and of its nearest names in the markup."""
        return self.slot.words(1) | set(words(self.slot.label))

    @cached_property
    def filed(self) -> str:
        """The usual field under which the page has half of its texts or more. One alone may be chance."""
        counts = Counter({piece.text: piece.filed for piece in self.pieces if piece.filed}.values())
        return next((name for name, n in counts.most_common(1) if n > 1 and 2 * n >= len(self.texts)), "")

    @property
    def variety(self) -> float:
        return len(self.texts) / max(len(self.pieces), 1)

    @property
    def stands_out(self) -> bool:
        """Whether it is a heading or a link."""
        return not HEADINGS.isdisjoint(self.slot.tags) or any(piece.link for piece in self.pieces)

    @property
    def is_duration(self) -> bool:
        return (self.pieces[0].datetime or "").startswith("P")

    @property
    def has_year(self) -> bool:
        return any(len(word) == 4 and word.isdecimal() for word in words(self.pieces[0].text))

    @property
    def has_figures(self) -> bool:
        return all(any(map(str.isdecimal, text)) for text in self.texts)

    @cached_property
    def length(self) -> float:
        return sum([len(piece.text) for piece in self.pieces]) / max(len(self.pieces), 1)

    @cached_property
    def letters(self) -> float:
        """Its mean length, where an ideograph or a syllable counts as the three letters that it says."""
        wide = sum([len(_WIDE.findall(piece.text)) for piece in self.pieces if not piece.text.isascii()])
        return self.length + 2 * wide / max(len(self.pieces), 1)
