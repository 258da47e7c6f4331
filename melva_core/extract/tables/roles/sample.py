"""Samples the rows and columns that are enough to tell a table's structure, whatever its size."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.roles.declared import declared_rows
from melva_core.extract.tables.roles.features import Features, describe_slots
from melva_core.extract.tables.roles.spanning_rows import find_spanning_rows

_TOP_ROWS = 9
_SPREAD_ROWS = 5
_COLUMNS = 12
_EXCLUSIVE = np.array([[0], [1], [0], [1]])
_AXES = re.compile(r"[^\\:]+[\\＼╲][^\\]+")


@dataclass(frozen=True, slots=True)
class Sample:
    spanning_rows: dict[int, int]
    body: list[int]  # The rows of the grid that are not spanning rows.
    features: Features
    declared_rows: int  # How many of those the author has marked as the header.
    names_axes: bool  # Its corner reads like `From \ To`.
    # One entry for each sampled cell with text:
    positions: NDArray[np.intp]  # Its position among the grid's cells.
    first_slot: NDArray[np.intp]  # Its top left slot, in the flattened sample.
    extent: NDArray[np.intp]  # Top, bottom, left and right, the second of each pair exclusive.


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
    slots = grid.slots[rows, :_COLUMNS]
    features = describe_slots(grid, slots)
    # Where each cell with text is seen first, and last.
    flat, texts = slots.ravel().tolist(), grid.texts
    ends = {position: slot for slot, position in enumerate(flat) if texts[position]}
    starts = dict(zip(reversed(flat), reversed(range(len(flat))), strict=True))
    positions = sorted(ends)
    corners = np.array([[starts[p] for p in positions], [ends[p] for p in positions]], np.intp)
    extent = np.concatenate(np.divmod(corners, slots.shape[1])) + _EXCLUSIVE
    names_axes = _AXES.fullmatch(grid.texts[slots[0, 0]]) is not None and "\\" not in grid.texts[slots[-1, 0]]
    declared = declared_rows(grid, body)
    return Sample(
        spanning_rows, body, features, declared, names_axes, np.array(positions, np.intp), corners[0], extent
    )
