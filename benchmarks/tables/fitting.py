"""Fits the classifiers. `python -m benchmarks.tables.fitting CORPUS` writes the shipped weights."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from benchmarks.tables.corpus import Labelled, load
from benchmarks.tables.invented import invented_tables
from benchmarks.tables.perceptron import train
from benchmarks.tables.variations import completed_roles, variations
from melva_core.extract.tables.classifiers import WEIGHTS_FILE
from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.roles.context_features import classifier_input
from melva_core.extract.tables.roles.sample import take_sample
from melva_core.extract.tables.table_features import TableFeatures, describe_table, glance_at
from melva_core.settings import Settings

VARIATION_WEIGHT = 0.4
# The sets of whole pages are small, and nearest to what users bring.
SET_WEIGHTS = {"web": 2.0, "wiki": 1.5, "reports": 0.6, "grids": 2.0}
INVENTED_TABLES = 2300
INVENTED_WEIGHT = 0.4
# Losing a table of data is worse than keeping one that is not, so the bias leans towards data.
BENEFIT_OF_DOUBT = 1.5


@dataclass(frozen=True)
class Examples:
    features: NDArray[np.float32]
    targets: NDArray[np.bool_]
    weights: NDArray[np.float64]


@dataclass(frozen=True)
class TableExamples:
    """The examples that one labelled table gives the cell classifier and the table classifier."""

    cells: list[Examples]
    tables: list[Examples]


def examples_of(gold: Labelled) -> TableExamples:
    if gold.grid is None or min(gold.grid.slots.shape) < 2:
        return TableExamples([], [])
    share = 0.3 if gold.layouts is None else 1.0
    table = Examples(
        np.array([describe_table(gold.grid, glance_at(gold.grid))], np.float32),
        np.array([gold.is_data]),
        np.array([share]),
    )
    if not gold.is_data:
        return TableExamples([], [table])
    roles, weight = completed_roles(gold.grid, gold.roles), SET_WEIGHTS[gold.set]
    cells = [_cell_examples(gold.grid, roles, weight)]
    for grid, changed in variations(gold.grid, roles, Random(f"{gold.set}/{gold.page}/{gold.index}")):
        if min(grid.slots.shape) > 1 and grid.filled.any(axis=1).all():
            cells.append(_cell_examples(grid, changed, weight * VARIATION_WEIGHT))
    return TableExamples(cells, [table])


@cache
def _invented() -> list[Examples]:
    return [_cell_examples(grid, roles, INVENTED_WEIGHT) for grid, roles in invented_tables(INVENTED_TABLES)]


def fit(labelled: Sequence[TableExamples], tables: Sequence[TableExamples] | None = None) -> dict[str, Any]:
    """`tables` are for the table classifier, if it is to have others than the cell classifier."""
    cells = _joined([part for each in labelled for part in each.cells] + _invented())
    return {
        "label": train(cells.features, cells.targets, cells.weights),
        "data": _regress(_joined([part for each in tables or labelled for part in each.tables])),
    }


def _cell_examples(grid: Grid, roles: str, weight: float) -> Examples:
    sample = take_sample(grid)
    gold = np.array(list(roles))[sample.positions]
    top, _, left, _ = sample.frame.extent
    # Deep inside a table nearly all cells are values: a third of them teach as much as all.
    scored = (gold != "-") & ((top < 3) | (left < 2) | (gold == "L") | (top % 3 == 0))
    features = classifier_input(sample)[scored]
    count = len(features)
    return Examples(features, gold[scored] == "L", np.full(count, weight * 4 / max(count, 1) ** 0.6))


def _joined(parts: Sequence[Examples]) -> Examples:
    return Examples(
        np.concatenate([part.features for part in parts]),
        np.concatenate([part.targets for part in parts]),
        np.concatenate([part.weights for part in parts]),
    )


def _regress(examples: Examples) -> dict[str, Any]:
    """A linear model: the corpus has too few tables that are not data to fit trees on."""
    centre, spread = examples.features.mean(axis=0), examples.features.std(axis=0) + 1e-6
    model = LogisticRegression(C=0.1).fit(
        (examples.features - centre) / spread, examples.targets, examples.weights
    )
    weights = model.coef_[0] / spread
    return {
        "bias": round(float(model.intercept_[0] - weights @ centre) + BENEFIT_OF_DOUBT, 4),
        "weights": {
            name: round(float(weight), 4) for name, weight in zip(TableFeatures._fields, weights, strict=True)
        },
    }


if __name__ == "__main__":
    fitted = fit([examples_of(gold) for gold in load(Path(sys.argv[1]), Settings(render="never"))])
    WEIGHTS_FILE.write_text(json.dumps(fitted, separators=(",", ":")) + "\n")
