"""Fans batches out over the cluster, with a bounded number in flight."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from prefect.futures import PrefectFuture

from melva_core.crawl.urls import page_url
from melva_core.errors import MelvaError, Problem
from melva_core.page.model import Page
from melva_flows.cluster import cause_in_words, outcome
from melva_tasks import stages
from melva_tasks.batch import Harvest, Order, Sealed

_TASKS: tuple[Any, ...] = (
    stages.crawl,
    stages.render,
    stages.locate,
    stages.describe,
    stages.cluster,
    stages.generate,
)
_Chain = list[PrefectFuture[Any]]


def harvests(orders: Iterable[Order], window: int) -> Iterator[tuple[Order, Harvest]]:
    """Yield in the order given, so that the database does not depend on which worker was quicker."""
    in_flight: deque[tuple[Order, _Chain]] = deque()
    for order in orders:
        in_flight.append((order, _submit(order)))
        if len(in_flight) > window:
            yield _collect(*in_flight.popleft())
    while in_flight:
        yield _collect(*in_flight.popleft())


def _submit(order: Order) -> _Chain:
    chain: _Chain = []
    for task in _TASKS:
        chain.append(task.submit(chain[-1] if chain else Sealed(order)))
    return chain


def _collect(order: Order, chain: _Chain) -> tuple[Order, Harvest]:
    """Only the last result leaves the workers, unless a task failed and its cause is needed."""
    last = outcome(chain[-1])
    if isinstance(last, Sealed):
        return order, last.value
    for task, future in zip(_TASKS, chain, strict=True):
        if not isinstance(cause := outcome(future), Sealed):
            return order, _lost(order, task.name, cause)
    raise MelvaError(f"a batch of {order.site} was lost: {last}")


def _lost(order: Order, stage: str, cause: Exception) -> Harvest:
    message = cause_in_words(cause)
    problems = (
        source
        if isinstance(source, Problem)
        else Problem(order.site, source.url if isinstance(source, Page) else page_url(source), stage, message)
        for source in order.sources
    )
    return Harvest(None, tuple(problems), {})
