"""Carries out a plan: copies what its views are made of, builds them from the copy, and publishes them.

The copy is the schema `_melva` of the database `memory`, so a build needs no file.
"""

from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from melva_core.datasets import catalogue
from melva_core.datasets.cards import index_cards
from melva_core.datasets.moves import compare_cards, relog_changes
from melva_core.datasets.plan import Due, Plan
from melva_core.datasets.rebuild import Outcome, Rebuild
from melva_core.datasets.staging import copy_versions

Built = Mapping[int, Outcome]  # By view.

# All that a build may read of the site besides its rows, without the columns that are large and of no use.
_INPUTS = dict.fromkeys(("views", "view_columns", "view_tables", "past_shapes", "rewordings"), "*")
_INPUTS |= dict.fromkeys(("misfits", "holds", "followed", "breaks"), "*")
_INPUTS |= {
    "pages": "site, url, language, stale",
    "addresses": "site, url, page_url",
    "record_sets": "site, url, extractor",
    "supplies": "site",
}


def copy_inputs(connection: DuckDBPyConnection, plan: Plan) -> None:
    if not plan.read:
        return
    queries = {name: f"SELECT {kept} FROM _melva.{name} WHERE site = $1" for name, kept in _INPUTS.items()}
    queries["runs"] = "FROM _melva.runs WHERE list_contains(sites, $1)"
    queries["problems"] = "FROM _melva.problems WHERE site = $1 AND failure"
    queries["changes"] = "FROM _melva.changes WHERE site = $1 LIMIT 0"
    for name, query in queries.items():
        connection.execute(f"CREATE TABLE memory._melva.{name} AS {query}", [plan.site])
    for due in plan.due:
        if due.view.is_published:
            connection.execute(f"CREATE TABLE memory.{due.view.table} AS FROM {due.view.table}")
    copy_versions(connection, plan.site, plan.read)


def build_due_views(connection: DuckDBPyConnection, plan: Plan) -> Built:
    if plan.lists or any(due.view.kind == "list" for due in plan.due):
        index_cards(connection)
    built = {}
    for due in plan.due:
        outcome = Rebuild(connection, due.view, plan.options, due.language, due.seeded).run(due.dataset)
        _note_outcome(connection, due, outcome, plan.options.settings.of_types())
        built[due.view.view_id] = outcome
    if plan.lists:
        compare_cards(connection, plan.site, {n: each.identity for n, each in built.items()}, plan.lists)
    return built


def publish_views(connection: DuckDBPyConnection, plan: Plan, built: Built) -> int:
    """Returns how many changes the site's last run has gained, which is mostly negative."""
    if plan.due:
        catalogue.adopt(connection, list(built))
    views = [due.view for due in plan.due if built[due.view.view_id].has_rows]
    for view in views:
        for table in (view.table, view.history_table):
            connection.execute(f"CREATE OR REPLACE TABLE {table} AS FROM memory.{table}")
    catalogue.publish(connection, views)
    identities = {view_id: outcome.identity for view_id, outcome in built.items()}
    return relog_changes(connection, plan.site, identities, has_cards=bool(plan.lists))


def _note_outcome(connection: DuckDBPyConnection, due: Due, outcome: Outcome, type_settings: str) -> None:
    own = f"WHERE view_id = {due.view.view_id}"
    if outcome.held:  # With no fingerprint that can match, it is tried again by every run.
        connection.execute(
            f"""INSERT INTO _melva.holds SELECT site, view_id, (SELECT max(run_id) FROM _melva.runs)
                    FROM _melva.views {own};
                UPDATE _melva.views SET stale = ?, fingerprint = '' {own}""",
            [outcome.held],
        )
        return
    connection.execute(
        f"""UPDATE _melva.views SET fingerprint = ?, type_settings = ?, stale = NULL,
                row_count = (SELECT count(*) FROM {due.view.table}),
                table_count = (SELECT count(*) FROM _melva.view_tables {own}) {own}""",
        [due.fingerprint, type_settings],
    )
