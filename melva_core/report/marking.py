"""Tells which column each text of a sample went to, from the values of its stored row."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from melva_core.values.words import words

_LEAST_SHARE = 1 / 3  # Of a page's text. A smaller part of one is like a value by chance.


class Mark(NamedTuple):
    column: str
    value: str | None  # None if the column has several.


def marks(texts: Sequence[str], values: Sequence[tuple[str, str]], *, is_page: bool) -> dict[int, Mark]:
    """By the position of each text that has one. `values` has each column with its text.

    A value goes to the first place where its words stand: as whole texts if it can, or else within one.
    """
    plain = [_plain(text) for text in texts]
    whole, starts = "".join(plain) + " ", [0, *accumulate(map(len, plain))]
    counts = Counter(column for column, _ in values)
    found: dict[int, Mark] = {}
    for is_exact in (True, False):
        left = []
        for column, value in values:
            for start, end in _places(whole, _plain(value)):
                held = range(bisect_right(starts, start) - 1, bisect_left(starts, end))
                share = (end - start) / (starts[held.stop] - starts[held.start])
                is_free = not is_exact or found.keys().isdisjoint(held)
                if is_free and share >= (1 if is_exact else _LEAST_SHARE * is_page):
                    found = dict.fromkeys(held, Mark(column, value if counts[column] == 1 else None)) | found
                    break
            else:
                left.append((column, value))
        values = left
    return found


def _plain(text: str) -> str:
    """Its words, each after a space. A text of signs alone, as a row of stars, is one word."""
    return "".join(f" {word}" for word in words(text) or text.split())


def _places(whole: str, part: str) -> Iterator[tuple[int, int]]:
    start = -1
    while part and (start := whole.find(f"{part} ", start + 1)) >= 0:
        yield start, start + len(part)
