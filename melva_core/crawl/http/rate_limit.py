"""Limits the rate of requests to each host."""

import math
import threading
import time
from collections import defaultdict


class RateLimits:
    """When each host may next be requested. Nothing is reserved, so a caller that dies holds nothing."""

    def __init__(self) -> None:
        self._last: dict[str, float] = {}
        self._free: dict[str, float] = {}

    def take(self, host: str, interval: float, count: int = 1) -> float:
        """Takes `count` request slots and returns 0, or returns the seconds after which to try again."""
        now = time.monotonic()
        # Where two callers differ in their interval, the longer one lies between them.
        due = max(self._last.get(host, -math.inf) + interval, self._free.get(host, -math.inf))
        if now < due:
            return due - now
        self._last[host], self._free[host] = now, now + count * interval
        return 0.0

    def hold(self, host: str, seconds: float) -> None:
        self._free[host] = max(self._free.get(host, -math.inf), time.monotonic() + seconds)


class LocalRateLimiter:
    """A rate limiter for the threads of one process."""

    def __init__(self) -> None:
        self._limits = RateLimits()
        self._lock = threading.Lock()
        self._queues: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def wait(self, host: str, interval: float, stopped: threading.Event) -> None:
        with self._lock:
            queue = self._queues[host]
        with queue:
            while not stopped.is_set() and (delay := self._take(host, interval)):
                stopped.wait(delay)

    def hold(self, host: str, seconds: float) -> None:
        with self._lock:
            self._limits.hold(host, seconds)

    def _take(self, host: str, interval: float) -> float:
        with self._lock:
            return self._limits.take(host, interval)
