"""Deletes what is no longer wanted: old history, unused content, or a whole site."""

from duckdb import DuckDBPyConnection

from melva_core.store.history import Stamp


def prune(connection: DuckDBPyConnection, site: str, stamp: Stamp, days: int) -> None:
    """Deletes history, changes, problems and the addresses of gone pages, once older than `days`."""
    before = f"{stamp.now} - INTERVAL {days:d} DAYS"
    runs = f"SELECT run_id FROM _melva.runs WHERE started_at < {before} AND run_id <> {stamp.run_id}"
    conditions = {
        "versions": f"valid_to < {before}",
        "rows": f"valid_to < {before} AND row_id NOT IN (SELECT row_id FROM _melva.versions)",
        "changes": f"run_id IN ({runs})",
        "problems": f"run_id IN ({runs})",
        "addresses": f"gone_since < {before}",
    }
    for name, condition in conditions.items():
        connection.execute(f"DELETE FROM _melva.{name} WHERE site = ? AND {condition}", [site])


def drop_unused_blobs(connection: DuckDBPyConnection) -> None:
    """Deletes content that no page has. A page that shows the time would else be kept once for each run."""
    connection.execute(
        """DELETE FROM _melva.blobs WHERE hash NOT IN (
               SELECT body_hash FROM _melva.pages
               UNION SELECT snapshot_hash FROM _melva.pages WHERE snapshot_hash IS NOT NULL
               UNION SELECT sheet.hash FROM (SELECT unnest(stylesheets) AS sheet FROM _melva.pages))"""
    )


def delete_site(connection: DuckDBPyConnection, site: str) -> int:
    """Deletes every row of a site, whose typed views must be dropped first. Returns its number of pages."""
    [(pages,)] = connection.execute("SELECT count(*) FROM _melva.pages WHERE site = ?", [site]).fetchall()
    tables = connection.execute(
        """SELECT table_name FROM duckdb_columns() WHERE schema_name = '_melva' AND column_name = 'site'
           AND NOT regexp_full_match(table_name, '(rows|history)_[0-9]+')"""
    ).fetchall()
    for (table,) in tables:
        connection.execute(f"DELETE FROM _melva.{table} WHERE site = ?", [site])
    connection.execute("DELETE FROM _melva.sites WHERE name = ?", [site])
    connection.execute("DELETE FROM _melva.runs WHERE sites = [?]", [site])
    connection.execute("UPDATE _melva.runs SET sites = list_filter(sites, lambda s: s <> ?)", [site])
    for table in ("models", "seeds"):
        connection.execute(
            f"""DELETE FROM _melva.{table} WHERE model NOT IN (
                    SELECT model FROM _melva.rules UNION SELECT model FROM triples_history)"""
        )
    drop_unused_blobs(connection)
    return int(pages)
