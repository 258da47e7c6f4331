"""`melva tables`: print the tables of some pages, in this process and with no database."""

from argparse import ArgumentParser, Namespace

from melva_cli import options, reading
from melva_cli.output import Reporter, print_json


def add_arguments(parser: ArgumentParser) -> None:
    reading.add_arguments(parser)


def main(args: Namespace) -> int:
    options.use_one_thread()
    on_problem = Reporter()
    tables = (table for page in reading.pages(args, on_problem, "hint") for table in page.found_tables())
    if args.format == "csv":
        records = (((table.source, table.index), record) for table in tables for record in table.records)
        reading.print_csv(["_source", "_table"], records)
    else:
        for number, table in enumerate(tables):
            if args.format == "jsonl":
                print_json(reading.table_json(table))
                continue
            if number:
                print()
            reading.print_table(table)
    return int(on_problem.failed)
