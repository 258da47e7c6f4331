"""Evidence from the whole site: across the pages of one template, labels repeat and values change."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import mean

from melva_core.extract.tables.roles.structures import Margins, Structure
from melva_core.extract.tables.signatures import Decision, Signature

Decisions = Mapping[str, Decision]  # By template, or by place.

MOST_VOTERS = 32  # Tables of distinct content that speak for a template.
# Log-odds for each cell of a line. Values can repeat too, so repeating proves less than changing.
_REPEATS, _CHANGES = 2.0, -3.0
_OUT_OF_REACH = 12.0
# A table that is this sure of another structure only looks like the template.
_MOST_MARGIN = 7.0


def consensus(signatures: Iterable[Signature], earlier: Decisions | None = None) -> dict[str, Decision]:
    """The same for any order of the signatures. `earlier` corrections outlast the tables that they named."""
    voters: dict[str, dict[str, Signature]] = defaultdict(dict)
    claims: dict[str, Decision] = {}
    for signature in signatures:
        if signature.claim:
            key = _reach(signature, signature.claim)
            claims[key] = max(claims.get(key, signature.claim), signature.claim, key=repr)
        if signature.margins:
            own = voters[signature.template]
            own[signature.content] = min(
                own.get(signature.content, signature), signature, key=lambda each: each.margins
            )
            if len(own) > MOST_VOTERS:
                del own[max(own)]
    judged = {
        template: _judge([own[key] for key in sorted(own)])
        for template, own in voters.items()
        if len(own) > 1
    }
    return {**judged, **(earlier or {}), **claims}


def decision_for(template: str, place: str, decisions: Decisions) -> Decision | None:
    own, by_place = decisions.get(template), decisions.get(place)
    # A first text that repeats is a label, so a correction for tables with none is not meant for this one.
    return own if own and (own.correction or not (by_place and by_place.data)) else by_place


def structure_under(decision: Decision, margins: Margins) -> Structure:
    fits = decision.structure and dict(margins).get(decision.structure, _OUT_OF_REACH) <= _MOST_MARGIN
    return decision.structure if decision.structure and fits else margins[0][0]


def is_overturned(signature: Signature, decisions: Decisions) -> bool:
    """Whether the table would now be read otherwise than it was."""
    decision = decision_for(signature.template, signature.place, decisions)
    correction = decision if decision and decision.correction else None
    if signature.claim or (
        signature.used is None and not signature.obeyed and not (correction and correction.data)
    ):
        return False
    if correction or signature.obeyed:
        return correction != signature.obeyed
    return structure_under(decision, signature.margins) != signature.used if decision else signature.borrowed


def _reach(signature: Signature, claim: Decision) -> str:
    """Tables that were rejected, or have no labels, have no first text in common."""
    return signature.place if claim.data or claim.structure == Structure(0, 0) else signature.template


def _judge(signatures: list[Signature]) -> Decision:
    rows = [
        _repeating([list(t.lines.rows[row]) for t in signatures if row < len(t.lines.rows)])
        for row in range(3)
    ]
    columns = [
        _repeating([list(t.lines.columns[c]) for t in signatures if c < len(t.lines.columns)])
        for c in range(3)
    ]
    row_cells = math.sqrt(max(signatures[0].lines.width - 1, 1))
    column_cells = math.sqrt(
        mean(len(signature.lines.columns[0]) if signature.lines.columns else 0 for signature in signatures)
    )
    trust = len(signatures) / (len(signatures) + 2)  # Two tables can agree by chance.
    margins = [dict(signature.margins) for signature in signatures]

    def merit(structure: Structure) -> float:
        labelled = columns[::2] if structure.pairs else columns[: structure.label_cols]
        evidence = row_cells * sum(rows[: structure.label_rows]) + column_cells * sum(labelled)
        return trust * evidence - mean(each.get(structure, _OUT_OF_REACH) for each in margins)

    return Decision(max(sorted({structure for each in margins for structure in each}), key=merit))


def _repeating(lines: list[list[str]]) -> float:
    """Log-odds that this line holds labels, given its texts in each table."""
    counts = Counter(text for line in lines for text in set(line))
    shares = (
        [(counts[text] - 1) / (len(lines) - 1) for line in lines for text in line] if len(lines) > 1 else []
    )
    if not shares:
        return 0.0
    share = mean(shares)
    return _CHANGES * max(0.0, 1 - share / 0.3) + _REPEATS * max(0.0, (share - 0.5) / 0.5)
