"""The summary of a run, as Markdown for Prefect's UI."""

import re
from collections.abc import Mapping
from dataclasses import asdict

from melva_core.alerts.changes import Changes
from melva_core.alerts.messages import lines_of
from melva_core.errors import Problem
from melva_core.store.package import Counts

_LONGEST_LINE = 400
_SHOWN_CHANGES = 20


def summary(
    flow: str, sites: list[str], totals: Counts, problems: list[Problem], changes: Mapping[str, Changes]
) -> str:
    counts = [f"| {name.replace('_', ' ')} | {count:,} |" for name, count in asdict(totals).items() if count]
    lines = [f"# {flow}", "", f"Sites: {', '.join(map(_literal, sites))}", ""]
    lines += ["| What | Count |", "|---|--:|", *counts]
    for view, found in changes.items():
        lines += ["", f"## Changes in {_literal(f'data.{view}')}", ""]
        lines += [f"- {' '.join(map(_literal, lines_of(change)))}" for change in found.first[:_SHOWN_CHANGES]]
        if found.total > _SHOWN_CHANGES:
            lines.append(f"- and {found.total - _SHOWN_CHANGES:,} more, in {_literal(f'diff.{view}')}")
    if problems:
        lines += ["", "## Problems", ""]
        lines += [
            f"- {'Failure' if p.failure else 'Note'}: {_literal(f'{p.url}: {p.message}')}" for p in problems
        ]
    return "\n".join(lines)


def _literal(text: str) -> str:
    """A code span, in which neither Markdown nor HTML is read (CommonMark, 6.1)."""
    line = "".join(c if c.isprintable() else " " for c in text[:_LONGEST_LINE])
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"
