"""Chooses a table's structure: by a correction, by its template, or by the cell classifier and clustering."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from melva_core.extract.corrections import digest
from melva_core.extract.tables.classifiers import Classifiers, shipped_classifiers
from melva_core.extract.tables.corrections import decision_from, matching_correction
from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.roles.assignment import (
    Roles,
    assign_roles,
    has_named_records,
    is_matrix_but_for_remarks,
)
from melva_core.extract.tables.roles.context_features import classifier_input
from melva_core.extract.tables.roles.features import Features, Floats, clustering_input
from melva_core.extract.tables.roles.oddities import plausibility
from melva_core.extract.tables.roles.sample import Sample
from melva_core.extract.tables.roles.structures import (
    Margins,
    ScoredStructure,
    Structure,
    margins_of,
    rank_structures,
    reads_down,
)
from melva_core.extract.tables.signatures import Decision, Signature, lines_of, template_of
from melva_core.extract.tables.templates import Decisions, decision_for, structure_under
from melva_core.settings import Correction, GeneticSettings

# Clustering moves a cell's log-odds by _CLUSTER_WEIGHT at most, and seldom by half as much.
_CLEAR_LEAD = 3.0
_CLUSTER_WEIGHT = 2.5
_SUREST = 12.0  # No cell is so sure that it outweighs the rest of its line.
_TEMPERATURE = 1.3  # The cell classifier is overconfident.
_MISFIT_WEIGHT = 0.1


@dataclass(slots=True)
class RoleLabeler:
    """Labels the cells of one site's tables, or of one batch of them."""

    genetic: GeneticSettings
    decisions: Decisions = field(default_factory=dict)
    classifiers: Classifiers = field(default_factory=shipped_classifiers)
    searches: int = 0
    _first_of_template: dict[str, str] = field(default_factory=dict)

    def read(
        self, grid: Grid, sample: Sample, corrections: Sequence[Correction] = ()
    ) -> tuple[Roles, Signature]:
        """Returns the table's roles, and its signature for the consensus of its template."""
        template, content = template_of(grid, sample.body), digest("\n".join(grid.texts), 8)
        decision = decision_for(template, grid.place, self.decisions)
        correction = matching_correction(corrections, grid)
        log_odds = self.log_odds(sample)
        ranked = rank_structures(sample, log_odds)
        margins = margins_of(ranked)
        signature = Signature(grid.index, template, grid.place, content, lines_of(grid, sample), margins)
        if correction or (decision and decision.correction):
            every = rank_structures(sample, log_odds, every=True)
            claim = decision_from(correction, grid, sample, every) if correction else None
            if (applied := claim or decision) and applied.correction:
                roles, used = _corrected_roles(
                    applied, grid, sample, every, _confidence(every[0], margins, log_odds)
                )
                return roles, signature._replace(used=used.structure, claim=claim, obeyed=applied)
        # Once a template has two tables, their evidence decides, and a search would be wasted.
        borrowed = decision is not None or self._first_of_template.setdefault(template, content) != content
        structure = structure_under(decision, margins) if decision else margins[0][0]
        if not borrowed and len(margins) > 1 and margins[1][1] < _CLEAR_LEAD:
            self.searches += 1
            with_votes = log_odds + _CLUSTER_WEIGHT * self.votes(sample, log_odds)
            structure = rank_structures(sample, with_votes)[0].structure
        chosen = next((candidate for candidate in ranked if candidate.structure == structure), ranked[0])
        roles = assign_roles(grid, sample, chosen, _confidence(chosen, margins, log_odds))
        is_mixed = roles.layout == "vertical" or (
            roles.layout == "matrix" and has_named_records(grid, sample, roles)
        )
        if is_mixed and (listing := _as_listing(sample, chosen, ranked)):
            roles = assign_roles(grid, sample, listing, roles.confidence)
        elif roles.layout == "vertical" and is_matrix_but_for_remarks(grid, sample, roles):
            roles = replace(roles, layout="matrix")
        roles = replace(roles, confidence=round(roles.confidence * plausibility(grid, roles), 3))
        return roles, signature._replace(used=chosen.structure, borrowed=borrowed)

    def log_odds(self, sample: Sample) -> NDArray[np.float64]:
        """Returns the log-odds that each sampled cell is a label."""
        log_odds = self.classifiers.label_log_odds(classifier_input(sample))
        return _SUREST * np.tanh(log_odds / _SUREST)

    def points(self, sample: Sample) -> Floats:
        """Returns what the sampled cells are clustered on."""
        return sampled_points(sample)

    def votes(self, sample: Sample, log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
        """Returns a vote from -1 to 1 for each cell, positive in the cluster that looks more like labels."""
        from melva_core.extract.tables.genetic.search import cluster_cells  # Most pages never need DEAP.

        inside = cluster_cells(self.points(sample), self.genetic).assignment
        if inside.all() or not inside.any():
            return np.zeros(len(inside))
        chance = 1 / (1 + np.exp(-log_odds))
        # Clusters that split the cells some other way, such as text from numbers, get little say.
        contrast = float(chance[inside].mean() - chance[~inside].mean())
        votes: NDArray[np.float64] = np.where(inside, 1, -1) * contrast**3
        return votes


def sampled_points(sample: Sample, points_of: Callable[[Features], Floats] = clustering_input) -> Floats:
    """Returns the input of the clustering for each sampled cell."""
    among_filled = np.cumsum(sample.features.filled.ravel())[sample.frame.first_slot] - 1
    points: Floats = points_of(sample.features)[among_filled]
    return points


def _as_listing(
    sample: Sample, chosen: ScoredStructure, ranked: list[ScoredStructure]
) -> ScoredStructure | None:
    """Returns the structure with the same header and no label column, if the rows are plainly the records."""
    wanted = Structure(chosen.structure.label_rows, 0)
    if not (sample.declared_rows and reads_down(sample.features, chosen.structure)):
        return None
    return next((candidate for candidate in ranked if candidate.structure == wanted), None)


def _corrected_roles(
    applied: Decision, grid: Grid, sample: Sample, every: list[ScoredStructure], unaided: float
) -> tuple[Roles, ScoredStructure]:
    chosen = next((candidate for candidate in every if candidate.structure == applied.structure), None)
    if chosen is None:  # The correction says only that it is data, or this table is too small for it.
        return assign_roles(grid, sample, every[0], unaided), every[0]
    roles = assign_roles(grid, sample, chosen, 1.0)
    return replace(roles, layout=applied.layout or roles.layout), chosen


def _confidence(chosen: ScoredStructure, margins: Margins, log_odds: NDArray[np.float64]) -> float:
    """Returns the cell classifier's belief in the chosen structure: under a half if it was overruled.

    No other evidence counts, so that it is the same in any batch.
    """
    odds = {structure: math.exp(-margin / _TEMPERATURE) for structure, margin in margins}
    # Cells that speak against their role hint at a structure that the search cannot express.
    misfit = np.maximum(np.where(chosen.labels, -log_odds, log_odds), 0).sum()
    belief = odds.get(chosen.structure, 0.0) / sum(odds.values())
    return round(belief / math.sqrt(1 + _MISFIT_WEIGHT * float(misfit)), 3)
