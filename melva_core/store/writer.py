"""The one writer: applies load packages within the caller's transaction, and never twice."""

from collections.abc import Sequence
from dataclasses import asdict, astuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.store import package
from melva_core.store.history import Stamp, add_rows, replace_rows
from melva_core.store.lookup import execute_for, insert_rows
from melva_core.store.package import Counts, LoadPackage, RunStarted, Tables
from melva_core.store.packing import COLUMNS, to_arrow
from melva_core.store.retention import drop_unused_blobs, prune

# Tables that hold only what is current for a page, each with SQL for the extractor that a row is from.
_EXTRACTED = {"record_sets": "extractor"} | dict.fromkeys(("cells", "rejections", "signatures"), "'tables'")
_EXTRACTED |= {
    "list_signatures": "'lists'",
    "items": "'items'",
    "blanks": "extractor",
    "own_matches": "extractor",
}
_SAME_PAGE = "old.site = new.site AND old.url = new.url"


def write(connection: DuckDBPyConnection, *given: LoadPackage) -> Counts:
    """Returns the counts that only the database can tell, such as how many pages changed.

    The packages are of one run and time, and each of another site.
    """
    # A process may die between its commit and the removal of the package's file.
    fresh = connection.execute(
        """INSERT INTO _melva.packages
           SELECT key, $2 FROM unnest($1::VARCHAR[]) given(key) ANTI JOIN _melva.packages USING (key)
           RETURNING key""",
        [[each.key for each in given], given[0].at],
    ).fetchall()
    if not (loads := [each for each in given if (each.key,) in fresh]):
        return Counts()
    load = loads[0]
    if isinstance(load.event, RunStarted):
        _start_run(connection, load, load.event)
    known = connection.execute("SELECT run_id FROM _melva.runs WHERE key = ?", [load.run]).fetchall()
    if not known:  # Left behind by a run on a database that has since been replaced.
        return Counts()
    stamp = Stamp(known[0][0], load.at)
    tables = {
        name: pa.concat_tables(each.tables[name] for each in loads if name in each.tables)
        for name in dict.fromkeys(name for each in loads for name in each.tables)
    }
    found = _write_pages(connection, stamp, tables) if tables else Counts()
    if "problems" in tables:
        connection.execute(
            f"""INSERT INTO _melva.problems BY NAME
                SELECT * EXCLUDE (position), {stamp.run_id} AS run_id FROM new_problems"""
        )
    events = [each.event for each in loads]
    _note_lists(connection, [event for event in events if isinstance(event, package.ListsDecided)])
    _note_requests(connection, [event for event in events if isinstance(event, package.ViewsRequested)])
    for each in loads:
        _note(connection, stamp, each.event, each.tables)
    counts = sum((each.counts for each in loads), found)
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
        """INSERT INTO _melva.runs (run_id, key, flow, flow_run_id, sites, status, started_at, reader)
           SELECT coalesce(max(run_id), 0) + 1, ?, ?, ?, ?, 'running', ?, ? FROM _melva.runs""",
        [load.run, run.flow, run.flow_run_id, list(run.sites), load.at, run.reader],
    )
    connection.execute(
        """INSERT INTO _melva.sites (key, name)
           SELECT key, name FROM (SELECT unnest($1::VARCHAR[]) AS key, unnest($2::VARCHAR[]) AS name)
           WHERE name NOT IN (SELECT name FROM _melva.sites) ORDER BY list_position($2::VARCHAR[], name)""",
        [list(run.sites.values()), list(run.sites)],
    )
    if run.alerts is not None:  # A new alert begins with this run, whatever the history holds.
        given = {"sites": list(run.sites), "alerts": list(run.alerts)}
        connection.execute(
            "DELETE FROM _melva.alerts WHERE site IN $sites AND name NOT IN $alerts::VARCHAR[]", given
        )
        connection.execute(
            """INSERT INTO _melva.alerts
               FROM (SELECT name AS site, unnest($alerts::VARCHAR[]) AS name, coalesce(logged_run, 0)
                     FROM _melva.sites s WHERE s.name IN $sites)
               ANTI JOIN _melva.alerts USING (site, name)""",
            given,
        )


def _note(connection: DuckDBPyConnection, stamp: Stamp, event: package.Event | None, tables: Tables) -> None:
    def set_of_site(site: str, column: str, value: object) -> None:
        connection.execute(f"UPDATE _melva.sites SET {column} = ? WHERE name = ?", [value, site])

    match event:
        case package.CrawlStarted(site, since):
            set_of_site(site, "crawl_since", since)
        case package.CrawlEnded(site, retention_days):
            set_of_site(site, "crawl_since", None)
            if retention_days is not None:
                prune(connection, site, stamp, retention_days)
        case package.ListingsEnded(site, breaks, untouched):
            for name in ("breaks", "listings"):
                query = (
                    f"DELETE FROM _melva.{name} WHERE site = ? AND url NOT IN (SELECT unnest(?::VARCHAR[]))"
                )
                connection.execute(query, [site, list(untouched)])
            if "listings" in tables:
                connection.execute(
                    """INSERT INTO _melva.listings BY NAME
                       SELECT * EXCLUDE (position) FROM new_listings WHERE site = ?""",
                    [site],
                )
            if breaks:
                insert_rows(connection, "_melva.breaks", ((site, *astuple(each)) for each in breaks))
                _hold_broken_views(connection, stamp, site)
        case package.SiteFailed(site, reason):
            connection.execute("DELETE FROM _melva.breaks WHERE site = ?", [site])
            connection.execute(
                "INSERT INTO _melva.breaks SELECT site, url, url, ? FROM _melva.pages WHERE site = ?",
                [reason, site],
            )
            _hold_broken_views(connection, stamp, site)
        case package.PatternsChecked(site, stale):
            set_of_site(site, "stale", stale)
        case package.SignsJudged(site, have_misled):
            set_of_site(site, "signs_misled", have_misled)
        case package.TemplatesDecided(site, decisions):
            connection.execute("DELETE FROM _melva.decisions WHERE site = ?", [site])
            insert_rows(connection, "_melva.decisions", ((site, *each) for each in decisions.items()))
        case package.AlertSent(name, runs):
            connection.execute(
                """UPDATE _melva.alerts a SET sent_run = greatest(sent_run, run)
                   FROM (SELECT unnest(?) AS site, unnest(?) AS run) new
                   WHERE a.site = new.site AND name = ?""",
                [list(runs), list(runs.values()), name],
            )
        case package.RunEnded(status):
            connection.execute(
                f"""UPDATE _melva.runs SET status = '{status}', finished_at = {stamp.now}
                        WHERE run_id = {stamp.run_id};
                    DELETE FROM _melva.packages WHERE written_at < {stamp.now} - INTERVAL 90 DAYS"""
            )
            drop_unused_blobs(connection)


def _note_lists(connection: DuckDBPyConnection, events: Sequence[package.ListsDecided]) -> None:
    if not events:
        return
    execute_for(
        connection,
        [event.site for event in events],
        "UPDATE _melva.list_signatures SET settled = site IN $settled::VARCHAR[] WHERE site IN $keys",
        settled=[event.site for event in events if event.settled],
    )
    rows = [(event.site, *each) for event in events for each in enumerate(event.templates)]
    _replace_of_sites(connection, "list_templates", [event.site for event in events], rows)


def _note_requests(connection: DuckDBPyConnection, events: Sequence[package.ViewsRequested]) -> None:
    if not events:
        return
    execute_for(
        connection,
        [event.site for event in events],
        """UPDATE _melva.sites
           SET views_due = true, accept_loss = accept_loss OR name IN $accepting::VARCHAR[],
               retype = retype OR name IN $retyping::VARCHAR[] WHERE name IN $keys""",
        accepting=[event.site for event in events if event.accept_loss],
        retyping=[event.site for event in events if event.retype],
    )
    for table, given in (
        ("view_settings", {event.site: event.settings for event in events}),
        ("own_settings", {event.site: event.own for event in events}),
    ):
        if rows := [(site, settings) for site, settings in given.items() if settings is not None]:
            _replace_of_sites(connection, table, [site for site, _ in rows], rows)


def _replace_of_sites(
    connection: DuckDBPyConnection, table: str, sites: Sequence[str], rows: Sequence[tuple[object, ...]]
) -> None:
    execute_for(connection, sites, f"DELETE FROM _melva.{table} WHERE site IN $keys")
    insert_rows(connection, f"_melva.{table}", rows)


def _hold_broken_views(connection: DuckDBPyConnection, stamp: Stamp, site: str) -> None:
    """Now, and not when they are built: a run whose batches wait in the outbox never builds its views."""
    connection.execute(
        f"""INSERT INTO _melva.holds SELECT DISTINCT site, view_id, {stamp.run_id}
            FROM _melva.view_tables SEMI JOIN _melva.breaks USING (site, url)
            WHERE site = ? AND view_id IS NOT NULL""",
        [site],
    )


def _write_pages(connection: DuckDBPyConnection, stamp: Stamp, tables: Tables) -> Counts:
    if "blobs" in tables:  # Two sites may have the same page or style sheet.
        places = {digest: n for n, digest in enumerate(tables["blobs"]["hash"].to_pylist())}
        if len(places) < len(tables["blobs"]):
            tables = tables | {"blobs": tables["blobs"].take(list(places.values()))}
    always = {name: to_arrow([], COLUMNS[name]) for name in ("rows", "record_sets")}
    for name, table in (always | tables).items():
        # A join may shuffle rows, and people expect the order of the page.
        connection.register(f"new_{name}", table.append_column("position", pa.arange(0, len(table))))
    counts = Counts()
    if "unchanged" in tables:
        connection.execute(
            f"""UPDATE _melva.pages old SET fetched_at = {stamp.now}, run_id = {stamp.run_id}, stale = NULL
                FROM (SELECT DISTINCT site, url FROM new_unchanged) new WHERE {_SAME_PAGE}"""
        )
    if "pages" in tables:
        _write_content(connection, stamp)
    if "traits" in tables:
        connection.execute(
            f"""UPDATE _melva.pages old
                SET ending = new.ending, failed_requests = coalesce(new.failed_requests, old.failed_requests),
                    feed = if(new.failed_requests IS NULL, old.feed, new.feed),
                    look = if(new.failed_requests IS NULL, old.look, new.look)
                FROM new_traits new WHERE {_SAME_PAGE}"""
        )
    if "stale" in tables:
        connection.execute(
            f"UPDATE _melva.pages old SET stale = new.stale FROM new_stale new WHERE {_SAME_PAGE}"
        )
    if "extractions" in tables:
        counts += _write_extractions(connection, stamp, tables)
    if "leads" in tables:
        _replace(connection, "leads", "site, url, content_hash")
    if "followed" in tables:
        _replace(connection, "followed", "site, url")
    if "addresses" in tables:
        counts += _write_addresses(connection, stamp)
    if "signs" in tables:  # An address whose answer was refused has an earlier time.
        connection.execute(
            f"""UPDATE _melva.addresses old SET signs = new.signs FROM new_signs new
                WHERE {_SAME_PAGE} AND old.checked_at = new.checked_at"""
        )
    if "gone" in tables:
        counts += _retire(connection, stamp, "new_gone")
    if "unlisted" in tables:
        connection.execute(
            "DELETE FROM _melva.addresses WHERE (site, page_url) IN (SELECT site, url FROM new_unlisted)"
        )
        counts += _retire(connection, stamp, "new_unlisted")
    return counts


def _replace(connection: DuckDBPyConnection, name: str, shared: str) -> None:
    """For a table with one row for a page. Takes the rows that have the `shared` columns of a stored page."""
    arrived = f"FROM new_{name} SEMI JOIN _melva.pages USING ({shared})"
    connection.execute(
        f"""DELETE FROM _melva.{name} old USING ({arrived}) new WHERE {_SAME_PAGE};
            INSERT INTO _melva.{name} BY NAME SELECT DISTINCT ON (site, url) * EXCLUDE (position) {arrived}"""
    )


def _write_content(connection: DuckDBPyConnection, stamp: Stamp) -> None:
    # The stored page stays where this run has written it already, as when a link redirects to it, or
    # where Chromium failed this time, and the page's scripted tables would seem to be gone.
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE accepted AS
                SELECT new.*, old.language FROM new_pages new LEFT JOIN _melva.pages old USING (site, url)
                WHERE old.run_id IS DISTINCT FROM {stamp.run_id}
                    AND NOT (new.unrendered AND old.snapshot_hash IS NOT NULL);
            INSERT INTO _melva.blobs BY NAME
                SELECT * EXCLUDE (position) FROM new_blobs ANTI JOIN _melva.blobs USING (hash);
            DELETE FROM _melva.pages old USING accepted new WHERE {_SAME_PAGE};
            INSERT INTO _melva.pages BY NAME
                SELECT * EXCLUDE (unrendered, position), 200 AS status, {stamp.run_id} AS run_id
                FROM accepted ORDER BY position"""
    )


def _write_extractions(connection: DuckDBPyConnection, stamp: Stamp, tables: Tables) -> Counts:
    """Takes only those of the content that is stored, so that a page and its rows always agree."""
    [(changed, replaced)] = connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE arrived AS
                SELECT new.* EXCLUDE (position), old.url IS NOT NULL AS known,
                       new.rows_hash IS DISTINCT FROM old.rows_hash AS changed,
                       if(changed, {stamp.run_id}, old.changed_in) AS changed_in,
                       if(new.content_hash = old.content_hash, old.content_in, {stamp.run_id}) AS content_in,
                       old.changed_in = {stamp.run_id} AS counted
                FROM new_extractions new JOIN _melva.pages page USING (site, url)
                LEFT JOIN _melva.extractions old USING (site, url, extractor)
                WHERE coalesce(new.content_hash = page.content_hash, true);
            DELETE FROM _melva.extractions old USING arrived new
                WHERE known AND {_SAME_PAGE} AND old.extractor = new.extractor;
            INSERT INTO _melva.extractions BY NAME
                SELECT * EXCLUDE (language, known, changed, counted) FROM arrived;
            UPDATE _melva.pages old SET language = new.language FROM arrived new
                WHERE {_SAME_PAGE} AND extractor = 'tables' AND old.language IS DISTINCT FROM new.language;
            SELECT count(*) FILTER (is_changed AND NOT is_counted), count(*) FILTER (is_replaced) FROM (
                SELECT bool_or(changed) AS is_changed, bool_or(counted) IS TRUE AS is_counted,
                       bool_or(changed AND known) AS is_replaced
                FROM arrived GROUP BY site, url)"""
    ).fetchall()
    if "rows" in tables:
        add_rows(connection, stamp, "FROM arrived WHERE NOT known")
    if replaced:  # Spares a first run from scanning the large tables.
        replace_rows(connection, stamp, "FROM arrived WHERE known AND changed")
    for name, extractor in _EXTRACTED.items():
        is_changed = f"(site, url, {extractor}) IN (SELECT site, url, extractor FROM arrived WHERE changed)"
        if replaced:
            connection.execute(f"DELETE FROM _melva.{name} WHERE {is_changed}")
        if name in tables:
            connection.execute(
                f"""INSERT INTO _melva.{name} BY NAME
                    SELECT * EXCLUDE (position) FROM new_{name} WHERE {is_changed} ORDER BY position"""
            )
    return Counts(changed_pages=changed)


def _write_addresses(connection: DuckDBPyConnection, stamp: Stamp) -> Counts:
    """Also retires each page that no address leads to any more."""
    [(left,)] = connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE checked AS
                SELECT new.* EXCLUDE (position), old.page_url AS left_page FROM new_addresses new
                LEFT JOIN _melva.addresses old ON {_SAME_PAGE} AND old.page_url IS DISTINCT FROM new.page_url;
            SELECT count(left_page) FROM checked"""
    ).fetchall()
    connection.execute(
        f"""DELETE FROM _melva.addresses old USING checked new WHERE {_SAME_PAGE};
            INSERT INTO _melva.addresses BY NAME SELECT * EXCLUDE (left_page) FROM checked"""
    )
    if not left:
        return Counts()
    connection.execute(
        """CREATE OR REPLACE TEMP TABLE orphans AS
           SELECT DISTINCT site, left_page AS url FROM checked c WHERE left_page IS NOT NULL
           AND NOT EXISTS (FROM _melva.addresses a WHERE a.site = c.site AND a.page_url = c.left_page)"""
    )
    return _retire(connection, stamp, "orphans")


def _retire(connection: DuckDBPyConnection, stamp: Stamp, gone: str) -> Counts:
    """Removes the pages of the relation `gone`. Their rows pass into history."""
    replace_rows(connection, stamp, f"FROM _melva.extractions SEMI JOIN {gone} USING (site, url)", gone=True)
    for name in (*_EXTRACTED, "leads", "followed", "extractions", "pages"):
        connection.execute(f"DELETE FROM _melva.{name} old USING {gone} new WHERE {_SAME_PAGE}")
    [(pages,)] = connection.fetchall()
    return Counts(retired_pages=pages)
