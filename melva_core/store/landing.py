"""Applies one delivery, within the caller's transaction, and never twice."""

from dataclasses import asdict
from typing import Any

from duckdb import DuckDBPyConnection

from melva_core.store.counts import Counts
from melva_core.store.delivery import Delivery
from melva_core.store.page_landing import land_pages
from melva_core.store.pruning import drop_unused_blobs, prune
from melva_core.store.stamp import Stamp
from melva_core.store.triple_landing import land_triples
from melva_core.store.view_landing import land_views


def land(connection: DuckDBPyConnection, delivery: Delivery) -> Counts:
    """Gives the counts that only the database can tell, such as how many rows changed."""
    # A process may die between its commit and the removal of the delivery's file.
    if connection.execute("FROM _melva.deliveries WHERE key = ?", [delivery.key]).fetchall():
        return Counts()
    connection.execute("INSERT INTO _melva.deliveries VALUES (?, ?)", [delivery.key, delivery.at])
    if delivery.action == "open":
        _open(connection, delivery)
    known = connection.execute("SELECT run_id FROM _melva.runs WHERE key = ?", [delivery.run]).fetchall()
    if not known:  # Left behind by a run on a database that has since been replaced.
        return Counts()
    stamp, tables, found = Stamp(known[0][0], delivery.at), delivery.tables, Counts()
    if delivery.action == "pages":
        found = land_pages(connection, stamp, tables, again=delivery.details.get("again", False))
    elif delivery.action == "triples":
        found = land_triples(connection, stamp, tables, delivery.details)
    elif delivery.action == "readings":
        connection.register("new_readings", tables["readings"])
        connection.execute("DELETE FROM _melva.readings WHERE site = ?", [delivery.details["site"]])
        connection.execute("INSERT INTO _melva.readings BY NAME FROM new_readings")
    elif delivery.action == "views":
        found = land_views(connection, stamp, delivery.details)
    elif delivery.action == "sweep":
        _note_sweep(connection, stamp, delivery.details)
    elif delivery.action == "close":
        _close(connection, stamp, delivery)
    if "problems" in tables:
        connection.register("new_problems", tables["problems"])
        connection.execute(
            f"INSERT INTO _melva.problems BY NAME SELECT *, {stamp.run} AS run_id FROM new_problems"
        )
    counts = asdict(delivery.counts + found)
    if sums := ", ".join(f"{name} = {name} + {count:d}" for name, count in counts.items() if count):
        connection.execute(f"UPDATE _melva.runs SET {sums} WHERE run_id = {stamp.run}")
    return found


def _open(connection: DuckDBPyConnection, delivery: Delivery) -> None:
    flow, sites = delivery.details["flow"], delivery.details["sites"]
    # This run holds its sites' locks, so any other that claims to be running on one of them has died.
    connection.execute(
        "UPDATE _melva.runs SET status = 'interrupted' WHERE status = 'running' AND list_has_any(sites, ?)",
        [list(sites)],
    )
    connection.execute(
        """INSERT INTO _melva.runs (run_id, key, flow, flow_run_id, sites, status, started_at)
           SELECT coalesce(max(run_id), 0) + 1, ?, ?, ?, ?, 'running', ? FROM _melva.runs""",
        [delivery.run, flow, delivery.details["flow_run_id"], list(sites), delivery.at],
    )
    for name, key in sites.items():
        connection.execute(
            """INSERT INTO _melva.sites (key, name)
               SELECT $1, $2 WHERE $2 NOT IN (SELECT name FROM _melva.sites)""",
            [key, name],
        )


def _note_sweep(connection: DuckDBPyConnection, stamp: Stamp, details: dict[str, Any]) -> None:
    """A pass over a site begins, or with no time given, has ended."""
    connection.execute(
        "UPDATE _melva.sites SET sweep_since = ? WHERE name = ?", [details["since"], details["site"]]
    )
    if details.get("retention_days") is not None:
        prune(connection, details["site"], stamp, details["retention_days"])


def _close(connection: DuckDBPyConnection, stamp: Stamp, delivery: Delivery) -> None:
    connection.execute(
        f"UPDATE _melva.runs SET status = ?, finished_at = {stamp.now} WHERE run_id = {stamp.run}",
        [delivery.details["status"]],
    )
    connection.execute(f"DELETE FROM _melva.deliveries WHERE landed_at < {stamp.now} - INTERVAL 90 DAYS")
    drop_unused_blobs(connection)
