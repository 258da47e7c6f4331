"""Finds the spanning rows, which hold one text across the table: titles, sections and notes."""

from dataclasses import dataclass

import numpy as np

from melva_core.extract.tables.grid import NO_CELL, Grid, GridCell
from melva_core.extract.tables.roles.features import style_key

_LONGEST_HEADING = 120
_LONGEST_PLAIN_HEADING = 50


@dataclass(frozen=True, slots=True)
class Outline:
    title: str | None
    sections: dict[int, str]  # By the row that opens each.


def find_spanning_rows(grid: Grid) -> dict[int, int]:
    """Returns the position of each spanning row's cell, by row."""
    slots, filled = grid.slots, grid.filled
    if slots.shape[1] < 2:
        return {}
    first = slots[np.arange(len(slots)), filled.argmax(axis=1)]
    alone = ((slots == first[:, None]) | ~filled).all(axis=1)
    if not alone.any():
        return {}
    # A cell that also covers a row with other text is that row's data.
    shared = set(first[~alone].tolist())
    usual = {style_key(grid.cells[position]) for position in list(shared)[:50]}
    return {
        row: position
        for row, position in zip(np.flatnonzero(alone).tolist(), first[alone].tolist(), strict=True)
        if position not in shared and _spans_table(grid, row, position, usual)
    }


def _spans_table(grid: Grid, row: int, position: int, usual: set[tuple[object, ...]]) -> bool:
    line, cell = grid.rows[row], grid.cells[position]
    if line[0] != position:
        return False
    if 2 * line.count(position) > len(line) or (line[1] == position and line[-1] == NO_CELL):
        return True
    # One text beside empty cells is a row with missing values, unless it is made to stand out.
    return _is_emphasised(cell) and style_key(cell) not in usual


def outline(
    grid: Grid, spanning_rows: dict[int, int], header_rows: frozenset[int], data_rows: list[int]
) -> Outline:
    """Picks the title and the section headings from the spanning rows. The others are notes."""
    if not spanning_rows or not data_rows:
        return Outline(None, {})
    start = min(data_rows[0], min(header_rows, default=data_rows[0]))
    leading = [row for row in spanning_rows if row < start]
    inner = [row for row in spanning_rows if start < row < data_rows[-1]]
    background = grid.cells[max(grid.rows[data_rows[0]])].content.style.background

    def stands_out(row: int) -> bool:
        cell = grid.cells[spanning_rows[row]]
        marked = _is_emphasised(cell) or cell.content.style.background != background
        return marked and len(cell.content.text) <= _LONGEST_HEADING

    def is_short(row: int) -> bool:
        text = grid.texts[spanning_rows[row]]
        return len(text) <= _LONGEST_PLAIN_HEADING and not text.endswith((".", "。"))

    headings = [row for row in inner if stands_out(row)]
    # Plain spanning rows may as well be remarks on the row above, unless the data begins with one.
    if not headings and data_rows[0] - 1 in spanning_rows and not stands_out(data_rows[0] - 1):
        headings = [row for row in inner if is_short(row)]
    styles = {style_key(grid.cells[spanning_rows[row]]) for row in headings}
    if styles and headings[0] > data_rows[0]:
        headings += [row for row in leading if style_key(grid.cells[spanning_rows[row]]) in styles][-1:]
    elif not styles and len(leading) > 1 and stands_out(leading[-1]) and not header_rows:
        headings = leading[-1:] if grid.cells[spanning_rows[leading[-1]]].header else []
    title = next((row for row in leading if row not in headings and (stands_out(row) or is_short(row))), None)
    return Outline(
        None if title is None else grid.texts[spanning_rows[title]],
        {row: grid.texts[spanning_rows[row]] for row in headings},
    )


def _is_emphasised(cell: GridCell) -> bool:
    return cell.header or cell.content.bold_share > 0.9 or cell.content.headings > 0
