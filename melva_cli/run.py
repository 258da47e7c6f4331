"""`melva run`: the `site-refresh` flow from the command line, and `seed-expand` after it where needed."""

import time
from argparse import ArgumentParser, Namespace, _SubParsersAction
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from melva_cli import options
from melva_core.errors import Problem, UsageError

if TYPE_CHECKING:
    from melva_core.config.model import Config
    from melva_core.config.topics import Topic
    from melva_core.plan import Plan
    from melva_core.store.runs import Counts


def register(subparsers: "_SubParsersAction[ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "run",
        help="read pages into a DuckDB database",
        description="Crawl, extract tables and triples, and land them in DuckDB, on Prefect and Dask."
        " With no SOURCE it runs the sites of melva.toml, or the one that --site names;"
        " options then override the file.",
    )
    parser.add_argument("sources", nargs="*", metavar="SOURCE", help="a file, folder, WARC file, URL, or -")
    options.add_project_options(parser)
    options.add_crawl_options(parser)
    options.add_page_options(parser)
    options.add_table_options(parser)
    options.add_learning_options(parser)
    options.add_method_option(parser)
    options.add_cluster_options(parser)


def main(args: Namespace) -> int:
    from melva_cli import closing, project
    from melva_cli.expand import expand_topics
    from melva_cli.orchestration import orchestrated
    from melva_core.browser.render import require_browser
    from melva_core.config.expansions import all_to_be_learnt, due_topics
    from melva_core.store.connection import check_usable

    began = time.monotonic()
    config = project.config_from(args)
    database, (scheduler, workers) = project.database_from(args, config), project.cluster_from(args, config)
    plans, topics = _of_sources(args) if args.sources else _of_config(args, config)
    if not topics and (args.subject or args.learning):
        raise UsageError("--subject and --learning need --seeds or --discover")
    check_usable(database)
    if scheduler is None:  # Otherwise it is the workers that need a browser.
        for settings in {plan.settings.chromium: plan.settings for plan in plans if _renders(plan)}.values():
            require_browser(settings)
    names = [plan.site.name for plan in plans]
    relearns = bool(topics) if args.sources else all_to_be_learnt(database, names, topics)
    with orchestrated(scheduler, workers) as scheduler:
        totals = _refresh(plans, database, scheduler, triples=not relearns)
        closing.say_read(totals, database, time.monotonic() - began)
        if topics and not totals.waiting:
            due = _as_stored(database, plans, topics[0]) if args.sources else due_topics(database, topics)
            totals += expand_topics(list(due), database, scheduler)
    return closing.say_what_next(args, totals, database)


def _of_sources(args: Namespace) -> "tuple[list[Plan], list[Topic]]":
    from melva_core.config.topics import Topic
    from melva_core.plan import Plan
    from melva_core.sources.sites import group_sources

    settings, crawl, request = (
        options.settings_from(args),
        options.crawl_from(args),
        options.request_from(args),
    )
    plans = [Plan(site, settings, crawl) for site in group_sources(args.sources, args.site)]
    return plans, [Topic(request, ())] if request.seeds or request.settings.discover else []


def _of_config(args: Namespace, config: "Config | None") -> "tuple[list[Plan], list[Topic]]":
    from melva_core.config.topics import topics_of

    if config is None:
        raise UsageError("give a SOURCE, or list your sites in melva.toml: `melva init` writes one")
    names = config.chosen([] if args.site is None else [args.site])
    plans = [
        replace(p, settings=options.settings_from(args, p.settings), crawl=options.crawl_from(args, p.crawl))
        for p in map(config.plan, names)
    ]
    return plans, topics_of(config, names, options.overrides_from(args))


def _renders(plan: "Plan") -> bool:
    return plan.settings.render == "always"


def _refresh(plans: "list[Plan]", database: Path, scheduler: str, *, triples: bool) -> "Counts":
    from melva_flows.cluster import on_cluster
    from melva_flows.observer import RunFailed
    from melva_flows.site_refresh import site_refresh
    from melva_tasks.batch import Sealed

    try:
        return on_cluster(site_refresh, scheduler)(Sealed(plans), database, triples=triples)
    except RunFailed as failed:
        return failed.counts


def _as_stored(database: Path, plans: "list[Plan]", topic: "Topic") -> "Iterable[Topic | Problem]":
    """A site that gave no page has been reported, and the others are still expanded."""
    from melva_core.store.pages import stored_sites
    from melva_core.store.sites import register_sites

    names = {site.name for site in register_sites(database, [plan.site for plan in plans])}
    stored = sorted(names.intersection(stored_sites(database)))
    return [replace(topic, sites=tuple(stored))] if stored else []
