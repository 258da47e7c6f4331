"""Fits the prior on labelled tables. `python -m benchmarks.tables.fitting CORPUS` writes the shipped one."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier

from benchmarks.tables.corpus import Labelled, load
from benchmarks.tables.variations import variations
from melva_core.settings import Settings
from melva_core.tables.grid import Grid
from melva_core.tables.prior import PRIOR_FILE
from melva_core.tables.sample import take_sample
from melva_core.tables.surroundings import prior_input
from melva_core.tables.traits import Traits, measure

VARIATION_WEIGHT = 0.4
# The sets of whole pages are small, and nearest to what users bring.
SET_WEIGHTS = {"web": 2.0, "wiki": 1.5, "reports": 0.6, "grids": 1.0}
LABEL_TREES = {
    "max_iter": 160,
    "max_depth": 5,
    "learning_rate": 0.12,
    "max_features": 0.15,
    "l2_regularization": 3,
}
DATA_TREES = {
    "max_iter": 120,
    "max_depth": 3,
    "learning_rate": 0.08,
    "max_features": 0.25,
    "min_samples_leaf": 5,
}
# What is known without data: these traits can only speak for a table, or only against it.
_FOR = ("full_rows", "full_row_share", "digits", "uniform_columns", "captioned", "top_marked", "left_marked")
_AGAINST = ("linked", "linked_text", "least_linked_column", "link_lists", "nested", "controls", "images")
_AGAINST += ("headings", "breaks", "mean_length", "longest", "shortest_column", "inner_colons")


@dataclass(frozen=True)
class Examples:
    features: NDArray[np.float32]
    targets: NDArray[np.bool_]
    weights: NDArray[np.float64]


@dataclass(frozen=True)
class Lesson:
    """What one labelled table teaches each part of the prior."""

    cells: list[Examples]
    tables: list[Examples]


def lesson_of(gold: Labelled) -> Lesson:
    if gold.grid is None or min(gold.grid.slots.shape) < 2:
        return Lesson([], [])
    grids = [(gold.grid, 1.0)]
    if gold.is_data:
        random = Random(f"{gold.set}/{gold.page}/{gold.index}")
        grids += [(grid, VARIATION_WEIGHT) for grid in variations(gold.grid, gold.roles, random)]
    grids = [(grid, weight) for grid, weight in grids if min(grid.slots.shape) > 1 and grid.filled.any()]
    cells = [
        _cell_examples(grid, gold.roles, weight * SET_WEIGHTS[gold.set])
        for grid, weight in grids
        if gold.is_data
    ]
    share = 3.0 if not gold.is_data else 0.3 if gold.layouts is None else 1.0
    tables = [
        Examples(
            np.array([measure(grid)], np.float32), np.array([gold.is_data]), np.array([share * weight**2])
        )
        for grid, weight in grids
    ]
    return Lesson(cells, tables)


def fit(lessons: Sequence[Lesson]) -> dict[str, Any]:
    directions = [(name in _FOR) - (name in _AGAINST) for name in Traits._fields]
    return {
        "label": _boost([part for lesson in lessons for part in lesson.cells], **LABEL_TREES),
        "data": _boost(
            [part for lesson in lessons for part in lesson.tables], **DATA_TREES, monotonic_cst=directions
        ),
    }


def _cell_examples(grid: Grid, roles: str, weight: float) -> Examples:
    sample = take_sample(grid)
    seen = prior_input(sample.features)
    gold = np.array(list(roles))[sample.positions]
    top, _, left, _ = sample.extent
    # Deep inside a table nearly all cells are values: a third of them teach as much as all.
    scored = (gold != "-") & ((top < 3) | (left < 2) | (gold == "L") | (top % 3 == 0))
    features = seen.reshape(-1, seen.shape[2])[sample.first_slot[scored]]
    count = len(features)
    return Examples(features, gold[scored] == "L", np.full(count, weight * 4 / max(count, 1) ** 0.6))


def _boost(parts: Sequence[Examples], **options: Any) -> dict[str, Any]:
    model = HistGradientBoostingClassifier(early_stopping=False, max_bins=48, random_state=0, **options)
    model.fit(
        np.concatenate([part.features for part in parts]),
        np.concatenate([part.targets for part in parts]),
        sample_weight=np.concatenate([part.weights for part in parts]),
    )
    # scikit-learn has no public view of these trees; a test holds the copy to the model's own answers.
    return export(model)


def export(model: HistGradientBoostingClassifier) -> dict[str, Any]:
    trees = [_completed(predictors[0].nodes, model.max_depth) for predictors in model._predictors]
    feature, threshold, leaf = zip(*trees, strict=True)
    return {
        "bias": round(model._baseline_prediction.item(), 4),
        "feature": feature,
        "threshold": threshold,
        "leaf": leaf,
    }


def _completed(nodes: NDArray[Any], depth: int) -> tuple[list[int], list[float], list[float]]:
    """Level by level. An early leaf is repeated down to the full depth."""
    level = [nodes[0]]
    features, thresholds = [], []
    for _ in range(depth):
        features += [0 if node["is_leaf"] else int(node["feature_idx"]) for node in level]
        # A threshold can equal a value that cells have. The nudge keeps rounding from moving them over it.
        thresholds += [
            0 if node["is_leaf"] else round(float(node["num_threshold"]) + 2e-5, 5) for node in level
        ]
        level = [
            node if node["is_leaf"] else nodes[node[side]] for node in level for side in ("left", "right")
        ]
    return features, thresholds, [round(float(node["value"]), 3) for node in level]


if __name__ == "__main__":
    fitted = fit([lesson_of(gold) for gold in load(Path(sys.argv[1]), Settings(render="never"))])
    PRIOR_FILE.write_text(json.dumps(fitted, separators=(",", ":")) + "\n")
