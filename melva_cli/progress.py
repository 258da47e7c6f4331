"""What a run is doing and has done, on standard error: a live line on a terminal, plain lines in a log."""

import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from melva_cli.output import counted, report, say, say_lines
from melva_core.errors import Problem
from melva_core.extract.triples.summary import Summary
from melva_core.notes import Notes
from melva_core.pipeline.observer import Observer
from melva_core.store.package import Counts
from melva_core.store.status import counted_views, main_view

if TYPE_CHECKING:
    from rich.status import Status

_SECONDS_BETWEEN_LINES = 5
_COUNTED_VIEWS = 10


class Progress(Observer, ExitStack):
    def __init__(self, database: Path) -> None:
        super().__init__()
        self._database = database
        self._notes = Notes()
        self._began = self._last_line = time.monotonic()
        self._live: Status | None = None
        if sys.stderr.isatty():
            from rich.console import Console

            self._live = self.enter_context(Console(stderr=True).status("Reading"))

    def begin(self, what: str) -> None:
        if self._live:
            self._live.update(what)
        else:
            say(what)

    def progress(self, totals: Counts, problems: Sequence[Problem]) -> None:
        for problem in filter(self._notes.admit, problems):
            report(problem)
        if totals.pages and self._live:
            self._live.update(f"Reading: {_in_words(totals)}")
        elif totals.pages and time.monotonic() - self._last_line >= _SECONDS_BETWEEN_LINES:
            say(f"So far: {_in_words(totals)}")
            self._last_line = time.monotonic()

    def refreshed(self, totals: Counts) -> None:
        say(f"Read {_in_words(totals)} into {self._database} in {time.monotonic() - self._began:.0f} s.")
        if totals.pages or totals.retired_pages:
            say(f"{_what_changed(totals).capitalize()}.")
        if totals.waiting:
            batches = counted(totals.waiting, "batch", "batches")
            say(f"What was read waits on disk ({batches}), and lands in the next run on {self._database}.")
        elif totals.pages:
            for name, out_of in counted_views(self._database)[:_COUNTED_VIEWS]:
                say(f"data.{name} has {out_of} records that the site states.")

    def learning(self) -> None:
        say("Learning patterns")

    def learnt(self, totals: Counts, summaries: Sequence[Summary]) -> None:
        for summary in summaries:
            say_lines(summary.lines())
        if totals.pages or totals.failures:
            found = f"{counted(totals.triples, 'triple')} from {counted(totals.pages, 'page')}"
            say(f"Read {found} into {self._database}.")
            if totals.changes:
                say(f"{counted(totals.changes, 'change')}.")
        else:
            say("The patterns and the pages are as they were, and so are the triples.")

    def alerted(self, alert: str, changes: int) -> None:
        say(f"Sent the alert {alert}, with {counted(changes, 'change')}.")

    def say_what_next(self, sql: str, totals: Counts) -> None:
        """`sql` is the command that queries this database."""
        if unshown := list(self._notes.summary()):
            say_lines([*unshown, f'Every note: {sql} "select * from problems where not failure"'])
        if totals.failures:
            say(f'{counted(totals.failures, "failure")}: {sql} "select * from problems where failure"')
        if not totals.waiting and (query := self._worth_asking(totals)):
            say(f'Next: {sql} "{query}"')

    def _worth_asking(self, totals: Counts) -> str | None:
        if totals.changes and totals.unchanged_pages:
            return "select * from changes order by run_id desc limit 10"
        if totals.triples or totals.records or totals.cards:
            view = main_view(self._database)
            source = f"data.{view}" if view else "triples" if totals.triples else "records"
            return f"select * from {source} limit 10"
        return "select * from rejected_tables" if totals.extracted and not totals.unchanged_pages else None


def _what_changed(totals: Counts) -> str:
    counts = totals.extracted, totals.unchanged_pages, totals.skipped_pages, totals.retired_pages
    pages = zip(("extracted", "unchanged", "skipped", "retired"), counts, strict=True)
    fates = ", ".join(f"{counted(count, 'page')} {fate}" for fate, count in pages if count)
    changes = counted(totals.changes, "change") if totals.changes else "no change"
    return f"{fates}; {changes}" if fates else changes


def _in_words(totals: Counts) -> str:
    counts = {noun: getattr(totals, f"{noun}s") for noun in ("page", "table", "record", "card", "triple")}
    return ", ".join(counted(count, noun) for noun, count in counts.items() if count or noun == "page")
