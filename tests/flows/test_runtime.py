"""The checks of a server and a cluster that someone else runs."""

import importlib.util
import threading

import pytest
from distributed import LocalCluster

from melva_core import limits
from melva_core.errors import MelvaError, UsageError
from melva_flows.runtime import watchdog
from melva_flows.runtime.remote import check_cluster


@pytest.fixture
def empty_cluster(tmp_path):
    """In this process, and with no worker."""
    addresses = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, processes=False, local_directory=str(tmp_path), **addresses) as cluster:
        yield cluster


def test_an_adaptive_cluster_is_asked_for_its_first_worker(empty_cluster):
    empty_cluster.adapt(minimum=0, maximum=1, interval="50ms", wait_count=100)
    check_cluster(empty_cluster.scheduler_address, "")
    assert len(empty_cluster.workers) == 1


def test_a_cluster_that_starts_no_worker_is_refused(empty_cluster, monkeypatch):
    monkeypatch.setattr(limits, "WORKER_WAIT_SECONDS", 0.1)
    with pytest.raises(UsageError, match="has no workers"):
        check_cluster(empty_cluster.scheduler_address, "")


def test_a_scheduler_without_melva_is_refused(empty_cluster, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None if "melva" in name else find(name))
    with pytest.raises(UsageError, match=r"scheduler at .* does not have Melva"):
        check_cluster(empty_cluster.scheduler_address, "")


def test_work_ends_when_the_server_stays_silent(serve_site, monkeypatch):
    monkeypatch.setattr(limits, "SERVER_SILENCE_SECONDS", 0)
    monkeypatch.setattr(watchdog, "_POLL_SECONDS", 0.01)
    server = serve_site({"/api/health": "true"})
    with pytest.raises(MelvaError, match="stopped answering"), watchdog.watching(f"{server.url}/api", None):
        while len(server.requests) < 2:
            threading.Event().wait(0.01)
        server.pages["/api/health"] = (502, {}, b"")
        threading.Event().wait(60)
    assert len(server.requests) > 1
