"""Scores a whole population of masks in a few NumPy calls."""

import numpy as np

from melva_core.tables.genetic.kmeans import two_means
from melva_core.tables.genetic.model import MAX_CALINSKI_HARABASZ, Flags, Floats, Splits


def evaluate_batched(points: Floats, masks: Flags) -> Splits:
    """Cluster by k-means under every mask, and score the clusters as scikit-learn defines it."""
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
