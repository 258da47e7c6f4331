"""Brings a database or a load package of an earlier format to the present one.

Those of format 1 hold the same tables, so both are converted by the same queries, over relations named
`old_NAME`.
"""

import json
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby, islice, pairwise
from operator import itemgetter
from typing import Any

import duckdb
import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.store import package, schema
from melva_core.store.package import Event, Tables
from melva_core.store.packing import COLUMNS

OldRow = dict[str, Any]

_REPLACED = (
    *("sites", "deliveries", "visits", "pages", "tables", "records", "traces", "readings", "extractions"),
    *("triples", "views", "view_columns"),
)
_CHUNK_ROWS = 20_000
_NOT_READ = " was not read"  # For a break of format 2, which has no reason.
_COLUMNS_OF_FORMAT_3 = {
    "sites": ["logged_run BIGINT", "signs_misled BOOLEAN"],
    "addresses": ["signs VARCHAR"],
    "runs": ["reader VARCHAR", "skipped_pages BIGINT DEFAULT 0"],
    "problems": ["loss VARCHAR"],
    "pages": [
        "next_link VARCHAR",
        "served_at TIMESTAMP",
        "feed BLOB",
        "look VARCHAR",
        "paging_headers VARCHAR",
    ],
    "leads": [
        *("canonical VARCHAR", "listed BLOB", "table_index INTEGER"),
        "counts STRUCT(number BIGINT, plainness INTEGER, wording VARCHAR)[]",
        *("item_names VARCHAR[]", "is_data BOOLEAN", "is_guess BOOLEAN"),
    ],
    "extractions": ["content_in BIGINT"],
    "followed": ["record VARCHAR"],
    "rows": ["row_id BIGINT", "fields.element.type VARCHAR"],
    "views": ["shown_run BIGINT", "language VARCHAR", "first_run BIGINT"],
}

# The new table, the old one that must be there, and the query. No version is current, so all is read again.
_CONVERSIONS = (
    (
        "sites",
        "sites",
        "SELECT key, name, stale, sweep_since AS crawl_since, true AS views_due FROM old_sites",
    ),
    ("packages", "deliveries", "SELECT key, landed_at AS written_at FROM old_deliveries"),
    ("views", "views", "FROM old_views"),
    ("view_columns", "view_columns", "SELECT * EXCLUDE (reader) FROM old_view_columns"),
    ("addresses", "visits", "FROM old_visits"),
    ("decisions", "readings", "SELECT site, family AS template, verdict AS decision FROM old_readings"),
    ("signatures", "traces", "SELECT * RENAME (family AS template, trace AS signature) FROM old_traces"),
    (
        "pages",
        "pages",
        "SELECT * EXCLUDE (extractor, rows_hash), NULL::VARCHAR AS content_language FROM old_pages",
    ),
    (
        "extractions",
        "pages",
        "SELECT site, url, 'tables' AS extractor, '1' AS version, content_hash, rows_hash FROM old_pages",
    ),
    (
        "extractions",
        "extractions",
        """SELECT site, url, 'triples' AS extractor, '1' AS version, NULL::VARCHAR AS content_hash,
                  fingerprint AS rows_hash FROM old_extractions""",
    ),
    (
        "record_sets",
        "tables",
        """WITH labels AS (
               SELECT site, url, table_index, min(record_index) AS first,
                      if(layout = 'matrix', [data->>'column'], json_keys(data)) AS keys
               FROM old_records JOIN old_tables USING (site, url, table_index)
               WHERE valid_to IS NULL GROUP BY site, url, table_index, keys)
           SELECT site, url, 'tables' AS extractor, table_index AS set_index, layout, caption, confidence,
                  coalesce(flatten(list(keys ORDER BY first)), []) AS columns, NULL::VARCHAR AS template
           FROM old_tables LEFT JOIN labels USING (site, url, table_index) GROUP BY ALL ORDER BY ALL""",
    ),
    (
        "record_sets",
        "triples",
        """SELECT site, url, 'triples' AS extractor, 0 AS set_index, 'entity' AS layout,
                  NULL::VARCHAR AS caption,
                  1::DOUBLE AS confidence, list(DISTINCT relation) AS columns, NULL::VARCHAR AS template
           FROM old_triples WHERE valid_to IS NULL GROUP BY site, url""",
    ),
)


def upgrade_database(connection: DuckDBPyConnection, version: int) -> None:
    """Works within the caller's transaction."""
    if version == 1:
        _from_format_1(connection)
    else:
        _add_columns(connection, *_COLUMNS_OF_FORMAT_3)
        connection.execute(
            f"""ALTER TABLE _melva.breaks RENAME failure TO reason;
                ALTER TABLE _melva.breaks ALTER reason TYPE VARCHAR USING unread || '{_NOT_READ}';
                INSERT INTO _melva.extractions {_items_read("_melva.extractions")}"""
        )
    schema.create(connection)
    # Each page is fetched whole once, so that its secrets are masked and its headers are noted.
    connection.execute("UPDATE _melva.addresses SET terms = NULL")
    # No view has a `shown_run`, so the next build finds its versions by going through all the stored runs.
    connection.execute(
        """UPDATE _melva.rows r SET row_id = number
               FROM (SELECT rowid AS place, row_number() OVER (ORDER BY rowid) AS number FROM _melva.rows)
               WHERE r.rowid = place;
           UPDATE _melva.sites SET logged_run = (
               SELECT max(run_id) FROM _melva.runs WHERE status <> 'running' AND name IN sites)"""
    )


def _add_columns(connection: DuckDBPyConnection, *tables: str) -> None:
    for table in tables:
        for column in _COLUMNS_OF_FORMAT_3[table]:
            connection.execute(f"ALTER TABLE _melva.{table} ADD COLUMN {column}")


def _items_read(extractions: str) -> str:
    """A query for the extractions of items, which format 2 counts among those of lists."""
    return f"SELECT * REPLACE ('items' AS extractor) FROM {extractions} WHERE extractor = 'lists'"


def upgrade_package(header: dict[str, Any], tables: Tables) -> tuple[Event | None, Tables]:
    """The event and the tables of a package that an earlier format left in the outbox."""
    if header["format"] == 1:
        event, tables = _package_from_format_1(header["action"], header["details"], tables)
    else:
        for each in header["event"][1].get("breaks", ()) if header["event"] else ():
            each["reason"] = each["unread"] + _NOT_READ
        event = package.event_from(header["event"])
        if "extractions" in tables:
            with duckdb.connect() as connection:
                connection.register("old", tables["extractions"])
                both = connection.sql(f"FROM old UNION ALL {_items_read('old')}").to_arrow_table()
            tables = tables | {"extractions": both}
    return event, {name: _with_all_columns(table, COLUMNS[name]) for name, table in tables.items()}


def _with_all_columns(table: pa.Table, columns: dict[str, pa.DataType]) -> pa.Table:
    for name, kind in columns.items():
        if name not in table.column_names:
            table = table.append_column(name, pa.nulls(len(table), kind))
    return table


def _from_format_1(connection: DuckDBPyConnection) -> None:
    for name in _REPLACED:
        connection.execute(f"CREATE TEMP TABLE old_{name} AS FROM _melva.{name}; DROP TABLE _melva.{name}")
    connection.execute(
        """ALTER TABLE _melva.runs ADD COLUMN cards BIGINT DEFAULT 0;
           ALTER TABLE _melva.view_tables ADD COLUMN extractor VARCHAR DEFAULT 'tables';
           ALTER TABLE _melva.view_tables ADD COLUMN digest UBIGINT"""
    )
    _add_columns(connection, "runs", "problems")
    schema.create_tables(connection)
    for name, table in _converted(connection, set(_REPLACED)):
        connection.register("converted", table)
        connection.execute(f"INSERT INTO _melva.{name} BY NAME FROM converted")
    for (view_id,) in connection.execute("SELECT view_id FROM old_views").fetchall():
        # The next build fills it. Until then, it lets the view be renamed or kept as it is.
        connection.execute(
            f"""CREATE TABLE _melva.history_{view_id:d} AS
                SELECT *, NULL::TIMESTAMP AS valid_from, NULL::TIMESTAMP AS valid_to
                FROM _melva.rows_{view_id:d} LIMIT 0"""
        )
    # An ended row's caption was not kept, so that of the table in its place stands in.
    connection.execute(
        """UPDATE _melva.rows r SET shape = json_array(
               layout,
               (SELECT max(caption) FROM old_tables t
                WHERE (t.site, t.url, t.table_index) = (r.site, r.url, r.set_index)),
               [f.name FOR f IN fields])
           WHERE valid_to IS NOT NULL"""
    )


def _package_from_format_1(action: str, details: dict[str, Any], old: Tables) -> tuple[Event | None, Tables]:
    event = _event(action, details, old)
    tables = {name: old[name] for name in COLUMNS.keys() & old.keys() - {"pages", "extractions"}}
    with duckdb.connect() as connection:
        for name, table in old.items():
            if name in ("records", "triples"):
                for column in ("valid_from", "valid_to"):
                    table = table.append_column(column, pa.nulls(len(table), pa.timestamp("us")))
            connection.register(f"old_{name}", table)
        for name, table in _converted(connection, old.keys() - {"readings"}):
            tables[name] = pa.concat_tables([tables[name], table]) if name in tables else table
    if "pages" in old:
        tables["pages"] = tables["pages"].select(
            [n for n in COLUMNS["pages"] if n in tables["pages"].column_names]
        )
        tables["extractions"] = tables["extractions"].append_column("language", old["pages"]["language"])
    elif "extractions" in old:
        languages = pa.nulls(len(old["extractions"]), pa.string())
        tables["extractions"] = tables["extractions"].append_column("language", languages)
    if details.get("again"):  # These pages were stored already.
        tables.pop("pages", None)
    return event, {name: table for name, table in tables.items() if len(table)}


def _event(action: str, details: dict[str, Any], old: Tables) -> Event | None:
    match action, details:
        case "open", _:
            return package.RunStarted(**details)
        case "close", _:
            return package.RunEnded(**details)
        case "sweep", {"site": site, "since": None}:
            return package.CrawlEnded(site, details.get("retention_days"))
        case "sweep", {"site": site, "since": since}:
            return package.CrawlStarted(site, datetime.fromisoformat(since))
        case "readings", {"site": site}:
            decisions = {row["family"]: row["verdict"] for row in old["readings"].to_pylist()}
            return package.TemplatesDecided(site, decisions)
        case "triples", {"stale": stale}:
            return package.PatternsChecked(*next(iter(stale.items())))
        case "views", {"site": site, "settings": settings}:
            return package.ViewsRequested(site, settings and json.dumps(settings))
    return None


def _converted(connection: DuckDBPyConnection, present: set[str]) -> Iterator[tuple[str, pa.Table]]:
    for name, source, query in _CONVERSIONS:
        if source in present:
            yield name, connection.sql(query).to_arrow_table()
    for source, convert in (("records", _table_rows), ("triples", _entity_rows)):
        rows = convert(connection) if source in present else iter(())
        while chunk := list(islice(rows, _CHUNK_ROWS)):
            yield "rows", pa.Table.from_pylist(chunk, pa.schema(COLUMNS["rows"]))


def _table_rows(connection: DuckDBPyConnection) -> Iterator[OldRow]:
    # The layout of a table that has since changed is not known, but a matrix shows in its keys.
    query = """SELECT * EXCLUDE (layout, caption, confidence), table_index AS set_index,
                      if(valid_to IS NULL, layout, NULL) AS layout
               FROM old_records LEFT JOIN old_tables USING (site, url, table_index)
               ORDER BY site, url, table_index, record_index"""
    for _, records in groupby(_dicts(connection, query), itemgetter("site", "url", "set_index")):
        by_label: dict[str, list[OldRow]] = {}
        for record in records:
            data = json.loads(record["data"])
            is_melted = list(data) == ["row", "column", "value"] and all(data.values())
            if is_melted and record["layout"] in ("matrix", None):
                value = {"name": data["column"], "heading": data["column"], "text": data["value"]}
                by_label.setdefault(data["row"], []).append(record | value)
            else:
                fields = [
                    {"name": name, "text": text, "links": [], "kept": False} for name, text in data.items()
                ]
                place = {"extractor": "tables", "layout": record["layout"] or "horizontal"}
                yield record | place | {"row_index": record["record_index"], "fields": fields}
        for label, values in by_label.items():
            place = {"extractor": "tables", "layout": "matrix", "label": label, "key": label}
            for version in _versions(values):
                for line in _lines(version["fields"]):
                    yield version | place | {"row_index": line[0]["record_index"], "fields": line}


def _entity_rows(connection: DuckDBPyConnection) -> Iterator[OldRow]:
    query = """SELECT *, relation AS name, object AS text
               FROM (SELECT *, row_number() OVER () AS n FROM old_triples)
               ORDER BY site, url, subject, n"""
    for (_, url, subject), values in groupby(_dicts(connection, query), itemgetter("site", "url", "subject")):
        place = {"extractor": "triples", "set_index": 0, "layout": "entity", "row_index": 0}
        yield from (version | place | {"label": subject, "key": url} for version in _versions(list(values)))


def _versions(values: list[OldRow]) -> Iterator[OldRow]:
    """The versions of one row, from values that each have a time of their own. One begins at each change."""
    moments = sorted({value[end] for value in values for end in ("valid_from", "valid_to") if value[end]})
    for start, end in pairwise([*(moments or [None]), None]):
        fields: list[OldRow] = [
            value | {"links": [], "since": value["valid_from"], "kept": value["valid_to"] != end}
            for value in values
            if start is None or value["valid_from"] <= start < (value["valid_to"] or datetime.max)
        ]
        if fields:
            yield values[0] | {"fields": fields, "valid_from": start, "valid_to": end}


def _lines(fields: list[OldRow]) -> list[list[OldRow]]:
    """Splits the values of matrix rows that share a label: a new row begins where a column comes again."""
    lines: list[dict[str, OldRow]] = [{}]
    for field in fields:
        if field["name"] in lines[-1]:
            lines.append({})
        lines[-1][field["name"]] = field
    return [list(line.values()) for line in lines]


def _dicts(connection: DuckDBPyConnection, query: str) -> Iterator[OldRow]:
    table: pa.Table = connection.sql(query).to_arrow_table()
    for batch in table.to_batches(_CHUNK_ROWS):
        yield from batch.to_pylist()
