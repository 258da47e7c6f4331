"""The cell classifier's input: a cell's own features, its place, and how it differs from its neighbours."""

import numpy as np
from numpy.typing import NDArray

from melva_core.extract.tables.roles.features import NAMES, Features, Floats, line_means

_COMPARED_MARKUP = ("bold", "header", "paper", "align", "linked")
_COMPARED_TEXT = ("length", "digits", "has_digit", "number", "colon")
_COMPARED = [NAMES.index(name) for name in (*_COMPARED_MARKUP, *_COMPARED_TEXT)]
# Some are left out: on a small corpus they tell which site a table is from, not what a cell is.
_OWN = [i for i, name in enumerate(NAMES) if name not in ("size", "wide", "top", "right", "bottom", "left")]


def classifier_input(features: Features) -> Floats:
    """Returns the input for each slot, as rows x columns x features."""
    slots, filled, kinds = features.slots, features.filled, features.kinds
    compared = features.own[..., _COMPARED]
    down = _along_columns(slots, filled, compared, kinds)
    across = _along_columns(slots.T, filled.T, compared.swapaxes(0, 1), kinds.swapaxes(0, 1)).swapaxes(0, 1)
    # A line is a label line as a whole, so each cell also sees how its whole line stands out.
    shared = 2 * len(_COMPARED) + 6
    mask = filled[..., None]
    parts = [
        features.own[..., _OWN],
        down,
        across,
        line_means(down[..., :shared] * mask, filled, 1),
        line_means(across[..., :shared] * mask, filled, 0),
        np.array([filled[0, 0], *features.own[0, 0, _COMPARED]], np.float32),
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
    shapes, filled = shapes[1:, 1:], filled[1:, 1:]
    shares = []
    for codes, mask in ((shapes, filled), (shapes.T, filled.T)):
        both = mask[1:] & mask[:-1]
        pairs = np.count_nonzero(both)
        shares.append(np.count_nonzero(both & (codes[1:] == codes[:-1])) / pairs if pairs else 0)
    return np.array([*shares, (shares[0] - shares[1]) * (min(filled.shape) > 1)], np.float32)


def _along_columns(
    slots: NDArray[np.intp], filled: NDArray[np.bool_], values: Floats, kinds: NDArray[np.int64]
) -> Floats:
    """Compares each cell with the others of its column. Transposed, it does so for rows."""
    height, width = slots.shape
    row = np.arange(height)
    # Column x row x other row.
    others = (slots.T[:, :, None] != slots.T[:, None, :]) & filled.T[:, None, :]
    below = (others & (row[None, :] > row[:, None])).astype(np.float32)
    above = (others & (row[None, :] < row[:, None])).astype(np.float32)
    n_below, n_above = below.sum(2).T[..., None], above.sum(2).T[..., None]
    by_column = values.swapaxes(0, 1)
    mean_below = (below @ by_column).swapaxes(0, 1) / np.maximum(n_below, 1)
    mean_above = (above @ by_column).swapaxes(0, 1) / np.maximum(n_above, 1)
    codes = kinds.transpose(2, 1, 0)
    same = (codes[..., :, None] == codes[..., None, :]).astype(np.float32)
    like_below = np.einsum("kcro,cro->rck", same, below) / np.maximum(n_below, 1)
    like_above = np.einsum("kcro,cro->rck", same, above) / np.maximum(n_above, 1)
    # How uniform the rest of the column is: a label tops a run of cells that resemble each other.
    uniform = (below @ like_below.swapaxes(0, 1)).swapaxes(0, 1) / np.maximum(n_below - 1, 1)

    joined = np.zeros((height, width), bool)  # The slot continues the cell to its left.
    joined[:, 1:] = (slots[:, 1:] == slots[:, :-1]) & filled[:, 1:]
    splits = np.zeros(height + 1, np.float32)  # Share of this row that divides a cell above it.
    splits[1:height] = (joined[:-1] & ~joined[1:] & filled[1:]).mean(1)
    continues = np.zeros(height + 1, np.float32)  # Share of this row that hangs from the row above.
    continues[1:height] = (slots[1:] == slots[:-1]).mean(1)
    lines = np.stack(
        [
            np.minimum(row, 6),
            row % 2,
            np.minimum(height - 1 - row, 4),
            np.full(height, min(height, 8)),
            filled.mean(1),
            filled[:, 0],
            joined.mean(1),
            splits[:-1],
            splits[1:],
            continues[:-1],
            continues[1:],
            (slots == slots[0]).mean(1),
        ],
        axis=1,
        dtype=np.float32,
    )
    return np.concatenate(
        [
            values,
            (values - mean_below) * (n_below > 0),
            like_below,
            like_above,
            (values - mean_above) * (n_above > 0),
            uniform,
            np.minimum(n_above, 3),
            np.minimum(n_below, 2),
            np.broadcast_to(lines[:, None, :], (height, width, lines.shape[1])),
        ],
        axis=2,
        dtype=np.float32,
    )
