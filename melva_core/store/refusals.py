"""The losses that runs have refused and shown. `--accept-loss` accepts these, and no others."""

from duckdb import DuckDBPyConnection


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
