"""`melva run` as people call it, with real Prefect, Dask, Chromium and DuckDB."""

import json
import os
import signal
import socket
import subprocess
import time

import duckdb
import httpx
import psutil
import pytest

STAGES = {"crawl", "render", "table-locate", "features", "GA-clustering", "record-generation"}
SCRIPTED = """<h1>Tides</h1><div id="app"></div><script src="/tides.js"></script>"""
SCRIPT = """
const rows = [["Oban", "3.9"], ["Uig", "4.6"], ["Wick", "3.2"]].map(([a, b]) => `<tr><td>${a}<td>${b}`);
app.innerHTML = `<table><tr><th>Port<th>Height${rows.join("")}</table><a href="/late">More</a>`;
"""


def fleet(ferry, after=""):
    rows = f"<tr><td>{ferry}<td>Oban<td>12<tr><td>Skua<td>Uig<td>9<tr><td>Tern<td>Wick<td>14"
    return f"<!doctype html><h1>Fleet</h1><table><tr><th>Ferry<th>Port<th>Crew{rows}</table>{after}"


@pytest.fixture
def rows(tmp_path):
    def query(text):
        with duckdb.connect(tmp_path / "melva.duckdb", read_only=True) as connection:
            return connection.execute(text).fetchall()

    return query


@pytest.fixture
def run(services, melva_process):
    return lambda *arguments, **options: melva_process(
        "run", *arguments, "--scheduler", services.scheduler, **options
    )


def test_a_site_with_a_scripted_table_lands_through_every_stage(run, rows, serve_site, services):
    links = '<a href="/tides">Tides</a> <a href="/gone">Gone</a> <a href="/#top">Top</a>'
    late = fleet("Gannet", '<a href="/too-deep">More</a>')
    site = serve_site({"/": fleet("Petrel", links), "/tides": SCRIPTED, "/tides.js": SCRIPT, "/late": late})

    done = run(site.url.replace("//", "//me:secret@"), "--depth", 2)

    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert "3 pages, 3 tables, 9 records" in done.stderr
    [(tide,)] = rows("select data from records where url like '%/tides' and record_index = 1")
    assert json.loads(tide) == {"Port": "Uig", "Height": "4.6"}
    assert rows("select url from pages where rendered") == [(f"{site.url}/tides",)]
    assert rows("select url from problems where message like '%404%'") == [(f"{site.url}/gone",)]
    assert "/too-deep" not in site.requests

    [(flow_run,)] = rows("select flow_run_id from runs")
    assert "secret" not in httpx.get(f"{services.api_url}/flow_runs/{flow_run}").text + done.stderr
    of_this_run = {"flow_runs": {"id": {"any_": [flow_run]}}}
    deadline, completed = time.monotonic() + 30, set()
    while STAGES - completed and time.monotonic() < deadline:  # Prefect records task runs after the fact.
        time.sleep(0.2)
        found = httpx.post(f"{services.api_url}/task_runs/filter", json=of_this_run).json()
        completed = {task["name"].rsplit("-", 1)[0] for task in found if task["state_type"] == "COMPLETED"}
    assert completed >= STAGES


def test_a_folder_gives_the_records_of_melva_tables_once_and_names_its_bad_files(
    run, rows, melva_process, tmp_path
):
    folder = tmp_path / "saved"
    folder.mkdir()
    for number in range(40):
        (folder / f"{number:02}.html").write_text(fleet(f"Petrel {number}"))
    (folder / "empty.html").write_bytes(b"")
    (folder / "binary.html").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(200))
    (folder / "prose.html").write_text("<p>No table here.")

    first = run("saved", "missing.html", "caf\udce9.html")
    second = run(folder)

    assert (first.returncode, second.returncode) == (1, 1), first.stderr
    printed = melva_process("tables", "saved", "--format", "jsonl").stdout.splitlines()
    expected = [list(record.items()) for line in printed for record in json.loads(line)["records"]]
    assert len(expected) == 120
    assert [list(json.loads(data).items()) for (data,) in rows("select data from records")] == expected
    problems = dict(rows("select split_part(url, '/', -1), failure from problems where run_id = 1"))
    failures = ("empty.html", "binary.html", "missing.html", "caf\\xe9.html")
    assert problems == dict.fromkeys(failures, True) | {"prose.html": False}
    assert all(first.stderr.count(name) == 1 for name in problems)
    assert rows("select changed_pages from runs order by run_id") == [(41,), (0,)]


def test_a_task_that_fails_names_its_cause_for_each_page(run, rows):
    done = run("-", "--render", "always", "--chromium", "/no/such/browser", input=fleet("Petrel"))
    assert done.returncode == 1, done.stderr
    [(url, stage, message)] = rows("select url, stage, message from problems")
    assert (url, stage) == ("-", "render")
    assert "/no/such/browser" in message


def test_a_server_or_scheduler_that_is_not_there_is_a_wrong_call(services, melva_process, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        no_server = melva_process(
            "run", "a.html", env=os.environ | {"PREFECT_API_URL": f"http://{address}/api"}
        )
        no_scheduler = melva_process("run", "a.html", "--scheduler", address)
    assert (no_server.returncode, no_scheduler.returncode) == (2, 2)
    assert "no Prefect server answers" in no_server.stderr
    assert "no Dask scheduler answers" in no_scheduler.stderr
    assert not (tmp_path / "melva.duckdb").exists()


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


# Ctrl-C is tested in tests/refresh, and SIGTERM with `melva serve`.
@pytest.mark.slow
@pytest.mark.parametrize("ending", [None, signal.SIGKILL], ids=["done", "kill"])
def test_its_own_server_and_cluster_stay_on_loopback_and_leave_nothing_behind(
    ending, melva_command, rows, tmp_path, tmp_path_factory
):
    for name in ("tasks.py", "flows.py", "prefect.py", "distributed.py"):
        (tmp_path / name).write_text("raise SystemExit('imported from the current folder')")
    scratch = tmp_path_factory.mktemp("scratch")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    # The run waits for its standard input, which leaves time to look at its processes.
    with subprocess.Popen(
        [melva_command, "run", "-", "--workers", "1"],
        cwd=tmp_path,
        env=environment | {"TMPDIR": str(scratch)},
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        while process.poll() is None and not run_has_begun(rows):
            time.sleep(0.5)
        assert process.poll() is None, process.stderr.read()
        family = psutil.Process(process.pid).children(recursive=True)
        hosts = {c.laddr.ip for member in family for c in member.net_connections() if c.status == "LISTEN"}
        if ending:
            process.send_signal(ending)
            process.wait(60)
        _, errors = process.communicate(fleet("Petrel"), timeout=120)

    assert len(family) >= 3
    assert hosts == {"127.0.0.1"}
    assert "Traceback" not in errors
    assert "Error logging" not in errors
    deadline = time.monotonic() + (10 if ending == signal.SIGKILL else 0)
    while any(map(alive, family)) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not any(map(alive, family))
    assert not list(scratch.glob("melva-*"))
    expected = {None: (0, "done", 3), signal.SIGKILL: (-9, "running", 0)}
    assert (process.returncode, *rows("select status, records from runs")[0]) == expected[ending]


def run_has_begun(rows):
    try:
        return bool(rows("from runs"))
    except duckdb.Error:  # Not yet made, or being written.
        return False
