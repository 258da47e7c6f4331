"""The summary of a run, as Markdown for Prefect's UI."""

import re
from dataclasses import asdict

from melva_core.errors import Problem
from melva_core.store.package import Counts

_LONGEST_LINE = 400


def summary(flow: str, sites: list[str], totals: Counts, problems: list[Problem]) -> str:
    counts = [f"| {name.replace('_', ' ')} | {count:,} |" for name, count in asdict(totals).items() if count]
    lines = [f"# {flow}", "", f"Sites: {', '.join(map(_literal, sites))}", ""]
    lines += ["| What | Count |", "|---|--:|", *counts]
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
