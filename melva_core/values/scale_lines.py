"""Recognises the line that states the scale of a table's figures, such as "in thousands"."""

import re

from melva_core.values.currencies import SYMBOLS
from melva_core.values.lexicon import listed

# DuckDB matches these too, so they are plain alternatives.
SCALE_WORDS = "|".join(sorted(listed("scale.word"), key=len, reverse=True))
SCALE_LEADS = "|".join(listed("scale.lead"))
UNSPACED_SCALES = f"(?:{'|'.join(listed('scale.unspaced'))}) ?(?:{'|'.join(listed('scale.unit'))})"
_SCALE = rf"(?:\b(?:{SCALE_WORDS})\b|(?:[{SYMBOLS}'’]000s?|\b000s)\b|\bT€|(?:{UNSPACED_SCALES}))"
# A digit before the word makes an amount.
_BRACKETED = rf"[(（][^()（）\d]*{_SCALE}[^()（）]*[)）]"
_LEAD = (
    rf"(?:[^\d()]{{0,30}}\b(?:{SCALE_LEADS}) (?:[^\s\d]{{1,3}} ?)?"
    rf"|[^\W\d]{{2}}[:：] ?\D?|[{SYMBOLS}] ?|(?-i:[A-Z]{{3}}) ?)"
)
_LINE = re.compile(rf"{_BRACKETED}|{_LEAD}{_SCALE}[^()]{{0,80}}|{_SCALE}\.? ?(?:of \D+|\S{{0,3}})", re.I)
_ENDING = re.compile(rf"({_BRACKETED})[\s:.：。]*$", re.I)
_LONGEST = 200


def is_scale_line(text: str) -> bool:
    """Whether the text states a scale, and little else.

    >>> is_scale_line("(in thousands, except per share)"), is_scale_line("3 million visitors")
    (True, False)
    """
    return len(text) <= _LONGEST and _LINE.fullmatch(text) is not None


def closing_scale(text: str) -> str:
    """The bracketed scale with which a sentence ends.

    >>> closing_scale("Sales were as follows (in millions):")
    '(in millions)'
    """
    match = _ENDING.search(text[-_LONGEST:])
    return match[1] if match else ""
