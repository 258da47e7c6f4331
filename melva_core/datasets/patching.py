"""Brings a large table in the file up to its copy in memory, by writing only the values that differ."""

from duckdb import DuckDBPyConnection

from melva_core import limits
from melva_core.datasets.names import quoted


def patch(connection: DuckDBPyConnection, table: str, copy: str) -> bool:
    """Updates rows in their places, and appends the rest. False if that cannot do, and nothing is written."""
    old, new = connection.sql(f"FROM {table}"), connection.sql(f"FROM {copy}.{table}")
    [(had, has)] = connection.execute(
        f"SELECT (SELECT count(*) FROM {table}), count(*) FROM {copy}.{table}"
    ).fetchall()
    if (old.columns, old.types) != (new.columns, new.types) or has < had or "rowid" in old.columns:
        return False
    aliases = ", ".join(f"t{n}" for n in range(len(old.columns)))
    tests = [f"old.t{n} IS DISTINCT FROM new.t{n}" for n in range(len(old.columns))]
    most = int(limits.PATCHED_SHARE * had)
    [(count, differing)] = connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE patches AS
                SELECT old.place, new.*, [{", ".join(tests)}] AS differs
                FROM (SELECT rowid AS place, * FROM {table} own({aliases})) old
                POSITIONAL JOIN {copy}.{table} new({aliases})
                WHERE old.place IS NOT NULL AND ({" OR ".join(tests)}) LIMIT {most + 1};
            SELECT count(*), list(DISTINCT differs) FROM patches"""
    ).fetchall()
    changed = sorted({n for flags in differing or () for n, differs in enumerate(flags) if differs})
    # DuckDB updates a list by deleting its row, and adding it again at the end.
    if count > most or any(old.types[n].id == "list" for n in changed):
        return False
    if changed:
        values = ", ".join(f"{quoted(old.columns[n])} = patches.t{n}" for n in changed)
        connection.execute(f"UPDATE {table} old SET {values} FROM patches WHERE old.rowid = patches.place")
    connection.execute(f"INSERT INTO {table} FROM {copy}.{table} OFFSET {had}")
    return True
