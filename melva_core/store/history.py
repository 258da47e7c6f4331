"""Replaces rows by their new versions, keeps the old ones, and logs the changes."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.store.changes import Change, compare, log_changes
from melva_core.store.diff import Row, pair_in_page
from melva_core.store.packing import COLUMNS
from melva_core.store.schema import RECORD

# Of a record set. Record sets of one shape share a typed view.
SHAPE = """if(template IS NULL, json_array(layout, caption, columns),
              json_array(layout, caption, columns, template))::VARCHAR"""
# A card as JSON, as `Fact.to_json` writes it.
CARD = """concat('{', array_to_string([
    concat(to_json(f.name), ': ', if(
        f.cell IS NULL OR f.text IS NULL, coalesce(to_json(f.text)::VARCHAR, 'null'),
        '[' || array_to_string([to_json(g.text)::VARCHAR FOR g IN fields IF g.name = f.name], ', ') || ']'))
    FOR f IN fields IF coalesce(f.cell, 0) = 0], ', '), '}')::JSON"""
_VERSION = pa.schema(COLUMNS["rows"] | {"shape": pa.string()})


class Stamp(NamedTuple):
    """Which run writes, and when."""

    run_id: int
    at: datetime

    @property
    def now(self) -> str:
        """The time, as SQL."""
        return f"TIMESTAMP '{self.at}'"


def add_rows(connection: DuckDBPyConnection, stamp: Stamp, pages: str) -> int:
    """Writes the `new_rows` of extractions that had none, in bulk. Returns the number of changes.

    `pages` is a query for their site, url and extractor.
    """
    added = f"{stamp.run_id} AS run_id, {stamp.now} AS changed_at, site, url, 'added' AS kind"
    rows = f"new_rows SEMI JOIN ({pages}) USING (site, url, extractor)"
    [(count,)] = connection.execute(
        f"""INSERT INTO _melva.rows BY NAME SELECT * EXCLUDE (position) REPLACE ({stamp.now} AS valid_from)
                FROM {rows} ORDER BY position;
            INSERT INTO _melva.changes BY NAME
                SELECT {added}, 'record' AS entity, set_index AS table_index, {RECORD} AS after
                    FROM (SELECT *, unnest(if(layout = 'matrix', fields, fields[1:1])) AS v
                          FROM {rows} WHERE extractor = 'tables')
                    WHERE layout <> 'matrix' OR v.text IS NOT NULL
                UNION ALL BY NAME
                SELECT {added}, 'card' AS entity, {CARD} AS after FROM {rows} WHERE extractor = 'lists'
                UNION ALL BY NAME
                SELECT {added}, 'triple' AS entity, v.name AS relation,
                       json_object('subject', label, 'object', v.text) AS after
                    FROM (SELECT *, unnest(fields) AS v FROM {rows} WHERE extractor = 'triples')"""
    ).fetchall()
    return int(count)


def replace_rows(connection: DuckDBPyConnection, stamp: Stamp, pages: str, *, gone: bool = False) -> int:
    """Replaces the current rows of these extractions by their `new_rows`, or if `gone` by none.

    Returns the number of changes. A row that only moved keeps its `valid_from`, and is no change.
    """
    chosen = f"SEMI JOIN ({pages}) USING (site, url, extractor)"
    old = _by_extraction(
        connection, f"FROM _melva.rows {chosen} WHERE valid_to IS NULL", "_melva.record_sets"
    )
    new = _by_extraction(connection, f"FROM new_rows {chosen} WHERE {not gone}", "new_record_sets")
    versions: list[Row] = []
    changes: list[Change] = []
    for extraction in sorted(old.keys() | new.keys()):
        for before, after in pair_in_page(old[extraction], new[extraction]):
            found = list(compare(before, after))
            changes += found
            if before and found:
                versions.append(before | {"valid_to": stamp.at, "shape": before["set_shape"]})
            if after:
                versions.append(
                    after | {"valid_from": before["valid_from"] if before and not found else stamp.at}
                )
    connection.register("versions", pa.Table.from_pylist(versions, _VERSION))
    connection.execute(
        f"""DELETE FROM _melva.rows old USING ({pages}) new WHERE valid_to IS NULL
                AND old.site = new.site AND old.url = new.url AND old.extractor = new.extractor;
            INSERT INTO _melva.rows BY NAME FROM versions"""
    )
    log_changes(connection, *stamp, changes)
    return len(changes)


def _by_extraction(
    connection: DuckDBPyConnection, rows: str, record_sets: str
) -> dict[tuple[str, str, str], list[Row]]:
    groups: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
    table: pa.Table = connection.sql(
        f"""FROM ({rows}) LEFT JOIN (
                SELECT site, url, extractor, set_index, caption, {SHAPE} AS set_shape FROM {record_sets})
            USING (site, url, extractor, set_index) ORDER BY set_index, row_index"""
    ).to_arrow_table()
    for row in table.to_pylist():
        groups[row["site"], row["url"], row["extractor"]].append(row)
    return groups
