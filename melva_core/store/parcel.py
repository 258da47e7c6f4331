"""A batch's rows as Arrow tables. Workers pack them, so that the one writer only has to copy."""

import json
import marshal
from collections.abc import Container, Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from melva_core.document.page import Page
from melva_core.store.blobs import Blobs, digest

if TYPE_CHECKING:
    from melva_core.extract.tables.stages import PageTables

Row = tuple[Any, ...]

_TEXT, _INT = pa.string(), pa.int32()
_PAGE = {"site": _TEXT, "url": _TEXT}
_TABLE = _PAGE | {"table_index": _INT}
_PAGE_COLUMNS = _PAGE | {
    "status": _INT,
    "fetched_at": pa.timestamp("us"),
    "content_type": _TEXT,
    "language": _TEXT,
    "body_hash": _TEXT,
    "snapshot_hash": _TEXT,
    "stylesheets": pa.list_(pa.struct({"url": _TEXT, "hash": _TEXT})),
    "content_hash": _TEXT,
    "extractor": _TEXT,
    "rows_hash": _TEXT,
    "unrendered": pa.bool_(),  # Chromium was needed, and failed.
}
_ROW_COLUMNS = {
    "tables": _TABLE | {"layout": _TEXT, "caption": _TEXT, "confidence": pa.float64()},
    "records": _TABLE | {"record_index": _INT, "data": _TEXT},
    "cells": _TABLE
    | dict.fromkeys(("cell_index", "row_index", "col_index", "row_span", "col_span"), _INT)
    | {"text": _TEXT, "role": _TEXT, "links": pa.list_(_TEXT)},
    "rejections": _TABLE | {"reason": _TEXT},
    "traces": _TABLE | {"family": _TEXT, "content": _TEXT, "claims": pa.bool_(), "trace": _TEXT},
}


ROW_TABLES = tuple(_ROW_COLUMNS)
Parcel = dict[str, pa.Table]  # By the name of the private table that each lands in, and with its columns.


def content_hash(page: Page) -> str:
    """Of all that extraction reads."""
    snapshot = (page.snapshot or "").encode(errors="surrogatepass")
    parts = [
        page.body,
        snapshot,
        (page.content_type or "").encode(),
        *(sheet for _, sheet in page.stylesheets),
    ]
    return digest("".join(map(digest, parts)).encode())


def pack(
    results: Iterable[tuple[Page, "PageTables"]],
    extractor: str,
    fetched_at: datetime,
    unrendered: Container[str] = (),
) -> Parcel:
    """Pack one site's pages with their rows. `extractor` names the code and settings that read them."""
    # A page that failed is left out, so that its last good rows stay.
    by_address: dict[Row, tuple[Page, PageTables]] = {}
    for page, read in results:
        if not read.failed:
            by_address.setdefault((encodable(page.site), encodable(page.url)), (page, read))
    blobs = Blobs()
    pages: list[Row] = []
    rows: dict[str, list[Row]] = {name: [] for name in _ROW_COLUMNS}
    for key, (page, read) in by_address.items():
        found = _rows_of(read)
        for name, new in found.items():
            rows[name].extend(key + row for row in new)
        rows_hash = digest(marshal.dumps(found, 2))  # Version 2 writes equal values alike, and quickly.
        described = (200, fetched_at, page.content_type, read.language)
        identity = (
            content_hash(page),
            extractor,
            rows_hash,
            page.url in unrendered,
        )
        pages.append((*key, *described, *_contents_of(page, blobs), *identity))
    tables = {name: to_arrow(rows[name], columns) for name, columns in _ROW_COLUMNS.items()}
    return {"pages": to_arrow(pages, _PAGE_COLUMNS), "blobs": blobs.to_arrow(), **tables}


def in_order(rows: pa.Table) -> pa.Table:
    """With a column `position`. A join may shuffle rows, and people expect the order of the page."""
    return rows.append_column("position", pa.arange(0, len(rows)))


def encodable(text: str) -> str:
    """Replace lone surrogates, which a script can write and UTF-8 cannot hold, as a browser shows them."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _contents_of(page: Page, blobs: Blobs) -> Row:
    snapshot = None if page.snapshot is None else blobs.add(page.snapshot.encode(errors="surrogatepass"))
    sheets = [{"url": encodable(url), "hash": blobs.add(sheet)} for url, sheet in page.stylesheets]
    return blobs.add(page.body), snapshot, sheets


def _rows_of(read: "PageTables") -> dict[str, list[Row]]:
    return {
        "tables": [(table.index, table.layout, table.caption, table.confidence) for table in read.tables],
        "records": [
            (table.index, index, json.dumps(record, ensure_ascii=False))
            for table in read.tables
            for index, record in enumerate(table.records)
        ],
        "cells": [
            (table.index, c.index, c.row, c.col, c.rowspan, c.colspan, c.text, c.role, c.links)
            for table in read.tables
            for c in table.cells
        ],
        "rejections": [(rejection.index, rejection.reason) for rejection in read.rejections],
        "traces": [
            (t.table, t.template, t.content, t.claim is not None, t.to_json()) for t in read.signatures
        ],
    }


def to_arrow(rows: Sequence[Row], columns: dict[str, pa.DataType]) -> pa.Table:
    schema = pa.schema(columns)
    if not rows:
        return schema.empty_table()
    values = zip(*rows, strict=True)
    arrays = [_to_array(column, kind) for column, kind in zip(values, schema.types, strict=True)]
    return pa.Table.from_arrays(arrays, schema=schema)


def _to_array(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:  # Rare, so it is not looked for in every cell beforehand.
        return pa.array([_mended(value) for value in values], kind)


def _mended(value: Any) -> Any:
    if isinstance(value, tuple):
        return [encodable(link) for link in value]
    return value and encodable(value)
