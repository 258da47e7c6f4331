"""One rate for each host over a whole Dask cluster, kept by its scheduler."""

import random
import threading
import time
from collections import defaultdict
from functools import lru_cache
from typing import Any

from distributed import get_client

from melva_core.crawl.http.rate_limit import RateLimits

# From 200 requests a second on, asking for each turn would cost more than the request, so several are taken.
_BUNDLE_SECONDS = 0.01
_LARGEST_BUNDLE = 16
_BUNDLE_LIFE_SECONDS = 0.1
_JITTER_SECONDS = 0.003  # Else the same worker could win every turn.


class ClusterRateLimiter:
    """Make it inside a task. Any thread may then use it."""

    def __init__(self) -> None:
        self._client = _with_handlers(get_client())
        self._queues: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()
        self._spare: dict[
            tuple[str, float], tuple[int, float]
        ] = {}  # RateLimits in hand, and when they lapse.

    def wait(self, host: str, interval: float) -> None:
        with self._lock:
            queue = self._queues[host]
        with queue:
            count, lapse = self._spare.get((host, interval), (0, 0.0))
            if not count or time.monotonic() > lapse:
                count = self._take(host, interval)
                lapse = time.monotonic() + _BUNDLE_LIFE_SECONDS
            self._spare[host, interval] = count - 1, lapse

    def hold(self, host: str, seconds: float) -> None:
        self._client.sync(self._client.scheduler.melva_hold, host=host, seconds=seconds)
        self._spare.clear()

    def _take(self, host: str, interval: float) -> int:
        count = max(1, int(_BUNDLE_SECONDS / max(interval, _BUNDLE_SECONDS / _LARGEST_BUNDLE)))
        take = self._client.scheduler.melva_take
        while delay := self._client.sync(take, host=host, interval=interval, count=count):
            time.sleep(delay + random.uniform(0, min(_JITTER_SECONDS, interval / 10)))
        return count


@lru_cache(maxsize=1)
def _with_handlers(client: Any) -> Any:
    client.run_on_scheduler(_add_handlers)
    return client


def _add_handlers(dask_scheduler: Any) -> None:
    # Handlers run one at a time on the scheduler's loop, by its clock: no lock, and no clocks to agree.
    if "melva_take" not in dask_scheduler.handlers:
        turns = RateLimits()
        dask_scheduler.handlers.update(melva_take=turns.take, melva_hold=turns.hold)
