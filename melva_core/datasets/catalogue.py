"""The stored names and columns of each view, which outlast a refresh unless melva.toml renames them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from typing import cast

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.datasets.diff import LINEAGE, diff_query
from melva_core.datasets.grouping import TableGroup
from melva_core.datasets.names import identifier, quoted
from melva_core.datasets.types.model import Kind, Reading
from melva_core.store.lookup import execute_for
from melva_core.store.packing import to_arrow
from melva_core.validation import suggestion

_COLUMN_FIELDS = ("column_name", "label", "field", "suffix", "type", "kind", "doubt", "convention")


@dataclass(frozen=True, slots=True)
class PublishedView:
    site: str
    view_id: int
    name: str
    given_name: str  # By Melva. It stays reserved, since melva.toml may refer to it.
    kind: str
    layout: str | None
    fingerprint: str | None  # Of the rows and settings that it was last built from.
    type_settings: str | None = None  # Those under which its types were decided.
    total_labels: list[str] | None = None  # Of all the rows that it has ever marked as totals.
    shown_run: int | None = 0  # The run whose rows it shows. None if its versions are yet to be found.
    language: str | None = None  # That of its pages then.

    @property
    def table(self) -> str:
        return f"_melva.rows_{self.view_id}"

    @property
    def history_table(self) -> str:
        return f"_melva.history_{self.view_id}"

    @property
    def is_published(self) -> bool:
        return self.fingerprint is not None

    @property
    def has_totals(self) -> bool:
        return self.layout in ("horizontal", "matrix")


@dataclass(frozen=True, slots=True)
class ViewColumn:
    name: str
    label: str | None = None
    field: str | None = None  # The label or relation that it is read from. None for Melva's own columns.
    suffix: str = ""
    type: str = "VARCHAR"
    kind: str = "text"
    doubt: str | None = None
    convention: str | None = None  # Its decimal mark or its order of dates.

    @property
    def is_main(self) -> bool:
        """Whether it holds the values of a field, and not their units or links."""
        return self.field is not None and not self.suffix

    @property
    def source(self) -> tuple[str | None, str]:
        """What identifies it, even when a contract renames it."""
        return self.field, self.name if self.field is None else self.suffix

    @property
    def is_link(self) -> bool:
        return self.suffix in ("_link", "_links")

    @property
    def reading(self) -> Reading:
        return Reading(cast("Kind", self.kind), self.type.removesuffix("[]"), self.convention)


def stored_views(connection: DuckDBPyConnection) -> list[PublishedView]:
    rows = connection.execute(
        """SELECT site, view_id, view_name, given_name, kind, layout, fingerprint, type_settings,
                  total_labels, shown_run, language FROM _melva.views ORDER BY view_id"""
    )
    return [PublishedView(*row) for row in rows.fetchall()]


def published_views(connection: DuckDBPyConnection) -> list[PublishedView]:
    return [view for view in stored_views(connection) if view.is_published]


def add_views(connection: DuckDBPyConnection, views: Sequence[PublishedView]) -> None:
    rows = [(view.site, view.view_id, view.name, view.given_name, view.kind, view.layout) for view in views]
    types = {"site": pa.string(), "view_id": pa.int32()}
    types |= dict.fromkeys(("view_name", "given_name", "kind", "layout"), pa.string())
    connection.register("new_views", to_arrow(rows, types))
    connection.execute(
        """INSERT INTO _melva.views BY NAME
           SELECT *, 0 AS table_count, 0 AS row_count, 0 AS shown_run FROM new_views"""
    )


def stored_columns(connection: DuckDBPyConnection, view: PublishedView) -> list[ViewColumn]:
    return columns_by_view(connection, [view])[view.view_id]


def columns_by_view(
    connection: DuckDBPyConnection, views: Iterable[PublishedView]
) -> dict[int, list[ViewColumn]]:
    """By the view's id."""
    columns: dict[int, list[ViewColumn]] = {view.view_id: [] for view in views}
    rows = connection.execute(
        f"""SELECT view_id, {", ".join(_COLUMN_FIELDS)} FROM _melva.view_columns
            WHERE view_id IN ({", ".join(map(str, columns)) or "NULL"}) ORDER BY position"""
    )
    for view_id, *row in rows.fetchall():
        columns[view_id].append(ViewColumn(*row))
    return columns


def store_columns(
    connection: DuckDBPyConnection, columns: Sequence[tuple[PublishedView, Sequence[ViewColumn]]]
) -> None:
    rows = [
        (view.site, view.view_id, position, *astuple(column))
        for view, own in columns
        for position, column in enumerate(own)
    ]
    types = {"site": pa.string(), "view_id": pa.int32(), "position": pa.int32()}
    connection.register("new_columns", to_arrow(rows, types | dict.fromkeys(_COLUMN_FIELDS, pa.string())))
    view_ids = [view.view_id for view, _ in columns]
    execute_for(connection, view_ids, "DELETE FROM _melva.view_columns WHERE view_id IN $keys")
    connection.execute("INSERT INTO _melva.view_columns BY NAME FROM new_columns")


def store_groups(connection: DuckDBPyConnection, by_site: Mapping[str, Collection[TableGroup]]) -> None:
    """Stores which shapes each dataset has. One with no table left keeps them, in case they come back."""
    rows = [
        (site, dataset.view_id, shape.key)
        for site, datasets in by_site.items()
        for dataset in datasets
        for shape in [shape for shape in dataset.shapes if shape.tables] or dataset.shapes
    ]
    types = {"site": pa.string(), "view_id": pa.int32(), "shape": pa.string()}
    connection.register("new_shapes", to_arrow(rows, types))
    execute_for(connection, by_site, "DELETE FROM _melva.view_shapes WHERE site IN $keys")
    connection.execute(
        """INSERT INTO _melva.view_shapes BY NAME FROM new_shapes;
           UPDATE _melva.view_tables t SET view_id = new.view_id FROM new_shapes new
           WHERE t.view_id IS NULL AND t.site = new.site AND t.shape = new.shape"""
    )


def adopt(connection: DuckDBPyConnection, built: Sequence[int], shown: Sequence[int], copy: str) -> None:
    """Takes over what the database `copy` says of the `built` views, and the versions of the `shown`."""
    tables = dict.fromkeys(("view_columns", "misfits", "holds"), built)
    for name, view_ids in (tables | dict.fromkeys(("versions", "past_readings"), shown)).items():
        chosen = f"view_id IN ({', '.join(map(str, view_ids)) or 'NULL'})"
        if name == "versions":
            chosen += f" AND (view_id, row_id) IN (FROM {copy}._melva.touched WHERE row_id IS NOT NULL)"
        connection.execute(
            f"""DELETE FROM _melva.{name} WHERE {chosen};
                INSERT INTO _melva.{name} FROM {copy}._melva.{name} WHERE {chosen}"""
        )
    outcome: tuple[str, ...] = (
        "table_count",
        "row_count",
        "fingerprint",
        "type_settings",
        "total_labels",
        "stale",
    )
    outcome += ("shown_run", "language", "first_run")
    connection.execute(
        f"""UPDATE _melva.views old SET {", ".join(f"{name} = new.{name}" for name in outcome)}
            FROM (FROM {copy}._melva.views WHERE view_id IN ?) new WHERE old.view_id = new.view_id""",
        [list(built)],
    )


def publish(connection: DuckDBPyConnection, views: Iterable[PublishedView]) -> None:
    schemas = {schema: in_database(connection, schema) for schema in ("data", "history", "diff")}
    for view in views:
        names = _column_names(connection, view.table)
        history = _column_names(connection, view.history_table)
        stored = [n for n in history if n not in LINEAGE.values()]
        queries = {
            "data": f"FROM {view.table}",
            "history": f"SELECT {', '.join(map(quoted, stored))} FROM {view.history_table}",
        }
        if _has_lineage(history):
            queries["diff"] = diff_query(view.history_table, names, stored)
        for schema, query in queries.items():
            name = f"{schemas[schema]}.{quoted(view.name)}"
            connection.execute(f"CREATE OR REPLACE VIEW {name} AS {query}")


def has_diff(connection: DuckDBPyConnection, view: PublishedView) -> bool:
    return _has_lineage(_column_names(connection, view.history_table))


def _has_lineage(history_columns: Sequence[str]) -> bool:
    """A migrated view gets it with its next build, which finds its versions."""
    return LINEAGE["follows"] in history_columns


def withdraw(connection: DuckDBPyConnection, views: Iterable[PublishedView]) -> None:
    for view in views:
        for schema in ("data", "history", "diff"):
            connection.execute(f"DROP VIEW IF EXISTS {in_database(connection, schema)}.{quoted(view.name)}")


def drop_views(connection: DuckDBPyConnection, site: str) -> None:
    views = [view for view in stored_views(connection) if view.site == site]
    withdraw(connection, views)
    for view in views:
        connection.execute(f"DROP TABLE IF EXISTS {view.table}; DROP TABLE IF EXISTS {view.history_table}")


def in_database(connection: DuckDBPyConnection, schema: str) -> str:
    """A schema's name in full, because `data` alone is ambiguous in a file data.duckdb."""
    [(database,)] = connection.execute("SELECT current_database()").fetchall()
    return f"{quoted(database)}.{schema}"


def _column_names(connection: DuckDBPyConnection, table: str) -> list[str]:
    return connection.sql(f"FROM {table}").columns


def rename_views(
    connection: DuckDBPyConnection, views: list[PublishedView], site: str, renames: Mapping[str, str]
) -> Iterator[str]:
    """Also does so in `views`, which are all that are stored. Yields a message for each unmet wish."""
    own = {view.given_name: view for view in views if view.site == site}
    for old in renames:
        # The view of the entities comes only with the first triples.
        if old not in own and old != identifier(site, "site"):
            given = next(
                (view.given_name for view in own.values() if renames.get(view.given_name) == old), None
            )
            hint = f"change the line for {given} instead" if given else own and suggestion(old, own)
            yield f"views.{old} in melva.toml names no view of this site" + (f"; {hint}" if hint else "")
    wishes = {old: new for old, new in renames.items() if old in own}
    holders = {name: view for view in views if view.site != site for name in (view.name, view.given_name)}
    while True:  # A view that keeps its name may stand in the way of another.
        holders |= {name: view for name, view in own.items() if name not in wishes}
        if (old_name := next((old for old, new in wishes.items() if new in holders), None)) is None:
            break
        new = wishes.pop(old_name)
        yield f"data.{old_name} cannot be called {new}: a view of {holders[new].site} has that name"
    moved = [view for old, view in own.items() if view.name != wishes.get(old, old)]
    withdraw(connection, moved)
    for view in moved:
        name = wishes.get(view.given_name, view.given_name)
        connection.execute("UPDATE _melva.views SET view_name = ? WHERE view_id = ?", [name, view.view_id])
        views[views.index(view)] = replace(view, name=name)
        if view.is_published:
            publish(connection, [replace(view, name=name)])
