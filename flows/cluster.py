"""What both flows need of the Dask cluster: running on it, its size, and what became of a task."""

from typing import Any, TypeVar

from distributed import KilledWorker
from prefect import Flow
from prefect.context import FlowRunContext
from prefect.futures import PrefectFuture
from prefect_dask.task_runners import DaskTaskRunner

from melva_core.errors import MelvaError
from melva_tasks.batch import Sealed

T = TypeVar("T")


def on_cluster(flow: Flow[..., T], scheduler: str) -> Flow[..., T]:
    """The flow, with its tasks running on this Dask cluster."""
    runner: Any = DaskTaskRunner(address=scheduler)
    return flow.with_options(task_runner=runner)


def worker_threads() -> int:
    context = FlowRunContext.get()
    runner: object = context and context.task_runner
    if not isinstance(runner, DaskTaskRunner):
        return 1
    return max(1, int(runner.client.scheduler_info()["total_threads"]))


def outcome(future: PrefectFuture[Any]) -> Sealed[Any] | Exception:
    try:
        result: Sealed[Any] = future.result()
    except Exception as error:  # noqa: BLE001  # The caller reports whatever a task raised.
        return error
    return result


def cause_in_words(cause: Exception) -> str:
    if isinstance(cause, KilledWorker):
        return "every worker that tried its task died, perhaps for lack of memory"
    if isinstance(cause, MelvaError):
        return str(cause)
    return f"its task failed with {type(cause).__name__}: {cause}"
