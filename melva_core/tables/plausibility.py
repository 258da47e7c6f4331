"""What speaks against a left column of labels, by the table as a whole. Cells alone cannot show it."""

import numpy as np
from numpy.typing import NDArray

from melva_core.tables.features import NAMES, Features

_DIGITS, _COLON = NAMES.index("digits"), NAMES.index("colon")
# In log-odds, for each row.
_IN_DOUBT = 0.5
_UNLIKELY = 3.0
_RULED_OUT = 9.0


def label_column_costs(features: Features, most_rows: int, most_cols: int) -> NDArray[np.float64]:
    """By the number of label rows and of label columns."""
    height, width = features.slots.shape
    filled, costs = features.filled, np.zeros((most_rows, most_cols))
    if most_cols < 2:
        return costs
    if filled[0, 0]:
        # A left column under a label of its own is the key of a listing, above all beside one other column.
        costs[1:, 1:] += _UNLIKELY if width == 2 else _IN_DOUBT
    if width > 2 and height > 1:
        numeric, inner = features.own[1:, 1:, _DIGITS] > 0.3, filled[1:, 1:]
        share = numeric.sum(axis=0) / np.maximum(inner.sum(axis=0), 1)
        names, numbers = (share < 0.1) & (2 * inner.sum(axis=0) > height - 1), share > 0.9
        # Names beside numbers are the fields of a record, not measurements of one kind.
        if height > 3 and names[: 2 - filled[0, 1]].any() and numbers.sum() > 1:
            costs[1:, 1] += _RULED_OUT
        if _columns_differ(features) and not features.own[:, 0, _COLON].any():
            costs[0, 1] += _UNLIKELY
    costs *= height
    return costs


def _columns_differ(features: Features) -> bool:
    """Each column keeps one shape of its own. An attribute's values would keep one along their row."""
    shapes, filled = features.kinds[:, 1:, 1], features.filled[:, 1:]
    down, across = filled[1:] & filled[:-1], filled[:, 1:] & filled[:, :-1]
    if not (down.any() and across.any()):
        return False
    alike_down = (shapes[1:] == shapes[:-1])[down].mean()
    return bool(alike_down > 0.8 and (shapes[:, 1:] == shapes[:, :-1])[across].mean() < 0.3)
