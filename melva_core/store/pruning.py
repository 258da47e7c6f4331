"""Dropping what is no longer needed."""

from duckdb import DuckDBPyConnection

from melva_core.store.stamp import Stamp


def prune(connection: DuckDBPyConnection, site: str, stamp: Stamp, days: int) -> None:
    """History, changes, problems and addresses of gone pages, once older than `days`. Never current rows."""
    before = f"{stamp.now} - INTERVAL {days:d} DAYS"
    earlier = (
        f"run_id IN (SELECT run_id FROM _melva.runs WHERE started_at < {before} AND run_id <> {stamp.run})"
    )
    conditions = {
        "records": f"valid_to < {before}",
        "triples": f"valid_to < {before}",
        "changes": earlier,
        "problems": earlier,
        "visits": f"gone_since < {before}",
    }
    for name, condition in conditions.items():
        connection.execute(f"DELETE FROM _melva.{name} WHERE site = ? AND {condition}", [site])


def drop_unused_blobs(connection: DuckDBPyConnection) -> None:
    """Otherwise a page that shows the time of day would be kept once for every run."""
    connection.execute(
        """DELETE FROM _melva.blobs WHERE hash NOT IN (
               SELECT body_hash FROM _melva.pages
               UNION SELECT snapshot_hash FROM _melva.pages WHERE snapshot_hash IS NOT NULL
               UNION SELECT sheet.hash FROM (SELECT unnest(stylesheets) AS sheet FROM _melva.pages))"""
    )
