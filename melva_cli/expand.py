"""`melva expand`: the `seed-expand` flow, from the command line."""

from argparse import ArgumentParser, Namespace, _SubParsersAction
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from melva_cli import options
from melva_cli.output import report, say, say_lines
from melva_core.errors import MelvaError, Problem

if TYPE_CHECKING:
    from melva_core.config.topics import Topic
    from melva_core.store.runs import Counts


def register(subparsers: "_SubParsersAction[ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "expand",
        help="learn patterns from seeds, and land the triples of the stored pages",
        description="Learn patterns from seeds, and land the triples of the stored pages."
        " With no --seeds, it uses those of melva.toml, or else the stored ones.",
    )
    options.add_project_options(parser)
    parser.add_argument(
        "--site",
        metavar="NAME",
        nargs="+",
        action="extend",
        default=[],
        help="expand only these stored sites",
    )
    options.add_learning_options(parser)
    options.add_method_option(parser)
    options.add_cluster_options(parser)


def main(args: Namespace) -> int:
    from melva_cli import closing, project
    from melva_cli.orchestration import orchestrated
    from melva_core.config.expansions import asked_topics
    from melva_core.store.scope import scope_of

    config = project.config_from(args)
    database = project.database_from(args, config)
    topics = asked_topics(config, database, args.site, options.overrides_from(args))
    for topic in topics:
        scope_of(database, topic.request, topic.sites)  # A wrong call need not wait for Prefect to start.
    with orchestrated(*project.cluster_from(args, config)) as scheduler:
        totals = expand_topics(topics, database, scheduler)
    return closing.say_what_next(args, totals, database)


def expand_topics(topics: "Sequence[Topic | Problem]", database: Path, scheduler: str) -> "Counts":
    """A topic that cannot be learnt does not hold up the others."""
    from melva_core.store.runs import Counts

    totals = Counts()
    for topic in topics:
        if isinstance(topic, Problem):
            report(topic)
            continue
        try:
            totals += _expand(topic, database, scheduler)
        except MelvaError as error:
            if len(topics) == 1:
                raise
            say(f"error: {', '.join(topic.sites)}: {error}")
            totals += Counts(failures=1)
    return totals


def _expand(topic: "Topic", database: Path, scheduler: str) -> "Counts":
    from melva_cli.progress import counted
    from melva_flows.cluster import on_cluster
    from melva_flows.observer import RunFailed
    from melva_flows.seed_expand import seed_expand
    from melva_tasks.batch import Sealed

    say("Learning patterns")
    flow = on_cluster(seed_expand, scheduler)
    try:
        totals, summaries = flow(Sealed(topic.request), database, list(topic.sites)).value
    except RunFailed as failed:
        totals, summaries = failed.counts, []
    for summary in summaries:
        say_lines(summary.lines())
    if totals.pages or totals.failures:
        say(f"Read {counted(totals.triples, 'triple')} from {counted(totals.pages, 'page')} into {database}.")
    else:
        say("The patterns and the pages are as they were, and so are the triples.")
    return totals
