"""Learns, from seeds that are parts of a card's text, the regular expression that cuts such a part out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

_LONGEST = 300  # Characters of a text. A longer one is prose, and has no fixed parts.
_TOKEN = re.compile(r"(\d+)|([A-Z]{2,}\b)|([^\W\d_]+)|(\s+)|.", re.S)
_SHAPES = {1: r"\d+", 2: "[A-Z]+", 3: r"[^\W\d_]+", 4: r"\s+"}
_SEPARATOR = r"(?:\s+[^\w\s]\s+|[,;:)]\s+|\s+\(|\s*[|·•，、：]\s*)"
_OPENS, _CLOSES = re.compile(_SEPARATOR + "$"), re.compile(_SEPARATOR)


class SeededPart(NamedTuple):
    relation: str
    label: str  # Of the column that it is a part of.
    regex: str


def learn_part(
    relation: str, values: Sequence[str], columns: Mapping[str, Sequence[str]]
) -> SeededPart | None:
    """The way to all these values that fits the most cards, if it fits half. `columns` has their texts."""
    values = [" ".join(value.split()) for value in values]
    best: tuple[float, SeededPart | None] = 0.0, None
    for label, texts in columns.items():
        texts = [text for text in texts if len(text) <= _LONGEST]
        for regex in dict.fromkeys(_candidates(values[0], texts)):
            parts = [found[1].strip() for found in map(re.compile(regex).search, texts) if found]
            if set(values) <= set(parts) and (share := len(parts) / len(texts)) >= 0.5 and share > best[0]:
                best = share, SeededPart(relation, label, regex)
    return best[1]


def _candidates(value: str, texts: Sequence[str]) -> Iterator[str]:
    """Each end of a part is marked by something: the text's own end, a separator, or a figure's shape.

    A mere count of words marks nothing, as "Town hall" shows beside "Online".
    """
    whole_words = re.compile(rf"(?<!\w){re.escape(value)}(?!\w)")
    for text, found in [(text, found) for text in texts if (found := whole_words.search(text))][:3]:
        before, after = text[: found.start()], text[found.end() :]
        yield from (f"^{left}(.+?){right}" for left, right in product(_lefts(before), _rights(after)))
        if _has_figure(value):
            lefts = (*(f"^{left}" for left in _lefts(before)), r"(?<![\w.,])")
            yield from (rf"{left}({_shape(value)})(?![.,]?\w)" for left in lefts)


def _lefts(before: str) -> Iterator[str]:
    if not before:
        yield ""
        return
    if separator := _OPENS.search(before):
        yield f"(?>.*?{_literal(separator[0])}){{{before.count(separator[0])}}}"
    yield _shape(before) if _has_figure(before) else _literal(before)


def _rights(after: str) -> Iterator[str]:
    if not after:
        yield "$"
        return
    if separator := _CLOSES.match(after):
        yield _literal(separator[0])
        yield f"(?:{_literal(separator[0])}|$)"
    yield (_shape(after) if _has_figure(after) else _literal(after)) + "$"


def _shape(text: str) -> str:
    """Any figure for a figure, with or without its marks, and any word for a word."""
    shape = "".join(
        _SHAPES.get(token.lastindex or 0) or re.escape(token[0]) for token in _TOKEN.finditer(text)
    )
    return re.sub(r"\\d\+(?:(?:\\\.|,)\\d\+)*", lambda _: r"\d++(?:[.,]\d++)*", shape)


def _literal(text: str) -> str:
    return re.escape(text).replace("\\ ", " ")


def _has_figure(text: str) -> bool:
    return any(map(str.isdecimal, text))
