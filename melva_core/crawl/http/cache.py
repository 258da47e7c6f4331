"""What the tasks of one run share within a process, so that it is fetched once."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Generic, TypeVar

from protego import Protego

from melva_core import limits
from melva_core.browser.subrequests import Reply
from melva_core.crawl.http.retries import HostHealth

T = TypeVar("T")

_ENTRY_BYTES = 2**12  # So that small entries are bounded in number too.
_LOCK = threading.Lock()


class Once(Generic[T]):
    """A cache in which threads that want the same key wait for the first. The least used entries go."""

    def __init__(self, size: Callable[[T], int] = lambda _: 0) -> None:
        self._size = size
        self._values: OrderedDict[str, T] = OrderedDict()
        self._bytes = 0
        self._loading: set[str] = set()
        self._changed = threading.Condition()

    def get(self, key: str, load: Callable[[], T], keep: Callable[[T], bool] = lambda _: True) -> T:
        with self._changed:
            self._changed.wait_for(lambda: key not in self._loading)
            if key in self._values:
                self._values.move_to_end(key)
                return self._values[key]
            self._loading.add(key)
        try:
            value = load()
            if keep(value):
                self._store(key, value)
            return value
        finally:
            with self._changed:
                self._loading.remove(key)
                self._changed.notify_all()

    def _store(self, key: str, value: T) -> None:
        with self._changed:
            self._values[key] = value
            self._bytes += self._size(value) + _ENTRY_BYTES
            while self._bytes > limits.MAX_CACHE_BYTES:
                self._bytes -= self._size(self._values.popitem(last=False)[1]) + _ENTRY_BYTES


@dataclass(frozen=True, slots=True)
class FetchCache:
    robots: Once[Protego | str] = field(default_factory=Once)  # The rules, or why they cannot be had.
    sheets: Once[bytes | None] = field(default_factory=lambda: Once(lambda sheet: len(sheet or b"")))
    scripts: Once[Reply | None] = field(default_factory=lambda: Once(lambda it: len(it.body) if it else 0))
    texts: Once[bytes | None] = field(default_factory=Once)  # Digests of pages named as canonical.
    delayed_sheets: set[str] = field(default_factory=set)  # Those that failed, but may come next time.
    health: HostHealth = field(default_factory=HostHealth)


def cache_of(site_name: str, cache_key: str) -> FetchCache:
    with _LOCK:
        return _memory(site_name, cache_key)


@lru_cache(maxsize=limits.MAX_CACHED_RUNS)
def _memory(site_name: str, cache_key: str) -> FetchCache:
    return FetchCache()
