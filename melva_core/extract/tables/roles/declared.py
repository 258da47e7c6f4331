"""The header that a table's author has declared, which no classifier may overrule."""

from collections.abc import Iterable
from itertools import takewhile

from melva_core.extract.tables.grid import Grid, GridCell

_ROWS = 12  # Rows that are looked at for a second rule, or for more `th` cells.


def declared_rows(grid: Grid, body: list[int]) -> int:
    """Returns how many of the first `body` rows are a header: by `thead`, by `th` alone, or by a rule."""
    return thead_rows(grid, body) or _th_rows(grid, body) or int(_is_ruled_off(grid, body))


def thead_rows(grid: Grid, body: Iterable[int]) -> int:
    def is_header(row: int) -> bool:
        return all(cell.header and cell.box.group == "thead" for cell in _written(grid, row))

    return sum(1 for _ in takewhile(is_header, body))


def _th_rows(grid: Grid, body: list[int]) -> int:
    """The rows of `th` cells at the top, if the rows below them have none."""
    cells, texts = grid.cells, grid.texts
    marks = [{cells[p].header for p in grid.rows[row] if texts[p]} for row in body[:_ROWS]]
    count = sum(1 for _ in takewhile({True}.__eq__, marks))
    return count if count < len(marks) and not any(True in row for row in marks[count:]) else 0


def _is_ruled_off(grid: Grid, body: list[int]) -> bool:
    """Whether a line runs under the first row, and under no other."""
    if len(body) < 3 or grid.slots.shape[1] < 3 or len(first := _written(grid, body[0])) < 3:
        return False
    rest = (cell for row in body[1:_ROWS] for cell in _written(grid, row))
    return all(map(_is_underlined, first)) and not any(map(_is_underlined, rest))


def _is_underlined(cell: GridCell) -> bool:
    return cell.content.style.borders[2]


def _written(grid: Grid, row: int) -> list[GridCell]:
    return [grid.cells[position] for position in dict.fromkeys(grid.rows[row]) if grid.texts[position]]
