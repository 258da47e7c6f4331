"""The Prefect task of each step of the pipeline."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar
from uuid import uuid4

from prefect import Task
from prefect.cache_policies import NO_CACHE
from prefect.context import hydrated_context

from melva_core.extract.triples import repair
from melva_core.extract.triples import stages as learning
from melva_core.extract.triples.patterns import site_sample
from melva_core.pipeline import dispatch, stages, web
from melva_core.pipeline.batch import Batch, Stage
from melva_core.pipeline.executor import StepFailed
from melva_core.pipeline.following import walk
from melva_core.pipeline.supplied import seeds as supplied_seeds

T = TypeVar("T")

_NAMES: dict[Callable[..., Any], str] = {
    # site-refresh
    web.read_sitemaps: "sitemaps",
    stages.fetch: "crawl",
    walk.fetch_along: "crawl",
    stages.render: "render",
    stages.parse: "table-locate",
    stages.describe: "features",
    stages.assign_roles: "GA-clustering",
    dispatch.generate: "record-generation",
    repair.repair: "redesign-check",
    # seed-expand
    site_sample.sample_site: "instances",
    supplied_seeds.sample_shown: "instances",
    learning.match_seeds: "seeds",
    learning.embed: "embeddings",
    learning.train: "training",
    learning.expand: "expansion",
    learning.finish: "patterns",
    dispatch.extract_triples: "extraction",
}


class Sealed(Generic[T]):
    """Hides a value from Prefect and Dask, which would otherwise walk, hash and record all that it holds."""

    __slots__ = ("_token", "value")  # With no __dict__, Prefect does not record the value either.

    def __init__(self, value: T) -> None:
        self.value = value
        self._token = uuid4().hex

    def __dask_tokenize__(self) -> str:
        return self._token


def run_step(step: Sealed[Callable[..., Any]], arguments: list[Any]) -> Sealed[Any]:
    """Runs one step of the pipeline on a worker."""
    result = step.value(*map(_opened, arguments))
    return Sealed(result.computed() if isinstance(result, Batch) else result)


def _opened(argument: Sealed[Any] | list[Any]) -> Any:
    return list(map(_opened, argument)) if isinstance(argument, list) else argument.value


TASKS = {
    step: Task(run_step, name=name, cache_policy=NO_CACHE, persist_result=False)
    for step, name in _NAMES.items()
}


def run_batch(
    context: Sealed[dict[str, Any]], batch: Sealed[Batch], steps: Sequence[Stage], last: Callable[[Batch], T]
) -> T:
    """Runs the task of each step in turn on this worker, as a part of the flow run that gave the `context`.

    Sent to Dask one by one, each would spend 100 ms on packing and unpacking Prefect's settings.
    """
    with hydrated_context(context.value):
        argument: object = batch
        for step in steps:
            if batch.value.has_pages:
                argument, batch = _run_task(step, argument)
        result: T = _run_task(last, argument)[1].value
    return result


def _run_task(step: Callable[[Batch], Any], argument: object) -> tuple[object, Sealed[Any]]:
    """The task's state, by which Prefect knows what the next one depends on, and its result."""
    state = TASKS[step](Sealed(step), [argument], return_state=True)
    try:
        return state, state.result()
    except Exception as error:
        raise StepFailed(TASKS[step].name, error) from error
