"""What happened lately: runs, changes and problems."""

import json

from melva_core import limits
from melva_core.report.source import Listing, Row, Source

_RUNS = """
SELECT *, epoch(finished_at - started_at) AS seconds FROM runs
WHERE run_id IN (SELECT run_id FROM (SELECT run_id, unnest(sites) AS site FROM runs) WHERE site IN $sites)
ORDER BY run_id DESC"""

# Within a run, a value that moved or went says more than one that is new.
_CHANGES = """
SELECT * FROM changes WHERE site IN $sites
ORDER BY run_id DESC, kind = 'added', site, url, table_index, relation"""

# Those since the start of each site's last refresh, as in `melva status`.
_PROBLEMS = """
WITH latest AS (
    SELECT site, coalesce(max(run_id) FILTER (flow = 'site-refresh'), max(run_id)) AS since
    FROM (SELECT unnest(sites) AS site, run_id, flow FROM runs) GROUP BY site
)
SELECT site, failure, stage, message, count(DISTINCT url) AS page_count, min(url) AS url
FROM problems JOIN latest USING (site) WHERE site IN $sites AND run_id >= since
GROUP BY site, failure, stage, message ORDER BY failure DESC, page_count DESC, site, message"""


def runs(source: Source) -> Listing:
    return source.first(limits.REPORT_RUNS, _RUNS)


def problems(source: Source) -> Listing:
    return source.first(limits.REPORT_LIST_ROWS, _PROBLEMS)


def changes(source: Source) -> Listing:
    found = source.first(limits.REPORT_CHANGES, _CHANGES)
    return Listing([row | {"fields": _differences(row)} for row in found.rows], found.total)


def _differences(change: Row) -> Listing:
    before, after = (json.loads(change[side] or "{}") for side in ("before", "after"))
    names = {"object": change["relation"]} if change["entity"] == "triple" else {}
    fields = [
        {"name": names.get(key, key), "before": before.get(key), "after": after.get(key)}
        for key in before | after
        if before.get(key) != after.get(key)
    ]
    return Listing(fields[: limits.REPORT_EXAMPLES], len(fields))
