"""The losses that runs have refused and shown. `--accept-loss` accepts these, and no others."""

from pathlib import Path

from melva_core.store.connection import reading
from melva_core.store.lookup import Lookup


def refused_losses(lookup: Lookup[str], site: str) -> frozenset[str]:
    """Each `Problem.loss` of the site's last refresh and last expansion that have ended.

    One that those did not meet again is over, and is new if it comes back.
    """
    rows = lookup.rows(
        site,
        """SELECT site, loss FROM _melva.problems SEMI JOIN (
               SELECT site, max(run_id) AS run_id FROM (SELECT unnest(sites) AS site, * FROM _melva.runs)
               WHERE site IN $keys AND status IN ('done', 'failed') GROUP BY site, flow) USING (site, run_id)
           WHERE loss IS NOT NULL""",
    )
    return frozenset(loss for (loss,) in rows)


def has_failed(database: Path, site: str, run: str) -> bool:
    """Whether the run with this key has so far had a failure on the site."""
    with reading(database) as connection:
        query = """FROM _melva.problems SEMI JOIN (FROM _melva.runs WHERE key = ?) USING (run_id)
                   WHERE site = ? AND failure LIMIT 1"""
        return bool(connection.execute(query, [run, site]).fetchall())
