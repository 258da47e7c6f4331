"""Retries with backoff, and suspends hosts that keep failing."""

import time
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar

from melva_core import limits
from melva_core.crawl.request import RateLimiter
from melva_core.errors import PageError

T = TypeVar("T")


class TransientError(PageError):
    """A failure worth a retry. `stalled` for a timeout; `pause` is the Retry-After, 0 for a bare 429."""

    def __init__(
        self, message: str, *, status: int | None = None, stalled: bool = False, pause: float | None = None
    ) -> None:
        super().__init__(message)
        self.status, self.stalled, self.pause = status, stalled, pause


class HostHealth:
    """Failures in a row, by host. Threads may race on the counts, which need not be exact."""

    def __init__(self) -> None:
        self._failures: Counter[str] = Counter()
        self._stalls: Counter[str] = Counter()
        self._suspended: dict[str, tuple[float, str]] = {}

    def check(self, host: str) -> None:
        until, cause = self._suspended.get(host, (0.0, ""))
        if time.monotonic() < until:
            raise PageError(f"not requested, since {host} keeps failing: {cause}")

    def is_worth_retrying(self, host: str) -> bool:
        return self._failures[host] < limits.FAILURES_BEFORE_NO_RETRY

    def succeeded(self, host: str) -> None:
        self._failures[host] = self._stalls[host] = 0

    def failed(self, host: str, error: TransientError) -> None:
        self._failures[host] += 1
        pause = error.pause or 0.0
        if pause > limits.MAX_HOLD_SECONDS:  # Once may be one page's quirk. Twice, the host means it.
            self._stalls[host] += limits.STALLS_BEFORE_REST // 2
        elif error.stalled or error.pause is not None:
            self._stalls[host] += 1
        if self._stalls[host] >= limits.STALLS_BEFORE_REST:
            self._suspended[host] = time.monotonic() + max(pause, limits.HOST_REST_SECONDS), str(error)


def with_retries(
    attempt: Callable[[], T], host: str, retries: int, health: HostHealth, limiter: RateLimiter
) -> T:
    backoff = limits.BACKOFF_SECONDS
    while True:
        health.check(host)
        try:
            result = attempt()
        except TransientError as error:
            if error.pause is not None:
                limiter.hold(host, min(max(error.pause, backoff), limits.MAX_HOLD_SECONDS))
            is_far_off = (error.pause or 0) > limits.MAX_HOLD_SECONDS
            if not retries or is_far_off or not health.is_worth_retrying(host):
                health.failed(host, error)
                raise
            if error.pause is None:
                time.sleep(backoff)
            retries, backoff = retries - 1, min(2 * backoff, limits.MAX_HOLD_SECONDS)
        else:
            health.succeeded(host)
            return result


def retry_after(header: str | None) -> float | None:
    """The seconds of a Retry-After header, in either form (RFC 9110, 10.2.3)."""
    if header is None:
        return None
    if header.replace(".", "", 1).isdecimal():
        return float(header)
    try:
        moment = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
