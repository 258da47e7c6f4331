"""What became of each address, and the retiring of pages that are gone."""

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.store.counts import Counts
from melva_core.store.schema import PAGE_TABLES
from melva_core.store.stamp import Stamp
from melva_core.store.triple_landing import as_json

_OF_GONE = "old.site = gone.site AND old.url = gone.url"


def land_visits(connection: DuckDBPyConnection, stamp: Stamp, visits: pa.Table) -> Counts:
    """A page is retired when no address leads to it any more."""
    connection.register("new_visits", visits)
    connection.execute(
        """CREATE OR REPLACE TEMP TABLE revisits AS
           SELECT new.*, old.page_url AS left_page FROM new_visits new
           LEFT JOIN _melva.visits old ON old.site = new.site AND old.url = new.url
                AND old.page_url IS DISTINCT FROM new.page_url"""
    )
    [(left,)] = connection.execute("SELECT count(left_page) FROM revisits").fetchall()
    counts = _keep_diverted(connection, stamp) if left else Counts()
    connection.execute(
        """DELETE FROM _melva.visits old USING revisits new WHERE old.site = new.site AND old.url = new.url;
           INSERT INTO _melva.visits BY NAME SELECT * EXCLUDE (left_page) FROM revisits"""
    )
    if not left:
        return counts
    connection.execute(
        """CREATE OR REPLACE TEMP TABLE gone AS
           SELECT DISTINCT site, left_page AS url FROM revisits r WHERE left_page IS NOT NULL
           AND NOT EXISTS (FROM _melva.visits v WHERE v.site = r.site AND v.page_url = r.left_page)"""
    )
    return counts + retire(connection, stamp)


def _keep_diverted(connection: DuckDBPyConnection, stamp: Stamp) -> Counts:
    """A redirect to a login or the home page is not a move, and says nothing about the page."""
    connection.execute(
        """CREATE OR REPLACE TEMP TABLE diverted AS
           SELECT site, url, page_url FROM revisits r WHERE left_page IS NOT NULL
               AND page_url IS NOT NULL AND (
               (SELECT count(DISTINCT url) FROM (SELECT site, url, page_url FROM revisits
                                                 UNION SELECT site, url, page_url FROM _melva.visits) v
                WHERE v.site = r.site AND v.page_url = r.page_url AND v.url <> v.page_url) > 2
               OR EXISTS (FROM _melva.tables t WHERE t.site = r.site AND t.url = r.left_page)
               AND NOT EXISTS (FROM _melva.tables t WHERE t.site = r.site AND t.url = r.page_url))"""
    )
    [(count,)] = connection.execute(
        f"""UPDATE revisits r SET page_url = left_page, left_page = NULL, etag = NULL, last_modified = NULL
                FROM diverted d WHERE d.site = r.site AND d.url = r.url;
            INSERT INTO _melva.problems BY NAME
                SELECT {stamp.run} AS run_id, site, url, 'crawl' AS stage, true AS failure,
                       'now leads to ' || page_url || ', which is not the same page. Its rows are kept'
                           AS message
                FROM diverted"""
    ).fetchall()
    return Counts(failures=count)


def retire(connection: DuckDBPyConnection, stamp: Stamp) -> Counts:
    """The pages of the relation `gone`. Their records and triples pass into history."""
    removed = f"{stamp.change}, old.site, old.url, 'removed' AS kind"
    current = f"WHERE valid_to IS NULL AND {_OF_GONE}"
    [(changes,)] = connection.execute(
        f"""INSERT INTO _melva.changes BY NAME
            SELECT {removed}, 'record' AS entity, table_index, data AS before
                FROM _melva.records old, gone {current}
            UNION ALL BY NAME
            SELECT {removed}, 'triple' AS entity, relation, {as_json("old")} AS before
            FROM _melva.triples old, gone {current}"""
    ).fetchall()
    for name in ("records", "triples"):
        connection.execute(f"UPDATE _melva.{name} old SET valid_to = {stamp.now} FROM gone {current}")
    deleted = {
        name: connection.execute(f"DELETE FROM _melva.{name} old USING gone WHERE {_OF_GONE}").fetchall()[0][
            0
        ]
        for name in PAGE_TABLES
    }
    return Counts(retired_pages=deleted["pages"], changes=changes)
