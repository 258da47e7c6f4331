"""`melva sql`: a read-only query."""

from argparse import ArgumentParser, Namespace

from melva_cli.options import add_format_option, add_project_options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", metavar="QUERY", help="one statement in DuckDB's SQL")
    add_project_options(parser)
    add_format_option(parser)


def main(args: Namespace) -> int:
    """Run a read-only query. The typed views are data.NAME, which `melva status` lists. Others include pages,
    tables, records, cells, triples, records_history, triples_history, changes, patterns, problems and runs.
    """
    from melva_cli.output import print_rows
    from melva_cli.project import config_from, database_from
    from melva_core.store.query import run_query

    database = args.db or database_from(args, config_from(args))
    with run_query(database, args.query, parse_json=args.format == "jsonl") as (columns, rows):
        print_rows(columns, rows, args.format)
    return 0
