"""Landing a batch of pages: their rows, what was learnt of their addresses, and those that are gone."""

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.store.counts import Counts
from melva_core.store.parcel import ROW_TABLES, in_order
from melva_core.store.record_landing import add_records, replace_records
from melva_core.store.retiring import land_visits, retire
from melva_core.store.stamp import Stamp


def land_pages(
    connection: DuckDBPyConnection, stamp: Stamp, tables: dict[str, pa.Table], *, again: bool
) -> Counts:
    """With `again`, these are stored pages that were read once more."""
    counts = Counts()
    if len(tables.get("unchanged", ())):
        connection.register("unchanged", tables["unchanged"])
        connection.execute(
            f"""UPDATE _melva.pages old SET fetched_at = {stamp.now}, run_id = {stamp.run}
                FROM (SELECT DISTINCT site, url FROM unchanged) new WHERE old.site = new.site
                    AND old.url = new.url"""
        )
    if len(tables.get("pages", ())):
        counts += _land_rows(connection, stamp, tables, again)
    if len(tables.get("visits", ())):
        counts += land_visits(connection, stamp, tables["visits"])
    if len(tables.get("gone", ())):
        connection.register("gone", tables["gone"])
        counts += retire(connection, stamp)
    return counts


def _land_rows(
    connection: DuckDBPyConnection, stamp: Stamp, tables: dict[str, pa.Table], again: bool
) -> Counts:
    connection.register("new_pages", tables["pages"])
    is_current = (
        "old.content_hash = new.content_hash" if again else f"old.run_id IS DISTINCT FROM {stamp.run}"
    )
    # Stored rows stay where this run has landed the page already, as when a link redirects to it, or
    # where Chromium failed this time, and the page's scripted tables would seem to be gone.
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE arrivals AS
            SELECT site, url, old.url IS NOT NULL AS known, new.rows_hash IS DISTINCT
                FROM old.rows_hash AS changed,
                   {"old" if again else "new"}.fetched_at
            FROM new_pages new LEFT JOIN _melva.pages old USING (site, url)
            WHERE {is_current} AND NOT (new.unrendered AND old.snapshot_hash IS NOT NULL)"""
    )
    [(changed, replaced)] = connection.execute(
        "SELECT count(*), count(*) FILTER (known) FROM arrivals WHERE changed"
    ).fetchall()
    changes = 0
    if changed:
        connection.register("new_records", in_order(tables["records"]))
        changes += add_records(connection, stamp)
    if replaced:  # Spares a first run from scanning the large tables.
        changes += replace_records(connection, stamp)
    for name in (name for name in ROW_TABLES if changed and name != "records"):
        connection.register("new_rows", in_order(tables[name]))
        if replaced:
            connection.execute(
                f"DELETE FROM _melva.{name} old USING arrivals new"
                " WHERE changed AND known AND old.site = new.site AND old.url = new.url"
            )
        connection.execute(
            f"""INSERT INTO _melva.{name} BY NAME SELECT * EXCLUDE (position)
                FROM new_rows SEMI JOIN (FROM arrivals WHERE changed) USING (site, url) ORDER BY position"""
        )
    connection.register("new_blobs", tables["blobs"])
    connection.execute(
        f"""INSERT INTO _melva.blobs BY NAME FROM new_blobs ANTI JOIN _melva.blobs USING (hash);
            DELETE FROM _melva.pages old USING arrivals new WHERE known AND old.site = new.site
                AND old.url = new.url;
            INSERT INTO _melva.pages BY NAME
                SELECT new.* EXCLUDE (unrendered, fetched_at), arrivals.fetched_at, {stamp.run} AS run_id
                FROM new_pages new JOIN arrivals USING (site, url)"""
    )
    return Counts(changed_pages=changed, changes=changes)
