"""A run is killed or interrupted, or loses a worker, a browser or its Prefect server."""

import os
import signal
from contextlib import suppress

import psutil
import pytest

from tests.refresh.cluster import is_browser
from tests.refresh.origin import PATIENCE
from tests.refresh.pages import deep_site, flat_site, fleet, scripted
from tests.refresh.project import alive, eventually

LOGGED = 'select url, kind, "after" from changes order by all'


def undisturbed(project, site):
    project.configure(isles=site)
    project.run()
    site.take_log()
    return project


def whole_pages(project, expected):
    """The paths that have landed, each of which must have all its rows, once."""
    content = project.content()
    assert content == {path: expected[path] for path in content}
    return set(content)


def reach(gate, process, project):
    eventually(lambda: gate.reached.is_set() or process.poll() is not None, "the crawl")
    assert process.poll() is None, project.said


def is_writing(process, database):
    with suppress(psutil.AccessDenied):  # It has just ended.
        files = psutil.Process(process.pid).open_files()
        return any(file.path.startswith(str(database)) and file.path.endswith(".wal") for file in files)
    return False


def test_a_flow_killed_at_three_points_resumes_and_ends_as_if_undisturbed(new_project, origin, services):
    site = origin(deep_site(levels=5, width=12))
    reference, project = undisturbed(new_project(), site), new_project(services.scheduler)
    expected = reference.content()
    assert set(expected) == set(site.pages)
    project.configure(isles=site)
    finished = set()

    def before_any_page(_process, _gate):
        pass

    def between_batches(_process, _gate):
        eventually(lambda: "/1/0" in project.paths("pages"), "finished pages to land", pause=0.3)

    def while_committing(process, gate):
        gate.opened.set()
        eventually(lambda: is_writing(process, project.database) or process.poll() is not None, "a commit", 0)

    for prefix, moment in (("/", before_any_page), ("/3/", between_batches), ("/4/", while_committing)):
        gate, end = site.gate(prefix), site.gate("/5/")
        process = project.start()
        reach(gate, process, project)
        moment(process, gate)
        process.kill()
        assert process.wait() == -signal.SIGKILL, project.said
        gate.opened.set()
        end.opened.set()
        assert not finished & {request.path for request in site.take_log()}
        landed = whole_pages(project, expected) if project.database.exists() else set()
        assert landed >= finished
        finished = landed

    assert {"/", "/1/0"} <= finished < set(expected)
    project.run()
    assert not finished & {request.path for request in site.log}
    assert project.content() == expected
    assert project.rows(LOGGED) == reference.rows(LOGGED)
    assert project.rows("select run_id from runs where status = 'running'") == []
    assert project.waiting_batches() == []


def test_a_worker_killed_twice_costs_no_page(new_project, origin, cluster):
    site = origin(deep_site(levels=3, width=12))
    reference, project = undisturbed(new_project(), site), new_project(cluster.address)
    expected, killed = reference.content(), []
    for prefix in ("/1/5", "/3/"):
        site.once(prefix, lambda request: killed.extend(cluster.kill_sender(request)))
    project.configure(isles=site)

    done = project.run(expect=None)

    assert len(killed) == 2
    finished = whole_pages(project, expected)
    assert done.returncode == (0 if finished == set(expected) else 1), done.stderr
    site.take_log()
    project.run()
    assert not finished & {request.path for request in site.log if request.status == 200}
    assert project.content() == expected
    assert project.rows(LOGGED) == reference.rows(LOGGED)


def test_a_killed_browser_neither_loses_a_page_nor_retires_its_rows(new_project, origin, cluster):
    site = origin({"/": fleet("home", links=[f"/app/{name}" for name in "abc"])})
    site.pages |= scripted("a") | scripted("b") | scripted("c")
    reference, project = undisturbed(new_project(), site), new_project(cluster.address)
    expected, kills = reference.content(), []
    assert reference.value("select count(*) from records") == 12
    project.configure(isles=site)

    def kill_browser_at(prefix):
        site.once(prefix, lambda _: kills.append(bool(cluster.kill_browsers())))

    kill_browser_at("/rows/a/")
    kill_browser_at("/rows/c/")
    done = project.run(expect=None)
    assert kills == [True, True]
    missing = set(expected) - whole_pages(project, expected)
    assert (done.returncode, project.last_failures()) == (1 if missing else 0, missing), done.stderr
    project.run()
    assert project.content() == expected

    site.pages |= scripted("b", "<p>Printed on Friday.")
    kill_browser_at("/rows/b/")
    project.run(expect=None)
    assert kills == [True] * 3
    assert project.content() == expected
    assert project.rows(LOGGED) == reference.rows(LOGGED)


@pytest.mark.slow
@pytest.mark.parametrize("workers", [None, 2], ids=["inline", "prefect"])
def test_ctrl_c_in_the_middle_of_a_crawl_leaves_no_process(new_project, origin, workers):
    site = origin(flat_site(["/app/a"]) | scripted("a"))
    gate, project = site.gate("/rows/"), new_project(workers=workers)
    project.configure(isles={"start": site.url, "timeout": 2 * PATIENCE})
    alone = {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"}
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job hands down SIG_IGN.
    process = project.start(env=alone, start_new_session=True)
    signal.signal(signal.SIGINT, before)
    reach(gate, process, project)
    started = psutil.Process(process.pid).children(recursive=True)
    try:
        assert any(is_browser(child) for child in started if alive(child))

        os.killpg(process.pid, signal.SIGINT)  # As a terminal does.

        assert process.wait(PATIENCE) == 130, project.said
        assert [child.cmdline() for child in started if alive(child)] == []
    finally:
        for child in filter(alive, started):
            child.kill()
    assert "Traceback" not in project.said
    assert project.last_run("status") == ("interrupted",)
    assert project.paths("pages") == project.paths("records") <= {"/"}


@pytest.mark.slow
def test_a_run_whose_prefect_server_dies_ends_with_one_line(new_project, origin, services):
    site = origin(flat_site(["/a"]))
    gate, project = site.gate("/a"), new_project(services.scheduler)
    project.configure(isles=site)
    process = project.start(env={k: v for k, v in os.environ.items() if k != "PREFECT_API_URL"})
    reach(gate, process, project)
    [server] = (c for c in psutil.Process(process.pid).children() if "prefect_server" in str(c.cmdline()))

    server.kill()

    try:
        assert process.wait(PATIENCE) == 1, project.said
    finally:
        gate.opened.set()
    said = [line for line in project.said.splitlines() if not line.startswith(("Starting", "So far"))]
    assert len(said) == 1, project.said
    assert "Prefect server" in said[0]
    assert project.last_run("status") == ("interrupted",)
