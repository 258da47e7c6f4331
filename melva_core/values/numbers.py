"""Reads a figure, whichever marks it has between its thousands and before its decimals, and its scale."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from melva_core.values.lexicon import Phrases, listed

FIGURE = r"(?:(?<![\w.,)])[.,])?\d+(?:[.,'’٫٬．，]\d+| \d{3}(?!\d))*(?:[.,:][-–—]{1,2})?"
_FIGURE = re.compile(FIGURE)
_MARKS = str.maketrans("’٫٬．，", "'.'.,")
_GRAMMARS = {  # By decimal mark: ungrouped, in groups of three, or in Indian groups.
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}([, '])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}([. '])\d{3}(?:\1\d{3})*)(?:,\d+)?"),
}
_SCALES = {
    exponent: Phrases(f"number.{name}")
    for exponent, name in enumerate(
        (
            "thousand",
            "ten_thousand",
            "hundred_thousand",
            "million",
            "ten_million",
            "hundred_million",
            "billion",
        ),
        3,
    )
}
_LONGEST = 24


def is_figure(text: str) -> bool:
    """Whether the whole text is a number with no sign.

    >>> is_figure("1 299,00"), is_figure("12,-"), is_figure("1.2.3")
    (True, True, False)
    """
    return len(text) <= _LONGEST and _FIGURE.fullmatch(text) is not None and bool(readings(text))


@lru_cache(maxsize=2**12)
def readings(figure: str) -> dict[str, str]:
    """The figure in plain digits, for each decimal mark with which it is a number. The larger comes first.

    >>> readings("1.234,50"), readings("1,234"), readings("12")
    ({',': '1234.50'}, {'.': '1234', ',': '1.234'}, {'.': '12', ',': '12'})
    """
    marks = "." if "٫" in figure else ".,"  # Arabic's own decimal mark is never one of thousands.
    plain = figure if figure.isascii() else "".join(str(unicodedata.decimal(c, c)) for c in figure)
    plain = plain.translate(_MARKS).rstrip("-–—")
    is_whole = len(plain) < len(figure)  # As in "12,-", whose last mark is the decimal one.
    plain = plain.rstrip(".,:")
    found = {}
    for mark in marks:
        if plain and _GRAMMARS[mark].fullmatch(plain) and not (is_whole and mark in plain):
            whole, _, fraction = plain.partition(mark)
            whole = re.sub(r"\D", "", whole).lstrip("0") or "0"
            found[mark] = f"{whole}.{fraction}" if fraction else whole
    return dict(sorted(found.items(), key=lambda reading: "." in reading[1]))


def scale_at(text: str, start: int) -> tuple[int, int]:
    """The power of ten that a word at this place names, and where it ends. It is 0 if there is none.

    >>> scale_at("3 Mio. €", 2), scale_at("1.2K", 3), scale_at("3 km", 2)
    ((6, 6), (3, 4), (0, 2))
    """
    if text[start : start + 1].isalpha():
        for exponent, named in _SCALES.items():
            if found := named.match(text, start):
                end = found.end()
                return exponent, end + (len(found[0]) > 1 and text[end : end + 1] == ".")
    return 0, start


def is_scale_in(word: str, language: str | None) -> bool:
    """Whether a word that `scale_at` has found has that meaning in a page's language.

    >>> is_scale_in("mil", "es"), is_scale_in("mil", "en"), is_scale_in("B", "tr"), is_scale_in("B", None)
    (True, False, False, True)
    """
    word, language = word.lower().rstrip("."), (language or "en")[:2].lower()
    if word in listed("number.local"):
        return word in listed("number.local", language)
    return word not in listed("number.false_friends", language)


def scaled(digits: str, exponent: int) -> str:
    """
    >>> scaled("1.25", 3)
    '1250'
    """
    return f"{Decimal(digits).scaleb(exponent):f}" if exponent else digits


def without_float_noise(figure: str) -> str:
    """A plain figure without the digits that binary floating point has added.

    >>> without_float_noise("299.99000000000001"), without_float_noise("19.90")
    ('299.99', '19.90')
    """
    is_noisy = re.fullmatch(r"\d{1,12}\.\d{9,}", figure) and len(figure) > 16
    return format(Decimal(f"{float(figure):.14g}"), "f") if is_noisy else str(figure)
