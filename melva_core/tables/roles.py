"""Decides how a table is read: by a correction, by its family, or by the prior and the genetic clustering."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from melva_core.settings import Correction, GeneticSettings
from melva_core.tables.corrections import naming, obeying
from melva_core.tables.families import Readings, structure_under, verdict_for
from melva_core.tables.features import clustering_input
from melva_core.tables.grid import Grid
from melva_core.tables.prior import Prior, shipped_prior
from melva_core.tables.reading import Reading, read_as
from melva_core.tables.sample import Sample
from melva_core.tables.structure import Candidate, Doubts, doubts_of, rank_structures
from melva_core.tables.surroundings import prior_input
from melva_core.tables.traces import Trace, Verdict, digest, family_of, lines_of

# Clustering moves a cell's log-odds by _CLUSTER_WEIGHT at most, and seldom by half as much.
_SETTLED = 3.0
_CLUSTER_WEIGHT = 2.5
_SUREST = 12.0  # No cell is so sure that it outweighs the rest of its line.
_TEMPERATURE = 1.3  # The prior is surer than it is right.
_PROTEST = 0.1


@dataclass(slots=True)
class Reader:
    """Reads the tables of one site, or of one batch of it."""

    genetic: GeneticSettings
    readings: Readings = field(default_factory=dict)
    prior: Prior = field(default_factory=shipped_prior)
    searches: int = 0
    _first_of_family: dict[str, str] = field(default_factory=dict)

    def read(
        self, grid: Grid, sample: Sample, corrections: Sequence[Correction] = ()
    ) -> tuple[Reading, Trace]:
        family, content = family_of(grid, sample.body), digest("\n".join(grid.texts), 8)
        verdict = verdict_for(family, grid.place, self.readings)
        correction = naming(corrections, grid)
        log_odds = self.log_odds(sample)
        ranked = rank_structures(sample, log_odds)
        doubts = doubts_of(ranked)
        trace = Trace(grid.index, family, grid.place, content, lines_of(grid, sample), doubts)
        if correction or (verdict and verdict.correction):
            every = rank_structures(sample, log_odds, every=True)
            claim = obeying(correction, grid, sample, every) if correction else None
            if (order := claim or verdict) and order.correction:
                reading, used = _obey(order, grid, sample, every, _confidence(every[0], doubts, log_odds))
                return reading, trace._replace(used=used.structure, claim=claim, obeyed=order)
        # Once a family has two tables, their evidence decides, and a search would be wasted.
        borrowed = verdict is not None or self._first_of_family.setdefault(family, content) != content
        structure = structure_under(verdict, doubts) if verdict else doubts[0][0]
        if not borrowed and len(doubts) > 1 and doubts[1][1] < _SETTLED:
            self.searches += 1
            structure = rank_structures(sample, log_odds + _CLUSTER_WEIGHT * self.votes(sample, log_odds))[
                0
            ].structure
        chosen = next((candidate for candidate in ranked if candidate.structure == structure), ranked[0])
        reading = read_as(grid, sample, chosen, _confidence(chosen, doubts, log_odds))
        return reading, trace._replace(used=chosen.structure, borrowed=borrowed)

    def log_odds(self, sample: Sample) -> NDArray[np.float64]:
        """For each sampled cell, that it is a label."""
        seen = prior_input(sample.features)
        log_odds = self.prior.label_log_odds(seen.reshape(-1, seen.shape[2])[sample.first_slot])
        return _SUREST * np.tanh(log_odds / _SUREST)

    def votes(self, sample: Sample, log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
        """From -1 to 1 for each cell: towards label in the cluster that the prior finds more label-like."""
        from melva_core.tables.genetic.search import cluster_cells  # Most pages never need DEAP.

        inside = cluster_cells(sampled_points(sample), self.genetic).assignment
        if inside.all() or not inside.any():
            return np.zeros(len(inside))
        chance = 1 / (1 + np.exp(-log_odds))
        # Clusters that split the cells some other way, such as text from numbers, get little say.
        contrast = float(chance[inside].mean() - chance[~inside].mean())
        votes: NDArray[np.float64] = np.where(inside, 1, -1) * contrast**3
        return votes


def sampled_points(sample: Sample) -> NDArray[np.float32]:
    """The input of the clustering, for each sampled cell."""
    among_filled = np.cumsum(sample.features.filled.ravel())[sample.first_slot] - 1
    points: NDArray[np.float32] = clustering_input(sample.features)[among_filled]
    return points


def _obey(
    order: Verdict, grid: Grid, sample: Sample, every: list[Candidate], unaided: float
) -> tuple[Reading, Candidate]:
    chosen = next((candidate for candidate in every if candidate.structure == order.structure), None)
    if chosen is None:  # The correction says only that it is data, or this table is too small for it.
        return read_as(grid, sample, every[0], unaided), every[0]
    reading = read_as(grid, sample, chosen, 1.0)
    return replace(reading, layout=order.layout or reading.layout), chosen


def _confidence(chosen: Candidate, doubts: Doubts, log_odds: NDArray[np.float64]) -> float:
    """By the prior alone, so that it is the same in any batch. Under a half where the prior was overruled."""
    odds = {structure: math.exp(-doubt / _TEMPERATURE) for structure, doubt in doubts}
    # Cells that speak against their role hint at a structure that the search cannot express.
    protest = np.maximum(np.where(chosen.labels, -log_odds, log_odds), 0).sum()
    belief = odds.get(chosen.structure, 0.0) / sum(odds.values())
    return round(belief / math.sqrt(1 + _PROTEST * float(protest)), 3)
