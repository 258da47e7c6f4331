"""Turns pages and their record sets into Arrow tables. Workers do it, so that the one writer only copies."""

import hashlib
import marshal
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from melva_core.errors import Problem
from melva_core.extract.records import RecordSet
from melva_core.store.package import Counts, Tables, utc_now

if TYPE_CHECKING:
    from melva_core.document.page import Page
    from melva_core.extract.lists.stages import FoundList
    from melva_core.extract.tables.stages import PageTables

Tuples = dict[str, list[tuple[Any, ...]]]  # Rows by the name of their table, before they become Arrow.

_TEXT, _INT, _REAL, _FLAG, _TIME = pa.string(), pa.int32(), pa.float64(), pa.bool_(), pa.timestamp("us")
_TEXTS = pa.list_(_TEXT)
_PAGE = {"site": _TEXT, "url": _TEXT}
_SET = _PAGE | {"extractor": _TEXT, "set_index": _INT, "layout": _TEXT}
_TABLE = _PAGE | {"table_index": _INT}
_FIELD = pa.struct(
    {"name": _TEXT, "text": _TEXT, "links": _TEXTS, "cell": _INT, "heading": _TEXT, "xpath": _TEXT}
    | {"confidence": _REAL, "round": _INT, "pattern_index": _INT}
    | {"datetime": _TEXT, "type": _TEXT}  # So far, the fields of a `Value`.
    | {"model": _TEXT, "record_index": _INT, "since": _TIME, "kept": _FLAG}
)

# The tables of a load package. Most have the name and the columns of a table in tables.sql.
COLUMNS: dict[str, dict[str, pa.DataType]] = {
    "pages": _PAGE
    | {"fetched_at": _TIME, "content_type": _TEXT, "body_hash": _TEXT, "snapshot_hash": _TEXT}
    | {"stylesheets": pa.list_(pa.struct({"url": _TEXT, "hash": _TEXT})), "content_hash": _TEXT}
    | {"content_language": _TEXT, "next_link": _TEXT, "served_at": _TIME, "paging_headers": _TEXT}
    | {"unrendered": _FLAG},  # Chromium was needed, and failed.
    "blobs": {"hash": _TEXT, "size": pa.int64(), "zstd": pa.large_binary()},
    "extractions": _PAGE
    | dict.fromkeys(("extractor", "version", "content_hash", "rows_hash", "language"), _TEXT),
    "record_sets": _SET | {"caption": _TEXT, "confidence": _REAL, "columns": _TEXTS, "template": _TEXT},
    "rows": _SET
    | {"row_index": _INT, "label": _TEXT, "key": _TEXT}
    | {"label_links": _TEXTS, "label_datetime": _TEXT, "footer": _TEXT, "fields": pa.list_(_FIELD)}
    | {"valid_from": _TIME, "valid_to": _TIME},
    "cells": _TABLE
    | dict.fromkeys(("cell_index", "row_index", "col_index", "row_span", "col_span"), _INT)
    | {"text": _TEXT, "role": _TEXT, "links": _TEXTS},
    "rejections": _TABLE | {"reason": _TEXT},
    "signatures": _TABLE | {"template": _TEXT, "content": _TEXT, "claims": _FLAG, "signature": _TEXT},
    "items": _PAGE | {"type": _TEXT, "keys": _TEXTS},
    "list_signatures": _PAGE
    | {"template": _TEXT, "claims": _FLAG, "likeness": _TEXT, "reading": _TEXT}
    | {"cards": _INT, "size": _INT, "zstd": pa.large_binary()},
    "blanks": _PAGE | {"extractor": _TEXT, "blank": _TEXT},
    "own_matches": _PAGE
    | {"extractor": _TEXT, "set_index": _INT, "definition": _TEXT}
    | dict.fromkeys(("records", "found", "several"), _INT)
    | {"replaces": _FLAG},
    "addresses": _PAGE
    | {"depth": _INT}
    | dict.fromkeys(("page_url", "etag", "last_modified", "terms"), _TEXT)
    | {"checked_at": _TIME, "gone_since": _TIME, "fingerprint": _TEXT},
    "signs": _PAGE | {"checked_at": _TIME, "signs": _TEXT},  # Of addresses.
    "traits": _PAGE
    | {"ending": pa.int8(), "failed_requests": _TEXTS, "feed": pa.large_binary(), "look": _TEXT},
    "leads": _PAGE
    | {"content_hash": _TEXT, "next_page": _TEXT, "control": _TEXT, "is_listing": _FLAG}
    | {"records": pa.binary(), "items": _TEXTS, "canonical": _TEXT}
    | {"listed": pa.binary(), "table_index": _INT}
    | {"counts": pa.list_(pa.struct({"number": pa.int64(), "plainness": _INT, "wording": _TEXT}))}
    | {"item_names": _TEXTS, "is_data": _FLAG, "is_guess": _FLAG},
    "listings": _TABLE
    | {"pages": _INT, "had_last_page": _FLAG, "found": _INT, "repeats": _INT, "listed": pa.large_binary()}
    | {"stated": pa.int64(), "wording": _TEXT, "complete": _FLAG, "start": _TEXT},
    "followed": _PAGE | {"listing": _TEXT, "page_number": _INT, "record": _TEXT},
    "unlisted": _PAGE,  # No listing leads to them any more, whatever they answer.
    "stale": _PAGE | {"stale": _TEXT},
    "unchanged": _PAGE,
    "gone": _PAGE,
    "problems": _PAGE | {"stage": _TEXT, "message": _TEXT, "failure": _FLAG, "loss": _TEXT},
}


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Packer:
    """Collects the rows of a batch."""

    def __init__(self) -> None:
        self._rows: Tuples = {}
        self._hashes: dict[bytes, str] = {}  # Pages share their style sheets.

    def add(self, name: str, rows: Iterable[tuple[Any, ...]]) -> None:
        self._rows.setdefault(name, []).extend(rows)

    def add_page(self, page: "Page", content: str, *, unrendered: bool = False) -> None:
        """Adds the page itself, so that it can be read again without fetching. `content` is its hash."""
        snapshot = None if page.snapshot is None else self._blob(page.snapshot.encode(errors="surrogatepass"))
        sheets = [(url, self._blob(sheet)) for url, sheet in page.stylesheets]
        stored = (page.content_type, self._blob(page.body), snapshot, sheets, content, page.content_language)
        served = (page.next_link, page.served_at, page.paging_headers)
        self.add("pages", [(page.site, page.url, utc_now(), *stored, *served, unrendered)])

    def add_extraction(
        self, page: "Page", content: str, language: str | None, extractor: str, version: str, found: Tuples
    ) -> None:
        """Adds all that one extractor found on a page. It will replace what that extractor found before."""
        rows_hash = digest(marshal.dumps(found, 2))  # Version 2 writes equal values alike, and quickly.
        self.add("extractions", [(page.site, page.url, extractor, version, content, rows_hash, language)])
        for name, rows in found.items():
            self.add(name, ((page.site, page.url, *row) for row in rows))

    def tables(self) -> Tables:
        return {name: to_arrow(rows, COLUMNS[name]) for name, rows in self._rows.items() if rows}

    def _blob(self, content: bytes) -> str:
        if content not in self._hashes:
            self._hashes[content] = digest(content)
            self.add("blobs", [(self._hashes[content], *_compressed(content))])
        return self._hashes[content]


def record_set_tuples(extractor: str, sets: Sequence[RecordSet], model: str | None = None) -> Tuples:
    """`model` names the patterns that found the values, if any did."""
    found: Tuples = {"record_sets": [], "rows": []}
    for each in sets:
        place, melted = (extractor, each.index, each.layout), count()
        found["record_sets"].append((*place, each.caption, each.confidence, each.columns, each.template))
        for index, row in enumerate(each.rows):
            fields = [
                (*value, model, next(melted) if each.layout == "matrix" and value.text else None, None, False)
                for value in row.values
            ]
            about = (row.label, row.key, row.label_links, row.label_datetime, row.footer)
            found["rows"].append((*place, index, *about, fields, None, None))
    return found


def table_tuples(sets: Sequence[RecordSet], tables: "PageTables") -> Tuples:
    """How a page's tables were read: their cells, and the rejections and signatures."""
    return {
        "cells": [
            (table.index, c.index, c.row, c.col, c.rowspan, c.colspan, c.text, c.role, c.links)
            for table in sets
            for c in table.cells
        ],
        "rejections": [(rejection.index, rejection.reason) for rejection in tables.rejections],
        "signatures": [
            (s.table, s.template, s.content, s.claim is not None, s.to_json()) for s in tables.signatures
        ],
    }


def list_tuples(lists: Iterable["FoundList"]) -> Tuples:
    """How a page's lists were read."""
    rows = []
    for each in (found.signature for found in lists if found.signature):
        about = (each.template.name, each.claims, each.likeness, each.template.reading, len(each.cards))
        rows.append((*about, *_compressed(each.to_json().encode())))
    return {"list_signatures": rows}


def _compressed(content: bytes) -> tuple[int, bytes]:
    """With its size before. DuckDB does not compress long values."""
    return len(content), pa.compress(content, codec="zstd", asbytes=True)


def problem_tables(problems: Sequence[Problem]) -> Tables:
    rows = [(p.site, p.url, p.stage, p.message, p.failure, p.loss) for p in problems]
    return {"problems": to_arrow(rows, COLUMNS["problems"])} if rows else {}


def split(tables: Tables, urls: Collection[str]) -> tuple[Tables, Tables]:
    """All that belongs to these pages, and the rest. An address that leads to none is its own page."""
    wanted = pa.array(list(urls), _TEXT)
    own, rest = {}, {}
    for name, table in tables.items():
        if name == "blobs":  # Pages share them, and each is stored once however often it comes.
            own[name] = rest[name] = table
        else:
            pages = pc.coalesce(table["page_url"], table["url"]) if name == "addresses" else table["url"]
            is_own = pc.is_in(pages, wanted)
            own[name], rest[name] = table.filter(is_own), table.filter(pc.invert(is_own))
    return _filled(own), _filled(rest)


def without_extractor(tables: Tables, extractor: str) -> Tables:
    others = {
        name: table.filter(pc.not_equal(table["extractor"], extractor))
        for name, table in tables.items()
        if "extractor" in table.column_names
    }
    return _filled(tables | others)


def without_addresses(tables: Tables, urls: Collection[str]) -> Tables:
    """Without what became of these addresses, or of the files at them."""
    unwanted = pa.array(list(urls), _TEXT)
    others = {
        name: tables[name].filter(pc.invert(pc.is_in(tables[name]["url"], unwanted)))
        for name in tables.keys() & {"addresses", "gone"}
    }
    return _filled(tables | others)


def read_by(tables: Tables, extractor: str, name: str = "extractions") -> set[str]:
    """The pages that an extractor has read, or that have a row of it in another table."""
    table = tables.get(name) or to_arrow([], COLUMNS[name])
    return set(table.filter(pc.equal(table["extractor"], extractor))["url"].to_pylist())


def without_rows(tables: Tables, extractor: str) -> list[str]:
    """The pages that an extractor has read and found nothing on."""
    return sorted(read_by(tables, extractor) - read_by(tables, extractor, "record_sets"))


def cards_by_page(tables: Tables) -> dict[str, int]:
    """For each page whose lists were read, how many rows they have."""
    rows = tables.get("rows") or to_arrow([], COLUMNS["rows"])
    cards = Counter(rows["url"].filter(pc.equal(rows["extractor"], "lists")).to_pylist())
    return {url: cards[url] for url in read_by(tables, "lists")}


def tallies(tables: Tables) -> dict[str, Counter[str]]:
    """By URL, how many values a page has in each column, which is named `extractor:column`."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    if rows := tables.get("rows"):
        fields = rows["fields"].combine_chunks()
        values = rows.select(["url", "extractor"]).take(pc.list_parent_indices(fields))
        for name in ("name", "text"):
            values = values.append_column(name, pc.struct_field(pc.list_flatten(fields), name))
        for row in values.group_by(["url", "extractor", "name"]).aggregate([("text", "count")]).to_pylist():
            if row["text_count"]:
                found[row["url"]][f"{row['extractor']}:{row['name']}"] = row["text_count"]
    return found


def texts_by_page(tables: Tables, urls: Collection[str]) -> dict[str, set[str]]:
    """For these pages, the values and labels of their tables and lists, in lower case."""
    found: dict[str, set[str]] = defaultdict(set)
    if rows := tables.get("rows"):
        rows = rows.filter(pc.is_in(rows["url"], pa.array(list(urls), _TEXT)))
        parts = rows.filter(pc.not_equal(rows["extractor"], "triples")).to_batches(max_chunksize=1000)
        for row in (row for part in parts for row in part.to_pylist()):
            texts = (field[name] for field in row["fields"] for name in ("name", "text"))
            found[row["url"]].update(text.casefold() for text in (row["label"], *texts) if text)
    return found


def counts_of(tables: Tables) -> Counts:
    def rows(name: str, column: str, *values: str) -> pa.Table:
        table = tables.get(name) or to_arrow([], COLUMNS[name])
        return table.filter(pc.is_in(table[column], pa.array(values)))

    new, unchanged = (len(tables.get(name, ())) for name in ("pages", "unchanged"))
    melted = pc.struct_field(pc.list_flatten(rows("rows", "layout", "matrix")["fields"]), "text")
    whole = rows("rows", "layout", "horizontal", "vertical", "records")
    return Counts(
        pages=new + unchanged,
        unchanged_pages=unchanged,
        extracted=len(rows("extractions", "extractor", "tables")),
        tables=len(rows("record_sets", "extractor", "tables")),
        records=len(whole) + len(melted) - melted.null_count,
        triples=len(pc.list_flatten(rows("rows", "layout", "entity")["fields"])),
    )


def _filled(tables: Tables) -> Tables:
    return {name: table for name, table in tables.items() if len(table)}


def to_arrow(rows: Sequence[tuple[Any, ...]], columns: dict[str, pa.DataType]) -> pa.Table:
    schema = pa.schema(columns)
    if not rows:
        return schema.empty_table()
    try:
        arrays = [pa.array(*pair) for pair in zip(zip(*rows, strict=True), schema.types, strict=True)]
    except UnicodeEncodeError:  # Rare, so it is not looked for in every cell beforehand.
        return to_arrow(encodable(rows), columns)
    return pa.Table.from_arrays(arrays, schema=schema)


def encodable(value: Any) -> Any:
    """Replaces lone surrogates, which a script can write and UTF-8 cannot hold, as a browser shows them."""
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, list):
        return list(map(encodable, value))
    return tuple(map(encodable, value)) if isinstance(value, tuple) else value
