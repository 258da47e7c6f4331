"""Fans batches out over the cluster, with a bounded number in flight, and lands what returns."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from prefect.futures import PrefectFuture

from melva_core.crawl.urls import page_url
from melva_core.document.page import Page
from melva_core.errors import MelvaError, Problem
from melva_core.store.counts import Counts
from melva_core.store.memory import url_table
from melva_core.store.parcel import Parcel
from melva_core.store.runs import Run
from melva_flows.cluster import cause_in_words, outcome, worker_threads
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


def harvests(orders: Iterable[Order]) -> Iterator[tuple[Order, Harvest]]:
    """Yield in the order given, so that the database does not depend on which worker was quicker."""
    window = worker_threads() + 1  # One batch for each worker, and one ready while the flow lands.
    in_flight: deque[tuple[Order, _Chain]] = deque()
    for order in orders:
        in_flight.append((order, _submit(order)))
        # What is finished lands at once, so that a crash loses only what was under way.
        while in_flight and (len(in_flight) > window or _is_done(in_flight[0][1][-1])):
            yield _collect(*in_flight.popleft())
    while in_flight:
        yield _collect(*in_flight.popleft())


def deliver(
    run: Run,
    site: str,
    harvest: Harvest,
    more: Parcel | None = None,
    counts: Counts | None = None,
    *,
    again: bool = False,
) -> None:
    """Lands a harvest, and `more` in the same transaction. With `again`, its pages are stored ones."""
    parcel, same = harvest.parcel, len(harvest.unchanged)
    read, tables, records = (len(parcel.get(name, ())) for name in ("pages", "tables", "records"))
    own = Counts(
        tables=tables,
        records=records,
        extracted=read,
        unchanged_pages=same,
        pages=0 if again else read + same,
    )
    everything = {**parcel, "unchanged": url_table(site, list(harvest.unchanged)), **(more or {})}
    run.send("pages", everything, harvest.problems, own + (counts or Counts()), again=again)


def _is_done(future: Any) -> bool:
    return bool(future.wrapped_future.done())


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
    raise MelvaError(f"a batch of {order.job.site} was lost: {last}")


def _lost(order: Order, stage: str, cause: Exception) -> Harvest:
    site, message = order.job.site, cause_in_words(cause)
    if order.job.access:
        message = order.job.access.redacted(message)
    problems = (
        source
        if isinstance(source, Problem)
        else Problem(site, source.url if isinstance(source, Page) else page_url(source.url), stage, message)
        for source in order.sources
    )
    return Harvest({}, tuple(problems))
