"""The search for the structure of a whole table that best fits the evidence of its cells."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from melva_core.tables.pairs import decode_pairs
from melva_core.tables.plausibility import label_column_costs
from melva_core.tables.sample import Sample

_MAX_LABEL_ROWS = 6
_MAX_LABEL_COLS = 4
_RIVALS = 7
# In log-odds. Pairs can fit almost any evidence, so they must fit clearly better.
_PAIRS_COST = 2.0
_AXES_BONUS = 6.0  # For each label of a table whose corner names its axes.


class Structure(NamedTuple):
    """Labels in the top rows and the left columns, or in label and value pairs side by side."""

    label_rows: int
    label_cols: int
    pairs: bool = False


Doubts = tuple[tuple[Structure, float], ...]


class Candidate(NamedTuple):
    structure: Structure
    labels: NDArray[np.bool_]  # For each sampled cell.
    score: float


def rank_structures(sample: Sample, log_odds: NDArray[np.float64], *, every: bool = False) -> list[Candidate]:
    """Best first. A score is the log-likelihood, relative to a table with no labels.

    Pairs are costly to decode, and unless `every` is set are tried only where the evidence hints at them.
    """
    height, width = sample.features.slots.shape
    top, bottom, left, right = sample.extent
    in_rows = _leading(top, bottom, height, _MAX_LABEL_ROWS)
    in_cols = _leading(left, right, width, _MAX_LABEL_COLS)
    labels = in_rows[:, None, :] | in_cols[None, :, :]
    fits = labels @ log_odds
    costs = label_column_costs(sample.features, *fits.shape)
    if len(in_cols) > 1:  # What is taken from a column of labels goes to the listing with the same header.
        gain = np.clip(fits[1:, 1] - fits[1:, 0], 0, costs[1:, 1])
        fits[1:, 0] += gain * (fits[1:, 1] > fits[0, 1])
    fits -= costs
    if sample.names_axes and min(fits.shape) > 1:
        fits[1, 1] += _AXES_BONUS * (height + width)
    scores = fits.tolist()
    possible = (np.count_nonzero(~labels, axis=2) > 0).tolist()
    candidates = [
        Candidate(Structure(rows, cols), labels[rows, cols], scores[rows][cols])
        for rows in range(len(in_rows))
        for cols in range(len(in_cols))
        if possible[rows][cols]
    ]
    if width >= 4 and (every or (log_odds[(left >= 2) & ((top > 0) | (height == 1))] > -3).any()):
        paired = decode_pairs(sample, log_odds)
        if paired is not None:
            candidates.append(Candidate(Structure(0, 1, True), paired[0], paired[1] - _PAIRS_COST))
    return sorted(candidates, key=lambda candidate: -candidate.score)


def doubts_of(ranked: list[Candidate]) -> Doubts:
    """How far each of the best few structures trails the first, in log-odds, the nearest first.

    The cells of a line mostly repeat each other's evidence, so n of them count as the root of n.
    """
    best = ranked[0]
    rivals = [
        (rival.structure, round((best.score - rival.score) / math.sqrt(differing), 2))
        for rival in ranked[1:_RIVALS]
        if (differing := np.count_nonzero(rival.labels != best.labels))
    ]
    return (best.structure, 0.0), *sorted(rivals, key=lambda rival: rival[1])


def _leading(start: NDArray[np.intp], end: NDArray[np.intp], size: int, most: int) -> NDArray[np.bool_]:
    """For 0, 1, 2... lines of labels: which cells are among them."""
    lines = np.arange(min(most, size - 1) + 1)[:, None]
    inside: NDArray[np.bool_] = (end <= lines) | ((start == 0) & (end < size) & (lines > 0))
    return inside
