"""The executor that runs the pipeline's steps as Prefect tasks on a Dask cluster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from distributed import KilledWorker
from prefect.artifacts import create_markdown_artifact
from prefect.runtime import flow_run
from prefect_dask.task_runners import DaskTaskRunner, PrefectDaskFuture

from melva_core.crawl.crawler import Crawler
from melva_core.crawl.http.access import Access
from melva_core.crawl.http.cookies import CookieJar
from melva_core.errors import MelvaError
from melva_core.pipeline.executor import Future, OpenCrawler, StepFailed
from melva_core.store.runs import Run
from melva_tasks.artifacts import summary
from melva_tasks.cookies import ClusterCookies, forget_cookies
from melva_tasks.named import TASKS, Sealed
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
            if isinstance(error, KilledWorker):
                error = MelvaError("every worker that tried its task died, perhaps for lack of memory")
            raise StepFailed(self.name, error) from error
        return sealed.value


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

    def crawlers(self, site: str, access: Access, run_key: str) -> OpenCrawler:
        return partial(_open_crawler, site, access, run_key)

    def flow_run_id(self) -> str | None:
        run_id: str | None = flow_run.id
        return run_id

    def run_ended(self, run: Run) -> None:
        forget_cookies(self._runner.client, run.key)
        flow, sites = run.started.flow, list(run.started.sites)
        create_markdown_artifact(
            summary(flow, sites, run.totals, run.problems), description=f"Summary of {flow}"
        )


@contextmanager
def on_cluster(scheduler: str) -> Iterator[PrefectExecutor]:
    """An executor for the flow run under way. Which cluster it uses may be known only inside the run."""
    with DaskTaskRunner(address=scheduler) as runner:
        yield PrefectExecutor(runner)


def _open_crawler(site: str, access: Access, run_key: str) -> Crawler:
    cookies = CookieJar(ClusterCookies(run_key, site))
    return Crawler(site, access, ClusterRateLimiter(), run_key, cookies=cookies)
