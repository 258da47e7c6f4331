"""Writes rows as CSV or JSON Lines, so that no terminal or spreadsheet acts on a page's text."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import chain

from melva_core.values.currencies import SYMBOLS

Rows = Iterable[Sequence[object]]

_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f"
_REORDERING = "\u202a-\u202e\u2066-\u2069\u2028\u2029"  # Bidirectional overrides, and Unicode's line ends.
_UNSAFE_IN_FILE = re.compile(f"[{_CONTROLS}]")
_UNSAFE_IN_LINE = re.compile(f"[{_CONTROLS}{_REORDERING}\t\n\r]")
_DECIMAL_DIGITS = 38  # The most that DuckDB's DECIMAL holds.
_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode

# The full-width forms count too: spreadsheets in East Asian locales read them as the plain ones.
_SIGNS = r"=+\-@＝＋－＠"
_FORMULA = re.compile(rf"[\t\r]|\s*[{_SIGNS}]")
# A signed number, perhaps with a currency or a unit, or a bare dash: none can call or refer to anything.
_HARMLESS = re.compile(
    rf"[+-] ?[{SYMBOLS}]?[.,]?\d[\d., ]*(?:[eE][+-]?\d+)?(?: ?(?:[%‰°{SYMBOLS}]|[^\W\d_])+)?|[+-]+"
)
# A spreadsheet that splits at semicolons or tabs heeds no quote within a line, so a cell begins after each
# of those, and after a line break. It may begin with quotes, which are dropped.
_INNER_FORMULA = re.compile(rf'(?<=[;\t\r\n])(?=(?:"|[^\S\t\r\n])*+[{_SIGNS}])')
_SPLITS = re.compile(r'[",;\t\r\n]')


def inert(text: str) -> str:
    """Returns the text on one line, with whatever a terminal would act on escaped as in JSON."""
    return _UNSAFE_IN_LINE.sub(_spelt_out, text)


def json_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    keys = distinct_keys(columns)
    for row in rows:
        yield inert(_json(dict(zip(keys, row, strict=True)))) + "\n"


def csv_lines(columns: Sequence[str], rows: Rows, *, for_terminal: bool = False) -> Iterator[str]:
    unsafe = _UNSAFE_IN_LINE if for_terminal else _UNSAFE_IN_FILE
    for row in chain([distinct_keys(columns)], rows):
        yield _csv_line(unsafe.sub(_spelt_out, spreadsheet_safe(as_text(value))) for value in row)


def as_text(value: object) -> str:
    """Returns a value as text. NULL is empty; booleans, lists and structs are written as in JSON."""
    if value is None:
        return ""
    if isinstance(value, Decimal) and value.is_finite() and abs(value.adjusted()) <= _DECIMAL_DIGITS:
        return f"{value:f}"  # `str` would give 0E-8.
    return _json(value) if isinstance(value, bool | Mapping | list | tuple) else str(value)


def distinct_keys(names: Iterable[str]) -> list[str]:
    """Numbers repeated names (`name`, `name_2`), so that a reader that goes by name loses no column."""
    keys: dict[str, None] = {}
    for name in names:
        key, number = name, 1
        while key in keys:
            number += 1
            key = f"{name}_{number}"
        keys[key] = None
    return list(keys)


def _spelt_out(match: re.Match[str]) -> str:
    return json.dumps(match[0])[1:-1]


def _json(value: object) -> str:
    """Like `json.dumps`, for what a query can return: exact decimals, dates, and numbers that JSON lacks."""
    if isinstance(value, str):
        return _encode(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_encode(str(key))}: {_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_json, value)) + "]"
    if isinstance(value, float | Decimal):
        return as_text(value) if math.isfinite(value) else f'"{value}"'
    return _encode(value)


def spreadsheet_safe(text: str) -> str:
    """Puts an apostrophe wherever a spreadsheet would start a formula. Negative numbers stay numbers."""
    text = _INNER_FORMULA.sub(_inner_apostrophe, text)
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def _inner_apostrophe(start: re.Match[str]) -> str:
    """None for a cell that is only a number, as in `5; -3; 8`."""
    text, at = start.string, start.start()
    number = _HARMLESS.match(text, at + text.startswith(" ", at))
    is_number = number and text[number.end() : number.end() + 1] in ("", "\r", "\n", text[at - 1])
    return "" if is_number else "'"


def _csv_line(fields: Iterable[str]) -> str:
    """Returns one record of RFC 4180. Semicolons and tabs are quoted too: spreadsheets split at them."""
    quoted = ('"' + field.replace('"', '""') + '"' if _SPLITS.search(field) else field for field in fields)
    return (",".join(quoted) or '""') + "\r\n"  # Readers skip a blank line.
