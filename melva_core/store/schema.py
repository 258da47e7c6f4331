"""Creates the tables and views of `tables.sql` and `views.sql`, and tells which format a file has."""

from pathlib import Path

from duckdb import DuckDBPyConnection

# Of the database and the outbox alike. Raising it takes a step in migration.py.
VERSION = 2


def create(connection: DuckDBPyConnection) -> None:
    """Adds the tables that are missing, and replaces the views."""
    for name in ("tables.sql", "views.sql"):
        connection.execute(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    connection.execute(f"UPDATE _melva.format SET version = {VERSION}")


def stored_version(connection: DuckDBPyConnection) -> int | None:
    """The file's format version: 0 while it holds nothing, None if it holds something else."""
    names = connection.execute(
        "SELECT table_schema, table_name FROM information_schema.tables"
        " WHERE table_catalog = current_database()"
    ).fetchall()
    if ("_melva", "format") not in names:
        return None if names else 0
    [(version,)] = connection.execute("SELECT max(version) FROM _melva.format").fetchall()
    return version if isinstance(version, int) else None
