"""Features of a cell's text, from Unicode categories alone, so that they hold in any script."""

import math
import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from struct import Struct
from typing import NamedTuple

_SAMPLE = 120  # Characters that are enough to tell what kind of text this is.
_ONE_LETTER = bytes.maketrans(b"AW", b"aa")
_NUMBER = re.compile(r"[-.,(+$ ]*9[9., ]*[%$) ]*")
_YEAR = re.compile(r"(?<![\d.,])(?:1[5-9]|20)\d\d(?![\d]|[.,]\d)")
# The stand-in for each of these characters, and else for each of these Unicode categories.
_MARKS = {mark: marks[0] for marks in (":", ".。!", ",、", "%", "/", "-−", "?") for mark in marks}
_CATEGORIES = dict(zip(("Lu", "Lt", "Ll", "Nd", "Sc", "Pd", "Ps", "Pe", "Zs"), "AAa9$-() ", strict=True))


class _Classes(dict[int, str]):
    """A table for `str.translate` that maps a character to a stand-in for its class."""

    def __missing__(self, point: int) -> str:
        character = unicodedata.normalize("NFKC", chr(point))[0]
        category = unicodedata.category(character)
        kind = _MARKS.get(character) or _CATEGORIES.get(category)
        if kind is None and category[0] in "LM":
            kind = "W" if unicodedata.east_asian_width(character) == "W" else "a"
        self[point] = kind = kind or "+"
        return kind


_CLASSES = _Classes()


class Lexical(NamedTuple):
    length: float
    words: float
    digits: float
    letters: float
    capitals: float
    wide: float
    has_digit: float
    number: float
    starts_digit: float
    ends_digit: float
    starts_capital: float
    title_case: float
    colon: float
    inner_colon: float
    sentence: float
    commas: float
    bracketed: float
    unit_sign: float
    year: float
    placeholder: float


_PACKED = Struct(f"{len(Lexical._fields)}f")


@lru_cache(maxsize=2**15)
def describe_text(text: str) -> tuple[Lexical, int, bytes]:
    """Returns the text's features, each from 0 to 1, a code for its shape, and the features packed."""
    classes = (text if len(text) <= _SAMPLE else text[: _SAMPLE - 1] + text[-1]).translate(_CLASSES)
    has_year = classes.count("9") >= 4 and _YEAR.search(text[:_SAMPLE]) is not None
    return _describe(classes, len(text), has_year)


@lru_cache(maxsize=2**12)  # Figures, dates and many names differ in nothing that counts here.
def _describe(classes: str, length: int, has_year: bool) -> tuple[Lexical, int, bytes]:
    size = len(classes) or 1
    digits, capitals, wide = classes.count("9"), classes.count("A"), classes.count("W")
    letters = capitals + wide + classes.count("a")
    words = classes.count(" ") + 1
    first, last = classes[:1], classes[-1:]
    features = Lexical(
        # An ideograph says about as much as three letters do.
        length=min(math.log1p(length + 2 * wide) / 6, 1),
        words=min(math.log2(words + wide // 2) / 5, 1),
        digits=digits / size,
        letters=letters / size,
        capitals=capitals / (letters or 1),
        wide=wide / size,
        has_digit=digits > 0,
        number=digits > 0 and _NUMBER.fullmatch(classes) is not None,
        starts_digit=first == "9",
        ends_digit=last == "9",
        starts_capital=first == "A",
        title_case=words > 1 and classes.count(" A") == words - 1,
        colon=last == ":",
        inner_colon=":" in classes[:-1],
        sentence=last == "." and length > 20,
        commas=letters > 0 and "," in classes,
        bracketed=last == ")",
        unit_sign="%" in classes or "$" in classes,
        year=has_year,
        placeholder=length > 0 and not letters and not digits,
    )
    return features, _shape(classes), _PACKED.pack(*features)


def _shape(classes: str) -> int:
    """Returns a code for the shape. `12 kg` and `1,450 tonnes` share one: digits, then letters."""
    unsigned = classes[1:] if classes.startswith(("-9", "+9", "(9")) else classes
    plain = unsigned.encode().translate(_ONE_LETTER, b" .,")
    return int.from_bytes([kind for kind, _ in groupby(plain)][:5])
