"""One cookie jar and login for each site and run over a whole Dask cluster, in its scheduler's memory."""

from collections import defaultdict
from http.cookiejar import Cookie
from typing import Any

from cachetools import TTLCache
from distributed import get_client

from melva_core.crawl.http.cookies import Changes, CookieKey
from melva_core.crawl.session import SharedStanding, Standing

_MOST_RUNS = 1000
_IDLE_SECONDS = 6 * 3600  # A run that was killed cannot say that it has ended.


class _Jar:
    """The last change of each cookie, numbered, so that a task is only sent what it lacks."""

    def __init__(self) -> None:
        self.swap = SharedStanding()
        self._version = 0
        self._cookies: dict[CookieKey, tuple[int, Cookie | None]] = {}

    def exchange(self, changes: Changes, since: int) -> tuple[int, Changes]:
        self._version += bool(changes)
        self._cookies |= {key: (self._version, cookie) for key, cookie in changes.items()}
        return self._version, {key: cookie for key, (at, cookie) in self._cookies.items() if at > since}


# By run and site. Only the one in the scheduler's process is used.
_ON_SCHEDULER: TTLCache[str, defaultdict[str, _Jar]] = TTLCache(_MOST_RUNS, _IDLE_SECONDS)


class ClusterCookies:
    """The `Exchange` of a jar. Make it inside a task."""

    def __init__(self, run_key: str, site: str) -> None:
        self._client: Any = get_client()
        self._run_key, self._site, self._version = run_key, site, 0

    def __call__(self, changes: Changes) -> Changes:
        self._version, news = self._client.run_on_scheduler(
            _exchange, self._run_key, self._site, changes, self._version
        )
        return dict(news)

    def swap(self, old: Standing | None, new: Standing) -> tuple[bool, Standing]:
        """The `Swap` of the site's session."""
        is_swapped, current = self._client.run_on_scheduler(_swap, self._run_key, self._site, old, new)
        return is_swapped, current


def forget_cookies(client: Any, run_key: str) -> None:
    client.run_on_scheduler(_forget, run_key)


def _exchange(run_key: str, site: str, changes: Changes, since: int) -> tuple[int, Changes]:
    return _jar(run_key, site).exchange(changes, since)


def _swap(run_key: str, site: str, old: Standing | None, new: Standing) -> tuple[bool, Standing]:
    return _jar(run_key, site).swap(old, new)


def _jar(run_key: str, site: str) -> _Jar:
    _ON_SCHEDULER[run_key] = jars = _ON_SCHEDULER.get(run_key, defaultdict(_Jar))  # Starts its time afresh.
    return jars[site]


def _forget(run_key: str) -> None:
    _ON_SCHEDULER.pop(run_key, None)
