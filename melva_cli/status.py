"""`melva status`: how each site is doing, from the database and the configuration alone."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from melva_cli import options
from melva_cli.output import inert, print_rows, say

if TYPE_CHECKING:
    from melva_core.config.health import Health
    from melva_core.store.status import DataView

_LISTED_COLUMNS = 6
_COUNTS = ("pages", "tables", "records", "triples", "changes", "failures", "notices")
_FOR_READING = ("site", "state", "last_run_at", "next_run_at", *_COUNTS[:-1], "cards")
_IN_FULL = (
    *("site", "state", "last_status", "last_run_at", "last_success_at", "schedule", "next_run_at"),
    *("overdue_since", *_COUNTS, "stale", "problems", "views", "cards"),
)


def add_arguments(parser: ArgumentParser) -> None:
    options.add_project_options(parser)
    options.add_format_option(parser)
    parser.add_argument(
        "--search",
        default="",
        metavar="TEXT",
        help="list only the views with this in a name, a caption, or the label of a column or a row",
    )


def main(args: Namespace) -> int:
    from melva_cli.project import command_line, config_from, database_from
    from melva_core.config.health import health_of
    from melva_core.store.outbox import waiting_files
    from melva_core.store.status import data_views, site_statuses
    from melva_deployments.schedules import check_schedules, next_time

    config = config_from(args)
    if config:
        check_schedules(config)
    database = database_from(args, config)
    yet_to_run = config is not None and not args.db and not database.exists()
    sites = health_of(config, [] if yet_to_run else site_statuses(database), datetime.now(UTC), next_time)
    columns = _FOR_READING if args.format == "table" else _IN_FULL
    views = [] if yet_to_run else data_views(database, args.search)
    rows = (_values(site, views) for site in sites)
    print_rows(columns, ([values[name] for name in columns] for values in rows), args.format)
    if args.format == "table" and views:
        print()
        listed = (
            (v.site, f"data.{v.name}", v.out_of or v.rows, _first(v.columns), v.caption or "", _origin(v))
            for v in views
        )
        print_rows(("site", "view", "rows", "columns", "caption", "from"), listed, "table")
    if args.search and not views:
        say(f"No view has {args.search!r} in its name, labels or captions.")
    if args.format == "table" and (lines := list(_troubles(sites, views, command_line("sql", args)))):
        print("", *map(inert, lines), sep="\n")
    if waiting := len(waiting_files(database)):
        say(
            f"Batches that found {database} locked: {waiting:,}. They wait on disk, and land in the next run."
        )
    return 0


def _first(columns: Sequence[str]) -> str:
    links = {name + suffix for name in columns for suffix in ("_link", "_links")}
    own = [name for name in columns if name not in ("url", "table_index") and name not in links]
    more = f" and {len(own) - _LISTED_COLUMNS} more" if len(own) > _LISTED_COLUMNS else ""
    return ", ".join(own[:_LISTED_COLUMNS]) + more


def _origin(view: "DataView") -> str:
    return (view.url or "") + (f" and {view.pages - 1:,} more" if view.pages > 1 else "")


def _values(site: "Health", views: "Sequence[DataView]") -> dict[str, object]:
    values = asdict(site)
    values["views"] = [f"data.{view.name}" for view in views if view.site == site.stored.site]
    values |= values.pop("stored")
    values["problems"] = [{"url": url, "message": message} for url, message in site.stored.problems]
    return {name: _time(value) if isinstance(value, datetime) else value for name, value in values.items()}


def _troubles(sites: Sequence["Health"], views: "Sequence[DataView]", sql: str) -> Iterator[str]:
    for site in sites:
        stored = site.stored
        if stored.stale:
            yield f"{stored.site}: stale: {stored.stale}"
        if names := [f"data.{view.name}" for view in views if view.site == stored.site and view.stale]:
            yield f"{stored.site}: not current: {', '.join(names)}"
        if site.overdue_since:
            yield f"{stored.site}: a run was due at {_time(site.overdue_since)}. Is `melva serve` running?"
        for url, message in stored.problems:
            yield f"{stored.site}: {url}: {message}"
        if (more := stored.failures - len(stored.problems)) > 0:
            yield f'{stored.site}: and {more:,} more: {sql} "select * from problems where failure"'


def _time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"
