"""The one writer: applies a load package within the caller's transaction, and never twice."""

from dataclasses import asdict

from duckdb import DuckDBPyConnection

from melva_core.store import package
from melva_core.store.history import Stamp
from melva_core.store.package import Counts, LoadPackage, RunStarted
from melva_core.store.page_writer import write_pages
from melva_core.store.retention import drop_unused_blobs, prune


def write(connection: DuckDBPyConnection, load: LoadPackage) -> Counts:
    """Returns the counts that only the database can tell, such as how many rows changed."""
    # A process may die between its commit and the removal of the package's file.
    if connection.execute("FROM _melva.packages WHERE key = ?", [load.key]).fetchall():
        return Counts()
    connection.execute("INSERT INTO _melva.packages VALUES (?, ?)", [load.key, load.at])
    if isinstance(load.event, RunStarted):
        _start_run(connection, load, load.event)
    known = connection.execute("SELECT run_id FROM _melva.runs WHERE key = ?", [load.run]).fetchall()
    if not known:  # Left behind by a run on a database that has since been replaced.
        return Counts()
    stamp = Stamp(known[0][0], load.at)
    found = write_pages(connection, stamp, load.tables) if load.tables else Counts()
    if "problems" in load.tables:
        connection.execute(
            f"""INSERT INTO _melva.problems BY NAME
                SELECT * EXCLUDE (position), {stamp.run_id} AS run_id FROM new_problems"""
        )
    _note(connection, stamp, load.event)
    counts = load.counts + found
    if sums := ", ".join(f"{name} = {name} + {count:d}" for name, count in asdict(counts).items() if count):
        connection.execute(f"UPDATE _melva.runs SET {sums} WHERE run_id = {stamp.run_id}")
    return found


def _start_run(connection: DuckDBPyConnection, load: LoadPackage, run: RunStarted) -> None:
    # This run holds its sites' locks, so any other that claims to be running on one of them has died.
    connection.execute(
        "UPDATE _melva.runs SET status = 'interrupted' WHERE status = 'running' AND list_has_any(sites, ?)",
        [list(run.sites)],
    )
    connection.execute(
        """INSERT INTO _melva.runs (run_id, key, flow, flow_run_id, sites, status, started_at)
           SELECT coalesce(max(run_id), 0) + 1, ?, ?, ?, ?, 'running', ? FROM _melva.runs""",
        [load.run, run.flow, run.flow_run_id, list(run.sites), load.at],
    )
    for name, key in run.sites.items():
        connection.execute(
            "INSERT INTO _melva.sites (key, name) SELECT $1, $2 "
            "WHERE $2 NOT IN (SELECT name FROM _melva.sites)",
            [key, name],
        )


def _note(connection: DuckDBPyConnection, stamp: Stamp, event: package.Event | None) -> None:
    def set_of_site(site: str, column: str, value: object) -> None:
        connection.execute(f"UPDATE _melva.sites SET {column} = ? WHERE name = ?", [value, site])

    match event:
        case package.CrawlStarted(site, since):
            set_of_site(site, "crawl_since", since)
        case package.CrawlEnded(site, retention_days):
            set_of_site(site, "crawl_since", None)
            if retention_days is not None:
                prune(connection, site, stamp, retention_days)
        case package.PatternsChecked(site, stale):
            set_of_site(site, "stale", stale)
        case package.TemplatesDecided(site, decisions):
            connection.execute("DELETE FROM _melva.decisions WHERE site = ?", [site])
            connection.execute(
                "INSERT INTO _melva.decisions SELECT ?, unnest(?::VARCHAR[]), unnest(?::VARCHAR[])",
                [site, list(decisions), list(decisions.values())],
            )
        case package.ViewsRequested(site, settings):
            set_of_site(site, "views_due", True)
            if settings is not None:
                connection.execute("DELETE FROM _melva.view_settings WHERE site = ?", [site])
                connection.execute("INSERT INTO _melva.view_settings VALUES (?, ?)", [site, settings])
        case package.RunEnded(status):
            connection.execute(
                f"""UPDATE _melva.runs SET status = '{status}', finished_at = {stamp.now}
                        WHERE run_id = {stamp.run_id};
                    DELETE FROM _melva.packages WHERE written_at < {stamp.now} - INTERVAL 90 DAYS"""
            )
            drop_unused_blobs(connection)
