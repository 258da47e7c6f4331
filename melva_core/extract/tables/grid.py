"""A table as a matrix of slots, free of the document that it came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from melva_core.document.content import Content
from melva_core.extract.tables.placement import Box, check_size

Slots = NDArray[np.intp]
NO_CELL = -1


class GridCell(NamedTuple):
    box: Box
    header: bool  # A `th`, or its ARIA counterpart.
    content: Content


@dataclass(frozen=True)
class Grid:
    """`slots[row, col]` is the position in `cells` of the cell drawn there, or NO_CELL.

    Spacer rows and columns are left out of `slots`, never out of `cells`.
    """

    index: int
    caption: str | None
    heading: str | None
    cells: tuple[GridCell, ...]
    slots: Slots
    markup: str = ""  # Where it stands in the page, and with which classes.
    place: str = ""  # The same, told apart from like tables of its page.

    @cached_property
    def texts(self) -> list[str]:
        """By cell, with a last entry that NO_CELL indexes."""
        return [*(cell.content.text for cell in self.cells), ""]

    @cached_property
    def filled(self) -> NDArray[np.bool_]:
        """Which slots show text."""
        return np.array([bool(text) for text in self.texts])[self.slots]

    @cached_property
    def rows(self) -> list[list[int]]:
        """`slots` as lists, which plain loops read much faster."""
        rows: list[list[int]] = self.slots.tolist()
        return rows


def lay_out(cells: Sequence[GridCell]) -> Slots:
    """The slots of these cells, without the rows and columns that add no text of their own."""
    drawn = [position for position, cell in enumerate(cells) if cell.box.colspan]
    if not drawn:
        return np.empty((0, 0), np.intp)
    top, left, height, width = np.array([cells[position].box[:4] for position in drawn]).T
    # Only columns in which a cell starts count, so a title with colspan=1000 costs nothing.
    starts = np.unique(left)
    left, right = starts.searchsorted(np.stack([left, left + width]))
    bottom = top + height
    check_size(int(bottom.max()), len(starts))
    slots = np.full((bottom.max(), len(starts)), NO_CELL, np.intp)
    for i in np.flatnonzero((height > 1) | (right - left > 1))[::-1]:
        slots[top[i] : bottom[i], left[i] : right[i]] = drawn[i]
    slots[top, left] = drawn
    # A colon in a cell of its own, between a label and its value, is a spacer too.
    has_text = np.array([*(cell.content.text not in ("", ":", "：") for cell in cells), False])
    slots = _without_spacers(slots, has_text)
    return np.ascontiguousarray(_without_spacers(slots.T, has_text).T)


def _without_spacers(slots: Slots, has_text: NDArray[np.bool_]) -> Slots:
    """Drops each row whose every text belongs to a cell that also covers a neighbouring row."""
    keep = has_text[slots]
    keep[1:] &= slots[1:] != slots[:-1]
    slots = slots[keep.any(axis=1)]
    keep = has_text[slots]
    keep[:-1] &= slots[:-1] != slots[1:]
    kept: Slots = slots[keep.any(axis=1)]
    return kept
