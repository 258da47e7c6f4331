"""The cell classifier's input: a cell's own features, its place, and how it differs from its neighbours."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from melva_core.extract.tables.roles.features import NAMES, Floats, uniformity
from melva_core.extract.tables.roles.frame import KEPT_FRAMES, Frame
from melva_core.extract.tables.roles.sample import Sample

_COMPARED_MARKUP = ("bold", "header", "paper", "align", "linked")
_COMPARED_TEXT = ("length", "digits", "has_digit", "number", "colon")
_COMPARED = np.array([NAMES.index(name) for name in (*_COMPARED_MARKUP, *_COMPARED_TEXT)])
# Some are left out: on a small corpus they tell which site a table is from, not what a cell is.
_OWN = np.flatnonzero([name not in ("size", "wide", "top", "right", "bottom", "left") for name in NAMES])
_SHARED = 2 * len(_COMPARED) + 6  # The first features along a column, which a whole row also has.
_identity = cache(np.identity)


class _Columns(NamedTuple):
    """How the cells of a frame's columns are compared. Transposed, the same serves for its rows."""

    # Side (below the cell, or above it) x column x row x other row:
    means: Floats  # The weights of the mean over that side.
    contrasts: Floats  # Those of the cell less that mean.
    further: Floats  # Column x row x other row: the weights of the cells below that have more below them.
    row_means: Floats  # Row x 1 x column: the weights of the mean over a row.
    places: Floats  # Column x row x feature.


def classifier_input(sample: Sample) -> Floats:
    """Returns the input for each sampled cell with text."""
    features, (columns, rows, table_mean) = sample.features, _comparisons(sample.frame)
    slots, filled, kinds = features.slots, features.filled, features.kinds
    compared = features.own.take(_COMPARED, axis=2)
    down = _along_columns(columns, compared.swapaxes(0, 1), kinds.T).swapaxes(0, 1)
    across = _along_columns(rows, compared, kinds.transpose(2, 0, 1))
    parts: list[NDArray[np.generic]] = [
        features.own.take(_OWN, axis=2),
        down,
        across,
        # A line is a label line as a whole, so each cell also sees how its whole line stands out.
        columns.row_means @ down[..., :_SHARED],
        (rows.row_means @ across.swapaxes(0, 1)[..., :_SHARED])[:, 0],
        filled[0, :1],
        compared[0, 0],
        table_mean @ compared.reshape(slots.size, -1),
        _inner_uniformity(kinds[..., 1], filled),
    ]
    result = np.empty((*slots.shape, sum(part.shape[-1] for part in parts)), np.float32)
    start = 0
    for part in parts:
        result[..., start : start + part.shape[-1]] = part
        start += part.shape[-1]
    return result.reshape(slots.size, -1).take(sample.frame.first_slot, axis=0)


def _inner_uniformity(shapes: NDArray[np.int64], filled: NDArray[np.bool_]) -> Floats:
    """Measures how far values keep their shape down the columns, as in a listing, and along the rows."""
    down, across = (share or 0 for share in uniformity(shapes[1:, 1:], filled[1:, 1:]))
    return np.array([down, across, (down - across) * (min(filled.shape) > 2)], np.float32)


def _along_columns(columns: _Columns, values: Floats, kinds: NDArray[np.int64]) -> Floats:
    """Compares each cell with the others of its column. Takes and gives them as column x row."""
    over_below, over_above = columns.contrasts @ values
    codes = kinds.copy()  # In the order in which they are read.
    same = (codes[..., :, None] == codes[..., None, :]).astype(np.float32)
    like_below, like_above = np.einsum("kcro,scro->scrk", same, columns.means)
    # How uniform the rest of the column is: a label tops a run of cells that resemble each other.
    uniform = columns.further @ like_below
    return np.concatenate(
        [values, over_below, like_below, like_above, over_above, uniform, columns.places], 2
    )


@lru_cache(maxsize=KEPT_FRAMES)
def _comparisons(frame: Frame) -> tuple[_Columns, _Columns, Floats]:
    """Returns those of the columns and of the rows, and the weights of the mean over the table."""
    slots, filled = frame.slots, frame.filled
    table_mean = filled.ravel() / np.maximum(filled.sum(dtype=np.float32), 1)
    return _columns(slots, filled), _columns(slots.T, filled.T), table_mean


def _columns(slots: NDArray[np.intp], filled: NDArray[np.bool_]) -> _Columns:
    height, width = slots.shape
    others = (slots.T[:, :, None] != slots.T[:, None, :]) & filled.T[:, None, :]
    sides = others * _sides(height)
    counts = sides @ np.ones((height, 1), np.float32)
    means = sides / np.maximum(counts, 1)
    rows = _describe_rows(slots, filled)[None].repeat(width, axis=0)
    in_row = np.maximum(filled.sum(1, keepdims=True, dtype=np.float32), 1)
    return _Columns(
        means,
        contrasts=np.minimum(counts, 1) * _identity(height, np.float32) - means,
        further=sides[0] / np.maximum(counts[0] - 1, 1),
        row_means=(filled / in_row)[:, None],
        places=np.concatenate([np.minimum(counts[1], 3), np.minimum(counts[0], 2), rows], axis=2),
    )


def _describe_rows(slots: NDArray[np.intp], filled: NDArray[np.bool_]) -> Floats:
    """Returns each row's place, and the shares of its slots that are filled or that span."""
    height, width = slots.shape
    marks = np.zeros((5, height + 1, width), np.bool_)  # The row after the last has none.
    written, joined, splits, continues, from_top = marks
    written[:-1] = filled
    joined[:-1, 1:] = (slots[:, 1:] == slots[:, :-1]) & filled[:, 1:]  # It continues the cell to its left.
    splits[1:] = joined[:-1] & ~joined[1:] & written[1:]  # It divides a cell above it.
    continues[1:-1] = slots[1:] == slots[:-1]  # It hangs from the row above.
    from_top[:-1] = slots == slots[0]
    shares = (marks.sum(2) / width).T
    own, below = shares[:-1], shares[1:]
    parts = [own[:, :1], filled[:, :1], own[:, 1:3], below[:, 2:3], own[:, 3:4], below[:, 3:4], own[:, 4:]]
    return np.concatenate([_places(height), *parts], axis=1, dtype=np.float32)


@cache
def _sides(height: int) -> Floats:
    below = np.triu(np.ones((height, height), np.float32), 1)
    return np.stack([below, below.T])[:, None]


@cache
def _places(height: int) -> Floats:
    places = [(min(row, 6), row % 2, min(height - 1 - row, 4), min(height, 8)) for row in range(height)]
    return np.array(places, np.float32)
