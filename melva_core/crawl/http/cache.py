"""What the tasks of one run share within a process, so that it is fetched once."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from cachetools import LRUCache, cached
from protego import Protego

from melva_core import limits
from melva_core.browser.subrequests import Reply
from melva_core.crawl.http.retries import HostHealth
from melva_core.sources.bodies import media_type

T = TypeVar("T")

_ENTRY_BYTES = 2**12  # So that small entries are bounded in number too.


class LoadingCache(Generic[T]):
    """An LRU cache, bounded in bytes, in which threads that want the same key wait for the first."""

    def __init__(self, size: Callable[[T], int] = lambda _: 0) -> None:
        self._values: LRUCache[str, T] = LRUCache(limits.MAX_CACHE_BYTES, lambda it: size(it) + _ENTRY_BYTES)
        self._condition = threading.Condition()

        @cached(self._values, key=lambda key, _: key, condition=self._condition)
        def get(key: str, load: Callable[[], T]) -> T:
            return load()

        self.get = get

    def peek(self, key: str) -> T | None:
        with self._condition:
            return self._values.get(key)


class FetchCache:
    def __init__(self) -> None:
        self.robots = LoadingCache[Protego | str]()  # The rules, or why they could not be read.
        self.sheets = LoadingCache[bytes | None](lambda sheet: len(sheet or b""))
        self.scripts = LoadingCache(_script_size)
        self.digests = LoadingCache[bytes | None]()  # Of the text of pages named as canonical.
        self.delayed_sheets: set[str] = set()  # Those that failed, but may load next time.
        self.health = HostHealth()


@cached(LRUCache(limits.MAX_CACHED_RUNS), condition=threading.Condition())
def cache_of(site_name: str, cache_key: str) -> FetchCache:
    """The cache of one site and run."""
    return FetchCache()


def _script_size(reply: Reply | None) -> int:
    kind = media_type(reply.headers.get("content-type")) if reply else ""
    if reply and reply.status == 200 and kind.endswith(("javascript", "css")):
        return len(reply.body)
    return limits.MAX_CACHE_BYTES  # Too large to be kept: unlike a script, data may differ for each page.
