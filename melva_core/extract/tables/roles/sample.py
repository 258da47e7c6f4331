"""Samples the rows and columns that are enough to tell a table's structure, whatever its size."""

import re
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.roles.declared import declared_rows
from melva_core.extract.tables.roles.features import Features, describe_slots
from melva_core.extract.tables.roles.frame import Frame, frame_of
from melva_core.extract.tables.roles.spanning_rows import find_spanning_rows

_TOP_ROWS = 9
_SPREAD_ROWS = 5
_COLUMNS = 12
_AXES = re.compile(r"[^\\:]+[\\＼╲][^\\]+")


@dataclass(frozen=True, slots=True)
class Sample:
    spanning_rows: dict[int, int]
    body: list[int]  # The rows of the grid that are not spanning rows.
    features: Features
    declared_rows: int  # How many of those the author has marked as the header.
    names_axes: bool  # Its corner reads like `From \ To`.
    positions: NDArray[np.intp]  # Of each sampled cell with text, among the grid's cells.
    frame: Frame


def body_rows(grid: Grid) -> tuple[dict[int, int], list[int]]:
    """Returns the spanning rows, and the other rows."""
    spanning_rows = find_spanning_rows(grid)
    if len(spanning_rows) == len(grid.slots):
        spanning_rows = {}
    return spanning_rows, [row for row in range(len(grid.slots)) if row not in spanning_rows]


def take_sample(grid: Grid) -> Sample:
    spanning_rows, body = body_rows(grid)
    rest = body[_TOP_ROWS:]
    rows = body[:_TOP_ROWS] + rest[:: -max(1, -(-len(rest) // _SPREAD_ROWS))][::-1]
    slots = grid.slots[:, :_COLUMNS].take(rows, axis=0)
    flat, texts = slots.ravel().tolist(), grid.texts
    numbers = {position: number for number, position in enumerate(sorted(set(flat)))}
    has_text = tuple(map(bool, map(texts.__getitem__, numbers)))
    return Sample(
        spanning_rows,
        body,
        describe_slots(grid, slots),
        declared_rows(grid, body),
        names_axes=_AXES.fullmatch(texts[flat[0]]) is not None and "\\" not in texts[slots[-1, 0]],
        positions=np.fromiter(compress(numbers, has_text), np.intp),
        frame=frame_of(tuple(map(numbers.__getitem__, flat)), slots.shape[1], has_text),
    )
