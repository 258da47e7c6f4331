"""The losses that runs have refused and shown. `--accept-loss` accepts these, and no others."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from melva_core.store.connection import reading


def refused_losses(connection: DuckDBPyConnection, site: str) -> frozenset[str]:
    """Each `Problem.loss` of the site's last refresh and last expansion that have ended.

    One that those did not meet again is over, and is new if it comes back.
    """
    rows = connection.execute(
        """SELECT loss FROM _melva.problems WHERE site = $1 AND loss IS NOT NULL AND run_id IN (
               SELECT max(run_id) FROM _melva.runs
               WHERE list_contains(sites, $1) AND status IN ('done', 'failed') GROUP BY flow)""",
        [site],
    ).fetchall()
    return frozenset(loss for (loss,) in rows)


def has_failed(database: Path, site: str, run: str) -> bool:
    """Whether the run with this key has so far had a failure on the site."""
    with reading(database) as connection:
        query = """FROM _melva.problems SEMI JOIN (FROM _melva.runs WHERE key = ?) USING (run_id)
                   WHERE site = ? AND failure LIMIT 1"""
        return bool(connection.execute(query, [run, site]).fetchall())
