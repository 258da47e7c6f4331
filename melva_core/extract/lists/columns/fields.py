"""A column with the values that a sample of cards has in it, and the reasons to leave one out."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from melva_core.extract.lists.cards.markup_names import field_name
from melva_core.extract.lists.cards.pieces import ADDRESSES, Piece, PieceKind
from melva_core.extract.lists.cards.slots import Slot, are_named_apart, parse_slot
from melva_core.extract.lists.columns.rows import Column
from melva_core.values.lexicon import any_of
from melva_core.values.price_roles import is_free
from melva_core.values.prices import first_amount
from melva_core.values.words import words

_ACTION = re.compile(
    r"add[-_]?to|cart|basket|wish[-_]?list|compare|quick[-_]?view|log[-_]?in|sign[-_]?(?:in|up)|share|intent/"
    r"|reply|quote|report|bookmark|vote|reaction|/hide\b|[?&]add=|warenkorb|panier|carrito|carrello"
    r"|^mailto:\?|^whatsapp:",
    re.I,
)
_WIDE = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")
_NAMED_KINDS: dict[str, PieceKind] = {
    "price": "price",
    "date": "date",
    "published": "date",
    "rating": "rating",
}
_INVITATION = re.compile(
    rf"(?:{any_of('card.invitation_verb')} [a-z ]+|(?:\w+ ){{0,2}}by|{any_of('card.invitation')}"
    rf"|.+ {any_of('card.basket')}|(?=[^a-zа-я]){any_of('card.basket')}.+)\W*",
    re.I,
)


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
        counts = Counter(piece.kind for piece in self.pieces if piece.kind != "text")
        total = len(self.pieces) - sum(is_free(piece.text) for piece in self.pieces if "price" in counts)
        if usual := next((kind for kind, n in counts.most_common(1) if 2 * n >= total), None):
            return usual
        name = "_".join(words(self.slot.label)) or next(
            filter(None, map(field_name, self.slot.steps[0].names)), ""
        )
        return _NAMED_KINDS.get(name, "text") if self.length < 40 and self.has_figures else "text"

    @cached_property
    def slot(self) -> Slot:
        return parse_slot(self.column.slots[0] if self.column.slots else "")

    @cached_property
    def words(self) -> set[str]:
        """Those of its label, and of its nearest names in the markup."""
        return self.slot.words(1) | set(words(self.slot.label))

    @property
    def variety(self) -> float:
        return len(self.texts) / max(len(self.pieces), 1)

    @property
    def has_figures(self) -> bool:
        return all(any(map(str.isdecimal, text)) for text in self.texts)

    @cached_property
    def length(self) -> float:
        return sum(len(piece.text) for piece in self.pieces) / max(len(self.pieces), 1)

    @cached_property
    def letters(self) -> float:
        """Its mean length, where an ideograph or a syllable counts as the three letters that it says."""
        wide = sum(len(_WIDE.findall(piece.text)) for piece in self.pieces)
        return self.length + 2 * wide / max(len(self.pieces), 1)

    def is_template(self, card_link: "CardField | None") -> bool:
        """Whether it is the same on all cards, and a control or a part of the design rather than data."""
        first = self.pieces[0]
        if len(self.texts) > 1 or self.column.role:
            return False
        if self.kind in ADDRESSES or first.text == "★★★★★":  # Stars that a style fills as far as the rating.
            return len(self.cells) > 1
        if (
            (self.slot.label and not first.text.endswith((":", "：")))
            or self.kind != "text"
            or not any(map(str.isalpha, first.text))
        ):
            return False
        if first.wording or _INVITATION.fullmatch(first.text):
            return True
        # The same words on links of their own that lead to different pages, as "Read more" does.
        if self.slot.steps[0].tag != "a" and not any(step.tag == "a" for step in self.slot.steps[:2]):
            return False
        links = {piece.link for piece in self.pieces}
        return len(links) > 1 or links == {None} or bool(card_link and links <= card_link.texts)

    def is_needless_link(self, fields: Sequence["CardField"]) -> bool:
        """Whether its links do something, as adding to a basket, or are those of a repeated field."""
        if self.kind != "link" or self.column.role:
            return False
        names = " ".join(name for step in self.slot.steps[:1] for name in step.names)
        return (
            any(each.column.repeated and each.slot.steps == self.slot.steps for each in fields)
            or bool(_ACTION.search(names))
            or all(_ACTION.search(text) for text in self.texts)
        )

    def is_copy(self, others: Sequence["CardField"], *, is_new: bool) -> bool:
        """Whether on every card it only says again what one of the others says."""
        if self.column.role or self.slot.label:
            return False
        if self.kind == "price":
            prices = [other for other in others if other.kind == "price"]
            if all(
                any(
                    first_amount(cell[0].text) == first_amount(each.cells[n][0].text)
                    for each in prices
                    if n in each.cells
                )
                for n, cell in self.cells.items()
            ):
                return True
        if is_new and len(self.texts) == 1 and len(self.pieces[0].text) < 4:  # Two counts may both be 0.
            return False
        return any(
            all(
                [p.text for p in cell] == [p.text for p in other.cells.get(n, ())]
                for n, cell in self.cells.items()
            )
            for other in others
            if self.texts <= other.texts and not self._is_named_apart(other)
        )

    def _is_named_apart(self, other: "CardField") -> bool:
        """Whether the markup says that two texts are different facts, which may happen to be equal."""
        is_plain = all(each.kind == "text" and each.column.role is None for each in (self, other))
        return is_plain and not self.pieces[0].wording and are_named_apart(self.slot, other.slot)
