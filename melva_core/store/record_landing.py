"""Records and their history. Reads the relations `arrivals` and `new_records` of the landing under way."""

from collections import defaultdict
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.store.diff import StoredRecord, match_records
from melva_core.store.parcel import to_arrow
from melva_core.store.stamp import Stamp

_MATCH_COLUMNS = {"old_row": pa.int64(), "position": pa.int64(), "same": pa.bool_()}


def add_records(connection: DuckDBPyConnection, stamp: Stamp) -> int:
    """Those of pages that are new. Gives the number of changes."""
    fresh = "new_records SEMI JOIN (FROM arrivals WHERE NOT known) USING (site, url) ORDER BY position"
    [(count,)] = connection.execute(
        f"""INSERT INTO _melva.records BY NAME SELECT * EXCLUDE (position), {stamp.now} AS valid_from
            FROM {fresh};
            INSERT INTO _melva.changes BY NAME
                SELECT {stamp.change}, site, url, 'record' AS entity, table_index, 'added' AS kind,
                    data AS after
                FROM {fresh}"""
    ).fetchall()
    return int(count)


def replace_records(connection: DuckDBPyConnection, stamp: Stamp) -> int:
    """Those of known pages. A record that only moved keeps its `valid_from`, and is no change."""
    connection.execute(
        """CREATE OR REPLACE TEMP TABLE former AS
               SELECT r.rowid AS old_row, r.* FROM _melva.records r
               SEMI JOIN (FROM arrivals WHERE changed AND known) USING (site, url) WHERE valid_to IS NULL;
           CREATE OR REPLACE TEMP TABLE latter AS
               FROM new_records SEMI JOIN (FROM arrivals WHERE changed AND known) USING (site, url)"""
    )
    old, new = _by_page(connection, "former", "old_row"), _by_page(connection, "latter", "position")
    matches = [match for page, records in new.items() for match in match_records(old.get(page, []), records)]
    connection.register("matches", to_arrow(matches, _MATCH_COLUMNS))
    [(count,)] = connection.execute(
        f"""UPDATE _melva.records SET valid_to = {stamp.now}
                WHERE rowid IN (SELECT old_row FROM former ANTI JOIN (FROM matches WHERE same)
                    USING (old_row));
            DELETE FROM _melva.records WHERE rowid IN (SELECT old_row FROM matches WHERE same);
            INSERT INTO _melva.records BY NAME
                SELECT latter.* EXCLUDE (position), if(same, former.valid_from, {stamp.now}) AS valid_from
                FROM latter LEFT JOIN matches USING (position) LEFT JOIN former USING (old_row)
                    ORDER BY position;
            INSERT INTO _melva.changes BY NAME
                SELECT {stamp.change}, 'record' AS entity, coalesce(new.site, old.site) AS site,
                       coalesce(new.url, old.url) AS url,
                           coalesce(new.table_index, old.table_index) AS table_index,
                       CASE WHEN old.url IS NULL THEN 'added' WHEN new.url IS NULL THEN 'removed'
                           ELSE 'changed' END
                           AS kind,
                       old.data AS before, new.data AS after
                FROM latter new LEFT JOIN matches m ON new.position = m.position
                FULL JOIN former old ON old.old_row = m.old_row
                WHERE same IS NOT TRUE ORDER BY new.position, old.old_row"""
    ).fetchall()
    return int(count)


def _by_page(connection: DuckDBPyConnection, relation: str, identity: str) -> dict[Any, list[StoredRecord]]:
    pages: dict[Any, list[StoredRecord]] = defaultdict(list)
    query = (
        f"SELECT site, url, {identity}, table_index, data FROM {relation} ORDER BY table_index, record_index"
    )
    for site, url, *record in connection.execute(query).fetchall():
        pages[site, url].append(StoredRecord(*record))
    return pages
