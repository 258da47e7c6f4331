"""Two-means for many feature masks at once.

The points are centred, so the sum of one cluster is minus the sum of the other. One vector a mask
then gives both centroids, and a step of Lloyd's algorithm is two matrix products for all the masks.
"""

import numpy as np

from melva_core.tables.genetic.model import Flags, Floats

MAX_ITERATIONS = 300
_POWER_ITERATIONS = 2
# Many features are flags, so exact ties are common. Rounding noise must not be what decides them.
_TIE = 1e-9


def initial_split(centred: Floats, masks: Flags) -> Flags:
    """Cut the points at their mean, across their approximate principal axis.

    This needs no restarts and no random numbers, and an outlier sways it less than it does k-means++.
    """
    norms = masks @ np.square(centred).T
    farthest = (norms >= norms.max(axis=1, keepdims=True) * (1 - _TIE)).argmax(axis=1)
    along = (centred[farthest] * masks) @ centred.T
    for _ in range(_POWER_ITERATIONS):
        along = (along @ centred * masks) @ centred.T
    split: Flags = along > _TIE * along.max(axis=1, keepdims=True)
    return split


def two_means(centred: Floats, masks: Flags) -> Flags:
    """Run Lloyd's algorithm from the initial split until no point moves under any mask."""
    assignments = initial_split(centred, masks)
    for _ in range(MAX_ITERATIONS):
        sizes = assignments.sum(axis=1, keepdims=True)
        sums = assignments @ centred * masks
        # The centroids are sums / sizes and -sums / (n - sizes); this is halfway between, along sums.
        halfway = np.square(sums).sum(axis=1, keepdims=True) * (
            (0.5 + _TIE) / sizes - 0.5 / (len(centred) - sizes)
        )
        moved = sums @ centred.T > halfway
        if (moved == assignments).all():
            break
        assignments = moved
    return assignments
