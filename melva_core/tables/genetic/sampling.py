"""Keeps the cost of a large table linear: search on a sample, then place the other cells."""

from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from melva_core.tables.genetic.model import Flags, Floats

SAMPLE_CELLS = 128  # The silhouette is quadratic in this.
# Labels and totals are few and sit at the ends, where an even sample would miss them.
_FIRST_CELLS = 48
_LAST_CELLS = 16
_BLOCK_CELLS = 2048


def sample_cells(count: int) -> NDArray[np.intp]:
    """The ascending indices of the cells to search on. They depend on the count alone."""
    if count <= SAMPLE_CELLS:
        return np.arange(count)
    tail = count - _LAST_CELLS
    # At random, since a fixed stride can fall in step with the rows and see only one column.
    middle = Random(0).sample(range(_FIRST_CELLS, tail), SAMPLE_CELLS - _FIRST_CELLS - _LAST_CELLS)
    return np.array([*range(_FIRST_CELLS), *sorted(middle), *range(tail, count)])


def nearest_centroid(features: NDArray[Any], mask: Flags, sample: Floats, split: Flags) -> Flags:
    """For each cell: under the mask, is it nearer to the flagged cluster of the sample?"""
    inside, outside = sample[split].mean(axis=0), sample[~split].mean(axis=0)
    normal = (inside - outside) * mask
    halfway = normal @ (inside + outside) / 2
    # In blocks, so that features of a narrower type are never widened all at once.
    starts = range(0, len(features), _BLOCK_CELLS)
    return np.concatenate([features[start : start + _BLOCK_CELLS] @ normal > halfway for start in starts])
