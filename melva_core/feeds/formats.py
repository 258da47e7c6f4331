"""Learns how a page writes the values of its data: "£1,234.50" for 1234.5.

All formats that fit the page are kept. Where they differ on a new value, the page has to be asked.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple
from urllib.parse import quote

from babel.dates import format_date

from melva_core.document.json_data import JsonPath, Scalar
from melva_core.values.locales import ENGLISH, find_locale

Record = Mapping[JsonPath, Scalar]

_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d{1,15})?")
_MARKS = [
    *product(("", ",", " ", "\xa0", "\u202f", "’"), "."),
    *product(("", ".", " ", "\xa0", "\u202f"), ","),
]
_DATES = ("dd/MM/y", "d/M/y", "MM/dd/y", "M/d/y", "dd.MM.y", "d.M.y", "y-MM-dd", "y/MM/dd", "d MMM y")
_MOST_CHOICES = 30


class UnknownValue(Exception):
    """The page has not shown how it would write this."""


class Format(NamedTuple):
    field: JsonPath
    kind: Literal["text", "upper", "lower", "quoted", "number", "date", "choice"]
    # Of a number: its scale, decimals, two marks, and whether it may be negative. Of a date: its pattern
    # and language. Of a choice: each value with its text.
    terms: tuple[str, ...] = ()

    def write(self, record: Record) -> str | None:
        value = record.get(self.field)
        if self.kind == "choice":
            return dict(zip(self.terms[::2], self.terms[1::2], strict=True)).get(str(value))
        if not isinstance(value, str):
            return None
        if self.kind == "number":
            return _number(value, *self.terms) if _NUMBER.fullmatch(value) else None
        if self.kind == "date":
            with suppress(ValueError):
                return format_date(date.fromisoformat(value[:10]), self.terms[0], self.terms[1])
            return None
        if self.kind == "quoted":
            return quote(value, safe="!'()*")
        if "<" in value or ("&" in value and ";" in value):  # The page may take it for markup.
            return None
        return value if self.kind == "text" else value.upper() if self.kind == "upper" else value.lower()


class TextFormat(NamedTuple):
    """A text of each row: fixed parts, and values."""

    parts: tuple[str | tuple[Format, ...], ...]
    blank: str | None = None  # What stands in its place where its only value is missing.

    @property
    def fields(self) -> set[JsonPath]:
        return {each.field for part in self.parts if not isinstance(part, str) for each in part}

    def write(self, record: Record) -> str:
        """Raises `UnknownValue`."""
        if self.blank is not None and all(record.get(field) in (None, "") for field in self.fields):
            return self.blank
        texts = []
        for part in self.parts:
            text, *others = {part} if isinstance(part, str) else {each.write(record) for each in part}
            if others or text is None:
                raise UnknownValue
            texts.append(text)
        return "".join(texts)


def learn_wording(texts: Sequence[str], records: Sequence[Record], language: str | None) -> TextFormat | None:
    """One that gives each record its text, if there is one."""
    rows = list(zip(texts, records, strict=True))
    values = {
        field: [each.get(field) for each in records] for field in {key for each in records for key in each}
    }
    varying = sorted((field for field, own in values.items() if len(set(own)) > 1), key=str)
    formats = [
        each
        for field in varying
        for each in _formats(field, values[field], language)
        if all(
            record.get(field) in (None, "") or (each.write(record) or "\0") in text for text, record in rows
        )
    ]
    choices = tuple(each for field in varying if (each := _choice(field, values[field], texts)))
    # In a single row, one value may happen to stand within another.
    samples = sorted(rows, key=lambda row: -len(row[0]))[:: len(rows) // 4 + 1]
    wordings = [_wording(text, record, formats, rows) for text, record in samples]
    for wording in (*wordings, *([TextFormat((choices,))] if choices else ())):
        with suppress(UnknownValue):
            if all(wording.write(record) == text for text, record in rows):
                return wording
    return None


def _wording(
    text: str, record: Record, formats: Sequence[Format], rows: Sequence[tuple[str, Record]]
) -> TextFormat:
    """The one that a single row suggests, with the longest values first."""
    parts: list[str | tuple[Format, ...]] = [text]
    written = {each: tuple(each.write(own) for _, own in rows) for each in formats}
    for best in sorted(formats, key=lambda each: -sum(len(text or "") for text in written[each])):
        value = best.write(record)
        at = next(
            (n for n, part in enumerate(parts) if value and isinstance(part, str) and value in part), None
        )
        if at is not None and value:
            before, _, after = str(parts[at]).partition(value)
            parts[at : at + 1] = (
                before,
                tuple(each for each in formats if written[each] == written[best]),
                after,
            )
    wording = TextFormat(tuple(filter(None, parts)))
    blanks = (text for text, own in rows if all(own.get(field) in (None, "") for field in wording.fields))
    return wording._replace(blank=next(blanks, None)) if wording.fields else wording


def _formats(field: JsonPath, values: Sequence[Scalar], language: str | None) -> Iterator[Format]:
    texts = [value for value in values if isinstance(value, str) and value]
    yield Format(field, "text")
    if texts and all(map(_NUMBER.fullmatch, texts)):
        sign = "-" * any(text.startswith("-") for text in texts)
        for scale, decimals, marks in product(("1", "0.01", "100"), ("", "0", "1", "2", "3"), _MARKS):
            yield Format(field, "number", (scale, decimals, *marks, sign))
    elif texts and re.match(r"\d{4}-\d\d-\d\d", texts[0]):
        patterns = (*_DATES, "dd MMM y", "short", "medium", "long")
        for pattern, locale in product(patterns, {ENGLISH, find_locale(language) or ENGLISH}):
            yield Format(field, "date", (pattern, str(locale)))
    else:
        # Which of them is meant may never have shown, but then the plain one is far likelier.
        changed = (Format(field, kind) for kind in ("upper", "lower", "quoted"))
        yield from (each for each in changed if any(each.write({field: text}) != text for text in texts))


def _choice(field: JsonPath, values: Sequence[Scalar], texts: Sequence[str]) -> Format | None:
    """For a field with few values, each of which the page has a text for: "Yes" for true."""
    pairs = dict.fromkeys(zip(map(str, values), texts, strict=True))
    if len(pairs) > min(_MOST_CHOICES, len(texts) / 3) or len(pairs) > len(set(values)):
        return None
    return Format(field, "choice", tuple(each for pair in pairs for each in pair))


def _number(value: str, scale: str, decimals: str, group: str, point: str, sign: str) -> str | None:
    text = _in_english(value, scale, decimals, sign)
    if text is None or ("," not in text and point == "."):
        return text
    return text.translate({ord(","): group, ord("."): point})


@lru_cache(maxsize=256)  # Many formats of one value differ only in their marks.
def _in_english(value: str, scale: str, decimals: str, sign: str) -> str | None:
    number = Decimal(value) * Decimal(scale)
    # A half is rounded by the script's binary fractions, either way.
    if (number < 0 and not sign) or (decimals and abs(number).scaleb(int(decimals)) % 1 == Decimal("0.5")):
        return None
    return f"{number:,.{decimals}f}" if decimals else f"{number.normalize():,f}"
