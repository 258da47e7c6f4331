"""The values of a card as they are read, before they are given columns."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from melva_core.extract.text_features import describe_text

PieceKind = Literal["text", "price", "date", "rating", "link", "image"]

# The two prices of a sale stand in these slots, whatever their markup.
SALE_PRICE, OLD_PRICE = "price", "old_price"
ADDRESSES = ("link", "image")

_UNIT = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_SHORT, _LONG = 30, 63


class Piece(NamedTuple):
    """One value of a card. It is stored as JSON, and needs no page."""

    slot: str  # The way to it from the card, which is the same on every page of a site.
    text: str
    kind: PieceKind = "text"
    position: str = ""  # Among siblings, with their number.
    look: str = ""  # Stands for all its classes, the generated ones too.
    link: str | None = None
    datetime: str | None = None
    label: str = ""  # What may be its label: the start of its text, or the piece before it.
    cut: int = 0  # Where the value starts, if the text starts with the label.
    wording: bool = False  # It stands where a template's own words do, as on a button.
    aside: bool = False  # It is an amount beside the price, such as a saving.
    covers: int = 0  # It is a whole passage, of which so many of the next pieces are the parts.
    guessed: bool = False  # No colon or name marks its label. It only comes first, in an element of its own.
    pictured: bool = False  # The `alt` of a picture of its card begins with it.
    filed: str = ""  # The usual field under which the page has the same text elsewhere.

    @property
    def labelled_slot(self) -> str:
        return f"{self.slot}={self.label}"

    @property
    def is_one_text(self) -> bool:
        """Whether its element holds a single text node, so that no markup sets a label apart."""
        return ":" not in self.position


CardPieces = tuple[Piece, ...]


@lru_cache(maxsize=2**10)
def traits_of(piece: Piece) -> tuple[str, ...]:
    """The clues that tell a piece from its like siblings. The first letter of each names its sort."""
    clues = (f"p{piece.position}", f"l{piece.look}", f"k{piece.kind}")
    if piece.kind in ADDRESSES:
        return (*clues, "u" + "/".join(_UNIT.findall(piece.text.partition("?")[0])[:5]))
    return clues + _text_traits(piece.text)


@lru_cache(maxsize=2**12)
def _text_traits(text: str) -> tuple[str, ...]:
    if len(text) > _LONG:
        return ("n7",)
    features, shape, _ = describe_text(text)
    found = [f"s{shape:x}", f"n{len(text).bit_length()}", f"m{features.commas:d}{features.title_case:d}"]
    found.append(f"w{' ' in text:d}")
    if len(text) <= _SHORT:
        found.append(f"v{text}")
        if unit := unit_of(text):
            found.append(f"u{unit.removesuffix('s')}")
    return tuple(found)


@lru_cache(maxsize=2**12)
def unit_of(text: str) -> str:
    """The words beside a figure, as `beds` in "3 beds". Empty if there is no figure."""
    return " ".join(_UNIT.findall(text.casefold())) if any(map(str.isdecimal, text)) else ""


@lru_cache(maxsize=2**12)
def wording_of(text: str) -> str:
    """Equal for texts that differ only in case and figures, as "3 beds" and "4 Beds". Empty with no words."""
    return _DIGITS.sub("9", text.casefold()) if any(map(str.isalpha, text)) else ""


class PlacedPiece(NamedTuple):
    """A piece with its place on the page."""

    piece: Piece
    owner: int  # Its element.
    start: int  # Its first text node, or the next one.
