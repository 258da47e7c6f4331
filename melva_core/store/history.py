"""Replaces rows by their new versions, keeps the old ones, and logs the changes."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.extract.records import MELTED_LAYOUTS
from melva_core.store.diff import Comparable, pair_equal, pair_rows
from melva_core.store.packing import COLUMNS, to_arrow

Row = dict[str, Any]  # With the columns of `_melva.rows`.
Field = dict[str, Any]  # One of a row's `fields`.

_CHANGE_COLUMNS = dict.fromkeys(("site", "url", "entity", "relation", "kind", "before", "after"), pa.string())
_CHANGE_COLUMNS["table_index"] = pa.int32()


class Stamp(NamedTuple):
    """Which run writes, and when."""

    run_id: int
    at: datetime

    @property
    def now(self) -> str:
        """The time, as SQL."""
        return f"TIMESTAMP '{self.at}'"


class _Fact(NamedTuple):
    """What one line of `changes` is about: a record, or one value of a matrix or an entity."""

    row: Row
    field: Field | None = None

    def to_json(self) -> str:
        row, field = self
        if field is None:
            return json.dumps({each["name"]: each["text"] for each in row["fields"]}, ensure_ascii=False)
        if row["layout"] == "matrix":
            record = {"row": row["label"], "column": field["heading"], "value": field["text"]}
            return json.dumps(record, ensure_ascii=False)
        triple = {"subject": row["label"], "object": field["text"]}
        return json.dumps(triple, ensure_ascii=False, separators=(",", ":"))


_Change = tuple[_Fact | None, _Fact | None]  # Before and after.


def add_rows(connection: DuckDBPyConnection, stamp: Stamp, pages: str) -> int:
    """Writes the `new_rows` of extractions that had none, in bulk. Returns the number of changes.

    `pages` is a query for their site, url and extractor.
    """
    added = f"{stamp.run_id} AS run_id, {stamp.now} AS changed_at, site, url, 'added' AS kind"
    [(count,)] = connection.execute(
        f"""INSERT INTO _melva.rows BY NAME SELECT * EXCLUDE (position) REPLACE ({stamp.now} AS valid_from)
                FROM new_rows SEMI JOIN ({pages}) USING (site, url, extractor) ORDER BY position;
            INSERT INTO _melva.changes BY NAME
                SELECT {added}, 'record' AS entity, table_index, data AS after FROM records_history
                    SEMI JOIN (FROM ({pages}) WHERE extractor = 'tables') USING (site, url)
                    WHERE valid_from = {stamp.now} AND valid_to IS NULL
                UNION ALL BY NAME
                SELECT {added}, 'triple' AS entity, relation,
                       json_object('subject', subject, 'object', object) AS after FROM triples_history
                    SEMI JOIN (FROM ({pages}) WHERE extractor = 'triples') USING (site, url)
                    WHERE valid_from = {stamp.now} AND valid_to IS NULL"""
    ).fetchall()
    return int(count)


def replace_rows(connection: DuckDBPyConnection, stamp: Stamp, pages: str, *, gone: bool = False) -> int:
    """Replaces the current rows of these extractions by their `new_rows`, or if `gone` by none.

    Returns the number of changes. A row that only moved keeps its `valid_from`, and is no change.
    """
    chosen = f"SEMI JOIN ({pages}) USING (site, url, extractor)"
    old = _by_extraction(connection, f"FROM _melva.rows {chosen} WHERE valid_to IS NULL")
    new = _by_extraction(connection, f"FROM new_rows {chosen} WHERE {not gone}")
    versions: list[Row] = []
    changes: list[_Change] = []
    for extraction in sorted(old.keys() | new.keys()):
        for before, after in _successions(old[extraction], new[extraction]):
            found = list(_compare(before, after))
            changes += found
            if before and found:
                versions.append(before | {"valid_to": stamp.at})
            if after:
                versions.append(
                    after | {"valid_from": before["valid_from"] if before and not found else stamp.at}
                )
    connection.register("versions", pa.Table.from_pylist(versions, pa.schema(COLUMNS["rows"])))
    connection.register("new_changes", to_arrow([_logged(*change) for change in changes], _CHANGE_COLUMNS))
    connection.execute(
        f"""DELETE FROM _melva.rows old USING ({pages}) new WHERE valid_to IS NULL
                AND old.site = new.site AND old.url = new.url AND old.extractor = new.extractor;
            INSERT INTO _melva.rows BY NAME FROM versions;
            INSERT INTO _melva.changes BY NAME
                SELECT *, {stamp.run_id} AS run_id, {stamp.now} AS changed_at FROM new_changes"""
    )
    return len(changes)


def _by_extraction(connection: DuckDBPyConnection, query: str) -> dict[tuple[str, str, str], list[Row]]:
    groups: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
    table: pa.Table = connection.sql(f"{query} ORDER BY set_index, row_index").to_arrow_table()
    for row in table.to_pylist():
        groups[row["site"], row["url"], row["extractor"]].append(row)
    return groups


def _successions(old: list[Row], new: list[Row]) -> Iterator[tuple[Row | None, Row | None]]:
    """Each new row after the old one that it continues, if any; then the old rows that are gone."""
    pairs = pair_rows(*([_comparable(*each) for each in enumerate(rows)] for rows in (old, new)))
    predecessors = {after: before for before, after in pairs}
    for position, row in enumerate(new):
        yield old[predecessors[position]] if position in predecessors else None, row
    continued = set(predecessors.values())
    yield from ((row, None) for position, row in enumerate(old) if position not in continued)


def _comparable(position: int, row: Row) -> Comparable:
    fields = [(field["name"], field["text"]) for field in _stated(row)]
    return Comparable(position, row["set_index"], row["key"], frozenset(fields), tuple(fields[:1]))


def _stated(row: Row | None) -> list[Field]:
    """The fields that count. An empty cell of a matrix is no record."""
    if row is None:
        return []
    return [each for each in row["fields"] if each["text"] is not None or row["layout"] not in MELTED_LAYOUTS]


def _compare(before: Row | None, after: Row | None) -> Iterator[_Change]:
    """The changes between two versions of a row. Sets `since` and `kept` on the values that go on."""
    if (before or after or {})["layout"] not in MELTED_LAYOUTS:
        if not (before and after and _comparable(0, before).fields == _comparable(0, after).fields):
            yield _Fact(before) if before else None, _Fact(after) if after else None
        return
    lost, won = _stated(before), _stated(after)
    if before and after:
        same, lost, won = pair_equal(
            lost, won, lambda field: (field["heading"] or field["name"], field["text"])
        )
        if before["label"] == after["label"]:
            for old, new in same:
                old["kept"], new["since"] = True, old["since"] or before["valid_from"]
            same = []
        edited, lost, won = _pair_edited_values(lost, won)
        yield from ((_Fact(before, old), _Fact(after, new)) for old, new in (*same, *edited))
    yield from ((None, _Fact(after, field)) for field in won if after)
    yield from ((_Fact(before, field), None) for field in lost if before)


def _pair_edited_values(
    lost: list[Field], won: list[Field]
) -> tuple[list[tuple[Field, Field]], list[Field], list[Field]]:
    """One value gone and one come, under the same name, is one change."""
    names = Counter(field["name"] for field in lost) | Counter(field["name"] for field in won)
    return pair_equal(lost, won, lambda field: field["name"] if names[field["name"]] == 1 else id(field))


def _logged(before: _Fact | None, after: _Fact | None) -> tuple[Any, ...]:
    """A change, with the columns of `_CHANGE_COLUMNS`."""
    row, field = next(filter(None, (after, before)))
    kind = "added" if before is None else "removed" if after is None else "changed"
    texts = before and before.to_json(), after and after.to_json()
    if field and row["layout"] == "entity":
        return row["site"], row["url"], "triple", field["name"], kind, *texts, None
    return row["site"], row["url"], "record", None, kind, *texts, row["set_index"]
