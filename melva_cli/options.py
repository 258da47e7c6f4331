"""The options that several commands share."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from melva_cli.output import Format
from melva_core import limits
from melva_core.extract.triples.request import TUNING_NAMES, LearningRequest, make_request
from melva_core.settings import CrawlSettings, Follow, Method, RenderMode, Settings
from melva_core.validation import GENETIC_NAMES, parse_settings, validated

if TYPE_CHECKING:
    from melva_core.config.topics import Overrides

SOURCE_HELP = "an HTML, JSON, CSV, Excel or WARC file, a folder, an http(s) URL, or -"


def add_page_options(parser: ArgumentParser) -> None:
    """Adds options that stay None unless given, so that the defaults live in `Settings` alone."""
    group = parser.add_argument_group("pages")
    group.add_argument("--site", metavar="NAME", help="treat all sources as one site of this name")
    group.add_argument(
        "--render",
        choices=get_args(RenderMode),
        help="when to use Chromium (default: auto, for pages whose scripts build the content)",
    )
    group.add_argument("--chromium", metavar="PATH", help="the browser to use (default: the one on PATH)")


def add_method_option(parser: ArgumentParser) -> None:
    parser.add_argument("--method", choices=get_args(Method), help="paper is the published method")


def add_text_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--text",
        action="store_true",
        default=None,
        help="add the main text of a page about one thing to its item",
    )


def add_table_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("tables")
    group.add_argument(
        "--keep-hidden", action="store_true", default=None, help="also read hidden tables, as behind tabs"
    )
    group.add_argument(
        "--genetic",
        metavar="NAME=VALUE",
        action="append",
        type=_assignment,
        help=f"set the genetic search, once for each of: {', '.join(GENETIC_NAMES)}",
    )


def settings_from(args: Namespace, configured: Settings | None = None) -> Settings:
    values = (configured or Settings()).model_dump(by_alias=True)
    values["genetic"].update(getattr(args, "genetic", None) or ())
    return parse_settings(values | _given(args, "render", "chromium", "method", "keep_hidden", "text"))


def add_crawl_options(parser: ArgumentParser, *, depth: bool = True) -> None:
    add, usual = parser.add_argument_group("crawling").add_argument, CrawlSettings()
    if depth:
        add("--depth", type=at_least(0), metavar="N", help="follow links on the same site, N deep")
        add(
            "--max-age",
            metavar="AGE",
            help="skip an item's page whose card and sitemap date are the same, for at most so long, as 7d",
        )
    add(
        "--follow",
        choices=get_args(Follow),
        help="also read each next page of a listing; with items, the page of each record too",
    )
    add(
        "--max-pages",
        type=at_least(1),
        metavar="N",
        help=f"stop following a site's links at N pages (default: {usual.max_pages})",
    )
    add("--include", action="append", metavar="PATTERN", help="follow only links that match; repeat for more")
    add("--exclude", action="append", metavar="PATTERN", help="follow no link that matches; repeat for more")
    add("--rate", metavar="N", help=f"requests a second to one host (default: {usual.rate:g})")
    add("--ignore-robots", dest="robots", action="store_false", default=None, help="do not obey robots.txt")


def crawl_from(args: Namespace, configured: CrawlSettings | None = None) -> CrawlSettings:
    given = _given(args, "depth", "follow", "max_pages", "max_age", "include", "exclude", "rate", "robots")
    return validated(CrawlSettings, (configured or CrawlSettings()).model_dump() | given)


def add_learning_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("triples").add_argument
    add("--seeds", metavar="CSV", help="examples, under the header page,relation,value")
    add("--discover", action="store_true", default=None, help="also find the relations that no seed names")
    add("--subject", metavar="RELATION", help="the relation that names what a page is about")
    add(
        "--learning",
        metavar="NAME=VALUE",
        action="append",
        type=_assignment,
        help=f"set the learning, once for each of: {', '.join(TUNING_NAMES)}",
    )


def request_from(args: Namespace) -> LearningRequest:
    tuning = dict(args.learning or ())
    return make_request(args.seeds, tuning, method=args.method, discover=args.discover, subject=args.subject)


def overrides_from(args: Namespace) -> "Overrides":
    from melva_core.config.topics import Overrides

    return Overrides(args.seeds, _given(args, "method", "discover", "subject"), dict(args.learning or ()))


def add_engine_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--engine",
        choices=("auto", "inline", "prefect"),
        default="auto",
        help="what does the work: this process, or Prefect on Dask"
        " (default: auto, which is prefect if a server or a cluster is configured, or the job is large)",
    )
    add_cluster_options(parser)


def add_cluster_options(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--scheduler", metavar="ADDRESS", help="use this Dask cluster instead of starting one")
    add(
        "--workers",
        type=at_least(1),
        metavar="N",
        help=f"workers to start (default: one for each core, up to {limits.MAX_DEFAULT_WORKERS})",
    )


def use_one_thread() -> None:
    """Keeps BLAS to one thread, as the matrices are small. Call it before importing NumPy."""
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")


def add_config_option(parser: ArgumentParser, default: str = "melva.toml") -> None:
    parser.add_argument("--config", metavar="FILE", type=Path, help=f"the configuration (default: {default})")


def add_project_options(parser: ArgumentParser) -> None:
    add_config_option(parser)
    parser.add_argument(
        "--db", metavar="FILE", type=Path, help="the database (default: the configured one, or melva.duckdb)"
    )


def add_format_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=get_args(Format), default="table", help="how to print (default: %(default)s)"
    )


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ArgumentTypeError(f"expected a whole number of {least} or more, not {text!r}")
        return int(text)

    return whole_number


def _given(args: Namespace, *names: str) -> dict[str, object]:
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write NAME=VALUE, such as seed=1, not {text!r}")
    return name.strip().lower(), value.strip()
