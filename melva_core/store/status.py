"""The state of each site, for people."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from melva_core.store.connection import reading_despite_lock

_SHOWN_PROBLEMS = 5
# A view also holds rows that a site does not count, such as totals.
_OUT_OF = "format('{:,} of {:,}', if(complete, stated_rows, row_count), stated_rows)"
_QUERY = f"""
WITH site_runs AS (SELECT unnest(sites) AS site, * FROM _melva.runs),
failed AS (SELECT DISTINCT run_id, site FROM _melva.problems WHERE failure),
judged AS (
    -- A run of several sites may have failed for one of them alone.
    SELECT site, run_id, flow, started_at, finished_at,
           if(status = 'failed' AND failed.site IS NULL AND run_id IN (SELECT run_id
               FROM failed), 'done', status)
               AS status
    FROM site_runs LEFT JOIN failed USING (run_id, site)
),
latest AS (
    SELECT site, max(started_at) AS last_run_at, max(finished_at) FILTER (status = 'done') AS last_success_at,
           coalesce(max(run_id) FILTER (flow = 'site-refresh'), max(run_id)) AS since
    FROM judged GROUP BY site
)
SELECT site, last_run_at,
       (SELECT arg_max(status, (status <> 'done', run_id)) FROM judged j WHERE j.site = l.site
           AND run_id >= since),
       last_success_at,
       (SELECT count(*) FROM pages r WHERE r.site = l.site),
       (SELECT count(*) FROM "tables" r WHERE r.site = l.site),
       (SELECT count(*) FROM records r WHERE r.site = l.site),
       (SELECT count(*) FROM triples r WHERE r.site = l.site),
       (SELECT count(*) FROM _melva.rows r WHERE r.site = l.site AND layout = 'list' AND valid_to IS NULL),
       (SELECT count(*) FROM _melva.changes c WHERE c.site = l.site AND run_id >= since),
       (SELECT max(stale) FROM sites s WHERE s.site = l.site),
       (SELECT count(*) FROM _melva.problems p WHERE p.site = l.site AND run_id >= since AND failure),
       (SELECT count(*) FROM _melva.problems p WHERE p.site = l.site AND run_id >= since AND NOT failure),
       (SELECT list([url, message] ORDER BY NOT failure, url)[:{_SHOWN_PROBLEMS}]
        FROM _melva.problems p WHERE p.site = l.site AND run_id >= since AND failure)
FROM latest l ORDER BY site
"""


@dataclass(frozen=True, slots=True)
class SiteStatus:
    """`changes`, `failures`, `notices` and `problems` are those since the start of its last refresh."""

    site: str
    last_run_at: datetime | None
    last_status: str | None
    last_success_at: datetime | None
    pages: int
    tables: int
    records: int
    triples: int
    cards: int
    changes: int
    stale: str | None
    failures: int
    notices: int
    problems: tuple[tuple[str, str], ...]  # The first failures, each as URL and message.


class DataView(NamedTuple):
    site: str
    name: str
    kind: str
    rows: int
    columns: list[str]
    caption: str | None  # The commonest, of those that a search has found if there are any.
    url: str | None  # The first page with that caption.
    pages: int
    stale: str | None
    out_of: str | None  # As in "1,204 of 1,204", if the site states how many records its listing has.


def site_statuses(database: Path) -> list[SiteStatus]:
    with reading_despite_lock(database, migrated=True) as connection:
        rows = connection.execute(_QUERY).fetchall()
    statuses = (SiteStatus(*row) for row in rows)
    return [
        replace(each, problems=tuple((url, text) for url, text in each.problems or ())) for each in statuses
    ]


def data_views(database: Path, search: str = "") -> list[DataView]:
    """For each site, that of its entities and then the largest first.

    `search` keeps those that have the text in their name, a column, a caption or a row's label, in any case.
    A row that has no label goes by its title, or else by its first value.
    """
    with reading_despite_lock(database, migrated=True) as connection:
        rows = connection.execute(
            f"""WITH sources AS (
                   SELECT view_name, site, url, 'tables' AS extractor, table_index AS set_index, caption
                   FROM "tables"
                   UNION ALL SELECT view_name, site, url, 'lists', list_index, caption FROM lists
                   UNION ALL
                   SELECT DISTINCT view_name, site, url, 'triples', 0, NULL
                   FROM triples JOIN data_views USING (site) WHERE kind = 'entities'
               ), labelled AS (
                   SELECT DISTINCT site, url, extractor, set_index, true AS has_row FROM _melva.rows
                   WHERE $1 <> '' AND valid_to IS NULL AND contains(lower(coalesce(
                       label, [f.text FOR f IN fields IF f.name = 'title'][1], fields[1].text)), lower($1))
               ), origins AS (
                   SELECT view_name, count(DISTINCT url) AS pages, bool_or(is_hit) AS titled,
                          first(caption ORDER BY is_hit DESC, uses DESC, caption, url) AS caption,
                          first(url ORDER BY is_hit DESC, uses DESC, caption, url) AS url
                   FROM (SELECT *, (has_row OR contains(lower(caption), lower($1))) IS TRUE AS is_hit,
                                count(*) OVER (PARTITION BY view_name, caption) AS uses
                         FROM sources LEFT JOIN labelled USING (site, url, extractor, set_index))
                   GROUP BY view_name
               ), columns AS (
                   SELECT view_name, list(column_name ORDER BY position) AS names,
                          bool_or(contains(lower(concat_ws(chr(10), view_name, column_name, label)),
                                           lower($1))) AS named
                   FROM data_columns GROUP BY view_name
               )
               SELECT site, view_name, kind, row_count, names, caption, url, coalesce(pages, 0),
                      stale, {_OUT_OF}
               FROM data_views JOIN columns USING (view_name) LEFT JOIN origins USING (view_name)
               WHERE named OR titled ORDER BY site, kind, row_count DESC, view_name""",
            [search],
        ).fetchall()
    return [DataView(*row) for row in rows]


def counted_views(database: Path) -> list[tuple[str, str]]:
    """The current views of the last run's sites whose length is stated, each with its "18 of 20"."""
    with reading_despite_lock(database, migrated=True) as connection:
        return connection.execute(
            f"""SELECT view_name, {_OUT_OF} FROM data_views
                WHERE stated_rows IS NOT NULL AND stale IS NULL
                    AND site IN (SELECT unnest(arg_max(sites, run_id)) FROM runs)
                ORDER BY complete IS TRUE, row_count DESC, view_name"""
        ).fetchall()


def main_view(database: Path) -> str | None:
    """The view of the last run's sites that a person would look at first."""
    with reading_despite_lock(database) as connection:
        [(name,)] = connection.execute(
            """SELECT first(view_name ORDER BY kind, row_count DESC, view_name) FROM data_views
               WHERE row_count > 0 AND site IN (SELECT unnest(arg_max(sites, run_id)) FROM runs)"""
        ).fetchall()
    return str(name) if name else None
