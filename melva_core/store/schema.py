"""Creates the tables and views of `tables.sql` and `views.sql`, and tells which format a file has."""

from pathlib import Path

from duckdb import CatalogException, DuckDBPyConnection

# Of the database and the outbox alike. Raising it takes a step in migration.py.
VERSION = 3
# A record as JSON, from a stored row and, for a matrix, its value `v`.
RECORD = """CASE WHEN layout = 'matrix'
    THEN concat('{"row": ', to_json(label), ', "column": ', to_json(v.heading),
                ', "value": ', to_json(v.text), '}')
    ELSE concat('{', list_aggregate(
        [concat(to_json(f.name), ': ', coalesce(to_json(f.text)::VARCHAR, 'null')) FOR f IN fields],
        'string_agg', ', '), '}')
    END::JSON"""


def create(connection: DuckDBPyConnection) -> None:
    """Adds the tables that are missing, and replaces the views."""
    create_tables(connection)
    connection.execute(_statements("views.sql").replace("$RECORD", RECORD))
    connection.execute(f"UPDATE _melva.format SET version = {VERSION}")


def create_tables(connection: DuckDBPyConnection) -> None:
    """Adds the tables that are missing."""
    connection.execute(_statements("tables.sql"))


def _statements(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def stored_version(connection: DuckDBPyConnection) -> int | None:
    """The file's format version: 0 while it holds nothing, None if it holds something else."""
    try:
        [(version,)] = connection.execute("SELECT max(version) FROM _melva.format").fetchall()
    except CatalogException:
        tables = "FROM information_schema.tables WHERE table_catalog = current_database()"
        return None if connection.execute(tables).fetchall() else 0
    return version if isinstance(version, int) else None
