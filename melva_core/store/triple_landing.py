"""Landing triples. A fact that stands keeps its `valid_from`, whichever pattern finds it."""

from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.store.counts import Counts
from melva_core.store.parcel import in_order
from melva_core.store.stamp import Stamp

_SAME_RELATION = "old.site = new.site AND old.url = new.url AND old.relation = new.relation"
_SAME_FACT = f"{_SAME_RELATION} AND old.object = new.object AND old.subject IS NOT DISTINCT FROM new.subject"


def as_json(triple: str) -> str:
    """SQL for `before` and `after` in `changes`. It is NULL where the triple is."""
    return (
        f"if({triple}.url IS NULL, NULL, json_object('subject', {triple}.subject, 'object', {triple}.object))"
    )


def land_triples(
    connection: DuckDBPyConnection, stamp: Stamp, tables: dict[str, pa.Table], details: dict[str, Any]
) -> Counts:
    for site, reason in details.get("stale", {}).items():
        connection.execute("UPDATE _melva.sites SET stale = ? WHERE name = ?", [reason, site])
    if "extractions" not in tables:
        return Counts()
    connection.register("extracted", tables["extractions"])
    connection.register("found", in_order(tables["triples"]))
    connection.execute(
        """CREATE OR REPLACE TEMP TABLE read_pages AS FROM extracted SEMI JOIN _melva.pages USING (site, url);
           CREATE OR REPLACE TEMP TABLE new_triples AS FROM found SEMI JOIN read_pages USING (site, url);
           CREATE OR REPLACE TEMP TABLE standing AS
               FROM _melva.triples SEMI JOIN read_pages USING (site, url) WHERE valid_to IS NULL"""
    )
    changes = _log_changes(connection, stamp)
    connection.execute(
        f"""DELETE FROM _melva.triples old USING new_triples new WHERE valid_to IS NULL AND {_SAME_FACT};
            UPDATE _melva.triples old SET valid_to = {stamp.now} FROM read_pages new
                WHERE valid_to IS NULL AND old.site = new.site AND old.url = new.url;
            INSERT INTO _melva.triples BY NAME
                SELECT new.* EXCLUDE (position), coalesce(old.valid_from, {stamp.now}) AS valid_from
                FROM new_triples new LEFT JOIN standing old ON {_SAME_FACT} ORDER BY position;
            DELETE FROM _melva.extractions old USING read_pages new WHERE old.site = new.site
                AND old.url = new.url;
            INSERT INTO _melva.extractions BY NAME FROM read_pages"""
    )
    return Counts(changes=changes)


def _log_changes(connection: DuckDBPyConnection, stamp: Stamp) -> int:
    """One value gone and one come, for the same relation of a page, is one change. So is a new subject."""
    alone = "count(*) OVER (PARTITION BY site, url, relation) = 1 AS alone"
    [(count,)] = connection.execute(
        f"""INSERT INTO _melva.changes BY NAME
            WITH lost AS (SELECT *, {alone} FROM standing old ANTI JOIN new_triples new ON {_SAME_FACT}),
                 won AS (SELECT *, {alone} FROM new_triples new ANTI JOIN standing old ON {_SAME_FACT})
            SELECT {stamp.change}, 'triple' AS entity, coalesce(new.site, old.site) AS site,
                   coalesce(new.url, old.url) AS url, coalesce(new.relation, old.relation) AS relation,
                   CASE WHEN old.url IS NULL THEN 'added' WHEN new.url IS NULL THEN 'removed'
                       ELSE 'changed' END
                       AS kind,
                   {as_json("old")} AS before, {as_json("new")} AS after
            FROM lost old FULL JOIN won new ON {_SAME_RELATION}
                AND (old.object = new.object OR old.alone AND new.alone)
            ORDER BY new.position, url, relation, old.object"""
    ).fetchall()
    return int(count)
