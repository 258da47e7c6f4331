"""What a run did, in a few lines, and what to look at next."""

from argparse import Namespace
from pathlib import Path

from melva_cli.output import say
from melva_cli.progress import counted, in_words, what_changed
from melva_cli.project import command_line
from melva_core.store.runs import Counts
from melva_core.store.status import main_view


def say_read(totals: Counts, database: Path, seconds: float) -> None:
    say(f"Read {in_words(totals)} into {database} in {seconds:.0f} s.")
    if totals.pages or totals.retired_pages:
        say(f"{what_changed(totals).capitalize()}.")
    if totals.waiting:
        say(
            f"Another program has {database} open. What was read waits on disk"
            f" ({counted(totals.waiting, 'batch', 'batches')}), and lands in the next run."
        )


def say_what_next(args: Namespace, totals: Counts, database: Path) -> int:
    """Gives the exit status."""
    sql = command_line("sql", args)
    if totals.failures:
        say(f'{counted(totals.failures, "failure")}: {sql} "select * from problems where failure"')
    if query := _worth_asking(totals, database):
        say(f'Next: {sql} "{query}"')
    return 1 if totals.failures else 0


def _worth_asking(totals: Counts, database: Path) -> str | None:
    if totals.waiting:
        return None
    if totals.changes and totals.unchanged_pages:
        return "select * from changes order by run_id desc limit 10"
    if totals.triples or totals.records:
        view = main_view(database)
        return (
            f"select * from {f'data.{view}' if view else 'triples' if totals.triples else 'records'} limit 10"
        )
    return "select * from rejected_tables" if totals.extracted and not totals.unchanged_pages else None
