"""Chooses one structure for all tables of a template. Across them, labels repeat and values change."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean

from melva_core.extract.tables.roles.structures import Margins, Structure
from melva_core.extract.tables.signatures import Decision, Signature

Decisions = Mapping[str, Decision]  # By template, or by place.

MOST_VOTERS = 32  # Tables of distinct content that are counted for a template.
# Log-odds for each cell of a line. Values can repeat too, so repeating proves less than changing.
_REPEATS, _CHANGES = 2.0, -3.0
_OUT_OF_REACH = 12.0
# A table that is this sure of another structure only looks like the template.
_MOST_MARGIN = 7.0


def consensus(signatures: Iterable[Signature], earlier: Decisions | None = None) -> dict[str, Decision]:
    """Returns a decision for each template that has several tables or a correction.

    The order of the signatures does not matter. `earlier` corrections outlast the tables that they named.
    """
    voters: dict[str, dict[str, Signature]] = defaultdict(dict)
    claims: dict[str, Decision] = {}
    for signature in signatures:
        if signature.claim:
            for key in _scopes(signature, signature.claim):
                claims[key] = max(claims.get(key, signature.claim), signature.claim, key=repr)
        if signature.margins:
            own = voters[signature.template]
            own[signature.content] = min(
                own.get(signature.content, signature), signature, key=lambda each: each.margins
            )
            if len(own) > MOST_VOTERS:
                del own[max(own)]
    by_evidence = {
        template: _best_structure([own[key] for key in sorted(own)])
        for template, own in voters.items()
        if len(own) > 1
    }
    return {**by_evidence, **(earlier or {}), **claims}


def decision_for(template: str, place: str, decisions: Decisions) -> Decision | None:
    """Returns the decision that applies to a table: its template's, or else that of its place."""
    own, by_place = decisions.get(template), decisions.get(place)
    # A first text that repeats is a label, so a correction for tables with none is not meant for this one.
    return own if own and (own.correction or not (by_place and by_place.data)) else by_place


def structure_under(decision: Decision, margins: Margins) -> Structure:
    """Returns the decided structure, unless the table's own best is far ahead of it."""
    fits = decision.structure and dict(margins).get(decision.structure, _OUT_OF_REACH) <= _MOST_MARGIN
    return decision.structure if decision.structure and fits else margins[0][0]


def is_overturned(signature: Signature, decisions: Decisions) -> bool:
    """Whether these decisions would change how the table was read."""
    decision = decision_for(signature.template, signature.place, decisions)
    correction = decision if decision and decision.correction else None
    if signature.claim or (
        signature.used is None and not signature.obeyed and not (correction and correction.data)
    ):
        return False
    if correction or signature.obeyed:
        return correction != signature.obeyed
    return structure_under(decision, signature.margins) != signature.used if decision else signature.borrowed


def _scopes(signature: Signature, claim: Decision) -> tuple[str, ...]:
    """Returns the keys of a correction's decision. Rejected or unlabelled tables may share no first text."""
    if claim.structure == Structure(0, 0):
        return (signature.place,)
    return (signature.place, signature.template) if claim.data else (signature.template,)


def _best_structure(signatures: list[Signature]) -> Decision:
    rows = _line_evidence([signature.lines.rows for signature in signatures])
    columns = _line_evidence([signature.lines.columns for signature in signatures])
    row_cells = math.sqrt(max(signatures[0].lines.width - 1, 1))
    column_cells = math.sqrt(
        fmean(len(signature.lines.columns[0]) if signature.lines.columns else 0 for signature in signatures)
    )
    weight = len(signatures) / (len(signatures) + 2)  # Two tables can agree by chance.
    margins = [dict(signature.margins) for signature in signatures]

    def score(structure: Structure) -> float:
        labelled = columns[::2] if structure.pairs else columns[: structure.label_cols]
        evidence = row_cells * sum(rows[: structure.label_rows]) + column_cells * sum(labelled)
        return weight * evidence - fmean(each.get(structure, _OUT_OF_REACH) for each in margins)

    return Decision(max(sorted({structure for each in margins for structure in each}), key=score))


def _line_evidence(tables: list[tuple[tuple[str, ...], ...]]) -> list[float]:
    """Returns the evidence for each of the first three rows, or columns, of these tables."""
    return [_label_evidence([lines[n] for lines in tables if n < len(lines)]) for n in range(3)]


def _label_evidence(lines: list[tuple[str, ...]]) -> float:
    """Returns the log-odds that a row or column holds labels, given its texts in each table."""
    if len(lines) < 2 or not any(lines):
        return 0.0
    counts = Counter(text for line in lines for text in set(line))
    share = fmean((counts[text] - 1) / (len(lines) - 1) for line in lines for text in line)
    return _CHANGES * max(0.0, 1 - share / 0.3) + _REPEATS * max(0.0, (share - 0.5) / 0.5)
