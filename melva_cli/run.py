"""`melva run`: the `site-refresh` flow from the command line, and `seed-expand` after it if asked."""

import argparse
import time
from pathlib import Path
from typing import TYPE_CHECKING

from melva_cli import options
from melva_core.errors import UsageError

if TYPE_CHECKING:
    from melva_core.store.runs import Counts


def register(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "run",
        help="read pages into a DuckDB database",
        description="Crawl, extract tables and triples, and land them in DuckDB, on Prefect and Dask.",
    )
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a file, folder, WARC file, URL, or -")
    options.add_database_option(parser)
    add, at_least = parser.add_argument, options.at_least
    add("--depth", type=at_least(0), default=0, metavar="N", help="follow links on the same site, N deep")
    add(
        "--max-pages",
        type=at_least(1),
        default=1000,
        metavar="N",
        help="stop following a site's links at N pages (default: %(default)s)",
    )
    options.add_page_options(parser)
    options.add_table_options(parser)
    options.add_learning_options(parser)
    options.add_method_option(parser)
    options.add_cluster_options(parser)


def main(args: argparse.Namespace) -> int:
    from melva_cli.expand import expand, report_expansion
    from melva_cli.orchestration import orchestrated, say_what_next
    from melva_core.page.render import require_browser
    from melva_core.sources.sites import group_sources
    from melva_core.store.connection import check_usable
    from melva_core.store.pages import stored_sites
    from melva_core.store.sites import register_sites

    began = time.monotonic()
    database, settings, request = args.db, options.settings_from(args), options.request_from(args)
    learns = bool(request.seeds) or request.settings.discover
    if not learns and (args.subject or args.learning):
        raise UsageError("--subject and --learning need --seeds or --discover")
    sites = group_sources(args.sources, args.site)
    check_usable(database)
    if args.scheduler is None:  # Otherwise it is the workers that need a browser.
        require_browser(settings)
    expansion = None
    with orchestrated(args) as scheduler:
        from melva_flows.cluster import on_cluster
        from melva_flows.site_refresh import site_refresh
        from melva_tasks.batch import Sealed

        refresh = on_cluster(site_refresh, scheduler)
        totals = refresh(Sealed(sites), database, settings, args.depth, args.max_pages, triples=not learns)
        _say_read(totals, database, time.monotonic() - began)
        if learns:
            # A site that gave no page has been reported, and the others are still expanded.
            names = {site.name for site in register_sites(database, sites)} & set(stored_sites(database))
            expansion = expand(request, database, sorted(names), scheduler) if names else None
    if expansion:
        return report_expansion(*expansion, database, totals.failures)
    query = "select * from records limit 10" if totals.records else "select * from rejected_tables"
    query = "select * from triples limit 10" if totals.triples else query
    say_what_next(database, totals.failures, query if totals.pages else None)
    return 1 if totals.failures else 0


def _say_read(totals: "Counts", database: Path, seconds: float) -> None:
    from melva_cli.output import say
    from melva_cli.progress import counted, in_words

    unchanged = totals.pages - totals.changed_pages
    same = f" {counted(unchanged, 'page')} had no change in tables." if unchanged else ""
    say(f"Read {in_words(totals)} into {database} in {seconds:.0f} s.{same}")
