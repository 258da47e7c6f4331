"""`melva run`: refresh some sites, and expand their seeds where that is needed."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from melva_cli import options
from melva_core.errors import UsageError

if TYPE_CHECKING:
    from melva_core.config.model import Config, Plan
    from melva_core.config.topics import Topic


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sources", nargs="*", metavar="SOURCE", help=options.SOURCE_HELP)
    options.add_project_options(parser)
    options.add_crawl_options(parser)
    options.add_page_options(parser)
    options.add_table_options(parser)
    options.add_learning_options(parser)
    parser.add_argument(
        "--no-items", action="store_true", help="with no seeds, give no row for each page about one thing"
    )
    options.add_text_option(parser)
    options.add_method_option(parser)
    options.add_engine_options(parser)
    once = parser.add_argument_group("for this run alone")
    once.add_argument(
        "--accept-loss", action="store_true", help="believe a loss of pages or rows that a run has refused"
    )
    once.add_argument("--retype", action="store_true", help="decide the types of all columns afresh")


def main(args: Namespace) -> int:
    """Crawl, extract tables and triples, and land them in DuckDB. With no SOURCE it runs the sites of
    melva.toml, or the one that --site names; options then override the file.
    """
    options.use_one_thread()
    from melva_cli import project
    from melva_cli.orchestration import execute
    from melva_core.alerts.checks import alerts_of
    from melva_core.browser.render import require_browser
    from melva_core.pipeline.refresh import Refresh
    from melva_core.store.connection import check_usable

    config = project.config_from(args)
    database = project.database_from(args, config)
    plans, topics = _of_sources(args) if args.sources else _of_config(args, config)
    plans = [replace(plan, accept_loss=args.accept_loss, retype=args.retype) for plan in plans]
    plans = [replace(plan, items=False) for plan in plans] if args.no_items else plans
    if not topics and (args.subject or args.learning):
        raise UsageError("--subject and --learning need --seeds or --discover")
    check_usable(database)
    if args.engine == "inline" or project.cluster_from(args, config)[0] is None:  # Else the workers need one.
        by_browser = {p.settings.chromium: p.settings for p in plans if p.settings.render == "always"}
        for settings in by_browser.values():
            require_browser(settings)
    alerts = alerts_of(config) if config and not args.sources else None
    return execute(Refresh(database, plans, topics, alerts), args, config)


def _of_sources(args: Namespace) -> "tuple[list[Plan], list[Topic]]":
    from melva_core.config.model import Plan
    from melva_core.config.topics import Topic
    from melva_core.sources.sites import group_sources

    settings, crawl = options.settings_from(args), options.crawl_from(args)
    request = options.request_from(args)
    plans = [Plan(site, settings, crawl) for site in group_sources(args.sources, args.site)]
    return plans, [Topic(request, ())] if request.seeds or request.settings.discover else []


def _of_config(args: Namespace, config: "Config | None") -> "tuple[list[Plan], list[Topic]]":
    from melva_core.config.topics import topics_of

    if config is None:
        raise UsageError("give a SOURCE, or list your sites in melva.toml: `melva init` writes one")
    names = config.chosen([] if args.site is None else [args.site])
    plans = [_overridden(config.plan(name), args) for name in names]
    return plans, topics_of(config, names, options.overrides_from(args))


def _overridden(plan: "Plan", args: Namespace) -> "Plan":
    crawl = options.crawl_from(args, plan.crawl)
    pace = {"rate", "max_age"}
    is_whole = crawl.model_dump(exclude=pace) == plan.crawl.model_dump(exclude=pace)
    return replace(plan, settings=options.settings_from(args, plan.settings), crawl=crawl, is_whole=is_whole)
