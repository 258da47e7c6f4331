"""`melva report`: what the database holds and how it was read, as one HTML file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from melva_cli import options
from melva_cli.output import say
from melva_core.errors import UsageError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--output",
        metavar="FILE",
        type=Path,
        default=Path("melva-report.html"),
        help="the file to write (default: %(default)s)",
    )
    parser.add_argument("--site", metavar="NAME", help="report on this site alone")
    options.add_project_options(parser)


def main(args: Namespace) -> int:
    from melva_cli.project import config_from, database_from
    from melva_core.report.document import report_html

    config = config_from(args)
    database = database_from(args, config)
    html = report_html(database, args.site, config.sites if config else ())
    try:
        if args.output.exists() and args.output.samefile(database):
            raise UsageError(f"{args.output}: that is the database. Name another file with --output")
        args.output.write_text(html, encoding="utf-8", newline="\n")
    except OSError as error:
        raise UsageError(f"{args.output}: cannot be written: {error.strerror}") from error
    say(f"Wrote {args.output}")
    return 0
