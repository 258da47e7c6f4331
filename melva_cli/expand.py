"""`melva expand`: the `seed-expand` flow, from the command line."""

from argparse import ArgumentParser, Namespace, _SubParsersAction
from pathlib import Path
from typing import TYPE_CHECKING

from melva_cli import options
from melva_cli.output import say, say_lines

if TYPE_CHECKING:
    from melva_core.relations.request import Request
    from melva_core.relations.summary import Summary
    from melva_core.store.runs import Counts


def register(subparsers: "_SubParsersAction[ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "expand",
        help="learn patterns from seeds, and land the triples of the stored pages",
        description="Learn patterns from seeds, and land the triples of the stored pages."
        " With no --seeds, the stored seeds are used again.",
    )
    options.add_database_option(parser)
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
    from melva_cli.orchestration import orchestrated
    from melva_core.store.scope import scope_of

    request = options.request_from(args)
    scope_of(args.db, request, args.site)  # A wrong call need not wait for Prefect to start.
    with orchestrated(args) as scheduler:
        totals, summaries = expand(request, args.db, args.site, scheduler)
    return report_expansion(totals, summaries, args.db)


def expand(
    request: "Request", database: Path, sites: list[str], scheduler: str
) -> "tuple[Counts, list[Summary]]":
    from melva_flows.cluster import on_cluster
    from melva_flows.seed_expand import seed_expand
    from melva_tasks.batch import Sealed

    say("Learning patterns")
    return on_cluster(seed_expand, scheduler)(Sealed(request), database, sites).value


def report_expansion(
    totals: "Counts", summaries: "list[Summary]", database: Path, earlier_failures: int = 0
) -> int:
    """Gives the exit status."""
    from melva_cli.orchestration import say_what_next
    from melva_cli.progress import counted

    for summary in summaries:
        say_lines(summary.lines())
    if totals.pages or totals.failures:
        say(f"Read {counted(totals.triples, 'triple')} from {counted(totals.pages, 'page')} into {database}.")
    else:
        say("The patterns and the pages are as they were, and so are the triples.")
    failures = earlier_failures + totals.failures
    say_what_next(database, failures, "select * from triples limit 10")
    return 1 if failures else 0
