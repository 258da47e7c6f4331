"""The executor that runs the pipeline's steps as Prefect tasks on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Generic, TypeVar

import distributed
from prefect.artifacts import create_markdown_artifact
from prefect.context import serialize_context
from prefect.runtime import flow_run
from prefect_dask.task_runners import DaskTaskRunner, PrefectDaskFuture

from melva_core.alerts.changes import changes_of
from melva_core.crawl.crawler import Crawler
from melva_core.crawl.http.access import Access
from melva_core.crawl.http.cookies import CookieJar
from melva_core.errors import MelvaError
from melva_core.pipeline.batch import Batch, Stage
from melva_core.pipeline.executor import Future, OpenCrawler, StepFailed
from melva_core.store.runs import Run
from melva_tasks.artifacts import summary
from melva_tasks.cookies import ClusterCookies, forget_cookies
from melva_tasks.named import TASKS, Sealed, run_batch
from melva_tasks.rate_limit import ClusterRateLimiter

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class _TaskFuture(Generic[T]):
    name: str
    future: PrefectDaskFuture[Any]
    inputs: list["_TaskFuture[Any]"]

    def done(self) -> bool:
        return bool(self.future.wrapped_future.done())  # type: ignore[no-untyped-call]

    def result(self) -> T:
        try:
            sealed: Sealed[T] = self.future.result()
        except Exception as error:
            for earlier in self.inputs:  # A task whose input failed says only that.
                earlier.result()
            raise _failure(self.name, error) from error
        return sealed.value


@dataclass(frozen=True, slots=True)
class _BatchFuture(Generic[T]):
    name: str  # Of its first task.
    future: "distributed.Future[T]"

    def done(self) -> bool:
        return bool(self.future.done())  # type: ignore[no-untyped-call]

    def result(self) -> T:
        try:
            return self.future.result()
        except StepFailed:
            raise
        except Exception as error:
            raise _failure(self.name, error) from error


def _failure(task: str, error: Exception) -> StepFailed:
    if isinstance(error, distributed.KilledWorker):
        error = MelvaError("every worker that tried its task died, perhaps for lack of memory")
    return StepFailed(task, error)


class PrefectExecutor:
    is_inline = False

    def __init__(self, runner: DaskTaskRunner) -> None:
        self._runner = runner

    @property
    def workers(self) -> int:
        return max(1, int(self._runner.client.scheduler_info()["total_threads"]))

    def submit(self, step: Callable[..., T], *arguments: object) -> Future[T]:
        inputs: list[_TaskFuture[Any]] = []

        def sealed(argument: object) -> object:
            if isinstance(argument, _TaskFuture):
                inputs.append(argument)
                return argument.future
            if isinstance(argument, list) and any(isinstance(each, _TaskFuture) for each in argument):
                return list(map(sealed, argument))
            return Sealed(argument)

        parameters = {"step": Sealed(step), "arguments": list(map(sealed, arguments))}
        return _TaskFuture(TASKS[step].name, self._runner.submit(TASKS[step], parameters), inputs)

    def submit_batch(self, batch: Batch, stages: Sequence[Stage], last: Callable[[Batch], T]) -> Future[T]:
        client: Any = self._runner.client
        future = client.submit(run_batch, self._context, Sealed(batch), list(stages), last, pure=False)
        return _BatchFuture(TASKS[(*stages, last)[0]].name, future)

    @cached_property
    def _context(self) -> Sealed[dict[str, Any]]:
        return Sealed(serialize_context())

    def crawlers(self, site: str, access: Access, run_key: str) -> OpenCrawler:
        return partial(_open_crawler, site, access, run_key)

    def flow_run_id(self) -> str | None:
        run_id: str | None = flow_run.id
        return run_id

    def run_ended(self, run: Run) -> None:
        forget_cookies(self._runner.client, run.key)
        flow, sites = run.started.flow, list(run.started.sites)
        changes = changes_of(run) if run.totals.changes and not run.totals.waiting else {}
        create_markdown_artifact(
            summary(flow, sites, run.totals, run.problems, changes), description=f"Summary of {flow}"
        )


@contextmanager
def on_cluster(scheduler: str) -> Iterator[PrefectExecutor]:
    """An executor for the flow run under way. Which cluster it uses may be known only inside the run."""
    with DaskTaskRunner(address=scheduler) as runner:
        yield PrefectExecutor(runner)


def _open_crawler(site: str, access: Access, run_key: str) -> Crawler:
    shared = ClusterCookies(run_key, site)
    return Crawler(
        site, access, ClusterRateLimiter(), run_key, cookies=CookieJar(shared), standing=shared.swap
    )
