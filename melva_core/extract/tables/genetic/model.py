"""The types that the genetic search and its evaluators share."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# Calinski-Harabasz divides by the spread within clusters, so a perfect split needs a ceiling.
MAX_CALINSKI_HARABASZ = 1e9


class Splits(NamedTuple):
    """The two clusters that each mask gives, and how good they are."""

    assignments: Flags  # Masks by cells.
    scores: Floats  # Masks by silhouette, Davies-Bouldin and Calinski-Harabasz.


# Takes three or more points (cells by features, none constant) and masks (masks by features, none empty).
Evaluator = Callable[[Floats, Flags], Splits]


class Clustering(NamedTuple):
    """The best split found. A table that cannot be split has no flag set and a silhouette of 0."""

    assignment: Flags  # For each cell: is it in the smaller cluster? At equal sizes, the first cell's.
    mask: Flags  # For each feature: was it used?
    silhouette: float
    generations: int
    evaluations: int  # Distinct masks scored.
