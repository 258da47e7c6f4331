"""Fans batches out over the cluster, with a bounded number in flight."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from distributed import KilledWorker
from prefect.futures import PrefectFuture

from melva_core.crawl.urls import page_url
from melva_core.errors import MelvaError, Problem
from melva_core.page.model import Page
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
    last = _outcome(chain[-1])
    if isinstance(last, Sealed):
        return order, last.value
    for task, future in zip(_TASKS, chain, strict=True):
        if not isinstance(cause := _outcome(future), Sealed):
            return order, _lost(order, task.name, cause)
    raise MelvaError(f"a batch of {order.site} was lost: {last}")


def _outcome(future: PrefectFuture[Any]) -> Sealed[Any] | Exception:
    try:
        result: Sealed[Any] = future.result()
    except Exception as error:  # noqa: BLE001  # Whatever a task raised is reported for each of its pages.
        return error
    return result


def _lost(order: Order, stage: str, cause: Exception) -> Harvest:
    if isinstance(cause, KilledWorker):
        message = "every worker that tried its batch died, perhaps for lack of memory"
    elif isinstance(cause, MelvaError):
        message = str(cause)
    else:
        message = f"its batch failed with {type(cause).__name__}: {cause}"
    problems = (
        source
        if isinstance(source, Problem)
        else Problem(order.site, source.url if isinstance(source, Page) else page_url(source), stage, message)
        for source in order.sources
    )
    return Harvest(None, tuple(problems), {})
