"""Two-means clustering and its three scores, for many feature masks at once.

The points are centred, so the sum of one cluster is minus the sum of the other. One vector a mask
then gives both centroids, and a step of Lloyd's algorithm is two matrix products for all the masks.
"""

import numpy as np

from melva_core.extract.tables.genetic.model import MAX_CALINSKI_HARABASZ, Flags, Floats, Splits

MAX_ITERATIONS = 300
_POWER_ITERATIONS = 2
# Many features are flags, so exact ties are common. Rounding noise must not be what decides them.
_TIE = 1e-9


def initial_split(centred: Floats, masks: Flags) -> Flags:
    """Cuts the points at their mean, across their approximate principal axis.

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
    """Runs Lloyd's algorithm from the initial split until no point moves under any mask."""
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


def evaluate_batched(points: Floats, masks: Flags) -> Splits:
    """Clusters by k-means under every mask, and scores the clusters as scikit-learn defines it."""
    centred = points - points.sum(axis=0) / len(points)
    assignments = two_means(centred, masks)
    norms = masks @ np.square(centred).T
    inside = assignments.sum(axis=1, keepdims=True)
    own_sizes = np.where(assignments, inside, len(points) - inside).astype(np.float64)

    scores = np.empty((len(masks), 3))
    scores[:, 0] = _silhouette(_distances(centred, masks, norms), assignments, own_sizes)
    scores[:, 1], scores[:, 2] = _centroid_scores(centred, masks, norms, assignments, own_sizes)
    return Splits(assignments, scores)


def _distances(centred: Floats, masks: Flags, norms: Floats) -> Floats:
    """Euclidean distances, as masks by points by points."""
    squares = np.empty((len(masks), len(centred), len(centred)))
    by_feature = centred.T.copy()
    for mask, products in zip(masks, squares, strict=True):
        # Leaving features out is half the arithmetic of multiplying them by zero.
        chosen = by_feature[mask]
        np.dot(chosen.T, -2 * chosen, out=products)
    squares += norms[:, :, None]
    squares += norms[:, None, :]
    return np.sqrt(np.abs(squares, out=squares), out=squares)  # Rounding can take a zero below zero.


def _silhouette(distances: Floats, assignments: Flags, own_sizes: Floats) -> Floats:
    members = np.empty((len(assignments), 2, assignments.shape[1]))
    members[:, 0], members[:, 1] = assignments, ~assignments
    to_inside, to_outside = (members @ distances).swapaxes(0, 1)
    count = assignments.shape[1]
    own = np.where(assignments, to_inside, to_outside) / np.maximum(own_sizes - 1, 1)
    other = np.where(assignments, to_outside, to_inside) / (count - own_sizes)
    widths = (other - own) / np.maximum(own, other) * (own_sizes > 1)  # A lone point counts as 0.
    silhouette: Floats = widths.sum(axis=1) / count
    return silhouette


def _centroid_scores(
    centred: Floats, masks: Flags, norms: Floats, assignments: Flags, own_sizes: Floats
) -> tuple[Floats, Floats]:
    """Davies-Bouldin and Calinski-Harabasz, which for two clusters are both spread against distance."""
    count = len(centred)
    sums = assignments @ centred * masks
    sum_norms = np.square(sums).sum(axis=1)
    scales = np.where(assignments, 1.0, -1.0) / own_sizes  # A point's centroid is its scale times sums.
    to_centroid = np.abs(norms + scales * (scales * sum_norms[:, None] - 2 * (sums @ centred.T)))
    inverse_sizes = 1 / own_sizes[:, 0] + 1 / (count - own_sizes[:, 0])

    davies_bouldin = (np.sqrt(to_centroid) / own_sizes).sum(axis=1) / (np.sqrt(sum_norms) * inverse_sizes)
    between = sum_norms * inverse_sizes * (count - 2)
    return davies_bouldin, between / np.maximum(to_centroid.sum(axis=1), between / MAX_CALINSKI_HARABASZ)
