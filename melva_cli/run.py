"""`melva run`: the `site-refresh` flow, from the command line."""

import argparse
import os
import shlex
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from melva_cli.options import add_database_option, add_extraction_options, settings_from
from melva_core import limits

if TYPE_CHECKING:
    from melva_core.store.runs import Counts


def register(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "run",
        help="read pages into a DuckDB database",
        description="Crawl, extract the tables, and land them in DuckDB, on Prefect and Dask.",
    )
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a file, folder, WARC file, URL, or -")
    add_database_option(parser)
    add = parser.add_argument
    add("--depth", type=_at_least(0), default=0, metavar="N", help="follow links on the same site, N deep")
    add(
        "--max-pages",
        type=_at_least(1),
        default=1000,
        metavar="N",
        help="stop following a site's links at N pages (default: %(default)s)",
    )
    add_extraction_options(parser)
    cluster = parser.add_mutually_exclusive_group().add_argument
    cluster("--scheduler", metavar="ADDRESS", help="use this Dask cluster instead of starting one")
    cluster(
        "--workers",
        type=_at_least(1),
        metavar="N",
        help=f"workers to start (default: one for each core, up to {limits.MAX_DEFAULT_WORKERS})",
    )


def main(args: argparse.Namespace) -> int:
    from melva_cli.progress import progress
    from melva_core.page.render import require_browser
    from melva_core.sources.sites import group_sources
    from melva_core.store.connection import check_usable
    from melva_flows.observer import observed_by
    from melva_flows.runtime.local import runtime

    began = time.monotonic()
    database, settings = args.db, settings_from(args)
    sites = group_sources(args.sources, args.site)
    check_usable(database)
    if args.scheduler is None:  # Otherwise it is the workers that need a browser.
        require_browser(settings)
    _quieten_libraries()
    with (
        _exit_on_sigterm(),
        progress("Starting Prefect and Dask") as observer,
        runtime(args.scheduler, args.workers) as started,
        observed_by(observer),
    ):
        from melva_flows.site_refresh import on_cluster
        from melva_tasks.batch import Sealed

        totals = on_cluster(started.scheduler)(Sealed(sites), database, settings, args.depth, args.max_pages)
    _summarise(totals, database, time.monotonic() - began)
    return 1 if totals.failures else 0


def _at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"expected a whole number of {least} or more, not {text!r}")
        return int(text)

    return whole_number


def _quieten_libraries() -> None:
    """Melva reports each cause itself, once. A person who sets these variables still gets the logs."""
    os.environ.setdefault(
        "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", os.environ.get("PREFECT_LOGGING_LEVEL", "CRITICAL")
    )
    os.environ.setdefault("DASK_LOGGING__DISTRIBUTED", "critical")
    os.environ.setdefault("DASK_DISTRIBUTED__ADMIN__LARGE_GRAPH_WARNING_THRESHOLD", "1GB")  # Pages are in it.


@contextmanager
def _exit_on_sigterm() -> Iterator[None]:
    """Unwind as Ctrl-C does, so that the run is noted as interrupted and its services are waited for."""

    def leave(number: int, _frame: object) -> None:
        raise SystemExit(128 + number)

    before = signal.signal(signal.SIGTERM, leave)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _summarise(totals: "Counts", database: Path, seconds: float) -> None:
    from melva_cli.output import say
    from melva_cli.progress import counted, in_words

    unchanged = totals.pages - totals.changed_pages
    same = f" {counted(unchanged, 'page')} had no change." if unchanged else ""
    say(f"Read {in_words(totals)} into {database} in {seconds:.0f} s.{same}")
    sql = "melva sql" if database == Path("melva.duckdb") else f"melva sql --db {shlex.quote(str(database))}"
    if totals.failures:
        say(f'{counted(totals.failures, "failure")}: {sql} "select * from problems where failure"')
    if totals.records:
        say(f'Next: {sql} "select * from records limit 10"')
    elif totals.pages:
        say(f'Next: {sql} "select * from rejected_tables"')
