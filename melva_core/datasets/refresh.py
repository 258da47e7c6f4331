"""Carries out plans: copies what their views are made of, builds them from the copy, and publishes them.

The copy is the schema `_melva` of a database in memory, so a build needs no file. All but the typing of a
view takes the same statements for many sites as for one.
"""

from collections.abc import Mapping

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.datasets import catalogue
from melva_core.datasets.cards import index_cards
from melva_core.datasets.changes import ChangeLog
from melva_core.datasets.copy import Copy
from melva_core.datasets.own_columns import note_published
from melva_core.datasets.patching import patch
from melva_core.datasets.plan import GroupPlan
from melva_core.datasets.rebuild import Outcome, Rebuild
from melva_core.datasets.staging import copy_rows
from melva_core.store.lookup import execute_for
from melva_core.store.packing import to_arrow

Built = Mapping[int, Outcome]  # By view.

# All that a build may read of a site besides its rows, without the columns that are large and of no use.
_INPUTS = dict.fromkeys(("views", "view_columns", "view_tables", "past_shapes", "rewordings"), "*")
_INPUTS |= dict.fromkeys(("misfits", "holds", "followed", "breaks", "versions", "past_readings"), "*")
_INPUTS |= {
    "pages": "site, url, language, stale",
    "addresses": "site, url, page_url",
    "record_sets": "site, url, extractor",
    "supplies": "site",
    "leads": "site, url, canonical",
    "extractions": "site, url, extractor, content_in, changed_in",
}
_OUTCOMES = {"view_id": pa.int32()} | dict.fromkeys(("fingerprint", "type_settings", "language"), pa.string())


def copy_inputs(connection: DuckDBPyConnection, group: GroupPlan) -> None:
    if not (sites := group.due_sites):
        return
    copy = group.copy
    queries = {
        name: f"SELECT {kept} FROM _melva.{name} WHERE site IN $keys" for name, kept in _INPUTS.items()
    }
    queries["sites"] = "SELECT name AS site, logged_run FROM _melva.sites WHERE name IN $keys"
    queries["runs"] = """FROM (SELECT unnest(sites) AS site, run_id, flow, status, started_at, reader
                               FROM _melva.runs) WHERE site IN $keys"""
    queries["problems"] = "FROM _melva.problems WHERE site IN $keys AND failure"
    queries["changes"] = "SELECT *, 0 AS turn FROM _melva.changes WHERE site IN $keys LIMIT 0"
    for name, query in queries.items():
        execute_for(connection, sites, f"CREATE TABLE {copy}._melva.{name} AS {query}")
    # The rows whose versions a build has changed.
    connection.execute(f"CREATE TABLE {copy}._melva.touched (view_id INTEGER, row_id BIGINT)")
    for due in group.due:
        if due.view.is_published:
            connection.execute(f"CREATE TABLE {copy}.{due.view.table} AS FROM {due.view.table}")
        if due.is_steady:
            table = due.view.history_table
            connection.execute(f"CREATE TABLE {copy}.{table} AS FROM {table}")
    copy_rows(connection, sites, [due.view.view_id for due in group.due], copy)


def build_due_views(connection: DuckDBPyConnection, group: GroupPlan) -> Built:
    if not (views := [due.view for due in group.due]):
        return {}
    copy, log = Copy.of(connection, views), ChangeLog(connection)
    if lists := {
        due.view.view_id: plan.options.locale(due.language)
        for plan in group.sites
        for due in plan.due
        if due.view.kind == "list"
    }:
        index_cards(connection, lists)
    old, built = catalogue.columns_by_view(connection, views), {}
    for plan in group.sites:
        for due in plan.due:
            view_id = due.view.view_id
            rebuild = Rebuild(copy, due.view, old[view_id], plan.options, due.language, due.seeded, due.own)
            built[view_id] = outcome = rebuild.run(due.dataset, log, is_steady=due.is_steady)
            if outcome.held:
                _note_held(connection, view_id, outcome.held)
    shown = [view for view in views if not built[view.view_id].held]
    log.write({view.view_id for view in shown})
    catalogue.store_columns(connection, [(view, built[view.view_id].columns) for view in shown])
    _note_shown(connection, group, built)
    return built


def publish_views(connection: DuckDBPyConnection, group: GroupPlan, built: Built) -> dict[str, int]:
    """Also logs their changes. Returns, by site, how many those of its last run are."""
    all_due, copy = group.due, group.copy
    shown = [due for due in all_due if not built[due.view.view_id].held]
    if all_due:
        catalogue.adopt(
            connection, [due.view.view_id for due in all_due], [due.view.view_id for due in shown], copy
        )
    for due in shown:
        note_published(connection, due.view, due.own)
    written = [due for due in all_due if built[due.view.view_id].has_rows]
    for due in written:
        for table in (due.view.table, due.view.history_table):
            if not (due.is_steady and patch(connection, table, copy)):
                connection.execute(f"CREATE OR REPLACE TABLE {table} AS FROM {copy}.{table}")
    catalogue.publish(connection, [due.view for due in written])
    return _log(connection, group)


def _log(connection: DuckDBPyConnection, group: GroupPlan) -> dict[str, int]:
    """Replaces each site's log, after the last run that it has whole, by what the comparisons have found."""
    execute_for(
        connection,
        [plan.site for plan in group.sites],
        """CREATE OR REPLACE TEMP TABLE logs AS
           SELECT name AS site, coalesce(max(logged_run), 0) AS logged, max(run_id) AS latest
           FROM _melva.sites JOIN (SELECT unnest(sites) AS name, run_id FROM _melva.runs) USING (name)
           WHERE name IN $keys GROUP BY name""",
    )
    connection.execute("UPDATE _melva.sites SET logged_run = latest FROM logs WHERE name = site")
    if not (sites := group.due_sites):
        return {}
    execute_for(connection, sites, "DELETE FROM logs WHERE site NOT IN $keys")
    counts = connection.execute(
        f"""DELETE FROM _melva.changes c USING logs WHERE c.site = logs.site AND run_id > logged;
            INSERT INTO _melva.changes SELECT * EXCLUDE (turn) FROM {group.copy}._melva.changes
                WHERE site IN (SELECT site FROM logs) ORDER BY run_id, turn, rowid;
            UPDATE _melva.runs r
                SET changes = (SELECT count(*) FROM _melva.changes c WHERE c.run_id = r.run_id)
                WHERE run_id >= (SELECT min(least(logged + 1, latest)) FROM logs)
                    AND list_has_any(sites, (SELECT list(site) FROM logs));
            SELECT site, count(*) FROM {group.copy}._melva.changes JOIN logs USING (site)
                WHERE run_id = latest GROUP BY site"""
    ).fetchall()
    return dict(counts)


def note_unbuilt(connection: DuckDBPyConnection, site: str, reason: str) -> None:
    """Marks all the site's views as stale, until a run has built them."""
    connection.execute(
        "UPDATE _melva.views SET stale = ?, fingerprint = '' WHERE site = ? AND fingerprint IS NOT NULL",
        [reason, site],
    )


def _note_held(connection: DuckDBPyConnection, view_id: int, reason: str) -> None:
    """With no fingerprint that can match, it is tried again by every run."""
    connection.execute(
        f"""INSERT INTO _melva.holds SELECT site, view_id, max(run_id)
                FROM _melva.views JOIN _melva.runs USING (site) WHERE view_id = {view_id} GROUP BY ALL;
            UPDATE _melva.views SET stale = ?, fingerprint = '' WHERE view_id = {view_id}""",
        [reason],
    )


def _note_shown(connection: DuckDBPyConnection, group: GroupPlan, built: Built) -> None:
    rows = [
        (due.view.view_id, due.fingerprint, plan.options.settings.of_types(), due.language, outcome.row_count)
        for plan in group.sites
        for due in plan.due
        if not (outcome := built[due.view.view_id]).held
    ]
    connection.register("outcomes", to_arrow(rows, _OUTCOMES | {"row_count": pa.int64()}))
    connection.execute(
        """UPDATE _melva.views old
           SET fingerprint = new.fingerprint, type_settings = new.type_settings, language = new.language,
               stale = NULL, shown_run = latest, first_run = coalesce(first_run, earliest),
               row_count = new.row_count, table_count = coalesce(tables, 0)
           FROM (FROM outcomes
                 JOIN (SELECT view_id, max(run_id) AS latest,
                              min(run_id) FILTER (started_at >= since) AS earliest
                       FROM _melva.views JOIN _melva.runs USING (site)
                       LEFT JOIN (SELECT view_id, min(valid_from) AS since FROM _melva.versions GROUP BY ALL)
                       USING (view_id) GROUP BY view_id) USING (view_id)
                 LEFT JOIN (SELECT view_id, count(*) AS tables FROM _melva.view_tables GROUP BY ALL)
                 USING (view_id)) new
           WHERE old.view_id = new.view_id"""
    )
