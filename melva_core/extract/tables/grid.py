"""Places a table's cells as a browser draws them, in a grid that no longer refers to the document."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import compress, repeat
from operator import add, ne
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from melva_core.document.content import Content
from melva_core.document.styles import Styles
from melva_core.errors import PageError
from melva_core.extract.tables.markup import RowGroup, spans
from melva_core.limits import MAX_GRID_SLOTS
from melva_core.values.words import COLONS

Slots = NDArray[np.intp]
NO_CELL = -1
_SPACERS = ("", *COLONS)  # A colon in a cell of its own, between a label and its value, is one too.


class Box(NamedTuple):
    """Where a cell is drawn. A hidden cell has no size."""

    row: int
    col: int
    rowspan: int
    colspan: int
    group: str


_box = lru_cache(maxsize=4096)(Box)  # Tables have their cells in much the same places.


def place_cells(groups: list[RowGroup], styles: Styles) -> list[Box]:
    """Returns a box for each cell, in document order."""
    boxes: list[list[Box]] = [[] for _ in groups]
    top = 0
    for position in _drawing_order(groups):
        boxes[position], top = _place_group(groups[position], top, styles)
    return [box for group in boxes for box in group]


def _check_size(rows: int, cols: int) -> None:
    if rows * cols > MAX_GRID_SLOTS:
        raise PageError(f"its grid of {rows:,} by {cols:,} is over the limit of {MAX_GRID_SLOTS:,} slots")


def _drawing_order(groups: list[RowGroup]) -> list[int]:
    """CSS 2.1, 17.2: the first header group goes on top and the first footer group at the bottom."""
    kinds = [group.kind for group in groups]
    rank = {kinds.index(kind): rank for kind, rank in (("thead", -1), ("tfoot", 1)) if kind in kinds}
    return sorted(range(len(groups)), key=lambda position: rank.get(position, 0))


def _place_group(group: RowGroup, row: int, styles: Styles) -> tuple[list[Box], int]:
    """What is struck out is hidden, but still takes its room."""
    drawn = [not (style := styles[element][0]).hidden or style.struck for element, _ in group.rows]
    end, kind = row + sum(drawn), group.kind
    boxes: list[Box] = []
    hanging: list[Box] = []  # Cells of earlier rows that reach down into this one.
    for (_, cells), row_is_drawn in zip(group.rows, drawn, strict=True):
        if not row_is_drawn:
            boxes += [Box(row, 0, 0, 0, kind)] * len(cells)
            continue
        ahead = []
        if hanging := hanging and [box for box in hanging if box.row + box.rowspan > row]:
            _check_size(end, len(hanging))
            ahead = sorted(hanging, key=lambda box: -box.col)
        col = 0
        for cell in cells:
            while ahead and ahead[-1].col <= col:
                passed = ahead.pop()
                col = max(col, passed.col + passed.colspan)
            style, _, attributes, tag = styles[cell]
            rowspan, colspan = spans(tag, attributes) if not style.hidden or style.struck else (0, 0)
            if rowspan > end - row:
                rowspan = end - row
            boxes.append(box := _box(row, col, rowspan, colspan, kind))
            if rowspan > 1:
                hanging.append(box)
            col += colspan
        row += 1
    return boxes, row


@dataclass(slots=True)  # Never changed, as its content.
class GridCell:
    box: Box
    header: bool  # A `th`, or its ARIA counterpart.
    content: Content


@dataclass(frozen=True)
class Grid:
    """A table as a matrix: `slots[row, col]` is the position in `cells` of the cell there, or NO_CELL.

    Spacer rows and columns are left out of `slots`, never out of `cells`.
    """

    index: int
    caption: str | None
    heading: str | None
    cells: tuple[GridCell, ...]
    slots: Slots
    markup: str = ""  # Where it stands in the page, and with which classes.
    place: str = ""  # The same, told apart from like tables of its page.
    signs: dict[int, int] = field(default_factory=dict)  # The figure that took in each, by position.
    indents: dict[int, float] = field(
        default_factory=dict
    )  # In pixels, of first cells, if it may have sections.
    subtitles: tuple[str, ...] = ()  # Such as the scale of its figures, from above it or from its top rows.
    lead_in: str = ""  # It names a matrix better than a heading that other tables share.
    borrowed: int = 0  # How many of the last cells are a header from elsewhere, with rows below 0.
    missing_rows: int | None = None  # Of those that it says it has, if it does: how many are not in the page.
    missing_columns: int = 0
    header_rows: int | None = None  # Of a spreadsheet, in which each row below them is a record.
    numbers: frozenset[int] = frozenset()  # The positions of the cells that it stores as numbers.

    @cached_property
    def texts(self) -> list[str]:
        """The text of each cell, and a last empty one that NO_CELL indexes."""
        return texts_of(self.cells)

    @cached_property
    def filled(self) -> NDArray[np.bool_]:
        """Which slots show text."""
        return np.fromiter(map(bool, self.texts), np.bool_)[self.slots]

    @cached_property
    def rows(self) -> list[list[int]]:
        """`slots` as lists, which plain loops read much faster."""
        rows: list[list[int]] = self.slots.tolist()
        return rows


def texts_of(cells: Sequence[GridCell]) -> list[str]:
    """Returns the text of each cell, and a last empty one that NO_CELL indexes."""
    return [cell.content.text for cell in cells] + [""]


def lay_out(cells: Sequence[GridCell]) -> Slots:
    """Returns the slots of these cells, without the rows and columns that add no text of their own."""
    # In lists, since on a table of the usual size NumPy's calls cost more than its loops save.
    drawn = {position: cell.box for position, cell in enumerate(cells) if cell.box.colspan}
    if not drawn:
        return np.empty((0, 0), np.intp)
    tops, lefts, heights, widths, _ = zip(*drawn.values(), strict=True)
    # Only columns in which a cell starts count, so a title with colspan=1000 costs nothing.
    starts = sorted(set(lefts))
    column = {start: number for number, start in enumerate(starts)}
    first = min(0, *tops)
    height = max(map(add, tops, heights)) - first
    _check_size(height, len(starts))
    rows = [[NO_CELL] * len(starts) for _ in range(height)]
    for position in reversed(
        [p for p, tall, wide in zip(drawn, heights, widths, strict=True) if tall * wide > 1]
    ):
        top, left, rowspan, colspan, _ = drawn[position]
        start, end = column[left], bisect_left(starts, left + colspan)
        for row in rows[top - first : top - first + rowspan]:
            row[start:end] = [position] * (end - start)
    for position, top, left in zip(drawn, tops, lefts, strict=True):
        rows[top - first][column[left]] = position
    written = {position for position in drawn if cells[position].content.text not in _SPACERS}
    columns = _without_spacers(zip(*_without_spacers(rows, written), strict=True), written)
    return np.ascontiguousarray(np.array(columns, np.intp).T) if columns else np.empty((0, 0), np.intp)


def _without_spacers(lines: Iterable[Sequence[int]], written: set[int]) -> list[Sequence[int]]:
    """Drops each line whose every text belongs to a cell that also covers a neighbouring line."""
    return _with_new_text(_with_new_text(list(lines), written)[::-1], written)[::-1]


def _with_new_text(lines: list[Sequence[int]], written: set[int]) -> list[Sequence[int]]:
    """Returns the lines that have a text which the line before does not have in that place."""
    return [
        line
        for line, before in zip(lines, [repeat(NO_CELL), *lines], strict=False)
        if not written.isdisjoint(compress(line, map(ne, line, before)))
    ]
