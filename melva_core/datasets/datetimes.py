"""Lets the `datetime` of `time` elements stand for their texts, such as "2 days ago"."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from melva_core.datasets.building import own_text
from melva_core.datasets.catalogue import Column
from melva_core.datasets.notices import Decide
from melva_core.datasets.staging import Staged


def adopt_datetimes(
    connection: DuckDBPyConnection, staged: Staged, old: Sequence[Column], decide: Decide
) -> None:
    """Replaces the texts in `staged` where that gives dates or timestamps, and changes no column's type."""
    kinds = {column.field: column.kind for column in old if not column.suffix}
    for n in staged.timed:
        texts = f"SELECT coalesce(datetime{n}, {own_text(n)}) FROM staged"
        kind = decide({"texts": texts})["texts"].kind
        if kind in ("date", "timestamp") and kinds.get(staged.fields[n], "text") in ("text", kind):
            connection.execute(f"UPDATE staged SET c{n} = datetime{n} WHERE datetime{n} IS NOT NULL")
