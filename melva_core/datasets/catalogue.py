"""The stored names and columns of each view, which outlast a refresh."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.datasets.grouping import TableGroup
from melva_core.datasets.names import quoted
from melva_core.store.packing import to_arrow

_COLUMN_FIELDS = ("column_name", "label", "field", "suffix", "type", "kind", "doubt", "reader")


@dataclass(frozen=True, slots=True)
class View:
    site: str
    view_id: int
    name: str
    given_name: str  # By Melva. It stays reserved, since melva.toml may refer to it.
    kind: str
    layout: str | None
    fingerprint: str | None  # Of the rows and settings that it was last built from.

    @property
    def table(self) -> str:
        return f"_melva.rows_{self.view_id}"


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    label: str | None = None
    field: str | None = None  # The label or relation that it is read from. None for Melva's own columns.
    suffix: str = ""
    type: str = "VARCHAR"
    kind: str = "text"
    doubt: str | None = None
    reader: str | None = None  # SQL that reads the text `written`.


def stored_views(connection: DuckDBPyConnection) -> list[View]:
    rows = connection.execute(
        """SELECT site, view_id, view_name, given_name, kind, layout, fingerprint FROM _melva.views
           ORDER BY view_id"""
    )
    return [View(*row) for row in rows.fetchall()]


def add_view(connection: DuckDBPyConnection, view: View) -> None:
    connection.execute(
        "INSERT INTO _melva.views VALUES (?, ?, ?, ?, ?, ?, 0, 0, NULL)",
        [view.site, view.view_id, view.name, view.given_name, view.kind, view.layout],
    )


def stored_columns(connection: DuckDBPyConnection, view: View) -> list[Column]:
    rows = connection.execute(
        f"SELECT {', '.join(_COLUMN_FIELDS)} FROM _melva.view_columns WHERE view_id = {view.view_id}"
        " ORDER BY position"
    )
    return [Column(*row) for row in rows.fetchall()]


def store_columns(connection: DuckDBPyConnection, view: View, columns: Sequence[Column]) -> None:
    rows = [(view.site, position, *astuple(column)) for position, column in enumerate(columns)]
    types = {"site": pa.string(), "position": pa.int32()} | dict.fromkeys(_COLUMN_FIELDS, pa.string())
    connection.register("new_columns", to_arrow(rows, types))
    connection.execute(
        f"""DELETE FROM _melva.view_columns WHERE view_id = {view.view_id};
            INSERT INTO _melva.view_columns BY NAME SELECT *, {view.view_id} AS view_id FROM new_columns"""
    )


def store_groups(connection: DuckDBPyConnection, site: str, datasets: Sequence[TableGroup]) -> None:
    """Stores which shapes each dataset has. One with no table left keeps them, in case they come back."""
    rows = [
        (site, dataset.view_id, shape.key)
        for dataset in datasets
        for shape in [shape for shape in dataset.shapes if shape.tables] or dataset.shapes
    ]
    types = {"site": pa.string(), "view_id": pa.int32(), "shape": pa.string()}
    connection.register("new_shapes", to_arrow(rows, types))
    connection.execute("DELETE FROM _melva.view_shapes WHERE site = ?", [site])
    connection.execute(
        """INSERT INTO _melva.view_shapes BY NAME FROM new_shapes;
           UPDATE _melva.view_tables t SET view_id = new.view_id FROM new_shapes new
           WHERE t.view_id IS NULL AND t.site = new.site AND t.shape = new.shape"""
    )


def publish(connection: DuckDBPyConnection, view: View) -> None:
    connection.execute(f"CREATE OR REPLACE VIEW {_public(connection, view)} AS FROM {view.table}")


def withdraw(connection: DuckDBPyConnection, view: View) -> None:
    connection.execute(f"DROP VIEW IF EXISTS {_public(connection, view)}")


def drop_views(connection: DuckDBPyConnection, site: str) -> None:
    for view in stored_views(connection):
        if view.site == site:
            withdraw(connection, view)
            connection.execute(f"DROP TABLE IF EXISTS {view.table}")


def _public(connection: DuckDBPyConnection, view: View) -> str:
    """The view's name in full, because `data` alone is ambiguous in a file called data.duckdb."""
    [(database,)] = connection.execute("SELECT current_database()").fetchall()
    return f"{quoted(database)}.data.{quoted(view.name)}"
