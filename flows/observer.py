"""Lets a caller watch a run. Not a flow parameter, because Prefect stores those and ships them to workers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from melva_core.errors import MelvaError, Problem
from melva_core.store.runs import Counts

Observer = Callable[[Counts, Sequence[Problem]], None]  # The totals so far, and the newest problems.


class RunFailed(MelvaError):
    """Ends a flow run as Failed, once everything that could be delivered has been."""

    def __init__(self, counts: Counts) -> None:
        super().__init__(counts)
        self.counts = counts

    def __str__(self) -> str:
        return f"failures: {self.counts.failures:,}. `melva status` and the view `problems` name them"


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
