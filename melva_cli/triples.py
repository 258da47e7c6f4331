"""`melva triples`: learn from seeds and print the triples, in this process and with no database."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from itertools import chain, islice
from operator import attrgetter
from typing import TYPE_CHECKING

from melva_cli import options
from melva_cli.output import Reporter, print_rows, say_lines
from melva_core.errors import UsageError
from melva_core.results import Triple

if TYPE_CHECKING:
    from melva_core.extract.triples.summary import Summary


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help=options.SOURCE_HELP)
    options.add_format_option(parser)
    options.add_learning_options(parser)
    options.add_method_option(parser)
    options.add_page_options(parser)


def main(args: Namespace) -> int:
    options.use_one_thread()
    settings, request = options.settings_from(args), options.request_from(args)
    if not request.seeds and not request.settings.discover:
        raise UsageError("give --seeds CSV, --discover, or both")

    from melva_core.browser.render import require_browser
    from melva_core.pipeline.read import topic_triples
    from melva_core.sources.sites import group_sources

    sites = group_sources(args.sources, args.site)
    require_browser(settings)
    on_problem = Reporter()
    summaries: list[Summary] = []

    triples = topic_triples(sites, request, settings, on_problem, summaries.append)
    first = list(islice(triples, 1))  # No header is printed if the seeds prove unusable.
    columns = [field.name for field in fields(Triple) if args.format != "table" or field.name != "xpath"]
    print_rows(columns, map(attrgetter(*columns), chain(first, triples)), args.format)
    for summary in summaries:
        say_lines(summary.lines())
    return int(on_problem.failed)
