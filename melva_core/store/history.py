"""Replaces rows by their new versions, and keeps the old ones."""

from collections import defaultdict
from datetime import datetime
from itertools import count
from typing import NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.extract.records import MELTED_LAYOUTS
from melva_core.store.diff import StoredRow, content, pair_equal, pair_in_page, stated
from melva_core.store.packing import COLUMNS

# Of a record set. Record sets of one shape share a typed view.
SHAPE = """if(template IS NULL, json_array(layout, caption, columns),
              json_array(layout, caption, columns, template))::VARCHAR"""
_VERSION = pa.schema(COLUMNS["rows"] | {"shape": pa.string(), "row_id": pa.int64()})


class Stamp(NamedTuple):
    """Which run writes, and when."""

    run_id: int
    at: datetime

    @property
    def now(self) -> str:
        """The time, as SQL."""
        return f"TIMESTAMP '{self.at}'"


def add_rows(connection: DuckDBPyConnection, stamp: Stamp, pages: str) -> None:
    """Writes the `new_rows` of extractions that had none, in bulk.

    `pages` is a query for their site, url and extractor.
    """
    connection.execute(
        f"""INSERT INTO _melva.rows BY NAME
            SELECT * EXCLUDE (position) REPLACE ({stamp.now} AS valid_from),
                   position + {_next_id(connection)} AS row_id
            FROM new_rows SEMI JOIN ({pages}) USING (site, url, extractor) ORDER BY position"""
    )


def replace_rows(connection: DuckDBPyConnection, stamp: Stamp, pages: str, *, gone: bool = False) -> None:
    """Replaces the current rows of these extractions by their `new_rows`, or if `gone` by none.

    A row that only moved within its page keeps its `row_id` and its `valid_from`.
    """
    chosen = f"SEMI JOIN ({pages}) USING (site, url, extractor)"
    stored, arrived = (
        f"FROM _melva.rows {chosen} WHERE valid_to IS NULL",
        f"FROM new_rows {chosen} WHERE {not gone}",
    )
    captions = _set_lasting_aside(connection, stored, arrived)
    stored += " AND row_id NOT IN (SELECT row_id FROM lasting)"
    arrived += " AND position NOT IN (SELECT position FROM lasting)"
    old = _by_extraction(connection, stored, "_melva.record_sets")
    new = _by_extraction(connection, arrived, "new_record_sets")
    versions: list[StoredRow] = []
    ids = count(_next_id(connection))
    for extraction in sorted(old.keys() | new.keys()):
        for before, after in pair_in_page(old[extraction], new[extraction], captions[extraction]):
            if before and after:
                _mark_lasting_values(before, after)
                if content(before) == content(after):
                    versions.append(after | {"valid_from": before["valid_from"], "row_id": before["row_id"]})
                    continue
            if before:
                versions.append(before | {"valid_to": stamp.at, "shape": before["set_shape"]})
            if after:
                versions.append(after | {"valid_from": stamp.at, "row_id": next(ids)})
    connection.register("versions", pa.Table.from_pylist(versions, _VERSION))
    connection.execute(
        f"""DELETE FROM _melva.rows old USING ({pages}) new WHERE valid_to IS NULL
                AND old.site = new.site AND old.url = new.url AND old.extractor = new.extractor;
            INSERT INTO _melva.rows BY NAME FROM versions;
            INSERT INTO _melva.rows BY NAME SELECT * EXCLUDE (position, caption) FROM lasting"""
    )


def _set_lasting_aside(
    connection: DuckDBPyConnection, stored: str, arrived: str
) -> dict[tuple[str, ...], set[str | None]]:
    """Puts the rows that came just as they are stored into `lasting`. Gives their captions by extraction.

    They are nearly all of a large page, and need no pairing in Python. The values of a melted row do.
    """
    same = "site, url, extractor, caption, layout, label, key, said"

    def numbered(rows: str, record_sets: str) -> str:
        return f"""SELECT *, [(f.name, f.text) FOR f IN fields] AS said,
                          row_number() OVER (PARTITION BY {same} ORDER BY set_index, row_index) AS nth
                   FROM ({rows}) JOIN (SELECT site, url, extractor, set_index, caption FROM {record_sets})
                   USING (site, url, extractor, set_index) WHERE layout NOT IN {MELTED_LAYOUTS}"""

    equal = " AND ".join(f"new.{name} IS NOT DISTINCT FROM old.{name}" for name in (*same.split(", "), "nth"))
    captions: dict[tuple[str, ...], set[str | None]] = defaultdict(set)
    for *extraction, caption in connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE lasting AS
                SELECT new.* EXCLUDE (said, nth) REPLACE (old.valid_from AS valid_from), old.row_id
                FROM ({numbered(arrived, "new_record_sets")}) new
                JOIN ({numbered(stored, "_melva.record_sets")}) old ON {equal} ORDER BY position;
            SELECT DISTINCT site, url, extractor, caption FROM lasting"""
    ).fetchall():
        captions[tuple(extraction)].add(caption)
    return captions


def _next_id(connection: DuckDBPyConnection) -> int:
    [(last,)] = connection.execute("SELECT coalesce(max(row_id), 0) FROM _melva.rows").fetchall()
    return int(last) + 1


def _mark_lasting_values(before: StoredRow, after: StoredRow) -> None:
    """Sets `since` and `kept` on the values of a matrix or an entity that go on in its next version."""
    if before["layout"] in MELTED_LAYOUTS and before["label"] == after["label"]:
        same, _, _ = pair_equal(
            stated(before), stated(after), lambda field: (field["heading"] or field["name"], field["text"])
        )
        for old, new in same:
            old["kept"], new["since"] = True, old["since"] or before["valid_from"]


def _by_extraction(
    connection: DuckDBPyConnection, rows: str, record_sets: str
) -> dict[tuple[str, str, str], list[StoredRow]]:
    groups: dict[tuple[str, str, str], list[StoredRow]] = defaultdict(list)
    table: pa.Table = connection.sql(
        f"""FROM ({rows}) LEFT JOIN (
                SELECT site, url, extractor, set_index, caption, {SHAPE} AS set_shape FROM {record_sets})
            USING (site, url, extractor, set_index) ORDER BY set_index, row_index"""
    ).to_arrow_table()
    for row in table.to_pylist():
        groups[row["site"], row["url"], row["extractor"]].append(row)
    return groups
