"""The way in: from the features of a table's cells to two clusters of cells."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from melva_core.settings import Clusterer, GeneticSettings
from melva_core.tables.genetic.batched import evaluate_batched
from melva_core.tables.genetic.evolution import evolve
from melva_core.tables.genetic.model import Clustering, Evaluator, Flags
from melva_core.tables.genetic.sampling import nearest_centroid, sample_cells

__all__ = ["Clustering", "cluster_cells"]

_MIN_CELLS = 3  # The scores are undefined when every cell is a cluster of its own.
_MIN_RANGE = 1e-6  # A feature that varies less is constant but for rounding.


def cluster_cells(
    features: NDArray[Any], settings: GeneticSettings, evaluate: Evaluator | None = None
) -> Clustering:
    """Split cells in two, given their features (cells by features, scaled to about 0 to 1).

    The result depends on the arguments alone. `evaluate` overrides `settings.clusterer`.
    """
    if features.ndim != 2:
        raise ValueError(f"features must be a matrix of cells by features, not of shape {features.shape}")
    if not np.isfinite(features).all():
        raise ValueError("features must be finite, but hold NaN or infinity")
    count, width = features.shape
    assignment, mask = np.zeros(count, np.bool_), np.zeros(width, np.bool_)
    if count < _MIN_CELLS:
        return Clustering(assignment, mask, 0.0, 0, 0)

    sampled = sample_cells(count)
    sample = features[sampled].astype(np.float64, copy=False)
    varying = np.ptp(sample, axis=0) > _MIN_RANGE
    if not varying.any():
        return Clustering(assignment, mask, 0.0, 0, 0)

    winner, generations, evaluations = evolve(
        sample[:, varying], settings, evaluate or _evaluator(settings.clusterer)
    )
    if winner.assignment.all() or not winner.assignment.any():
        return Clustering(assignment, mask, 0.0, generations, evaluations)

    mask[varying] = np.frombuffer(winner.genome, np.bool_)
    if len(sampled) < count:
        assignment = nearest_centroid(features, mask, sample, winner.assignment)
    assignment[sampled] = winner.assignment
    return Clustering(_smaller_side(assignment), mask, winner.fitness.values[0], generations, evaluations)


def _evaluator(clusterer: Clusterer) -> Evaluator:
    if clusterer == "kmeans":
        return evaluate_batched
    from melva_core.tables.genetic.reference import evaluate_one_by_one

    return partial(evaluate_one_by_one, clusterer=clusterer)


def _smaller_side(assignment: Flags) -> Flags:
    excess = 2 * np.count_nonzero(assignment) - len(assignment)
    return assignment if excess < 0 or (excess == 0 and assignment[0]) else ~assignment
