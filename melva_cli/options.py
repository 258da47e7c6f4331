"""The options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import get_args

from melva_cli.output import Format
from melva_core.settings import Method, RenderMode, Settings
from melva_core.validation import GENETIC_NAMES, parse_settings


def add_extraction_options(parser: ArgumentParser) -> None:
    """An option that is not given stays None, so that the defaults live in `Settings` alone."""
    group = parser.add_argument_group("extraction")
    group.add_argument("--site", metavar="NAME", help="treat all sources as one site of this name")
    group.add_argument(
        "--render",
        choices=get_args(RenderMode),
        help="when to use Chromium (default: auto, for pages whose scripts build the content)",
    )
    group.add_argument("--chromium", metavar="PATH", help="the browser to use (default: the one on PATH)")
    group.add_argument("--method", choices=get_args(Method), help="paper is the published method")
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


def settings_from(args: Namespace) -> Settings:
    given = {name: getattr(args, name) for name in ("render", "chromium", "method", "keep_hidden")}
    given["genetic"] = dict(args.genetic or ())
    return parse_settings({name: value for name, value in given.items() if value is not None})


def add_database_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--db", metavar="FILE", type=Path, default="melva.duckdb", help="the database (default: %(default)s)"
    )


def add_format_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=get_args(Format), default="table", help="how to print (default: %(default)s)"
    )


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write NAME=VALUE, such as ngen=20, not {text!r}")
    return name.strip().lower(), value.strip()
