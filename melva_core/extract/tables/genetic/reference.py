"""Scores masks one by one in scikit-learn: the paper's other clusterers, and the yardstick for k-means.

Importing scikit-learn takes longer than reading most pages, so this module is loaded only on demand.
"""

import numpy as np
from sklearn import cluster, metrics  # type: ignore[import-untyped, unused-ignore]

from melva_core.extract.tables.genetic.kmeans import MAX_ITERATIONS, initial_split
from melva_core.extract.tables.genetic.model import MAX_CALINSKI_HARABASZ, Flags, Floats, Splits
from melva_core.settings import Clusterer

_SINGLE_CLUSTER_SCORES = (-1.0, np.inf, 0.0)


def evaluate_one_by_one(points: Floats, masks: Flags, clusterer: Clusterer = "kmeans") -> Splits:
    """Projects the points on each mask in turn, clusters them, and scores the clusters."""
    assignments, scores = [], []
    for mask in masks:
        projected = points[:, mask]
        assignments.append(_split(projected, clusterer))
        scores.append(_scores(projected, assignments[-1]))
    return Splits(np.array(assignments), np.array(scores))


def _split(points: Floats, clusterer: Clusterer) -> Flags:
    centred = points - points.mean(axis=0)
    if clusterer == "kmeans":
        start = initial_split(centred, np.ones((1, points.shape[1]), dtype=np.bool_))[0]
        centres = np.array([points[~start].mean(axis=0), points[start].mean(axis=0)])
        model = cluster.KMeans(2, init=centres, n_init=1, max_iter=MAX_ITERATIONS, tol=0, random_state=0)
    elif clusterer == "spectral":
        # A kernel as wide as the data keeps the graph connected, however many features there are.
        gamma = 1 / np.square(centred).sum(axis=1).max()
        model = cluster.SpectralClustering(2, gamma=gamma, assign_labels="cluster_qr", random_state=0)
    else:
        model = cluster.AgglomerativeClustering(2, linkage=clusterer)
    if clusterer != "kmeans" and points.shape[0] == points.shape[1]:
        # These two warn that square input may be a distance matrix. A zero column changes no distance.
        points = np.pad(points, ((0, 0), (0, 1)))
    assignment: Flags = model.fit_predict(points) == 1
    return assignment


def _scores(points: Floats, assignment: Flags) -> tuple[float, float, float]:
    if assignment.all() or not assignment.any():
        return _SINGLE_CLUSTER_SCORES
    # For clusters with no spread scikit-learn answers 1, which would rank a perfect split last.
    spread = any(np.ptp(points[members], axis=0).any() for members in (assignment, ~assignment))
    calinski_harabasz = metrics.calinski_harabasz_score(points, assignment) if spread else np.inf
    return (
        metrics.silhouette_score(points, assignment),
        metrics.davies_bouldin_score(points, assignment),
        min(calinski_harabasz, MAX_CALINSKI_HARABASZ),
    )
