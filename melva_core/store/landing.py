"""Landing a batch: all of it or none, and nothing twice."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.errors import Problem
from melva_core.store.connection import writing
from melva_core.store.parcel import Parcel, encodable
from melva_core.store.runs import Counts, add_counts, utc_now

_WITH_HISTORY = ("tables", "records")


def land(database: Path, run_id: int, parcel: Parcel | None, problems: Sequence[Problem]) -> Counts:
    """Write one batch in one transaction. Only a page whose rows differ from the stored ones is rewritten."""
    with writing(database) as connection:
        counts = land_problems(connection, run_id, problems)
        if parcel is not None:
            held_back = _held_back(connection, run_id, parcel, problems)
            counts += _land_parcel(connection, run_id, parcel.without(held_back))
        add_counts(connection, run_id, counts)
    return counts


def _held_back(
    connection: DuckDBPyConnection, run_id: int, parcel: Parcel, problems: Sequence[Problem]
) -> list[str]:
    """The pages whose stored rows must stay.

    Either this run has landed them already, as when a link redirects to one, or Chromium failed them this
    time, and their scripted tables would seem to be gone.
    """
    connection.register("new_pages", parcel.pages)
    troubled = {problem.url for problem in problems if problem.stage == "render"}
    known = connection.execute(
        f"""SELECT url, run_id = {run_id:d}, old.snapshot_hash IS NOT NULL AND new.snapshot_hash IS NULL
            FROM _melva.pages old JOIN new_pages new USING (site, url)"""
    ).fetchall()
    return [url for url, repeated, unrendered in known if repeated or (unrendered and url in troubled)]


def _land_parcel(connection: DuckDBPyConnection, run_id: int, parcel: Parcel) -> Counts:
    connection.register("new_pages", parcel.pages)
    connection.execute(
        """CREATE OR REPLACE TEMP TABLE arrivals AS
           SELECT site, url, old.url IS NOT NULL AS known,
                  new.rows_hash IS DISTINCT FROM old.rows_hash AS changed
           FROM new_pages new LEFT JOIN _melva.pages old USING (site, url)"""
    )
    [(changed, replaced)] = connection.execute(
        "SELECT count(*), count(*) FILTER (known) FROM arrivals WHERE changed"
    ).fetchall()
    now = f"TIMESTAMP '{utc_now()}'"
    if replaced:  # Spares a first run, and an unchanged site, from scanning the large tables.
        for name in parcel.rows:
            _retire(connection, name, now)
    if changed:
        for name, rows in parcel.rows.items():
            _insert(connection, name, rows, now)
    _replace_pages(connection, run_id, parcel.blobs)
    return Counts(len(parcel.pages), changed, len(parcel.rows["tables"]), len(parcel.rows["records"]))


def _retire(connection: DuckDBPyConnection, name: str, now: str) -> None:
    of_changed_page = "arrivals WHERE changed AND old.site = arrivals.site AND old.url = arrivals.url"
    if name in _WITH_HISTORY:
        connection.execute(
            f"UPDATE _melva.{name} old SET valid_to = {now} FROM {of_changed_page} AND valid_to IS NULL"
        )
    else:
        connection.execute(f"DELETE FROM _melva.{name} old USING {of_changed_page}")


def _insert(connection: DuckDBPyConnection, name: str, rows: pa.Table, now: str) -> None:
    # A join may shuffle rows; people expect to find them in the order of the page.
    connection.register("new_rows", rows.append_column("position", pa.arange(0, len(rows))))
    validity = f", {now} AS valid_from" if name in _WITH_HISTORY else ""
    connection.execute(
        f"""INSERT INTO _melva.{name} BY NAME
            SELECT * EXCLUDE (position) {validity}
            FROM new_rows SEMI JOIN (FROM arrivals WHERE changed) USING (site, url) ORDER BY position"""
    )


def _replace_pages(connection: DuckDBPyConnection, run_id: int, blobs: pa.Table) -> None:
    connection.register("new_blobs", blobs)
    connection.execute(
        f"""INSERT INTO _melva.blobs BY NAME FROM new_blobs ANTI JOIN _melva.blobs USING (hash);
            DELETE FROM _melva.pages old USING arrivals
                WHERE known AND old.site = arrivals.site AND old.url = arrivals.url;
            INSERT INTO _melva.pages BY NAME SELECT *, {run_id:d} AS run_id FROM new_pages"""
    )


def land_problems(connection: DuckDBPyConnection, run_id: int, problems: Sequence[Problem]) -> Counts:
    if not problems:
        return Counts()
    rows = [
        {name: encodable(getattr(problem, name)) for name in ("site", "url", "stage", "message")}
        | {"run_id": run_id, "failure": problem.failure}
        for problem in problems
    ]
    connection.register("new_problems", pa.Table.from_pylist(rows))
    connection.execute("INSERT INTO _melva.problems BY NAME FROM new_problems")
    failures = sum(problem.failure for problem in problems)
    return Counts(failures=failures, notices=len(problems) - failures)
