"""How a run is getting on, on standard error: a live line on a terminal, plain lines in a log."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console

from melva_cli.output import report, say
from melva_core.errors import Problem
from melva_core.store.runs import Counts
from melva_flows.observer import Observer

_SECONDS_BETWEEN_LINES = 5


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def what_changed(totals: Counts) -> str:
    pages = {
        "extracted": totals.extracted,
        "unchanged": totals.unchanged_pages,
        "retired": totals.retired_pages,
    }
    fates = ", ".join(f"{counted(count, 'page')} {fate}" for fate, count in pages.items() if count)
    return "; ".join(
        filter(None, [fates, counted(totals.changes, "change") if totals.changes else "no change"])
    )


def in_words(totals: Counts) -> str:
    counts = {
        "page": totals.pages,
        "table": totals.tables,
        "record": totals.records,
        "triple": totals.triples,
    }
    return ", ".join(counted(count, noun) for noun, count in counts.items() if count or noun == "page")


@contextmanager
def progress(opening: str) -> Iterator[Observer]:
    """Show `opening` until the first batch lands, and then the totals."""
    live = Console(stderr=True).status(opening) if sys.stderr.isatty() else None
    last_line = time.monotonic()

    def show(totals: Counts, problems: Sequence[Problem]) -> None:
        nonlocal last_line
        for problem in problems:
            report(problem)
        if not totals.pages:
            return
        if live:
            live.update(f"Reading: {in_words(totals)}")
        elif time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            say(f"So far: {in_words(totals)}")
            last_line = time.monotonic()

    if live:
        with live:
            yield show
    else:
        say(opening)
        yield show
