"""`melva export`: a view, a query or all typed views, as files for other tools."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from melva_cli.options import add_project_options
from melva_cli.output import counted, say_lines
from melva_core.errors import UsageError
from melva_core.export.formats import FileFormat, export, format_of


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source", metavar="VIEW_OR_QUERY", nargs="?", help="such as data.fleet, triples, or a SELECT"
    )
    parser.add_argument("file", metavar="FILE", nargs="?", help="where to write; - is standard output")
    parser.add_argument("--output", metavar="FILE", help="the same as FILE")
    parser.add_argument("--all", metavar="FOLDER", type=Path, help="write every typed view, a file for each")
    parser.add_argument(
        "--format",
        choices=get_args(FileFormat),
        help="default: by the file's suffix, csv for -, parquet for --all",
    )
    add_project_options(parser)


def main(args: Namespace) -> int:
    """Write a view or a read-only query to a file, whole or not at all, or every typed view to a folder."""
    from melva_cli.project import config_from, database_from
    from melva_core.export.destination import whole_file

    if args.all and (args.source or args.output):
        raise UsageError("--all FOLDER writes every typed view, so it takes no view, query or FILE")
    if not (args.all or args.source):
        raise UsageError("name a view or a query, or give --all FOLDER")
    target = args.all or _target(args)
    database = args.db or database_from(args, config_from(args))
    if args.all:
        return _export_all(database, args.all, args.format or "parquet")
    if target is None:
        if args.format == "parquet" and sys.stdout.isatty():
            raise UsageError("Parquet is not for a terminal. Name a FILE, or redirect the output")
        export(database, args.source, args.format or "csv", sys.stdout.buffer)
        return 0
    with whole_file(target, database) as file:
        count = export(database, args.source, args.format or format_of(target), file)
    say_lines([f"Wrote {counted(count, 'row')} to {target}."])
    return 0


def _export_all(database: Path, folder: Path, format: FileFormat) -> int:
    from melva_core.export.folder import export_views

    views = export_views(database, folder, format)
    notes = [f"note: data.{each.view} has its last good rows: {each.stale}" for each in views if each.stale]
    rows = counted(sum(each.rows for each in views), "row")
    say_lines([*notes, f"Wrote {counted(len(views), 'view')}, with {rows}, to {folder}."])
    return 0


def _target(args: Namespace) -> Path | None:
    """None is standard output."""
    if args.file and args.output:
        raise UsageError("give FILE or --output, not both")
    name = args.file or args.output
    if not name and not args.format:
        raise UsageError("name a FILE to write, such as out.parquet, or - for standard output")
    return Path(name) if name and name != "-" else None
