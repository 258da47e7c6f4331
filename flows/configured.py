"""The flows that deployments run. Each reads `melva.toml` afresh, so Prefect stores no setting or secret."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from prefect import flow, get_run_logger
from prefect.client.schemas.objects import State
from prefect.context import FlowRunContext
from prefect.states import Completed
from prefect_dask.task_runners import DaskTaskRunner

from melva_core.config.expansions import all_to_be_learnt, asked_topics, due_topics
from melva_core.config.loading import load_config
from melva_core.config.model import Config
from melva_core.config.topics import Overrides, Topic, topics_of
from melva_core.errors import MelvaError, Problem, UsageError
from melva_core.store.connection import check_usable
from melva_core.store.runs import Counts
from melva_flows.observer import RunFailed
from melva_flows.runtime.local import cluster
from melva_flows.seed_expand import expand_sites
from melva_flows.site_refresh import refresh_sites

# How `melva serve` hands its cluster and its --db to the runs that it starts.
SERVED_SCHEDULER = "MELVA__SCHEDULER"
SERVED_DATABASE = "MELVA__DATABASE"


@flow(name="site-refresh", persist_result=False)
def site_refresh(config: str, site: str) -> State[Any]:
    """Refresh one site of the configuration, and expand its topic's seeds if that is still to do."""
    project = load_config(Path(config))
    names, database = project.chosen([site]), _database(project)
    unusable = None
    try:
        topics = topics_of(project, names, Overrides())
    except UsageError as error:  # A slip in the seeds must not stop the tables from being kept current.
        topics, unusable = [], error
    with _on_cluster(project):
        relearns = all_to_be_learnt(database, names, topics)
        totals = refresh_sites([project.plan(site)], database, triples=not relearns)
        message = f"pages: {totals.pages:,}, changes: {totals.changes:,}"
        if totals.waiting:
            message += f", batches waiting for the database to be free: {totals.waiting:,}"
        else:
            totals += _expand(due_topics(database, topics), database)
    if unusable:
        raise unusable
    return _ending(totals, message)


@flow(name="seed-expand", persist_result=False)
def seed_expand(
    config: str, seeds: str | None = None, sites: list[str] | None = None, discover: bool | None = None
) -> State[Any]:
    """Learn patterns from the stored pages, and land their triples.

    Args:
        config: The path of melva.toml, which gives whatever is left empty here.
        seeds: A CSV file of examples. Its path is relative to melva.toml.
        sites: The stored sites to expand.
        discover: Whether to find the relations that no seed names too.
    """
    project = load_config(Path(config))
    database = _database(project)
    overrides = Overrides(str(project.path(seeds)) if seeds else None, {"discover": discover})
    topics = asked_topics(project, database, sites or [], overrides)
    with _on_cluster(project):
        totals = _expand(topics, database)
    return _ending(totals, f"pages read again: {totals.pages:,}, their triples: {totals.triples:,}")


def _database(project: Config) -> Path:
    database = Path(os.environ.get(SERVED_DATABASE) or project.path(project.database))
    check_usable(database)
    return database


@contextmanager
def _on_cluster(project: Config) -> Iterator[None]:
    """Which cluster it is becomes known only inside the run. A subflow would show every run twice."""
    context = FlowRunContext.get()
    if context is None:
        raise MelvaError("this flow must be run by Prefect")
    with (
        cluster(os.environ.get(SERVED_SCHEDULER) or project.scheduler, project.workers) as scheduler,
        DaskTaskRunner(address=scheduler) as runner,
        context.model_copy(update={"task_runner": runner}),
    ):
        yield


def _expand(topics: Iterable[Topic | Problem], database: Path) -> Counts:
    """A topic that cannot be learnt does not hold up the others."""
    totals, causes = Counts(), []
    for topic in topics:
        if isinstance(topic, Problem):
            get_run_logger().warning(topic.message)
            continue
        try:
            totals += expand_sites(topic.request, database, list(topic.sites))[0]
        except MelvaError as error:
            causes.append(str(error))
    if causes:
        raise MelvaError("\n".join(causes))
    return totals


def _ending(totals: Counts, message: str) -> State[Any]:
    if totals.failures:
        raise RunFailed(totals)
    return Completed(message=message)
