"""Site refresh from the outside: real processes, and sites on loopback."""

import threading

import pytest

from tests.refresh.cluster import FLOW_FOLDER, operated_cluster
from tests.refresh.origin import Origin
from tests.refresh.project import Project


@pytest.fixture
def origin():
    """Start an Origin from a dict of pages. It stops when the test ends."""
    sites = []

    def serve(pages):
        sites.append(site := Origin(pages))
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        return site

    yield serve
    for site in sites:
        site.closing.set()
        site.shutdown()
        site.server_close()


@pytest.fixture
def new_project(tmp_path):
    """Makes a project that runs inline, or on Prefect: with a `scheduler`, or with `workers` of its own."""
    projects = []

    def make(scheduler=None, workers=None):
        folder = tmp_path / f"{FLOW_FOLDER}-{len(projects)}"
        folder.mkdir()
        projects.append(Project(folder, scheduler, workers))
        return projects[-1]

    yield make
    for process in (process for project in projects for process in project.processes):
        with process:
            process.kill()


@pytest.fixture
def project(new_project):
    return new_project()


@pytest.fixture(scope="session")
def cluster(services, tmp_path_factory):
    with operated_cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started
