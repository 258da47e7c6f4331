"""The cell classifier and the table classifier, which ship as JSON. `make classifiers` refits them."""

import json
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from operator import mul
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from melva_core.extract.tables.roles.features import Floats
from melva_core.extract.tables.table_features import TableFeatures

WEIGHTS_FILE = Path(__file__).with_name("classifiers.json")


@dataclass(frozen=True, slots=True)
class Classifiers:
    """A perceptron that tells labels from values, and a linear model that tells data tables from others."""

    layers: tuple[tuple[Floats, Floats], ...]  # The cell classifier's weights and biases.
    data_bias: float
    data_weights: tuple[float, ...]

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(
            tuple((np.array(w, np.float32), np.array(b, np.float32)) for w, b in data["label"]),
            data["data"]["bias"],
            tuple(data["data"]["weights"][name] for name in TableFeatures._fields),
        )

    def label_log_odds(self, cells: Floats) -> NDArray[np.float64]:
        *hidden, (weights, bias) = self.layers
        for hidden_weights, hidden_bias in hidden:
            cells = cells @ hidden_weights
            cells += hidden_bias
            np.maximum(cells, 0, out=cells)
        log_odds: NDArray[np.float64] = (cells @ weights + bias)[:, 0].astype(np.float64)
        return log_odds

    def is_data_table(self, table_features: TableFeatures) -> bool:
        return self.data_bias + float(sum(map(mul, self.data_weights, table_features))) > 0


@cache
def shipped_classifiers() -> Classifiers:
    return Classifiers.from_data(json.loads(WEIGHTS_FILE.read_bytes()))


@cache
def classifiers_version() -> str:
    """Returns a short digest of the shipped weights, which changes when they are refitted."""
    return sha256(WEIGHTS_FILE.read_bytes()).hexdigest()[:8]
