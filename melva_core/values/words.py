"""Splits a text into words, and evens out its spaces."""

import re
from functools import lru_cache

COLONS = (":", "：")
BREAK_HINTS = re.compile("[\xad\u200b\u2060\ufeff]")  # Soft hyphens and the like.
_WORD = re.compile(r"[^\W\d_]+|\d+")
_ASCII_WORD = re.compile(r"[A-Z]*+[a-z]+|[A-Z]+|[0-9]+")  # The same, several times quicker.
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def collapse(text: str) -> str:
    """The text with single spaces, and without hints on where to break lines.

    >>> collapse(" Earl   Grey ")
    'Earl Grey'
    """
    return " ".join((text if text.isascii() else BREAK_HINTS.sub("", text)).split())


@lru_cache(maxsize=2**15)
def words(text: str) -> tuple[str, ...]:
    """The lower-case words of a label, or of a name in markup.

    >>> words("firstLit tower_height2")
    ('first', 'lit', 'tower', 'height', '2')
    """
    if text.isascii():
        return tuple(map(str.lower, _ASCII_WORD.findall(text)))
    return tuple(_WORD.findall(_CAMEL.sub(" ", text).casefold()))
