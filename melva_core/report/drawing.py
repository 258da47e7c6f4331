"""Arranges a table's cells as rows of HTML, with their spans, cut to a corner of the table."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product

from melva_core.extract.records import Cell


@dataclass(frozen=True, slots=True)
class Drawing:
    rows: list[list[Cell]]
    hidden_rows: int
    hidden_columns: int


def draw(cells: Iterable[Cell], size: tuple[int, int], most: tuple[int, int]) -> Drawing:
    """Returns the top left corner. `size` is the table's and `most` the corner's, in rows and columns."""
    height, width = map(min, size, most)
    starts = {(cell.row, cell.col): cell for cell in cells}
    covered: set[tuple[int, int]] = set()
    rows: list[list[Cell]] = [[] for _ in range(height)]
    for row, col in product(range(height), range(width)):
        if (row, col) in covered:
            continue
        # A gap needs a cell too, or the browser would move the next one into it.
        cell = starts.get((row, col)) or Cell(-1, row, col, "", "empty")
        down, across = min(cell.rowspan, height - row), min(cell.colspan, width - col)
        covered.update(product(range(row, row + down), range(col, col + across)))
        rows[row].append(replace(cell, rowspan=down, colspan=across))
    return Drawing(rows, size[0] - height, size[1] - width)
