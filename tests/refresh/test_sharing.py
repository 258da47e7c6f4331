"""One database, shared by several runs and by people who read it."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.refresh.origin import PATIENCE, answer, redirect
from tests.refresh.pages import deep_site
from tests.refresh.project import COMMAND, eventually

CLIENT = "import duckdb; held = duckdb.connect('melva.duckdb'); print('open', flush=True); input()"
SITE_VIEWS = ("pages", "records", "cells", "records_history", "changes", "sites")


def open_client(project):
    """A DuckDB client in a process of its own. It tries again if it meets a landing."""

    def attempt():
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        client = project.spawn([sys.executable, "-c", CLIENT], **pipes)
        return client if client.stdout.readline() else None

    return eventually(attempt, "the database to be free")


@pytest.mark.slow
def test_two_sites_refresh_at_once_and_one_is_forgotten(project, origin):
    north, south = origin(deep_site(levels=4, width=6)), origin(deep_site(levels=4, width=5))
    project.configure(north=north, south=south)
    gate = north.gate("/1/")
    south.once("/", lambda _: gate.opened.set())
    process = project.start("--site", "north")
    eventually(lambda: gate.reached.is_set() or process.poll() is not None, "the first run")
    assert (process.poll(), south.log) == (None, []), project.said

    project.run("--site", "south")

    assert process.wait(PATIENCE) == 0, project.said
    for view in ("records", "changes"):
        counts = project.rows(f"select site, count(*) from {view} group by all order by all")
        assert counts == [("north", 75), ("south", 63)]
    assert project.rows("select sites, pages from runs order by run_id") == [(["north"], 25), (["south"], 21)]
    assert project.value("select count(distinct run_id) from runs") == 2
    status = project.melva("status")
    assert (status.returncode, "north" in status.stdout, "south" in status.stdout) == (0, True, True)

    forgotten = project.melva("forget", "north")
    assert forgotten.returncode == 0, forgotten.stderr
    for view in SITE_VIEWS:
        assert project.rows(f"select distinct site from {view}") == [("south",)], view
    assert project.value("select count(*) from records") == 63


def test_a_query_works_during_a_run_and_batches_wait_for_a_client_to_close(project, origin):
    site = origin(deep_site(levels=4, width=5))
    project.configure(isles=site)
    gate = site.gate("/3/")
    query = [COMMAND, "sql", "select count(*) from records", "--format", "csv"]

    def count_records():
        done = subprocess.run(query, cwd=project.folder, capture_output=True, text=True, timeout=PATIENCE)
        assert done.returncode == 0, done.stderr
        return int(done.stdout.split()[-1])

    def read_and_get_in_the_way():
        try:
            assert gate.reached.wait(PATIENCE)
            seen = eventually(count_records, "rows to land")
            client = open_client(project)
        finally:
            gate.opened.set()
        try:
            eventually(lambda: any(it.path.startswith("/4/") for it in site.log), "the crawl to go on")
            eventually(project.waiting_batches, "a batch on disk")
        finally:
            client.communicate(b"\n")
        return seen

    with ThreadPoolExecutor() as pool:
        reader = pool.submit(read_and_get_in_the_way)
        project.run()

    assert 0 < reader.result() < 63
    assert (
        project.value("select count(*) from records") == project.value("select count(*) from changes") == 63
    )
    assert project.waiting_batches() == []


@pytest.mark.slow
def test_batches_outlast_a_client_that_stays_open_and_land_in_the_next_run(project, origin, monkeypatch):
    monkeypatch.setenv("MELVA_LOCK_WAIT", "1")
    site = origin(deep_site(levels=1, width=4))
    project.configure(isles=site)
    project.run()
    site.pages["/1/2"] = edited = site.pages["/1/2"].replace("Wick", "Thurso")
    client = open_client(project)

    done = project.run(expect=1)

    assert str(client.pid) in done.stderr
    assert project.waiting_batches()
    client.communicate(b"\n")
    assert project.paths("records", "data->>'Port' = 'Thurso'") == set()

    site.pages["/1/2"] = answer(503)  # So the edit can only come from the batch that waited.
    project.run(expect=None)
    assert project.paths("records", "data->>'Port' = 'Thurso'") == {"/1/2"}
    site.pages["/1/2"] = edited
    project.run()
    assert project.rows("select kind, count(*) from changes group by all order by all") == [
        ("added", 15),
        ("changed", 1),
    ]
    assert project.waiting_batches() == []


@pytest.mark.slow
def test_a_run_whose_database_is_moved_fails_and_its_rows_land_once_it_is_back(project, origin):
    site = origin(deep_site(levels=2, width=2))
    project.configure(isles=site)
    aside = project.folder / "aside.duckdb"
    site.once("/2/", lambda _: project.database.rename(aside))

    done = project.run(expect=1)

    assert "moved or replaced" in done.stderr
    aside.rename(project.database)
    site.pages |= dict.fromkeys(site.pages, answer(503))  # So rows can only come from the batches that wait.
    project.run(expect=1)
    assert (project.paths("records"), project.waiting_batches()) == (set(site.pages), [])


@pytest.mark.slow
def test_every_failure_is_printed_and_counted_once(project, origin):
    site = origin(deep_site(levels=1, width=4))
    project.configure(isles=site)
    project.run()
    site.pages |= {"/1/0": answer(500), "/1/1": redirect("/login"), "/login": "<input type=password>Sign in"}

    done = project.run(expect=1)

    assert project.last_failures() == {"/1/0", "/1/1"}
    assert done.stderr.count("error: ") == project.last_run("failures")[0] == 2
