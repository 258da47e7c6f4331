"""The published method: its rules for locating, its duplicate removal and its majority vote."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from lxml.etree import _Element as Element
from numpy.typing import NDArray

from melva_core.extract.tables.genetic.model import Evaluator
from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.markup import RowGroup
from melva_core.extract.tables.model import TableLayout
from melva_core.extract.tables.roles.assignment import Roles
from melva_core.extract.tables.roles.contrast import contrast_input
from melva_core.extract.tables.roles.features import Features, Floats, line_means
from melva_core.settings import GeneticSettings

_ZERO = re.compile(r"\s*0+(px)?\s*")
_ZERO_SIZE = re.compile(r"(^|;)\s*(width|height)\s*:\s*0+(px)?\s*(;|$)", re.IGNORECASE)


def paper_rejection(table: Element, groups: list[RowGroup], hidden: bool) -> str | None:
    if table.tag != "table":
        return "framing: the paper reads only table elements"
    sizes = (table.get("width", "1"), table.get("height", "1"))
    if hidden or any(map(_ZERO.fullmatch, sizes)) or _ZERO_SIZE.search(table.get("style", "")):
        return "hidden: it is not shown"
    if next(table.iterancestors("table"), None) is not None:
        return "framing: the paper discards nested tables"
    widths = [len(cells) for group in groups for _, cells in group.rows]
    if len(widths) < 2 or max(widths) < 2:
        return "framing: a single row or column"
    return None


def without_duplicates(grid: Grid) -> Grid:
    slots = grid.slots
    for _ in ("rows", "columns"):
        first: dict[tuple[str, ...], int] = {}
        for number, line in enumerate(slots.tolist()):
            first.setdefault(tuple(grid.texts[position] for position in line), number)
        slots = slots[list(first.values())].T
    return replace(grid, slots=slots)


def read_by_vote(
    features: Features,
    settings: GeneticSettings,
    evaluate: Evaluator | None = None,
    points_of: Callable[[Features], Floats] = contrast_input,
) -> Roles:
    """Clusters the cells, and gives each row and column the role of its majority."""
    from melva_core.extract.tables.genetic.search import cluster_cells  # Most pages never need DEAP.

    filled = features.filled
    clustering = cluster_cells(points_of(features), settings, evaluate)
    is_label = np.zeros(filled.shape, bool)
    is_label[filled] = _label_cluster(clustering.assignment, filled)
    rows = 2 * is_label.sum(axis=1) > filled.sum(axis=1)
    cols = 2 * is_label.sum(axis=0) > filled.sum(axis=0)
    # A vote that leaves no value cell says nothing about that direction.
    rows, cols = rows & ~rows.all(), cols & ~cols.all()
    labels = rows[:, None] | cols[None, :]
    layout: TableLayout = "matrix" if rows[0] and cols[0] else "horizontal" if rows[0] else "vertical"
    if not rows[0] and not cols[0]:
        layout = _most_uniform_direction(features)
        labels[:] = rows[:] = cols[:] = False
    elif layout == "horizontal":
        labels, cols = np.broadcast_to(rows[:, None], labels.shape), np.zeros_like(cols)
    elif layout == "vertical":
        labels, rows = np.broadcast_to(cols[None, :], labels.shape), np.zeros_like(rows)
    label_cols = int(cols.argmin())
    return Roles(
        layout=layout,
        header_rows=frozenset(np.flatnonzero(rows).tolist()),
        label_cols=label_cols,
        pairs=layout == "vertical" and bool(cols[label_cols:].any()),
        labels=frozenset(features.slots[labels].tolist()),
        spanning_rows={},
        confidence=round(float((labels == is_label)[filled].mean()), 3),
    )


def _label_cluster(assignment: NDArray[np.bool_], filled: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Returns the cluster that is nearer to the top and left edges."""
    if assignment.all() or not assignment.any():
        return np.zeros_like(assignment)
    row, col = np.nonzero(filled)
    distance = np.minimum(row, col) + 1e-3 * (row + col)
    return assignment if distance[assignment].mean() < distance[~assignment].mean() else ~assignment


def _most_uniform_direction(features: Features) -> TableLayout:
    own, filled = features.own, features.filled
    axes: dict[TableLayout, int | tuple[int, int]] = {"horizontal": 0, "vertical": 1, "matrix": (0, 1)}
    return min(
        axes, key=lambda layout: float(np.abs(own - line_means(own, filled, axes[layout]))[filled].mean())
    )
