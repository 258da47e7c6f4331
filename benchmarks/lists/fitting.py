"""Fits the ranking of lists. `python -m benchmarks.lists.fitting CORPUS` writes the shipped weights."""

import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.lists.corpus import Example, load, records_f1
from benchmarks.lists.invented import invented_examples
from melva_core.analysis.groups.listings import find_listings
from melva_core.analysis.groups.outline import Outline
from melva_core.analysis.groups.ranking import WEIGHTS_FILE, Ranking, Signs, read_signs
from melva_core.analysis.groups.surroundings import Surroundings
from melva_core.analysis.regions import Region

INVENTED_PAGES = 400
# The labels of `pagination` are only inferred, and the other sets hold no listings.
SET_WEIGHTS = {"lists": 4.0, "invented": 0.5}
PENALTY = 0.15
MOST_FOR_PAGER = 2.5  # The listings of `pagination` were chosen for having one.


class Row(NamedTuple):
    site: str
    signs: Signs
    is_main: bool
    weight: float


def rows_of(examples: Iterable[Example]) -> list[Row]:
    rows = []
    for example in examples:
        outline = Outline(example.doc)
        around = Surroundings(outline)
        for place, listing in enumerate(find_listings(outline)):
            if example.records is None and listing.candidate.region is Region.COMMENTS:
                break  # The next page may be that of an article's comments.
            if example.records is None:
                is_main = place == 0 and listing.share > 0.3
            else:
                is_main = records_f1(example.doc, listing.candidate.cards, example.records) > 0.6
            rows.append(
                Row(example.site, read_signs(around, listing), is_main, SET_WEIGHTS.get(example.set, 1))
            )
    return rows


def fit(rows: Sequence[Row]) -> Ranking:
    """A logistic regression in which each sign can speak only on its own side."""
    inputs = np.array([(*row.signs, 1) for row in rows], dtype=float)
    labels, weights = np.array([(row.is_main, row.weight) for row in rows], dtype=float).T
    penalties = np.array([PENALTY] * len(Signs._fields) + [0])

    def loss(point: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = inputs @ point
        value = weights @ (np.logaddexp(0, odds) - labels * odds) + penalties @ point**2
        return value, inputs.T @ (weights * (expit(odds) - labels)) + 2 * penalties * point

    pager = Signs._fields.index("pager")
    against = len(Signs._fields) - pager - 1
    bounds = [*[(0, None)] * pager, (0, MOST_FOR_PAGER), *[(None, 0)] * against, (None, None)]
    *found, bias = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x.round(2).tolist()
    return Ranking(tuple(found), bias)


def save(ranking: Ranking) -> None:
    data = {"bias": ranking.bias, "weights": dict(zip(Signs._fields, ranking.weights, strict=True))}
    WEIGHTS_FILE.write_text(json.dumps(data, indent=2) + "\n")


if __name__ == "__main__":
    save(fit(rows_of([*load(Path(sys.argv[1])), *invented_examples(INVENTED_PAGES)])))
