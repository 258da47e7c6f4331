"""Shorthands for writing record sets to a database, as a refresh does, without reading any page."""

import time

import duckdb
import psutil

from melva_core.document.content_hash import content_hash
from melva_core.document.page import Page
from melva_core.extract.records import RecordSet, Row, Value
from melva_core.extract.tables.stages import PageTables
from melva_core.store.package import RunStarted
from melva_core.store.packing import COLUMNS, Packer, record_set_tuples, table_tuples
from melva_core.store.runs import logged_run


def table(*records, index=0, layout="horizontal", **rest):
    rows = tuple(Row(tuple(Value(*field) for field in record.items())) for record in records)
    return RecordSet(index, layout, rows, **rest)


def matrix(columns, *lines, index=0, **rest):
    """Each line is a row's label, and then its values."""
    rows = (
        Row(
            tuple(Value(name, text, heading=name) for name, text in zip(columns, texts, strict=True)),
            label,
            label,
        )
        for label, *texts in lines
    )
    return RecordSet(index, "matrix", tuple(rows), **rest)


def entity(subject, *pairs):
    values = (Value(*pair, xpath="/p", confidence=1.0, round=1, pattern_index=0) for pair in pairs)
    return RecordSet(0, "entity", (Row(tuple(values), subject, "page"),))


def cards(*records):
    rows = (
        Row(tuple(Value(*field) for field in record.items()), key=record.get("link")) for record in records
    )
    return RecordSet(0, "list", tuple(rows), "Stock", template="cards")


def packed(pages, site="ferries", rejections=(), unrendered=False, model="m", language=None):
    """`pages` has the record sets of each URL or Page. The extractors count as having read it."""
    packer = Packer()
    for key, sets in pages.items():
        page = key if isinstance(key, Page) else Page(site, key, ascii((key, sets)).encode())
        content = content_hash(page)
        packer.add_page(page, content, unrendered=unrendered)
        tables = [each for each in sets if each.layout not in ("entity", "list")]
        found = record_set_tuples("tables", tables) | table_tuples(tables, PageTables(rejections=rejections))
        packer.add_extraction(page, content, language, "tables", "v", found)
        if lists := [each for each in sets if each.layout == "list"]:
            packer.add_extraction(page, content, language, "lists", "v", record_set_tuples("lists", lists))
        found = record_set_tuples("triples", [each for each in sets if each.layout == "entity"], model)
        packer.add_extraction(page, content, None, "triples", "v", found)
    return packer.tables()


def opened(database, site="ferries"):
    return logged_run(database, RunStarted("site-refresh", None, {site: site}), lambda *_: None)


def store(database, pages, site="ferries", problems=(), **options):
    """One run that writes these pages. Returns its counts."""
    with opened(database, site) as run:
        run.write(tables=packed(pages, site, **options), problems=problems)
    return run.totals


def wait_until_free(database):
    """A run that pauses lets go of the file. No lock keeps this process from opening it before that."""
    deadline = time.monotonic() + 60
    while str(database.resolve()) in (file.path for file in psutil.Process().open_files()):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def rows(database, query):
    with duckdb.connect(database, read_only=True) as connection:
        return connection.execute(query).fetchall()


def leads(site, url, content, **values):
    """A row for the table of a page's leads."""
    return tuple(
        ({"site": site, "url": url, "content_hash": content} | values).get(n) for n in COLUMNS["leads"]
    )
