"""`melva tables`: print the tables of some pages, in this process and with no database."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from tempfile import TemporaryFile

from melva_cli import options
from melva_cli.output import Reporter, inert, print_json, print_rows, say
from melva_core.errors import Problem
from melva_core.export.text import distinct_keys
from melva_core.results import Table
from melva_core.settings import Settings
from melva_core.sources.sites import Site, group_sources


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help=options.SOURCE_HELP)
    options.add_format_option(parser)
    parser.add_argument("--rejected", action="store_true", help="list the tables left out, with the reasons")
    options.add_config_option(parser)
    options.add_page_options(parser)
    options.add_table_options(parser)
    options.add_method_option(parser)


def main(args: Namespace) -> int:
    options.use_one_thread()
    on_problem = Reporter()

    printers = {"table": _print_for_reading, "jsonl": _print_jsonl, "csv": _print_csv}
    printers[args.format](_tables(args, on_problem))
    return int(on_problem.failed)


def _tables(args: Namespace, on_problem: Callable[[Problem], None]) -> Iterator[Table]:
    from melva_core.browser.render import require_browser
    from melva_core.pipeline.batch import Job
    from melva_core.pipeline.read import site_pages, site_tables

    for site in group_sources(args.sources, args.site):
        settings = options.settings_from(args, _configured(args, site))
        require_browser(settings)
        for page in site_tables(site_pages(site, settings, on_problem), Job(site.name, settings)):
            yield from page.found_tables()
            sys.stdout.flush()
            for problem in page.problems:
                on_problem(problem)
            for rejection in page.tables.rejections if args.rejected and page.tables else ():
                say(inert(f"rejected: {page.url}: table {rejection.index}: {rejection.reason}"))


def _configured(args: Namespace, site: Site) -> Settings | None:
    """The settings of --config. A file in the current folder never changes what this command prints."""
    if args.config is None:
        return None
    from melva_core.config.model import load_config

    config = load_config(args.config)
    only = list(config.sites) if args.site is None and len(config.sites) == 1 else [site.name]
    return config.plan(config.chosen(only)[0]).settings


def _print_jsonl(tables: Iterable[Table]) -> None:
    for table in tables:
        cells = [
            {"index": cell.index, "row": cell.row, "col": cell.col, "text": cell.text, "role": cell.role}
            for cell in table.cells
        ]
        head = {name: getattr(table, name) for name in ("source", "index", "layout", "caption", "confidence")}
        print_json(head | {"cells": cells, "records": table.records})


def _print_for_reading(tables: Iterable[Table]) -> None:
    for number, table in enumerate(tables):
        if number:
            print()
        caption = f": {table.caption}" if table.caption else ""
        print(inert(f"{table.source}, table {table.index}{caption} ({table.layout}, {table.confidence:.2f})"))
        keys = list(dict.fromkeys(key for record in table.records for key in record))
        if table.layout == "vertical":  # Few records with many keys read best as the page has them.
            columns = ["key", *(f"record {n}" for n, _ in enumerate(table.records, 1))]
            print_rows(columns, ([key, *(r.get(key) for r in table.records)] for key in keys), "table")
        else:
            print_rows(keys, (list(map(record.get, keys)) for record in table.records), "table")


def _print_csv(tables: Iterable[Table]) -> None:
    """One header for all tables. It is known only at the end, so the records wait on disk."""
    keys: dict[str, None] = {}
    with TemporaryFile("w+", encoding="ascii") as spool:
        for table in tables:
            for record in table.records:
                keys.update(dict.fromkeys(record))
                print(json.dumps([table.source, table.index, record]), file=spool)
        spool.seek(0)
        rows = ([source, index, *map(record.get, keys)] for source, index, record in map(json.loads, spool))
        print_rows(distinct_keys(["_source", "_table", *keys]), rows, "csv")
