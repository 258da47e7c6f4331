"""What `melva tables` and `melva read` share: options, reading the pages, and printing tables."""

import gc
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Literal

from melva_cli import options
from melva_cli.output import inert, print_rows, say
from melva_core.errors import Problem, UsageError
from melva_core.export.text import distinct_keys
from melva_core.results import Table
from melva_core.sources.sites import Site, group_sources

if TYPE_CHECKING:
    from melva_core.config.model import Config, Plan
    from melva_core.pipeline.batch import Item


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help=options.SOURCE_HELP)
    options.add_format_option(parser)
    parser.add_argument("--rejected", action="store_true", help="list the tables left out, with the reasons")
    options.add_config_option(parser, default="none")
    options.add_page_options(parser)
    options.add_table_options(parser)
    options.add_method_option(parser)


def pages(
    args: Namespace, on_problem: Callable[[Problem], None], lists: Literal["every", "hint"]
) -> Iterator["Item"]:
    """Each page that could be read. Its problems are told once it has been printed."""
    from melva_core.browser.render import require_browser
    from melva_core.pipeline.batch import Job
    from melva_core.pipeline.following.chain import Visit
    from melva_core.pipeline.following.notices import STAGE
    from melva_core.pipeline.garbage import NEW_OBJECTS
    from melva_core.pipeline.named_pages import named_crawl, site_pages, unfollowed
    from melva_core.pipeline.read import read_pages

    gc.set_threshold(NEW_OBJECTS)
    last: list[Problem] = []  # That a listing goes on is best said at its end.

    def report(problem: Problem) -> None:
        (last.append if problem.stage == STAGE else on_problem)(problem)

    for site in group_sources(args.sources, args.site):
        plan = _configured(args, site)
        settings = options.settings_from(args, plan.settings if plan else None)
        is_crawl = getattr(args, "follow", None) is not None
        configured = plan.crawl if plan else None
        crawl = options.crawl_from(args, configured if is_crawl else named_crawl(configured))
        require_browser(settings)
        visits: dict[bool, dict[str, Visit]] = {False: {}, True: {}}  # Saved pages, and live ones.
        for page in read_pages(
            site_pages(site, settings, report, crawl=crawl), Job(site.name, settings, lists=lists)
        ):
            if page.page:
                if page.leads and not is_crawl:
                    visits[page.page.live][page.url] = Visit("page", page.url, page.leads).without_items()
                yield page
            sys.stdout.flush()
            for problem in page.problems:
                on_problem(problem)
            for rejection in page.tables.rejections if args.rejected and page.tables else ():
                say(inert(f"rejected: {page.url}: table {rejection.index}: {rejection.reason}"))
        for live, own in visits.items():
            last += unfollowed(site, own, live=live)
    for notice in last:
        on_problem(notice)


def _configured(args: Namespace, site: Site) -> "Plan | None":
    """The settings of --config. A file in the current folder never changes what these commands print."""
    if args.config is None:
        return None
    from melva_core.config.model import load_config

    config = load_config(args.config)
    return config.plan(configured_name(args, config, site))


def configured_name(args: Namespace, config: "Config", site: Site) -> str:
    """The file's only site, or else the one that --site or the source names."""
    if args.site is None and len(config.sites) > 1 and site.name not in config.sites:
        raise UsageError(f"{config.file} has several sites. Name one with --site: {', '.join(config.sites)}")
    only = list(config.sites) if args.site is None and len(config.sites) == 1 else [site.name]
    return config.chosen(only)[0]


def table_json(table: Table) -> dict[str, object]:
    cells = [
        {"index": cell.index, "row": cell.row, "col": cell.col, "text": cell.text, "role": cell.role}
        for cell in table.cells
    ]
    head = {name: getattr(table, name) for name in ("source", "index", "layout", "caption", "confidence")}
    return head | {"cells": cells, "records": table.records}


def print_table(table: Table) -> None:
    caption = f": {table.caption}" if table.caption else ""
    print(inert(f"{table.source}, table {table.index}{caption} ({table.layout}, {table.confidence:.2f})"))
    keys = list(dict.fromkeys(key for record in table.records for key in record))
    if table.layout == "vertical":  # Few records with many keys read best as the page has them.
        columns = ["key", *(f"record {n}" for n, _ in enumerate(table.records, 1))]
        print_rows(columns, ([key, *(r.get(key) for r in table.records)] for key in keys), "table")
    else:
        print_rows(keys, (list(map(record.get, keys)) for record in table.records), "table")


def print_csv(
    places: Sequence[str], records: Iterable[tuple[Sequence[object], Mapping[str, object]]]
) -> None:
    """One header for all records. It is known only at the end, so they wait on disk."""
    keys: dict[str, None] = {}
    with TemporaryFile("w+", encoding="ascii") as spool:
        for place, record in records:
            keys.update(dict.fromkeys(record))
            print(json.dumps([place, record]), file=spool)
        spool.seek(0)
        rows = ([*place, *map(record.get, keys)] for place, record in map(json.loads, spool))
        print_rows(distinct_keys([*places, *keys]), rows, "csv")
