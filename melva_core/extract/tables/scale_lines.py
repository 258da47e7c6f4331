"""Recognises the line that states the scale of a table's figures, such as "in thousands"."""

import re

# DuckDB matches these too, and its `\w` knows only ASCII.
SCALE_WORDS = (
    "thousands?|millions?|billions?|trillions?|bn|mn|mln|lakhs?|crores?|tausend|tsd|teur|mio|mrd|millionen"
    "|milliarden|milliers|milliards?|miles de|millones|milhares|milhões|bilhões|migliaia|milioni|miliardi"
    r"|duizend(?:en)?|miljoen(?:en)?|tusen(?:tal)?|miljoner|tys|mld|тыс[а-я]*|млн|млрд"
)
_SCALE = (
    rf"(?:\b(?:{SCALE_WORDS})\b|(?:[$€£'’]000s?|\b000s)\b|\bT€|[千万億亿천만억] ?(?:円|元|원|人|株|ドル))"
)
# A digit before the word makes an amount.
_BRACKETED = rf"[(（][^()（）\d]*{_SCALE}[^()（）]*[)）]"
_LEAD = (
    r"(?:[^\d()]{0,30}\b(?:in|en|em|w|в) (?:[^\s\d]{1,3} ?)?|[^\W\d]{2}[:：] ?\D?|[$€£] ?|(?-i:[A-Z]{3}) ?)"
)
_LINE = re.compile(rf"{_BRACKETED}|{_LEAD}{_SCALE}[^()]{{0,80}}|{_SCALE}\.? ?(?:of \D+|\S{{0,3}})", re.I)
_ENDING = re.compile(rf"({_BRACKETED})[\s:.：。]*$", re.I)
_LONGEST = 200


def is_scale_line(text: str) -> bool:
    """Whether the text states a scale, and little else."""
    return len(text) <= _LONGEST and _LINE.fullmatch(text) is not None


def closing_scale(text: str) -> str:
    """Returns the bracketed scale with which a sentence ends, as in "were as follows (in millions):"."""
    match = _ENDING.search(text[-_LONGEST:])
    return match[1] if match else ""
