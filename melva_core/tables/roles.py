"""Weighs the prior and the genetic clustering, and ranks the structures that a table may have."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from melva_core.settings import GeneticSettings
from melva_core.tables.features import clustering_input
from melva_core.tables.genetic.search import cluster_cells
from melva_core.tables.prior import Prior
from melva_core.tables.sample import Sample
from melva_core.tables.structure import Candidate, margin, rank_structures
from melva_core.tables.surroundings import prior_input

# Clustering moves a cell's log-odds by _CLUSTER_WEIGHT at most, so it cannot overturn a larger lead.
_SETTLED = 3.0
_CLUSTER_WEIGHT = 1.0
_SUREST = 12.0  # No cell is so sure that it outweighs the rest of its line.


@dataclass(frozen=True, slots=True)
class Ranking:
    candidates: list[Candidate]
    searched: bool  # Whether the genetic search ran.

    @property
    def confidence(self) -> float:
        return round(1 / (1 + math.exp(-min(margin(self.candidates), 20))), 3)


def prior_log_odds(sample: Sample, prior: Prior) -> NDArray[np.float64]:
    seen = prior_input(sample.features)
    log_odds = prior.label_log_odds(seen.reshape(-1, seen.shape[2])[sample.first_slot])
    return _SUREST * np.tanh(log_odds / _SUREST)


def rank(sample: Sample, prior: Prior, settings: GeneticSettings) -> Ranking:
    log_odds = prior_log_odds(sample, prior)
    ranked = rank_structures(sample, log_odds)
    if margin(ranked) >= _SETTLED:
        return Ranking(ranked, searched=False)
    votes = cluster_votes(sample, log_odds, settings)
    return Ranking(rank_structures(sample, log_odds + _CLUSTER_WEIGHT * votes), searched=True)


def cluster_votes(
    sample: Sample, log_odds: NDArray[np.float64], settings: GeneticSettings
) -> NDArray[np.float64]:
    """From -1 to 1 for each cell: towards label in the cluster that the prior finds more label-like."""
    features = sample.features
    among_filled = np.cumsum(features.filled.ravel())[sample.first_slot] - 1
    clustering = cluster_cells(clustering_input(features)[among_filled], settings)
    inside = clustering.assignment
    if inside.all() or not inside.any():
        return np.zeros(len(inside))
    chance = 1 / (1 + np.exp(-log_odds))
    # Clusters that split the cells some other way, such as text from numbers, get little say.
    contrast = float(chance[inside].mean() - chance[~inside].mean())
    votes: NDArray[np.float64] = np.where(inside, 1, -1) * contrast**3
    return votes
