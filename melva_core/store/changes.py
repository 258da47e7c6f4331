"""The log of changes: what differs between two versions of a row, and how that is written."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.extract.records import MELTED_LAYOUTS, list_record
from melva_core.store.diff import Field, Row, content, pair_equal, pair_unique, stated
from melva_core.store.packing import to_arrow

_COLUMNS = dict.fromkeys(("site", "url", "entity", "relation", "kind", "before", "after"), pa.string())
_COLUMNS["table_index"] = pa.int32()


class Fact(NamedTuple):
    """What one line of `changes` is about: a record, or one value of a matrix or an entity."""

    row: Row
    field: Field | None = None

    def to_json(self) -> str:
        row, field = self
        if row["layout"] == "list":
            card = list_record((each["name"], each["text"], each["cell"]) for each in row["fields"])
            return json.dumps(card, ensure_ascii=False)
        if field is None:
            return json.dumps({each["name"]: each["text"] for each in row["fields"]}, ensure_ascii=False)
        if row["layout"] == "matrix":
            record = {"row": row["label"], "column": field["heading"], "value": field["text"]}
            return json.dumps(record, ensure_ascii=False)
        triple = {"subject": row["label"], "object": field["text"]}
        return json.dumps(triple, ensure_ascii=False, separators=(",", ":"))


Change = tuple[Fact | None, Fact | None]  # Before and after.


def compare(before: Row | None, after: Row | None) -> Iterator[Change]:
    """The changes between two versions of a row. Sets `since` and `kept` on the values that go on."""
    if (before or after or {})["layout"] not in MELTED_LAYOUTS:
        if not (before and after and content(before) == content(after)):
            yield Fact(before) if before else None, Fact(after) if after else None
        return
    lost, won = stated(before), stated(after)
    if before and after:
        same, lost, won = pair_equal(
            lost, won, lambda field: (field["heading"] or field["name"], field["text"])
        )
        if before["label"] == after["label"]:
            for old, new in same:
                old["kept"], new["since"] = True, old["since"] or before["valid_from"]
            same = []
        edited, lost, won = pair_unique(lost, won, lambda field: field["name"])
        yield from ((Fact(before, old), Fact(after, new)) for old, new in (*same, *edited))
    yield from ((None, Fact(after, field)) for field in won if after)
    yield from ((Fact(before, field), None) for field in lost if before)


def log_changes(connection: DuckDBPyConnection, run_id: int, at: datetime, changes: Sequence[Change]) -> None:
    connection.register("new_changes", to_arrow([_logged(*change) for change in changes], _COLUMNS))
    connection.execute(
        "INSERT INTO _melva.changes BY NAME SELECT *, ? AS run_id, ? AS changed_at FROM new_changes",
        [run_id, at],
    )


def _logged(before: Fact | None, after: Fact | None) -> tuple[Any, ...]:
    """A change, with the columns of `_COLUMNS`."""
    row, field = next(filter(None, (after, before)))
    kind = "added" if before is None else "removed" if after is None else "changed"
    texts = before and before.to_json(), after and after.to_json()
    if field and row["layout"] == "entity":
        return row["site"], row["url"], "triple", field["name"], kind, *texts, None
    if row["layout"] == "list":
        return row["site"], row["url"], "card", None, kind, *texts, None
    return row["site"], row["url"], "record", None, kind, *texts, row["set_index"]
