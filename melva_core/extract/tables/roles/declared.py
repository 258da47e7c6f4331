"""The header that a table's author has declared, which no classifier may overrule."""

from collections.abc import Iterable
from itertools import takewhile

from melva_core.extract.tables.figures import is_signed_figure
from melva_core.extract.tables.grid import Grid, GridCell

_TOP, _BOTTOM = 0, 2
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
    """Whether a line runs between the first two rows, and no other does."""
    if len(body) < 3 or len(first := _written(grid, body[0])) < 2:
        return False
    if len(first) == 2 and (
        grid.slots.shape[1] > 2 or any(is_signed_figure(cell.content.text) for cell in first)
    ):
        return False
    rows = [[cell.content.style.borders for cell in _written(grid, row)] for row in body[:_ROWS]]

    def is_alone(side: int, ruled: int) -> bool:
        return all(borders[side] == (at == ruled) for at, row in enumerate(rows) for borders in row)

    return is_alone(_BOTTOM, 0) or (bool(rows[1]) and is_alone(_TOP, 1) and is_alone(_BOTTOM, -1))


def _written(grid: Grid, row: int) -> list[GridCell]:
    return [grid.cells[position] for position in dict.fromkeys(grid.rows[row]) if grid.texts[position]]
