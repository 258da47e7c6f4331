"""Printing: data to standard output, all else to standard error. A page's text stays text in both."""

import csv
import json
import math
import re
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import chain
from typing import Literal

from melva_core.csv_text import spreadsheet_safe
from melva_core.errors import Problem

Format = Literal["table", "jsonl", "csv"]

_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f"
_REORDERING = "\u202a-\u202e\u2066-\u2069\u2028\u2029"  # Bidirectional overrides, and Unicode's line ends.
_UNSAFE_IN_FILE = re.compile(f"[{_CONTROLS}]")
_UNSAFE_IN_LINE = re.compile(f"[{_CONTROLS}{_REORDERING}\t\n\r]")


def inert(text: str) -> str:
    """The text on one line, with whatever a terminal would act on spelt out."""
    return _UNSAFE_IN_LINE.sub(_spelt_out, text)


def say(text: str) -> None:
    """Tell the user. The text may have several lines."""
    sys.stdout.flush()  # Keeps the order where both streams go to one place.
    print(*map(inert, text.split("\n")), sep="\n", file=sys.stderr, flush=True)


def say_lines(lines: Iterable[str]) -> None:
    """Each stays one line, whatever a page put in it."""
    say("\n".join(map(inert, lines)))


def report(problem: Problem) -> None:
    kind = "error" if problem.failure else "note"
    say(inert(f"{kind}: {problem.url}: {' '.join(problem.message.split())}"))


def print_json(value: object) -> None:
    """One line, from plain JSON types."""
    print(inert(json.dumps(value, ensure_ascii=False)))  # JSON reads the spelt-out form as the original.


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[object]], format: Format) -> None:
    """`jsonl` and `csv` print each row as it comes; `table` needs them all to line them up."""
    if format == "jsonl":
        keys = distinct_keys(columns)
        for row in rows:
            print(inert(_json(dict(zip(keys, row, strict=True)))))
    elif format == "csv":
        unsafe = _UNSAFE_IN_LINE if sys.stdout.isatty() else _UNSAFE_IN_FILE
        writer = csv.writer(sys.stdout)
        for row in chain([columns], rows):
            writer.writerow(unsafe.sub(_spelt_out, spreadsheet_safe(_text(value))) for value in row)
    else:
        from melva_cli.alignment import aligned_lines

        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        texts = [[inert(_text(value)) for value in row] for row in chain([columns], rows)]
        for line in aligned_lines(texts, width):
            print(line)


def distinct_keys(names: Iterable[str]) -> list[str]:
    """Repeated names become `name`, `name_2`, so that no column is lost to a reader that goes by name."""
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


def _text(value: object) -> str:
    if value is None:
        return ""
    return _json(value) if isinstance(value, bool | Mapping | list | tuple) else str(value)


def _json(value: object) -> str:
    """Like `json.dumps`, for what a query can return: exact decimals, dates, and numbers that JSON lacks."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_json(str(key))}: {_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_json, value)) + "]"
    if isinstance(value, float | Decimal):
        return str(value) if math.isfinite(value) else f'"{value}"'
    return json.dumps(value, ensure_ascii=False, default=str)
