"""Boosted trees as plain data, evaluated in NumPy: no pickle, and no scikit-learn to import."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Forest:
    """Complete binary trees of one depth. Node `n` has the children `2n + 1` and `2n + 2`."""

    bias: float
    feature: NDArray[np.intp]  # Trees x inner nodes.
    threshold: NDArray[np.float32]  # A greater value goes to the second child.
    leaf: NDArray[np.float32]  # Trees x leaves.

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(
            data["bias"],
            np.array(data["feature"], np.intp),
            np.array(data["threshold"], np.float32),
            np.array(data["leaf"], np.float32),
        )

    def log_odds(self, samples: NDArray[np.float32]) -> NDArray[np.float64]:
        trees, inner = self.feature.shape
        first_node = np.arange(trees) * inner
        first_value = np.arange(len(samples))[:, None] * samples.shape[1]
        values = samples.ravel()
        node = np.zeros((len(samples), trees), np.intp)
        for _ in range(inner.bit_length()):
            at = node + first_node
            node = 2 * node + 1 + (values.take(self.feature.take(at) + first_value) > self.threshold.take(at))
        leaves = self.leaf.take(node - inner + np.arange(trees) * (inner + 1))
        total: NDArray[np.float64] = self.bias + leaves.sum(axis=1, dtype=np.float64)
        return total
