"""Draws a corner of a table in the colours of its roles, for the report and for notebooks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

from melva_core import limits
from melva_core.extract.records import Cell
from melva_core.report.markup import assets, templates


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


def table_html(cells: Sequence[Cell], **about: object) -> str:
    """`about` has the table's caption, index, layout, confidence and number of records."""
    height = max((cell.row + cell.rowspan for cell in cells), default=0)
    width = max((cell.col + cell.colspan for cell in cells), default=0)
    drawing = draw(cells, (height, width), (limits.NOTEBOOK_ROWS, limits.NOTEBOOK_COLUMNS))
    template = templates().get_template("notebook.html")
    return template.render(drawing=drawing, css=assets("roles.css"), **about)
