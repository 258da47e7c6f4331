"""`melva read`: print all that some pages hold, in this process and with no database."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

from melva_cli import options, reading
from melva_cli.output import Reporter, counted, inert, print_json, print_rows
from melva_core.extract.records import card_record

if TYPE_CHECKING:
    from melva_core.extract.lists.stages import FoundList
    from melva_core.pipeline.batch import Item


def add_arguments(parser: ArgumentParser) -> None:
    reading.add_arguments(parser)
    options.add_text_option(parser)
    options.add_crawl_options(parser, depth=False)


def main(args: Namespace) -> int:
    options.use_one_thread()
    on_problem = Reporter()
    pages = reading.pages(args, on_problem, "every")
    if args.format == "csv":
        reading.print_csv(["_source", "_from"], (record for page in pages for record in _records(page)))
    else:
        for number, page in enumerate(pages):
            if args.format == "jsonl":
                print_json(_page_json(page))
                continue
            if number:
                print()
            _print_page(page)
    return int(on_problem.failed)


def _page_json(page: "Item") -> dict[str, object]:
    lists = [
        {
            "main": each.main,
            "caption": each.records.caption,
            "confidence": round(each.records.confidence, 3),
            "records": list(map(card_record, each.records.rows)),
        }
        for each in page.lists
    ]
    item = _item(page) or None
    tables = list(map(reading.table_json, page.found_tables()))
    return {"source": page.url, "next_page": page.next_page, "item": item, "tables": tables, "lists": lists}


def _item(page: "Item") -> dict[str, object]:
    facts = (page.facts or {}).items()
    return {key: value if isinstance(value, str) else list(value) for key, (value, *_) in facts}


def _records(page: "Item") -> Iterator[tuple[tuple[str, str], Mapping[str, object]]]:
    """Those that a run would store. Other lists would bury them in columns."""
    if page.facts:
        yield (page.url, "item"), _item(page)
    for found in page.record_sets.get("lists", ()):
        yield from (((page.url, f"list {found.index}"), card_record(row)) for row in found.rows)
    for table in page.found_tables():
        yield from (((page.url, f"table {table.index}"), record) for record in table.records)


def _print_page(page: "Item") -> None:
    tables = page.found_tables()
    parts = [partial(_print_item, page)] if page.facts else []
    parts += (partial(_print_list, page.url, each) for each in page.lists)
    parts += (partial(reading.print_table, table) for table in tables)
    for number, print_part in enumerate(parts):
        if number:
            print()
        print_part()
    if not parts:
        print(inert(f"{page.url}: no item, list or table"))
    if page.next_page:
        print(inert(f"Next page: {page.next_page}"))


def _print_item(page: "Item") -> None:
    print(inert(f"{page.url}, item"))
    print_rows(("key", "value"), _item(page).items(), "table")


def _print_list(source: str, found: "FoundList") -> None:
    records = found.records
    caption = f": {records.caption}" if records.caption else ""
    about = (
        f"{'main, ' if found.main else ''}{counted(len(records.rows), 'record')}, {records.confidence:.2f}"
    )
    print(inert(f"{source}, list {records.index}{caption} ({about})"))
    print_rows(records.columns, (list(card_record(row).values()) for row in records.rows), "table")
