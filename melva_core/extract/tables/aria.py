"""Reads what ARIA attributes say of a table: the places of its cells, and how many rows it has in all."""

from itertools import chain

from lxml.etree import _Element as Element

from melva_core.document.styles import Styles
from melva_core.extract.tables.grid import Box, GridCell
from melva_core.extract.tables.markup import RowGroup

_INDEXES = frozenset({"aria-rowindex", "aria-colindex"})


def indexed_boxes(groups: list[RowGroup], boxes: list[Box], styles: Styles) -> list[Box]:
    """Moves cells to their `aria-rowindex` and `aria-colindex`, unless two would then share a place."""
    rows = [row for group in groups for row in group.rows if row.cells]
    if _INDEXES.isdisjoint(chain.from_iterable(styles[e][2] for row, cells in rows for e in (row, *cells))):
        return boxes
    indexes = [_number(row, "aria-rowindex") or _number(cells[0], "aria-rowindex") for row, cells in rows]
    ranks = {index: rank for rank, index in enumerate(sorted(set(indexes)))}
    for by_row in (True, False) if all(indexes) else (False,):
        moved, remaining = [], iter(boxes)
        for (row, cells), index in zip(rows, indexes, strict=True):
            shift = max(_number(row, "aria-colindex") - 1, 0)
            for cell, box in zip(cells, remaining, strict=False):
                if col := _number(cell, "aria-colindex"):
                    shift = col - 1 - box.col
                place = box._replace(row=ranks[index] if by_row else box.row, col=box.col + shift)
                moved.append(place if box.colspan else box)
        places = [box[:2] for box in moved if box.colspan]
        if len(set(places)) == len(places):
            return moved
    return boxes


def missing_rows(table: Element, cells: list[GridCell]) -> int | None:
    """Returns how many of the rows that `aria-rowcount` states are not in the page."""
    stated = _number(table, "aria-rowcount")
    return max(stated - len({cell.box.row for cell in cells if cell.box.colspan}), 0) if stated else None


def missing_columns(table: Element, cells: list[GridCell]) -> int:
    """Likewise of those that `aria-colcount` states."""
    if not (stated := _number(table, "aria-colcount")):
        return 0
    return max(stated - len({cell.box.col + n for cell in cells for n in range(cell.box.colspan)}), 0)


def _number(element: Element, name: str) -> int:
    value = element.get(name, "").strip()
    return int(value) if value.isdecimal() and len(value) < 10 else 0
