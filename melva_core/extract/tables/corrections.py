"""Matches a user's corrections to tables, and finds the structure that agrees with each."""

from collections.abc import Iterable

from melva_core.extract.corrections import is_on_page, name_of, text_key
from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.roles.assignment import assign_roles
from melva_core.extract.tables.roles.sample import Sample
from melva_core.extract.tables.roles.structures import ScoredStructure, Structure
from melva_core.extract.tables.signatures import Decision
from melva_core.settings import Correction


def on_page(corrections: Iterable[Correction], url: str, index: int) -> list[Correction]:
    """Returns the corrections whose `page` and `table` allow this table."""
    return [c for c in corrections if c.table in (None, index) and c.list is None and is_on_page(c, url)]


def matching_correction(corrections: Iterable[Correction], grid: Grid) -> Correction | None:
    """Returns the last correction whose labels and values are all in the table."""
    named = [c for c in corrections if all(_cells(grid, text) for text in (*c.labels, *c.values))]
    return named[-1] if named else None


def decision_from(
    correction: Correction, grid: Grid, sample: Sample, ranked: list[ScoredStructure]
) -> Decision | None:
    """Returns a decision for the likeliest structure that agrees with the correction, if any does."""
    if not (correction.labels or correction.values or correction.layout):
        return Decision(data=correction.data, correction=name_of(correction))
    labels, values = (
        [_cells(grid, text) for text in texts] for texts in (correction.labels, correction.values)
    )
    for candidate in ranked:
        if _allows(candidate.structure, correction.layout):
            given = assign_roles(grid, sample, candidate, 1.0).labels
            if all(cells & given for cells in labels) and all(cells - given for cells in values):
                return Decision(candidate.structure, correction.layout, correction.data, name_of(correction))
    return None


def _allows(structure: Structure, layout: str | None) -> bool:
    rows, cols, pairs = structure
    allowed = {"horizontal": not cols, "vertical": cols > 0, "matrix": rows > 0 and cols > 0 and not pairs}
    return layout is None or allowed[layout]


def _cells(grid: Grid, text: str) -> set[int]:
    wanted = text_key(text)
    return {position for position, own in enumerate(grid.texts) if own and text_key(own) == wanted}
