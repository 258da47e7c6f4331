"""Clusters a table's cells in two: searches on a sample, then gives the rest to the nearer centroid."""

from functools import partial
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from melva_core.extract.tables.genetic.evolution import evolve
from melva_core.extract.tables.genetic.kmeans import evaluate_batched
from melva_core.extract.tables.genetic.model import Clustering, Evaluator, Flags, Floats
from melva_core.settings import Clusterer, GeneticSettings

_MIN_CELLS = 3  # The scores are undefined when every cell is a cluster of its own.
_MIN_RANGE = 1e-6  # A feature that varies less is constant but for rounding.

_SAMPLE_CELLS = 128  # The silhouette is quadratic in this.
# Labels and totals are few and sit at the ends, where an even sample would miss them.
_FIRST_CELLS = 48
_LAST_CELLS = 16
_BLOCK_CELLS = 2048


def cluster_cells(
    features: NDArray[Any], settings: GeneticSettings, evaluate: Evaluator | None = None
) -> Clustering:
    """Splits cells in two, given their features (cells by features, scaled to about 0 to 1).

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

    sampled = _sample_cells(count)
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
        assignment = _nearest_centroid(features, mask, sample, winner.assignment)
    assignment[sampled] = winner.assignment
    return Clustering(_smaller_side(assignment), mask, winner.fitness.values[0], generations, evaluations)


def _evaluator(clusterer: Clusterer) -> Evaluator:
    if clusterer == "kmeans":
        return evaluate_batched
    from melva_core.extract.tables.genetic.reference import evaluate_one_by_one

    return partial(evaluate_one_by_one, clusterer=clusterer)


def _smaller_side(assignment: Flags) -> Flags:
    excess = 2 * np.count_nonzero(assignment) - len(assignment)
    return assignment if excess < 0 or (excess == 0 and assignment[0]) else ~assignment


def _sample_cells(count: int) -> NDArray[np.intp]:
    """Returns the ascending indices of the cells to search on. They depend on the count alone."""
    if count <= _SAMPLE_CELLS:
        return np.arange(count)
    tail = count - _LAST_CELLS
    # At random, since a fixed stride can fall in step with the rows and see only one column.
    middle = Random(0).sample(range(_FIRST_CELLS, tail), _SAMPLE_CELLS - _FIRST_CELLS - _LAST_CELLS)
    return np.array([*range(_FIRST_CELLS), *sorted(middle), *range(tail, count)])


def _nearest_centroid(features: NDArray[Any], mask: Flags, sample: Floats, split: Flags) -> Flags:
    """Returns whether each cell is nearer, under the mask, to the flagged cluster of the sample."""
    inside, outside = sample[split].mean(axis=0), sample[~split].mean(axis=0)
    normal = (inside - outside) * mask
    halfway = normal @ (inside + outside) / 2
    # In blocks, so that features of a narrower type are never widened all at once.
    starts = range(0, len(features), _BLOCK_CELLS)
    return np.concatenate([features[start : start + _BLOCK_CELLS] @ normal > halfway for start in starts])
