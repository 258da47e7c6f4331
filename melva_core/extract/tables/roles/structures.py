"""Ranks the structures that a table could have, by its cells' log-odds less the cost of unlikely ones."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, product
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from melva_core.extract.tables.roles.features import NAMES, Features, uniformity
from melva_core.extract.tables.roles.frame import KEPT_FRAMES, Frame
from melva_core.extract.tables.roles.pairs import decode_pairs
from melva_core.extract.tables.roles.sample import Sample

_MAX_LABEL_ROWS = 6
_MAX_LABEL_COLS = 4
_RIVALS = 7
# In log-odds. Pairs can fit almost any evidence, so they must fit clearly better.
_PAIRS_COST = 2.0
_AXES_BONUS = 6.0  # For each label of a table whose corner names its axes.
_OVERRULED = 30.0  # For each cell, where a structure denies the declared header. Only a correction can.

_DIGITS, _COLON = NAMES.index("digits"), NAMES.index("colon")
# In log-odds, for each row.
_IN_DOUBT = 0.5
_UNLIKELY = 3.0
_RULED_OUT = 9.0


class Structure(NamedTuple):
    """Labels in the top rows and the left columns, or in label and value pairs side by side."""

    label_rows: int
    label_cols: int
    pairs: bool = False


Margins = tuple[tuple[Structure, float], ...]


@dataclass(slots=True)
class ScoredStructure:
    structure: Structure
    labels: NDArray[np.bool_]  # For each sampled cell.
    score: float


class _Choices(NamedTuple):
    """The structures that a frame allows, apart from pairs."""

    labels: NDArray[np.float64]  # Label rows x label columns x cell: 1 for a label.
    possible: NDArray[np.bool_]  # Label rows x label columns: whether any cell is left for a value.
    structures: list[Structure]  # The possible ones,
    their_labels: list[NDArray[np.bool_]]  # and the labels of each.
    further_pairs: NDArray[np.bool_]  # The cells that could be the label of a row's second pair.


def rank_structures(
    sample: Sample, log_odds: NDArray[np.float64], *, every: bool = False
) -> list[ScoredStructure]:
    """Returns the structures, best first. A score is a log-likelihood, relative to having no labels.

    Pairs are costly to decode, and unless `every` is set are tried only where the evidence hints at them.
    """
    height, width = sample.features.slots.shape
    if sample.declared_rows == len(sample.body) and sample.spanning_rows:  # A listing with nothing to list.
        return [ScoredStructure(Structure(sample.declared_rows, 0), np.ones(len(log_odds), np.bool_), 0.0)]
    choices = _choices(sample.frame)
    fits = choices.labels @ log_odds
    costs = _label_column_costs(sample.features, *fits.shape)
    if width > 1:  # What is taken from a column of labels goes to the listing with the same header.
        gain = np.minimum(np.maximum(fits[1:, 1] - fits[1:, 0], 0), costs[1:, 1])
        fits[1:, 0] += gain * (fits[1:, 1] > fits[0, 1])
    fits -= costs
    overruled = _OVERRULED * len(log_odds) if 0 < sample.declared_rows < len(fits) else 0.0
    fits[: sample.declared_rows] -= overruled
    if sample.names_axes and min(fits.shape) > 1:
        fits[1, 1] += _AXES_BONUS * (height + width)
    scores = fits[choices.possible].tolist()
    candidates = list(map(ScoredStructure, choices.structures, choices.their_labels, scores))
    if width >= 4 and (every or (log_odds[choices.further_pairs] > -3).any()):
        paired = decode_pairs(sample, log_odds)
        if paired is not None:
            candidates.append(
                ScoredStructure(Structure(0, 1, True), paired[0], paired[1] - _PAIRS_COST - overruled)
            )
    return sorted(candidates, key=attrgetter("score"), reverse=True)


def margins_of(ranked: list[ScoredStructure]) -> Margins:
    """Returns how far each of the best few structures trails the first, in log-odds, nearest first.

    The cells of a line mostly repeat each other's evidence, so n of them count as the root of n.
    """
    best = ranked[0]
    rivals = [
        (rival.structure, round((best.score - rival.score) / math.sqrt(differing), 2))
        for rival in ranked[1:_RIVALS]
        if (differing := np.count_nonzero(rival.labels != best.labels))
    ]
    return (best.structure, 0.0), *sorted(rivals, key=lambda rival: rival[1])


@lru_cache(maxsize=KEPT_FRAMES)
def _choices(frame: Frame) -> _Choices:
    height, width = frame.slots.shape
    top, bottom, left, right = frame.extent
    in_rows = _leading(top, bottom, height, _MAX_LABEL_ROWS)
    in_cols = _leading(left, right, width, _MAX_LABEL_COLS)
    labels = in_rows[:, None, :] | in_cols[None, :, :]
    possible = labels.sum(axis=2) < len(top)
    counts = compress(product(range(len(in_rows)), range(len(in_cols))), possible.ravel().tolist())
    return _Choices(
        labels.astype(np.float64),
        possible,
        [Structure(rows, cols) for rows, cols in counts],
        list(labels[possible]),
        further_pairs=(left >= 2) & ((top > 0) | (height == 1)),
    )


def _leading(start: NDArray[np.intp], end: NDArray[np.intp], size: int, most: int) -> NDArray[np.bool_]:
    """Returns which cells lie in the first 0, 1, 2... rows or columns."""
    lines = np.arange(min(most, size - 1) + 1)[:, None]
    # A cell of the first line counts from there on, unless it spans them all.
    inside: NDArray[np.bool_] = np.where((start == 0) & (end < size), 1, end) <= lines
    return inside


def _label_column_costs(features: Features, most_rows: int, most_cols: int) -> NDArray[np.float64]:
    """Returns the cost of taking left columns for labels, by the number of label rows and columns."""
    height, width = features.slots.shape
    filled, costs = features.filled, np.zeros((most_rows, most_cols))
    if most_cols < 2:
        return costs
    if filled[0, 0]:
        # A left column under a label of its own is the key of a listing, above all beside one other column.
        costs[1:, 1:] += _UNLIKELY if width == 2 else _IN_DOUBT
    if width > 2 and height > 3 and _has_names_beside_numbers(features):
        costs[1:, 1] += _RULED_OUT
    if width > 2 and _columns_differ(features) and not features.own[:, 0, _COLON].any():
        costs[0, 1] += _UNLIKELY
    costs *= height
    if width > 2 and 0 < (row := _only_record(features)) < most_rows:
        costs[row, 1:] += _UNLIKELY
    return costs


def _has_names_beside_numbers(features: Features) -> bool:
    """Those are the fields of a record, not measurements of one kind."""
    numeric = (features.own[1:, 1:, _DIGITS] > 0.3).sum(axis=0).tolist()
    columns = list(zip(numeric, features.filled[1:, 1:].sum(axis=0).tolist(), strict=True))
    first = columns[: 1 if features.filled[0, 1] else 2]
    return (
        any(10 * figures < written and 2 * written >= len(features.slots) for figures, written in first)
        and sum(10 * figures > 9 * written for figures, written in columns) > 1
    )


def _only_record(features: Features) -> int:
    """Returns the last row with several texts, if it has words and a full row of labels may stand above it.

    One such row cannot show that its values are of one kind, as those of a matrix are. Otherwise 0.
    """
    filled = features.filled.tolist()
    row = next((row for row in reversed(range(len(filled))) if any(filled[row][1:])), 0)
    digits = compress(features.own[row, 1:, _DIGITS], filled[row][1:])
    return row if filled[row - 1][0] and any(share <= 0.3 for share in digits) else 0


def _columns_differ(features: Features) -> bool:
    """Whether each column keeps a shape of its own. An attribute's values would keep one along their row."""
    down, across = uniformity(features.kinds[:, 1:, 1], features.filled[:, 1:])
    return down is not None and across is not None and down > 0.8 and across < 0.3


def reads_down(features: Features, structure: Structure) -> bool:
    """Whether the values keep their shape down the columns more than along the rows, as in a listing."""
    values = np.s_[structure.label_rows :, structure.label_cols :]
    slots = features.slots[values]
    spans = (slots[:, :, None] == slots[:, None, :]).sum(axis=2) > 1  # "Did not start" has no column.
    down, across = uniformity(features.kinds[values][..., 1], features.filled[values] & ~spans)
    return down is not None and across is not None and down > max(0.6, across + 0.15)
