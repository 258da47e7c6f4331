import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from distributed import Client, LocalCluster

from melva_tasks.rate_limit import ClusterRateLimiter

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def client():
    """A cluster of its own, since a worker is killed."""
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def take_turns(client, worker, host, interval, count, hold=0):
    def task():
        limiter = ClusterRateLimiter()
        limiter.hold(host, hold)
        with ThreadPoolExecutor(4) as threads:
            return list(
                threads.map(lambda _: limiter.wait(host, interval, Event()) or time.time(), range(count))
            )

    return client.submit(task, workers=[worker], pure=False)


@pytest.mark.parametrize(("interval", "count"), [(0.05, 10), (0.002, 200)])
def test_workers_share_one_rate(client, interval, count):
    start = time.time()
    futures = [take_turns(client, worker, f"tea-{count}", interval, count) for worker in client.nthreads()]
    times = sorted(moment for moments in client.gather(futures) for moment in moments)
    bundle = max(1, 0.01 / interval)
    assert len(times) == 2 * count
    assert all(moment - start >= (turn + 1 - bundle) * interval for turn, moment in enumerate(times))


def test_a_hold_binds_others_and_a_killed_worker_holds_nothing(client):
    (doomed, pid), (survivor, _) = client.run(os.getpid).items()
    start = time.time()
    take_turns(client, doomed, "mate", 0.01, 0, hold=1).result()
    busy = take_turns(client, doomed, "mate", 0.01, 10_000)
    assert take_turns(client, survivor, "mate", 0.01, 1).result(30)[0] - start >= 1
    os.kill(pid, signal.SIGKILL)
    busy.cancel()
    assert len(take_turns(client, survivor, "mate", 0.01, 5).result(30)) == 5
