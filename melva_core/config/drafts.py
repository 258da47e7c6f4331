"""Writes a database's views, as they now are, as contracts for `melva.toml`."""

import re
from collections.abc import Iterator
from pathlib import Path

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import PublishedView, ViewColumn, stored_columns, stored_views
from melva_core.datasets.names import quoted
from melva_core.datasets.successors import stored_rewordings
from melva_core.errors import UsageError
from melva_core.store.connection import reading_despite_lock
from melva_core.store.lookup import Lookup
from melva_core.validation import suggestion, toml_string


def draft_contracts(database: Path, names: list[str]) -> list[str]:
    """The lines for the views with these names, or with none for all that have rows."""
    with reading_despite_lock(database, migrated=True) as connection:
        views = {view.name: view for view in stored_views(connection)}
        if unknown := [name for name in names if name not in views]:
            raise UsageError(f"{database} has no view {unknown[0]!r}; {suggestion(unknown[0], views)}")
        return [line for name in names or views for line in _contract(connection, views[name])][:-1]


def _contract(connection: DuckDBPyConnection, view: PublishedView) -> Iterator[str]:
    columns = [column for column in stored_columns(connection, view) if column.is_main]
    counts = "".join(
        f", [count({name}), count(DISTINCT {name})]" for name in (quoted(c.name) for c in columns)
    )
    data = "WHERE NOT is_total" if view.has_totals else ""
    [(rows, *sizes)] = connection.execute(f"SELECT count(*) {counts} FROM {view.table} {data}").fetchall()
    if not rows:
        return
    texts = [(column, size) for column, size in zip(columns, sizes, strict=True) if column.type == "VARCHAR"]
    key = next((column for column, size in texts[:1] if rows > 1 and size == [rows, rows]), None)
    rewordings = stored_rewordings(Lookup.on(connection), view)
    yield f"[sites.{_key(view.site)}.contracts.{_key(view.name)}]"
    yield f"min_rows = {(rows + 1) // 2}"
    yield 'max_removed = "50%"'
    for column, (filled, _) in zip(columns, sizes, strict=True):
        terms = [*_labels(column, rewordings), f'type = "{column.kind}"']
        if view.kind == "entities":
            terms.append(f"single = {'false' if column.type.endswith('[]') else 'true'}")
        if filled == rows:
            terms.append("key = true" if column is key else "required = true")
        yield f"columns.{_key(column.name)} = {{ {', '.join(terms)} }}"
    yield ""


def _labels(column: ViewColumn, rewordings: list[tuple[str, str]]) -> Iterator[str]:
    labels = [column.label] if column.label else []
    for label, earlier in rewordings:
        if earlier in labels and label not in labels:
            labels.append(label)
    if labels:
        yield f"labels = [{', '.join(map(toml_string, labels))}]"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_string(name)
