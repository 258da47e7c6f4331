"""`melva sql`: a read-only query."""

import argparse

from melva_cli.options import add_database_option, add_format_option


def register(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "sql",
        help="query the database",
        description="Run a read-only query. The views are pages, tables, records, cells, rejected_tables,"
        " triples, patterns, problems and runs.",
    )
    parser.add_argument("query", metavar="QUERY", help="one statement in DuckDB's SQL")
    add_database_option(parser)
    add_format_option(parser)


def main(args: argparse.Namespace) -> int:
    from melva_cli.output import print_rows
    from melva_core.store.query import run_query

    with run_query(args.db, args.query, parse_json=args.format == "jsonl") as (columns, rows):
        print_rows(columns, rows, args.format)
    return 0
