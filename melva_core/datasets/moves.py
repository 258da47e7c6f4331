"""Logs a run's changes again, now that all its pages are in: a row that only moved is no change."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.datasets.cards import PAGE_ORDER, distinct_records
from melva_core.datasets.catalogue import View
from melva_core.store.changes import Change, compare, log_changes
from melva_core.store.diff import Identity, Row, pair_in_view
from melva_core.store.history import CARD

# The address that each page of `$site` has moved to.
HOMES = """SELECT url, max(page_url) AS home FROM _melva.addresses
           WHERE site = $site AND url <> page_url GROUP BY url"""
Lists = Sequence[tuple[View, Mapping[str, str]]]  # Each with the names that seeds give to its labels.
Identities = Mapping[int, Identity | None]  # By view.
_CARDS = "FROM _melva.changes WHERE run_id = ? AND site = ? AND entity = 'card'"
_DIFFERING = f"""FROM differing JOIN _melva.view_rows v ON v.rowid = place
                 ORDER BY {PAGE_ORDER}, set_index, row_index"""


def has_changed_cards(connection: DuckDBPyConnection, site: str) -> bool:
    run_id, _ = _last_run(connection, site)
    return bool(connection.execute(f"{_CARDS} LIMIT 1", [run_id, site]).fetchall())


def relog_changes(
    connection: DuckDBPyConnection, site: str, identities: Identities, *, has_cards: bool
) -> int:
    """Does so for the site's last run, after `compare_cards` if it `has_cards`. Returns their gain."""
    run_id, start = _last_run(connection, site)
    gained = _relog_rows(connection, site, run_id, start, identities)
    if has_cards:
        gained += _relog_cards(connection, site, run_id)
    if gained:
        connection.execute("UPDATE _melva.runs SET changes = changes + ? WHERE run_id = ?", [gained, run_id])
    return gained


def _last_run(connection: DuckDBPyConnection, site: str) -> tuple[int, datetime]:
    [(run_id, start)] = connection.execute(
        "SELECT max(run_id), max(started_at) FROM _melva.runs WHERE list_contains(sites, ?)", [site]
    ).fetchall()
    return run_id, start


def _relog_rows(
    connection: DuckDBPyConnection,
    site: str,
    run_id: int,
    start: datetime,
    identities: Identities,
) -> int:
    window = {"site": site, "start": start}
    if not connection.execute(
        "FROM _melva.rows WHERE site = $site AND valid_to >= $start AND extractor <> 'lists' LIMIT 1", window
    ).fetchall():
        return 0
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE touched AS
            SELECT r.*, coalesce(home, url) AS home, coalesce(r.shape, t.shape)->>1 AS caption,
                   CASE WHEN extractor = 'triples' THEN e.view_id
                        WHEN valid_to IS NULL THEN t.view_id ELSE p.view_id END AS view_id
            FROM (FROM _melva.rows
                  WHERE site = $site AND coalesce(valid_to, valid_from) >= $start AND extractor <> 'lists') r
            LEFT JOIN ({HOMES}) USING (url)
            LEFT JOIN (SELECT site, url, table_index AS set_index, extractor, view_id, shape
                       FROM _melva.view_tables) t USING (site, url, extractor, set_index)
            LEFT JOIN _melva.past_shapes p ON p.site = r.site AND p.shape = r.shape
            LEFT JOIN _melva.views e ON e.site = r.site AND e.kind = 'entities'""",
        window,
    )
    # Where a view has only gained rows, as on a first run, what was logged stands.
    connection.execute(
        """CREATE OR REPLACE TEMP TABLE relogged AS SELECT DISTINCT url FROM touched
            WHERE valid_to IS NOT NULL
           OR view_id IN (SELECT view_id FROM touched WHERE valid_from < ?)""",
        [start],
    )
    table: pa.Table = connection.sql(
        """FROM touched SEMI JOIN relogged USING (url) WHERE valid_to IS NULL OR valid_from < ?
           ORDER BY url, set_index, row_index""",
        params=[start],
    ).to_arrow_table()
    sides: dict[int, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for row in table.to_pylist():
        sides[row["view_id"]][row["valid_to"] is None].append(row)
    changes = [
        change
        for view_id, (lost, won) in sides.items()
        for succession in pair_in_view(lost, won, identities.get(view_id) or Identity())
        for change in compare(*succession)
    ]
    [(at,)] = connection.execute("SELECT max(coalesce(valid_to, valid_from)) FROM touched").fetchall()
    [(dropped,)] = connection.execute(
        """DELETE FROM _melva.changes
           WHERE run_id = ? AND site = ? AND entity <> 'card' AND url IN (FROM relogged)""",
        [run_id, site],
    ).fetchall()
    log_changes(connection, run_id, at, changes)
    return len(changes) - int(dropped)


def _relog_cards(connection: DuckDBPyConnection, site: str, run_id: int) -> int:
    [(logged, at)] = connection.execute(
        f"SELECT count(*), max(changed_at) {_CARDS}", [run_id, site]
    ).fetchall()
    connection.execute(f"DELETE {_CARDS}", [run_id, site])
    [(found,)] = connection.execute(
        "INSERT INTO _melva.changes SELECT * REPLACE (? AS changed_at) FROM memory._melva.changes", [at]
    ).fetchall()
    return int(found - logged)


def compare_cards(connection: DuckDBPyConnection, site: str, identities: Identities, views: Lists) -> None:
    """Logs in the copy how each view's records differ from those before the run, on whatever pages."""
    run_id, start = _last_run(connection, site)
    for view, names in views:
        earlier = distinct_records(view, "valid_from < $start AND coalesce(valid_to >= $start, true)")
        connection.execute(
            f"""CREATE OR REPLACE TEMP TABLE differing AS
                WITH sides AS (SELECT place, content, false AS is_new FROM ({earlier})
                               UNION ALL SELECT place, content, true FROM ({distinct_records(view)})),
                uneven AS (SELECT content FROM sides GROUP BY content HAVING sum(if(is_new, 1, -1)) <> 0)
                SELECT place, is_new FROM sides SEMI JOIN uneven USING (content)""",
            {"start": start},
        )
        if connection.execute("FROM differing WHERE NOT is_new LIMIT 1").fetchall():
            identity = identities.get(view.view_id) or Identity(spans_pages=True)
            log_changes(connection, run_id, start, _card_changes(connection, identity, names))
        else:
            _log_added_cards(connection, run_id, names)


def _card_changes(
    connection: DuckDBPyConnection, identity: Identity, names: Mapping[str, str]
) -> list[Change]:
    table: pa.Table = connection.sql(f"SELECT *, url AS home {_DIFFERING}").to_arrow_table()
    sides: tuple[list[Row], list[Row]] = [], []
    for row in table.to_pylist():
        sides[row["is_new"]].append(row)
    successions = list(pair_in_view(*sides, identity))
    for field in (field for side in sides for row in side for field in row["fields"]):
        field["name"] = names.get(field["name"], field["name"])
    return [change for succession in successions for change in compare(*succession)]


def _log_added_cards(connection: DuckDBPyConnection, run_id: int, names: Mapping[str, str]) -> None:
    """With nothing to pair, as on a first run, the cards need not pass through Python's memory."""
    name = "coalesce(($3::VARCHAR[])[list_position($2::VARCHAR[], f.name)], f.name)"
    connection.execute(
        f"""INSERT INTO _melva.changes BY NAME
            SELECT $1 AS run_id, site, url, 'card' AS entity, 'added' AS kind, {CARD} AS after
            FROM (SELECT site, url, [struct_update(f, name := {name}) FOR f IN fields] AS fields
                  {_DIFFERING})""",
        [run_id, list(names), list(names.values())],
    )
