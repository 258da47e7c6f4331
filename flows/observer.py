"""Lets a caller watch a run. Not a flow parameter, because Prefect stores those and ships them to workers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from melva_core.errors import Problem
from melva_core.store.runs import Counts

Observer = Callable[[Counts, Sequence[Problem]], None]  # The totals so far, and the newest problems.

_observer: ContextVar[Observer | None] = ContextVar("observer", default=None)


@contextmanager
def observed_by(observer: Observer) -> Iterator[None]:
    token = _observer.set(observer)
    try:
        yield
    finally:
        _observer.reset(token)


def announce(totals: Counts, problems: Sequence[Problem]) -> None:
    if observer := _observer.get():
        observer(totals, problems)
