"""Decodes rows that go label, value, label, value, as in forms and fact boxes."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from melva_core.extract.tables.grid import NO_CELL
from melva_core.extract.tables.roles.sample import Sample

_REPEAT_COST = 2.0  # In log-odds, for a label after a label or a value after a value.


def cells_of(row: list[int]) -> list[int]:
    """Returns the cells drawn in a row of slots, each once."""
    return [position for position in dict.fromkeys(row) if position != NO_CELL]


def decode_pairs(sample: Sample, log_odds: NDArray[np.float64]) -> tuple[NDArray[np.bool_], float] | None:
    """Returns the best labels and their score, or None if no row has two pairs."""
    evidence = dict(zip(sample.positions.tolist(), log_odds.tolist(), strict=True))
    labels: set[int] = set()
    cost = 0.0
    side_by_side = False
    for row in sample.features.slots.tolist():
        cells = cells_of(row)
        roles = _best_roles([evidence.get(position) for position in cells])
        labels.update(position for position, is_label in zip(cells, roles, strict=True) if is_label)
        steps = list(pairwise(roles))
        cost += _REPEAT_COST * sum(
            before == after and position in evidence
            for (before, after), position in zip(steps, cells[1:], strict=True)
        )
        side_by_side |= (False, True) in steps
    chosen = np.array([position in labels for position in evidence])
    return (chosen, float(log_odds[chosen].sum()) - cost) if side_by_side else None


def _best_roles(evidence: list[float | None]) -> list[bool]:
    """Labels a row by Viterbi, from a label to a value. None is an empty cell, which is never a label."""
    as_label: tuple[float, list[bool]] = (-1e9, [])
    as_value: tuple[float, list[bool]] = (0.0, [])
    for log_odds in evidence:
        repeat = 0.0 if log_odds is None else _REPEAT_COST
        to_label = max(as_value, (as_label[0] - repeat, as_label[1]))
        to_value = max(as_label, (as_value[0] - repeat, as_value[1]))
        as_label = (-1e9 if log_odds is None else to_label[0] + log_odds, [*to_label[1], True])
        as_value = (to_value[0], [*to_value[1], False])
    return as_value[1]
