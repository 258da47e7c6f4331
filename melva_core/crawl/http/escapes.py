"""Finds texts however URLs, HTML, JSON, scripts and style sheets have escaped them."""

import html
import re
import sys
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

_LEVELS = 4  # Such as a URL in a URL, in JSON, in an attribute.
_ESCAPE = re.compile(
    r"""%[c-f][0-9a-f](?:%[89ab][0-9a-f]){1,3} | %[0-9a-f]{2}
    | &\#[0-9]{1,8};? | &\#x[0-9a-f]{1,8};? | &[a-z][a-z0-9]{1,30};
    | \\u[0-9a-f]{4} | \\x[0-9a-f]{2} | \\[0-9][0-9a-f]{1,5}\ ? | \\[^\w\s]""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)


class Echo(NamedTuple):
    start: int
    end: int
    sought: str


def occurrences(sought: Collection[str], text: str, levels: int = _LEVELS) -> list[Echo]:
    """Where the texts stand, as they are or escaped. The places may overlap, and are in no order."""
    spaced = text.replace("+", " ")  # As a form spells a space.
    found = [each for wanted in sought for each in _plain_occurrences(wanted, spaced)]
    if levels and (plainer := _ESCAPE.sub(lambda match: _meaning(match[0]), text)) != text:
        inner = occurrences(sought, plainer, levels - 1)
        if inner:
            place = _places_in(text)
            found += (Echo(place(start), place(end), wanted) for start, end, wanted in inner)
    return found


def _plain_occurrences(wanted: str, spaced: str) -> Iterator[Echo]:
    needle, end = wanted.replace("+", " "), 0
    while (start := spaced.find(needle, end)) >= 0:
        yield Echo(start, end := start + len(needle), wanted)


@lru_cache(maxsize=4096)
def _meaning(escape: str) -> str:
    if escape[0] == "&":
        return html.unescape(escape)
    if escape[0] == "%":
        return unquote(escape, "latin-1" if len(escape) == 3 else "utf-8")
    if len(escape) == 2:
        return escape[1]
    return chr(min(int(escape.lstrip("\\uUxX"), 16), sys.maxunicode))


def _places_in(text: str) -> Callable[[int], int]:
    """Leads from a place in the text with its escapes undone to that place in the text."""
    ends, shifts = [0], [0]
    for match in _ESCAPE.finditer(text):
        shifts.append(shifts[-1] + len(match[0]) - len(_meaning(match[0])))
        ends.append(match.end() - shifts[-1])
    return lambda place: place + shifts[bisect_right(ends, place) - 1]
