"""Finds the changes that an alert asks for, in the `diff` of a view or of a topic's views."""

from collections.abc import Mapping
from itertools import islice
from typing import Any, NamedTuple

import duckdb
from duckdb import DuckDBPyConnection

from melva_core import limits
from melva_core.datasets.catalogue import PublishedView, has_diff, in_database, published_views
from melva_core.datasets.names import quoted
from melva_core.datasets.topics import topic_name, topic_views
from melva_core.datasets.types.profile import literal
from melva_core.store.connection import reading_despite_lock
from melva_core.store.runs import Run

Record = Mapping[str, Any]

_SUMMARISED_VIEWS = 10


class Change(NamedTuple):
    site: str
    kind: str
    old: Record | None
    new: Record | None


class Changes(NamedTuple):
    first: list[Change]  # As many as a message could hold.
    total: int


class Watched(NamedTuple):
    """What an alert's `view` names."""

    sites: frozenset[str]
    query: str  # For its `diff`, with `site`, and without the rows with which each view began.


def find_watched(connection: DuckDBPyConnection, name: str) -> Watched | None:
    """A topic goes before a view of the same name, which is most often one of its parts."""
    schema, _, plain = name.rpartition(".")
    topic = topic_views(connection).get(topic_name(plain)) if schema in ("", "topics") else None
    if topic:
        queries = [
            _news(connection, part.view, {side: topic.values(part, side) for side in ('"old"', '"new"')})
            for part in topic.parts
            if has_diff(connection, part.view)
        ]
        sites = frozenset(part.view.site for part in topic.parts)
        return Watched(sites, " UNION ALL ".join(queries)) if queries else None
    for view in published_views(connection) if schema != "topics" else ():
        if view.name == plain.lower() and has_diff(connection, view):
            return _watch(connection, view)
    return None


def changes_of(run: Run) -> dict[str, Changes]:
    """What a run has changed in the first few of its views, by their names."""
    with reading_despite_lock(run.database) as connection:
        [(run_id,)] = connection.execute(
            "SELECT max(run_id) FROM _melva.runs WHERE key = ?", [run.key]
        ).fetchall()
        views = (view for view in published_views(connection) if run_id and view.shown_run == run_id)
        found = (
            (v.name, changes_in(connection, _watch(connection, v), f"run_id = {run_id}", None)) for v in views
        )
        return dict(islice((each for each in found if each[1].total), _SUMMARISED_VIEWS))


def changes_in(
    connection: DuckDBPyConnection, watched: Watched | None, period: str, when: str | None
) -> Changes:
    """`period` is SQL of our own over `site`, `run_id` and `changed_at`, and `when` a person's."""
    if watched is None:
        return Changes([], 0)
    found = connection.sql(f"FROM ({watched.query}) WHERE {period}")
    if when:
        found = found.filter(duckdb.SQLExpression(when))
    rows = (
        found.order('run_id, site, kind <> \'changed\', "new", "old"')
        .select('site, kind, "old", "new", count(*) OVER ()')
        .limit(limits.ALERT_ROWS)
        .fetchall()
    )
    return Changes([Change(*row[:-1]) for row in rows], rows[0][-1] if rows else 0)


def _watch(connection: DuckDBPyConnection, view: PublishedView) -> Watched:
    return Watched(frozenset([view.site]), _news(connection, view, {}))


def _news(connection: DuckDBPyConnection, view: PublishedView, rows: Mapping[str, Mapping[str, str]]) -> str:
    """`rows` has SQL for the fields of `old` and `new`, if they are not the view's own."""
    sides = [
        f"""CASE WHEN kind <> '{absent}'
            THEN struct_pack({", ".join(f"{quoted(name)} := {sql}" for name, sql in rows[side].items())})
            END AS {side}"""
        if rows
        else side
        for side, absent in (('"old"', "added"), ('"new"', "removed"))
    ]
    return f"""SELECT {literal(view.site)} AS site, run_id, changed_at, kind, {", ".join(sides)}
               FROM {in_database(connection, "diff")}.{quoted(view.name)}
               WHERE run_id > (SELECT first_run FROM _melva.views WHERE view_id = {view.view_id})"""
