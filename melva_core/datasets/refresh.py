"""Carries out a plan: copies what its views are made of, builds them from the copy, and publishes them.

The copy is the schema `_melva` of a database in memory, so a build needs no file.
"""

from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from melva_core.datasets import catalogue
from melva_core.datasets.cards import index_cards
from melva_core.datasets.own_columns import note_published
from melva_core.datasets.patching import patch
from melva_core.datasets.plan import Due, ViewPlan
from melva_core.datasets.rebuild import Outcome, Rebuild
from melva_core.datasets.staging import copy_rows

Built = Mapping[int, Outcome]  # By view.

# All that a build may read of the site besides its rows, without the columns that are large and of no use.
_INPUTS = dict.fromkeys(("views", "view_columns", "view_tables", "past_shapes", "rewordings"), "*")
_INPUTS |= dict.fromkeys(("misfits", "holds", "followed", "breaks", "versions", "past_readings"), "*")
_INPUTS |= {
    "pages": "site, url, language, stale",
    "addresses": "site, url, page_url",
    "record_sets": "site, url, extractor",
    "supplies": "site",
    "leads": "url, canonical",
}


def copy_inputs(connection: DuckDBPyConnection, plan: ViewPlan, copy: str) -> None:
    if not plan.due:
        return
    queries = {name: f"SELECT {kept} FROM _melva.{name} WHERE site = $1" for name, kept in _INPUTS.items()}
    queries["sites"] = "SELECT logged_run FROM _melva.sites WHERE name = $1"
    queries["extractions"] = (
        "SELECT url, extractor, content_in, changed_in FROM _melva.extractions WHERE site = $1"
    )
    queries["runs"] = "FROM _melva.runs WHERE list_contains(sites, $1)"
    queries["problems"] = "FROM _melva.problems WHERE site = $1 AND failure"
    queries["changes"] = "SELECT *, 0 AS view_id FROM _melva.changes WHERE site = $1 LIMIT 0"
    for name, query in queries.items():
        connection.execute(f"CREATE TABLE {copy}._melva.{name} AS {query}", [plan.site])
    for due in plan.due:
        if due.view.is_published:
            connection.execute(f"CREATE TABLE {copy}.{due.view.table} AS FROM {due.view.table}")
        if due.is_steady:
            table = due.view.history_table
            connection.execute(f"CREATE TABLE {copy}.{table} AS FROM {table}")
    copy_rows(connection, plan.site, [due.view.view_id for due in plan.due], copy)


def build_due_views(connection: DuckDBPyConnection, plan: ViewPlan) -> Built:
    if any(due.view.kind == "list" for due in plan.due):
        index_cards(connection)
    built = {}
    for due in plan.due:
        rebuild = Rebuild(connection, due.view, plan.options, due.language, due.seeded, due.own)
        outcome = rebuild.run(due.dataset, is_steady=due.is_steady)
        _note_outcome(connection, due, outcome, plan.options.settings.of_types())
        built[due.view.view_id] = outcome
    return built


def publish_views(connection: DuckDBPyConnection, plan: ViewPlan, built: Built, copy: str) -> int:
    """Also logs their changes. Returns how many those of the site's last run are."""
    if plan.due:
        catalogue.adopt(
            connection, list(built), [n for n, outcome in built.items() if not outcome.held], copy
        )
    for due in plan.due:
        if not built[due.view.view_id].held:
            note_published(connection, due.view, due.own)
    written = [due for due in plan.due if built[due.view.view_id].has_rows]
    for due in written:
        for table in (due.view.table, due.view.history_table):
            if not (due.is_steady and patch(connection, table, copy)):
                connection.execute(f"CREATE OR REPLACE TABLE {table} AS FROM {copy}.{table}")
    catalogue.publish(connection, [due.view for due in written])
    return _log(connection, plan, copy)


def _log(connection: DuckDBPyConnection, plan: ViewPlan, copy: str) -> int:
    """Replaces the site's log, after the last run that it has whole, by what the comparisons have found."""
    [(logged, last)] = connection.execute(
        """SELECT coalesce(max(logged_run), 0), max(run_id) FROM _melva.sites, _melva.runs
           WHERE name = ? AND name IN sites""",
        [plan.site],
    ).fetchall()
    connection.execute("UPDATE _melva.sites SET logged_run = ? WHERE name = ?", [last, plan.site])
    if not plan.due:
        return 0
    connection.execute(f"DELETE FROM _melva.changes WHERE run_id > {logged} AND site = ?", [plan.site])
    [(count,)] = connection.execute(
        f"""INSERT INTO _melva.changes SELECT * EXCLUDE (view_id) FROM {copy}._melva.changes
                ORDER BY run_id, rowid;
            UPDATE _melva.runs r
                SET changes = (SELECT count(*) FROM _melva.changes c WHERE c.run_id = r.run_id)
                WHERE run_id > {logged} OR run_id = {last};
            SELECT count(*) FROM {copy}._melva.changes WHERE run_id = {last}"""
    ).fetchall()
    return int(count)


def note_unbuilt(connection: DuckDBPyConnection, site: str, reason: str) -> None:
    """Marks all the site's views as stale, until a run has built them."""
    connection.execute(
        "UPDATE _melva.views SET stale = ?, fingerprint = '' WHERE site = ? AND fingerprint IS NOT NULL",
        [reason, site],
    )


def _note_outcome(connection: DuckDBPyConnection, due: Due, outcome: Outcome, type_settings: str) -> None:
    own = f"WHERE view_id = {due.view.view_id}"
    if outcome.held:  # With no fingerprint that can match, it is tried again by every run.
        connection.execute(
            f"""DELETE FROM _melva.changes {own};
                INSERT INTO _melva.holds SELECT site, view_id, (SELECT max(run_id) FROM _melva.runs)
                    FROM _melva.views {own};
                UPDATE _melva.views SET stale = ?, fingerprint = '' {own}""",
            [outcome.held],
        )
        return
    connection.execute(
        f"""UPDATE _melva.views SET fingerprint = ?, type_settings = ?, language = ?, stale = NULL,
                shown_run = (SELECT max(run_id) FROM _melva.runs),
                first_run = coalesce(first_run, (SELECT min(run_id) FROM _melva.runs
                    WHERE started_at >= (SELECT min(valid_from) FROM _melva.versions {own}))),
                row_count = (SELECT count(*) FROM {due.view.table}),
                table_count = (SELECT count(*) FROM _melva.view_tables {own}) {own}""",
        [due.fingerprint, type_settings, due.language],
    )
