"""Evidence from the whole site: across the pages of one template, labels repeat and values change."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import mean

from melva_core.tables.structure import Doubts, Structure
from melva_core.tables.traces import Trace, Verdict

Readings = Mapping[str, Verdict]  # By family, or by place.

WITNESSES = 32  # Tables of distinct content that speak for a family.
# Log-odds for each cell of a line. Values can repeat too, so repeating proves less than changing.
_REPEATS, _CHANGES = 2.0, -3.0
_OUT_OF_REACH = 12.0
# A table that is this sure of another structure only looks like the family.
_MOST_DOUBT = 7.0


def settle(traces: Iterable[Trace], earlier: Readings | None = None) -> dict[str, Verdict]:
    """The same for any order of the traces. `earlier` corrections outlast the tables that they named."""
    witnesses: dict[str, dict[str, Trace]] = defaultdict(dict)
    claims: dict[str, Verdict] = {}
    for trace in traces:
        if trace.claim:
            key = _reach(trace, trace.claim)
            claims[key] = max(claims.get(key, trace.claim), trace.claim, key=repr)
        if trace.doubts:
            own = witnesses[trace.family]
            own[trace.content] = min(own.get(trace.content, trace), trace, key=lambda each: each.doubts)
            if len(own) > WITNESSES:
                del own[max(own)]
    judged = {
        family: _judge([own[key] for key in sorted(own)]) for family, own in witnesses.items() if len(own) > 1
    }
    return {**judged, **(earlier or {}), **claims}


def verdict_for(family: str, place: str, readings: Readings) -> Verdict | None:
    own, by_place = readings.get(family), readings.get(place)
    # A first text that repeats is a label, so a correction for tables with none is not meant for this one.
    return own if own and (own.correction or not (by_place and by_place.data)) else by_place


def structure_under(verdict: Verdict, doubts: Doubts) -> Structure:
    fits = verdict.structure and dict(doubts).get(verdict.structure, _OUT_OF_REACH) <= _MOST_DOUBT
    return verdict.structure if verdict.structure and fits else doubts[0][0]


def is_overturned(trace: Trace, readings: Readings) -> bool:
    """Whether the table would now be read otherwise than it was."""
    verdict = verdict_for(trace.family, trace.place, readings)
    correction = verdict if verdict and verdict.correction else None
    if trace.claim or (trace.used is None and not trace.obeyed and not (correction and correction.data)):
        return False
    if correction or trace.obeyed:
        return correction != trace.obeyed
    return structure_under(verdict, trace.doubts) != trace.used if verdict else trace.borrowed


def _reach(trace: Trace, claim: Verdict) -> str:
    """Tables that were rejected, or have no labels, have no first text in common."""
    return trace.place if claim.data or claim.structure == Structure(0, 0) else trace.family


def _judge(traces: list[Trace]) -> Verdict:
    rows = [
        _repeating([list(t.lines.rows[row]) for t in traces if row < len(t.lines.rows)]) for row in range(3)
    ]
    columns = [
        _repeating([list(t.lines.columns[c]) for t in traces if c < len(t.lines.columns)]) for c in range(3)
    ]
    row_cells = math.sqrt(max(traces[0].lines.width - 1, 1))
    column_cells = math.sqrt(
        mean(len(trace.lines.columns[0]) if trace.lines.columns else 0 for trace in traces)
    )
    trust = len(traces) / (len(traces) + 2)  # Two tables can agree by chance.
    doubts = [dict(trace.doubts) for trace in traces]

    def merit(structure: Structure) -> float:
        labelled = columns[::2] if structure.pairs else columns[: structure.label_cols]
        evidence = row_cells * sum(rows[: structure.label_rows]) + column_cells * sum(labelled)
        return trust * evidence - mean(each.get(structure, _OUT_OF_REACH) for each in doubts)

    return Verdict(max(sorted({structure for each in doubts for structure in each}), key=merit))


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
