"""The cell classifier's input: a cell's own features, its place, and how it differs from its neighbours."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from melva_core.extract.tables.roles.features import NAMES, Features, Floats, line_means, uniformity

_COMPARED_MARKUP = ("bold", "header", "paper", "align", "linked")
_COMPARED_TEXT = ("length", "digits", "has_digit", "number", "colon")
_COMPARED = np.array([NAMES.index(name) for name in (*_COMPARED_MARKUP, *_COMPARED_TEXT)])
# Some are left out: on a small corpus they tell which site a table is from, not what a cell is.
_OWN = np.flatnonzero([name not in ("size", "wide", "top", "right", "bottom", "left") for name in NAMES])


def classifier_input(features: Features) -> Floats:
    """Returns the input for each slot, as rows x columns x features."""
    slots, filled, kinds = features.slots, features.filled, features.kinds
    compared = features.own.take(_COMPARED, axis=2)
    down = _along_columns(slots, filled, compared, kinds)
    across = _along_columns(slots.T, filled.T, compared.swapaxes(0, 1), kinds.swapaxes(0, 1)).swapaxes(0, 1)
    # A line is a label line as a whole, so each cell also sees how its whole line stands out.
    shared = 2 * len(_COMPARED) + 6
    mask = filled[..., None]
    parts: list[NDArray[np.generic]] = [
        features.own.take(_OWN, axis=2),
        down,
        across,
        line_means(down[..., :shared] * mask, filled, 1),
        line_means(across[..., :shared] * mask, filled, 0),
        filled[0, :1],
        compared[0, 0],
        line_means(compared, filled, (0, 1)),
        _inner_uniformity(kinds[..., 1], filled),
    ]
    result = np.empty((*slots.shape, sum(part.shape[-1] for part in parts)), np.float32)
    start = 0
    for part in parts:
        result[..., start : start + part.shape[-1]] = part
        start += part.shape[-1]
    return result


def _inner_uniformity(shapes: NDArray[np.int64], filled: NDArray[np.bool_]) -> Floats:
    """Measures how far values keep their shape down the columns, as in a listing, and along the rows."""
    down, across = (share or 0 for share in uniformity(shapes[1:, 1:], filled[1:, 1:]))
    return np.array([down, across, (down - across) * (min(filled.shape) > 2)], np.float32)


def _along_columns(
    slots: NDArray[np.intp], filled: NDArray[np.bool_], values: Floats, kinds: NDArray[np.int64]
) -> Floats:
    """Compares each cell with the others of its column. Transposed, it does so for rows."""
    height, width = slots.shape
    # Column x row x other row, and before that the side: below the cell, or above it.
    others = (slots.T[:, :, None] != slots.T[:, None, :]) & filled.T[:, None, :]
    sides = others * _sides(height)
    counts = sides.sum(3, keepdims=True)
    divisors = np.maximum(counts, 1)
    values, codes = values.swapaxes(0, 1), kinds.T.copy()
    over_below, over_above = (values - sides @ values / divisors) * (counts > 0)
    same = (codes[..., :, None] == codes[..., None, :]).astype(np.float32)
    like_below, like_above = np.einsum("kcro,scro->scrk", same, sides) / divisors
    # How uniform the rest of the column is: a label tops a run of cells that resemble each other.
    uniform = sides[0] @ like_below / np.maximum(counts[0] - 1, 1)
    near = np.minimum(counts[1], 3), np.minimum(counts[0], 2)
    lines = _describe_rows(slots, filled)[None].repeat(width, axis=0)
    parts = [values, over_below, like_below, like_above, over_above, uniform, *near, lines]
    return np.concatenate(parts, axis=2).swapaxes(0, 1)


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
