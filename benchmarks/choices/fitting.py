"""Fits one scorer, with its calibration and its threshold."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from zlib import crc32

import lightgbm
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from melva_core.scoring.scorer import Features, Scorer, Tree

Floats, Indexes = NDArray[np.float64], NDArray[np.intp]
Loss = Callable[[Floats], tuple[float, Floats]]  # From log-odds to the loss, and its slope by each.

_INNER_FOLDS = 4
_LEAST_SITES = 3  # A word that fewer sites have would only name those sites.
_LEAST_WEIGHT = 0.01
_THRESHOLDS = np.arange(0.2, 0.91, 0.05)


class Case(NamedTuple):
    """One choice that was made, as among the lists of a page."""

    site: str
    candidates: Sequence[tuple[Features, bool]]  # Each with whether it is right.
    has_answer: bool  # Also if no candidate is right.
    weight: float = 1.0
    is_scored: bool = True  # Otherwise it is only learnt from, as a page that was written for it is.


@dataclass(frozen=True)
class Task:
    """A choice with its labelled cases. Features that are no words should lie roughly between 0 and 1."""

    name: str  # `extractor.choice`
    cases: Sequence[Case]
    # 1 for the features that can only speak for a candidate, and -1 for those that can only speak against.
    directions: Mapping[str, int] = field(default_factory=dict)
    caution: float = 1.0  # How many missed answers one wrong answer is as bad as.
    least: float = 0.0  # Of its threshold, where too few wrong answers are at hand to find that.
    trees: int = 100
    penalty: float = 1.0  # On the squares of the linear weights.
    word_penalty: float = 1.0
    ranking: float = 0.0  # The weight of putting a case's right candidate first, beside that of judging each.


def fit(task: Task, cases: Sequence[Case]) -> Scorer:
    """The trees mend what the linear part gets wrong on sites that it has not seen.

    The probabilities are calibrated, and the threshold is chosen, on such sites too.
    """
    names = _usable_names(cases)
    inputs = _matrix([features for case in cases for features, _ in case.candidates], names)
    labels = np.array([is_right for case in cases for _, is_right in case.candidates], float)
    weights, folds, scored = np.array(
        [(case.weight, _inner_fold(case.site), case.is_scored) for case in cases for _ in case.candidates]
    ).T
    owners = np.repeat(np.arange(len(cases)), [len(case.candidates) for case in cases])
    measures = [name for name in names if ":" not in name]
    dense = inputs[:, : len(measures)].toarray()

    def boosted(rows: NDArray[np.bool_]) -> lightgbm.Booster:
        data = lightgbm.Dataset(dense[rows], labels[rows], weight=weights[rows], init_score=linear[rows])
        return lightgbm.train(_tree_settings(task, measures), data, task.trees)

    linear, unseen = np.zeros(len(labels)), np.zeros(len(labels))
    parts = [folds == fold for fold in range(_INNER_FOLDS) if (folds == fold).any()]
    for part in parts:
        point = _linear(task, names, inputs[~part], labels[~part], weights[~part], owners[~part])
        linear[part] = inputs[part] @ point[:-1] + point[-1]
    for part in parts if task.trees else ():
        unseen[part] = boosted(~part).predict(dense[part], raw_score=True)
    unseen += linear
    slope, shift = _calibration(unseen, labels, weights * scored)
    *found, bias = (slope * _linear(task, names, inputs, labels, weights, owners)).tolist()
    trees = boosted(folds >= 0).dump_model()["tree_info"] if task.trees else []
    return Scorer(
        round(bias + shift, 3),
        {name: round(each, 2) for name, each in zip(names, found, strict=True) if abs(each) >= _LEAST_WEIGHT},
        [_tree(each["tree_structure"], measures, slope) for each in trees],
        _threshold(task, cases, expit(slope * unseen + shift)),
    )


def _inner_fold(site: str) -> int:
    return crc32(site[::-1].encode()) % _INNER_FOLDS


def _usable_names(cases: Sequence[Case]) -> list[str]:
    """The measures, and then the words that several sites have."""
    sites: defaultdict[str, set[str]] = defaultdict(set)
    for case in cases:
        for name in {name for features, _ in case.candidates for name, value in features.items() if value}:
            sites[name].add(case.site)
    usable = (name for name, own in sites.items() if ":" not in name or len(own) >= _LEAST_SITES)
    return sorted(usable, key=lambda name: (":" in name, name))


def _matrix(rows: Sequence[Features], names: Sequence[str]) -> csr_array:
    places = {name: at for at, name in enumerate(names)}
    cells = [
        (value, row, places[name])
        for row, features in enumerate(rows)
        for name, value in features.items()
        if value and name in places
    ]
    values, *indexes = zip(*cells, strict=True)
    return csr_array((np.array(values, float), tuple(indexes)), shape=(len(rows), len(names)))


def _linear(
    task: Task, names: Sequence[str], inputs: csr_array, labels: Floats, weights: Floats, owners: Indexes
) -> Floats:
    """`owners` has the number of each candidate's case."""
    penalties = [task.word_penalty if ":" in name else task.penalty for name in names]
    limits = {1: (0, None), 0: (None, None), -1: (None, 0)}
    losses = [
        _judging(labels, weights),
        *[_ranking(labels, task.ranking * weights, owners)] * (task.ranking > 0),
    ]
    return _regression(inputs, losses, penalties, [limits[task.directions.get(name, 0)] for name in names])


def _calibration(log_odds: Floats, labels: Floats, weights: Floats) -> list[float]:
    """Platt's: the slope and the shift that make the log-odds true."""
    return _regression(csr_array(log_odds[:, None]), [_judging(labels, weights)], [0.1], [(0.1, 3)]).tolist()


def _judging(labels: Floats, weights: Floats) -> Loss:
    """The logistic loss, of each candidate by itself."""
    return lambda odds: (weights @ (np.logaddexp(0, odds) - labels * odds), weights * (expit(odds) - labels))


def _ranking(labels: Floats, weights: Floats, owners: Indexes) -> Loss:
    """The softmax loss of a case's right candidates against all of them, where it has a right one."""
    weights, sizes = weights * (np.bincount(owners, labels) > 0)[owners], np.bincount(owners)[owners]

    def loss(log_odds: Floats) -> tuple[float, Floats]:
        odds = np.exp(log_odds.clip(-30, 30))
        whole = np.bincount(owners, odds)[owners]
        right = np.where(weights > 0, np.bincount(owners, odds * labels)[owners], whole)
        return (weights / sizes) @ np.log(whole / right), weights * odds * (1 / whole - labels / right)

    return loss


def _regression(
    inputs: csr_array, losses: Sequence[Loss], penalties: Sequence[float], bounds: Sequence[Any]
) -> Floats:
    """The weights with the least sum of losses, and then the bias. scikit-learn takes no bounds."""
    penalty, transposed = np.array(penalties), inputs.T.tocsr()

    def loss(point: Floats) -> tuple[float, Floats]:
        own, odds = point[:-1], inputs @ point[:-1] + point[-1]
        values, slopes = zip(*(each(odds) for each in losses), strict=True)
        errors = np.sum(slopes, axis=0)
        return sum(values) + penalty @ own**2 / 2, np.append(
            transposed @ errors + penalty * own, errors.sum()
        )

    start, bounds = np.zeros(len(bounds) + 1), [*bounds, (None, None)]
    return minimize(loss, start, jac=True, bounds=bounds, options={"ftol": 1e-6}).x


def _tree_settings(task: Task, measures: Sequence[str]) -> dict[str, object]:
    """Small, random trees, as a choice has only some hundred sites to learn from."""
    return {
        "objective": "binary",
        "learning_rate": 0.07,
        "num_leaves": 8,
        "max_depth": 4,
        "min_data_in_leaf": 8,
        "lambda_l2": 2.0,
        "feature_fraction_bynode": 0.5,
        "extra_trees": True,
        "max_bin": 31,
        "use_missing": False,
        "monotone_constraints": [task.directions.get(name, 0) for name in measures],
        "num_threads": 1,
        "deterministic": True,
        "force_col_wise": True,
        "seed": 0,
        "verbosity": -1,
    }


def _tree(node: dict[str, Any], names: Sequence[str], slope: float) -> Tree:
    if "leaf_value" in node:
        return round(slope * node["leaf_value"], 3)
    sides = (_tree(node[side], names, slope) for side in ("left_child", "right_child"))
    return [names[node["split_feature"]], round(node["threshold"], 4), *sides]


def _threshold(task: Task, cases: Sequence[Case], probabilities: Floats) -> float:
    """The one that gains most, where a right answer gains 1 and a wrong one loses the task's caution."""
    gains, start = np.zeros(len(_THRESHOLDS)), 0
    for case in cases:
        own = probabilities[start : (start := start + len(case.candidates))]
        if case.is_scored and len(own):
            gain = 1 if case.candidates[own.argmax()][1] else -task.caution
            # A soft step, so that no single case decides.
            gains += case.weight * gain * expit((own.max() - _THRESHOLDS) / 0.08)
    return round(max(float(_THRESHOLDS[gains.argmax()]), task.least), 2)
