"""One rate for each host over a whole Dask cluster, kept by its scheduler."""

import random
import threading
import time
from collections import defaultdict
from typing import Any

from distributed import get_client

from melva_core.crawl.http.rate_limit import RateLimits

# From 200 requests a second on, asking for each turn would cost more than the request, so several are taken.
_BUNDLE_SECONDS = 0.01
_LARGEST_BUNDLE = 16
_BUNDLE_LIFE_SECONDS = 0.1
_JITTER_SECONDS = 0.003  # Else the same worker could win every turn.

_ON_SCHEDULER = RateLimits()  # Only the one in the scheduler's process is used.


class ClusterRateLimiter:
    """Make it inside a task. Any thread may then use it."""

    def __init__(self) -> None:
        self._client: Any = get_client()
        self._queues: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()
        # For each host and interval: the turns in hand, and when they lapse.
        self._spare: dict[tuple[str, float], tuple[int, float]] = {}

    def wait(self, host: str, interval: float, stopped: threading.Event) -> None:
        with self._lock:
            queue = self._queues[host]
        with queue:
            count, lapse = self._spare.get((host, interval), (0, 0.0))
            if not count or time.monotonic() > lapse:
                count = self._take(host, interval, stopped)
                lapse = time.monotonic() + _BUNDLE_LIFE_SECONDS
            self._spare[host, interval] = count - 1, lapse

    def hold(self, host: str, seconds: float) -> None:
        self._client.run_on_scheduler(_hold, host, seconds)
        self._spare.clear()

    def _take(self, host: str, interval: float, stopped: threading.Event) -> int:
        count = max(1, int(_BUNDLE_SECONDS / max(interval, _BUNDLE_SECONDS / _LARGEST_BUNDLE)))
        while not stopped.is_set() and (delay := self._client.run_on_scheduler(_take, host, interval, count)):
            stopped.wait(delay + random.uniform(0, min(_JITTER_SECONDS, interval / 10)))
        return count


# `run_on_scheduler` runs these one at a time, by the scheduler's clock: no lock, and no clocks to agree.
def _take(host: str, interval: float, count: int) -> float:
    return _ON_SCHEDULER.take(host, interval, count)


def _hold(host: str, seconds: float) -> None:
    _ON_SCHEDULER.hold(host, seconds)
