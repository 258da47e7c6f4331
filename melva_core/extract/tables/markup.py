"""Reads the markup of tables: where they are, and their own rows and cells."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby, islice
from typing import NamedTuple

from lxml.etree import XPath
from lxml.etree import _Element as Element

_ARIA_TABLES = frozenset({"table", "grid", "treegrid"})
_ARIA_HEADERS = frozenset({"columnheader", "rowheader"})
_ARIA_CELLS = _ARIA_HEADERS | {"cell", "gridcell"}
_MAY_BE_ARIA_TABLE = XPath("/descendant::*/@role[contains(., 'table') or contains(., 'grid')]/..")

# HTML, "rules for parsing non-negative integers": what follows the digits is ignored.
_LEADING_INTEGER = re.compile(r"\s*\+?0*([0-9]{1,9})")
_DIGITS = re.compile(r"\d+")
_MAX_COLSPAN = 1000
_MAX_ROWSPAN = 65534


class MarkupRow(NamedTuple):
    element: Element
    cells: list[Element]


class RowGroup(NamedTuple):
    kind: str  # thead, tbody or tfoot
    rows: list[MarkupRow]


def find_tables(root: Element) -> list[Element]:
    """Returns every table in index order: `table` elements first, then ARIA tables."""
    aria = [e for e in _MAY_BE_ARIA_TABLE(root) if e.tag != "table" and aria_role(e) in _ARIA_TABLES]
    return [*root.iter("table"), *aria]


def row_groups(table: Element) -> list[RowGroup]:
    """Returns the table's own rows in document order, without those of nested tables."""
    if table.tag != "table":
        rows = _aria_parts(table, frozenset({"row"}))
        return [RowGroup("tbody", [MarkupRow(row, list(_aria_parts(row, _ARIA_CELLS))) for row in rows])]
    # Slices, as lxml's iterators are slow to make.
    groups: list[RowGroup] = []
    parts = (each for each in table[:] if each.tag in ("thead", "tbody", "tfoot", "tr"))
    for are_rows, run in groupby(parts, key=lambda each: each.tag == "tr"):
        alike = list(run)  # Only a script can put rows directly into a table.
        found = [("tbody", alike)] if are_rows else [(str(each.tag), each[:]) for each in alike]
        groups += (
            RowGroup(kind, [MarkupRow(row, _cells(row)) for row in children if row.tag == "tr"])
            for kind, children in found
        )
    return groups


def markup_of(table: Element) -> str:
    """Returns the tags and classes of the table and three ancestors. Digits vary by page, so are dropped."""
    steps = (
        f"{e.tag!s}.{e.get('class', '').strip()}"
        for e in (table, *islice(table.iterancestors(), 3))
        if e.tag != "body"
    )
    return _DIGITS.sub("", f"{'<'.join(steps)}#{table.get('id', '')}")


def is_part_of_grid(table: Element, groups: list[RowGroup]) -> bool:
    """Whether an ARIA table around it reads all of its cells."""
    rows = [row for group in groups for row in group.rows if row.cells]
    if not rows or aria_role(table) in _ARIA_TABLES:
        return False
    if not all(aria_role(row) == "row" and aria_role(cells[0]) in _ARIA_CELLS for row, cells in rows):
        return False
    outer = next((e for e in table.iterancestors() if aria_role(e) in _ARIA_TABLES | {"row"}), None)
    return outer is not None and outer.tag != "table" and aria_role(outer) != "row"


def aria_role(element: Element) -> str:
    words = role.lower().split() if (role := element.get("role")) else None
    return words[0] if words else ""


def is_header(cell: Element) -> bool:
    return cell.tag == "th" or (cell.get("role") is not None and aria_role(cell) in _ARIA_HEADERS)


def spans(tag: object, attributes: Mapping[str, str] | Element) -> tuple[int, int]:
    """Returns a cell's row span and column span. A row span of 0 means the rest of its group."""
    if tag in ("td", "th"):
        rows, cols = attributes.get("rowspan"), attributes.get("colspan")
    else:
        rows, cols = attributes.get("aria-rowspan"), attributes.get("aria-colspan")
    if rows is None and cols is None:
        return 1, 1
    return min(_integer(rows) or _MAX_ROWSPAN, _MAX_ROWSPAN), min(_integer(cols) or 1, _MAX_COLSPAN)


def _cells(row: Element) -> list[Element]:
    return [cell for cell in row[:] if cell.tag in ("td", "th")]


@lru_cache(maxsize=256)
def _integer(value: str | None) -> int:
    match = _LEADING_INTEGER.match(value or "")
    return int(match[1]) if match else 1


def _aria_parts(parent: Element, roles: frozenset[str]) -> Iterator[Element]:
    pending = list(reversed(parent))
    while pending:
        element = pending.pop()
        role = aria_role(element)
        if role in roles:
            yield element
        elif role not in _ARIA_TABLES:
            pending.extend(reversed(element))
