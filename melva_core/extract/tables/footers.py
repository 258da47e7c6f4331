"""Tells how a row of a `tfoot` compares with the body, so that its summaries can be marked as totals."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from melva_core.extract.records import Footer
from melva_core.extract.tables.grid import NO_CELL, Grid

_LEADING_COLUMNS = 3  # A summary is named, and leaves out the fields of a record, in these.


class Footers:
    """`lines` are the slots of the rows of data under one header."""

    def __init__(self, grid: Grid, lines: Iterable[Sequence[int]]) -> None:
        self._grid = grid
        self._lines = lines

    def kind_of(self, line: Sequence[int]) -> Footer | None:
        """None for a row of the body, and for one that can sum up nothing: it has no figure, or no body."""
        if not self._is_footer(line) or not self._body_looks:
            return None
        if not any(re.search(r"\d", self._grid.texts[position]) for position in line):
            return None
        looks = zip(self._looks(line), self._body_looks, strict=True)
        return "alike" if all(look in usual for look, usual in looks) else "distinct"

    @cached_property
    def _body_looks(self) -> list[set[tuple[bool, ...]]]:
        rows = (self._looks(line) for line in self._lines if not self._is_footer(line))
        return [set(column) for column in zip(*rows, strict=True)]

    def _is_footer(self, line: Sequence[int]) -> bool:
        # A cell of the body cannot reach into the footer, so any one cell tells.
        return (position := max(line)) != NO_CELL and self._grid.cells[position].box.group == "tfoot"

    def _looks(self, line: Sequence[int]) -> list[tuple[bool, ...]]:
        """For each leading cell, whether it is a `th`, bold, wide and worded. A blank has no look."""
        looks: list[tuple[bool, ...]] = []
        for position in line[: max(1, min(_LEADING_COLUMNS, len(line) - 1))]:
            if text := self._grid.texts[position]:
                cell = self._grid.cells[position]
                is_worded = any(map(str.isalpha, text))
                looks.append(
                    (cell.header, cell.content.bold_share > 0.5, line.count(position) > 1, is_worded)
                )
            else:
                looks.append(())
        return looks
