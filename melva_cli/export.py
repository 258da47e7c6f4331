"""`melva export`: a view or query, as a file for other tools."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from melva_cli.options import add_project_options
from melva_cli.output import counted, say_lines
from melva_core.errors import UsageError
from melva_core.export.formats import FileFormat, export, format_of


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="VIEW_OR_QUERY", help="such as data.fleet, triples, or a SELECT")
    parser.add_argument("file", metavar="FILE", nargs="?", help="where to write; - is standard output")
    parser.add_argument("--output", metavar="FILE", help="the same as FILE")
    parser.add_argument(
        "--format", choices=get_args(FileFormat), help="default: by the file's suffix, and csv for -"
    )
    add_project_options(parser)


def main(args: Namespace) -> int:
    """Write a view or a read-only query to a file, whole or not at all."""
    from melva_cli.project import config_from, database_from
    from melva_core.export.destination import whole_file

    target = _target(args)
    database = args.db or database_from(args, config_from(args))
    if target is None:
        if args.format == "parquet" and sys.stdout.isatty():
            raise UsageError("Parquet is not for a terminal. Name a FILE, or redirect the output")
        export(database, args.source, args.format or "csv", sys.stdout.buffer)
        return 0
    with whole_file(target, database) as file:
        count = export(database, args.source, args.format or format_of(target), file)
    say_lines([f"Wrote {counted(count, 'row')} to {target}."])
    return 0


def _target(args: Namespace) -> Path | None:
    """None is standard output."""
    if args.file and args.output:
        raise UsageError("give FILE or --output, not both")
    name = args.file or args.output
    if not name and not args.format:
        raise UsageError("name a FILE to write, such as out.parquet, or - for standard output")
    return Path(name) if name and name != "-" else None
