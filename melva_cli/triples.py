"""`melva triples`: learn from seeds and print the triples, in this process and with no database."""

from argparse import ArgumentParser, Namespace
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from functools import partial
from itertools import chain, islice
from operator import attrgetter
from typing import TYPE_CHECKING

from melva_cli import options
from melva_cli.output import Format, Reporter, print_rows, say_lines
from melva_core.errors import UsageError
from melva_core.export.text import distinct_keys
from melva_core.results import Triple
from melva_core.sources.sites import Site, group_sources

if TYPE_CHECKING:
    from melva_core.config.model import Plan
    from melva_core.extract.triples.request import LearningRequest
    from melva_core.extract.triples.summary import Summary
    from melva_core.pipeline.site_triples import PageRow


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help=options.SOURCE_HELP)
    options.add_format_option(parser)
    parser.add_argument(
        "--by-page", action="store_true", help="print a row for each page, with a column for each relation"
    )
    options.add_config_option(parser, default="none")
    options.add_learning_options(parser)
    options.add_method_option(parser)
    options.add_page_options(parser)


def main(args: Namespace) -> int:
    options.use_one_thread()
    settings, sites = options.settings_from(args), group_sources(args.sources, args.site)
    request, plans = _configured(args, sites) if args.config else (options.request_from(args), {})
    if not request.seeds and not request.settings.discover:
        raise UsageError("give --seeds CSV, --discover, or both")

    from melva_core.browser.render import require_browser
    from melva_core.pipeline.read import topic_triples

    for each in [plan.settings for plan in plans.values()] or [settings]:
        require_browser(each)
    on_problem = Reporter()
    summaries: list[Summary] = []

    read = partial(topic_triples, sites, request, settings, on_problem, summaries.append, plans=plans)
    if args.by_page:
        _print_pages(read, summaries, args.format)
    else:
        _print_triples(read(), args.format)
    for summary in summaries:
        say_lines(summary.lines())
    return int(on_problem.failed)


def _configured(args: Namespace, sites: Sequence[Site]) -> "tuple[LearningRequest, dict[str, Plan]]":
    """What --config says of these sources, with the options in place of what they name."""
    from melva_cli.reading import configured_name
    from melva_core.config.model import load_config
    from melva_core.config.topics import check_faults, topics_of

    config, names, plans = load_config(args.config), [], {}
    for site in sites:
        names.append(name := configured_name(args, config, site))
        plan, triples = config.plan(name), config.triple_corrections(name, site.paths)
        plans[site.name] = replace(plan, settings=options.settings_from(args, plan.settings), triples=triples)
    topics = topics_of(config, names, options.overrides_from(args))
    if len(topics) > 1:
        raise UsageError(f"{topics[0].sites[0]} and {topics[1].sites[0]} share no topic: read one at a time")
    check_faults(topics)
    return topics[0].overridden() if topics else options.request_from(args), plans


def _print_triples(triples: Iterator[Triple], format: Format) -> None:
    first = list(islice(triples, 1))  # No header is printed if the seeds prove unusable.
    columns = [field.name for field in fields(Triple) if format != "table" or field.name != "xpath"]
    print_rows(columns, map(attrgetter(*columns), chain(first, triples)), format)


def _print_pages(
    read: Callable[..., Iterator[Triple]], summaries: Sequence["Summary"], format: Format
) -> None:
    """The rows wait until all are read: only then are the columns known, and which are lists."""
    from melva_core.pipeline.spool import Spool

    lists: set[str] = set()

    def keep(row: "PageRow") -> None:
        lists.update(relation for relation, texts in row.values.items() if len(texts) > 1)
        spool.add(row, len(repr(row)))

    def cell(row: "PageRow", relation: str) -> str | list[str] | None:
        texts = row.values.get(relation)
        return texts[0] if texts and relation not in lists else texts

    with Spool["PageRow"]() as spool:
        deque(read(on_row=keep), maxlen=0)
        relations = list(dict.fromkeys(name for summary in summaries for name in summary.relations))
        rows = ([row.source, row.subject, *(cell(row, name) for name in relations)] for row in spool)
        print_rows(distinct_keys(["source", "subject", *relations]), rows, format)
