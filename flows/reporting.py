"""The frame of every run: its sites' locks, its entry in the database, and its summary in Prefect."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from prefect.artifacts import create_markdown_artifact
from prefect.runtime import flow_run

from melva_core.errors import Problem
from melva_core.store.counts import Counts
from melva_core.store.runs import Run, logged_run
from melva_core.store.site_lock import holding
from melva_flows.observer import announce

_LONGEST_LINE = 400


@contextmanager
def reported_run(database: Path, flow: str, sites: Mapping[str, str]) -> Iterator[Run]:
    """`sites` has each site's key by its name."""

    def on_wait(site: str) -> None:
        announce(
            Counts(), [Problem(site, site, "lock", "waiting for another run of this site to end", False)]
        )

    with holding(database, sites, on_wait), logged_run(database, flow, flow_run.id, sites, announce) as run:
        yield run
    create_markdown_artifact(
        summary(flow, list(sites), run.totals, run.problems), description=f"Summary of {flow}"
    )


def summary(flow: str, sites: list[str], totals: Counts, problems: list[Problem]) -> str:
    counts = [f"| {name.replace('_', ' ')} | {count:,} |" for name, count in asdict(totals).items() if count]
    lines = [
        f"# {flow}",
        "",
        f"Sites: {', '.join(map(_literal, sites))}",
        "",
        "| What | Count |",
        "|---|--:|",
        *counts,
    ]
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
