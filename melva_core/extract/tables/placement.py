"""Places cells on rows and columns as a browser draws them."""

from collections.abc import Callable
from typing import NamedTuple

from lxml.etree import _Element as Element

from melva_core.errors import PageError
from melva_core.extract.tables.markup import RowGroup, spans
from melva_core.limits import MAX_GRID_SLOTS


class Box(NamedTuple):
    """Where a cell is drawn. A hidden cell has no size."""

    row: int
    col: int
    rowspan: int
    colspan: int
    group: str


def place_cells(groups: list[RowGroup], shown: Callable[[Element], bool]) -> list[Box]:
    """A box for each cell, in document order."""
    boxes: list[list[Box]] = [[] for _ in groups]
    top = 0
    for position in _drawing_order(groups):
        boxes[position], top = _place_group(groups[position], top, shown)
    return [box for group in boxes for box in group]


def check_size(rows: int, cols: int) -> None:
    if rows * cols > MAX_GRID_SLOTS:
        raise PageError(f"its grid of {rows:,} by {cols:,} is over the limit of {MAX_GRID_SLOTS:,} slots")


def _drawing_order(groups: list[RowGroup]) -> list[int]:
    """CSS 2.1, 17.2: the first header group goes on top and the first footer group at the bottom."""
    kinds = [group.kind for group in groups]
    rank = {kinds.index(kind): rank for kind, rank in (("thead", -1), ("tfoot", 1)) if kind in kinds}
    return sorted(range(len(groups)), key=lambda position: rank.get(position, 0))


def _place_group(group: RowGroup, row: int, shown: Callable[[Element], bool]) -> tuple[list[Box], int]:
    drawn = [shown(element) for element, _ in group.rows]
    end = row + sum(drawn)
    boxes: list[Box] = []
    hanging: list[Box] = []  # Cells of earlier rows that reach down into this one.
    for (_, cells), row_is_drawn in zip(group.rows, drawn, strict=True):
        if not row_is_drawn:
            boxes += [Box(row, 0, 0, 0, group.kind)] * len(cells)
            continue
        hanging = [box for box in hanging if box.row + box.rowspan > row]
        check_size(end, len(hanging))
        ahead = sorted(hanging, key=lambda box: -box.col)
        col = 0
        for cell in cells:
            while ahead and ahead[-1].col <= col:
                passed = ahead.pop()
                col = max(col, passed.col + passed.colspan)
            rowspan, colspan = spans(cell) if shown(cell) else (0, 0)
            box = Box(row, col, min(rowspan, end - row), colspan, group.kind)
            boxes.append(box)
            if box.rowspan > 1:
                hanging.append(box)
            col += colspan
        row += 1
    return boxes, row
