"""The flows `site-refresh` and `seed-expand`.

Their parameters only name a `melva.toml`, which each run reads afresh. Prefect stores no setting or secret.
A command in this process has its work ready, and hands it over through `run_flow`.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from prefect import flow, get_run_logger
from prefect.client.schemas.objects import State
from prefect.states import Completed

from melva_core.alerts.checks import alerts_of
from melva_core.config.model import Config, load_config
from melva_core.config.topics import Overrides, all_topics, asks_something
from melva_core.errors import MelvaError, Problem, UsageError
from melva_core.pipeline.expand import Expansion, asked_expansion, expand
from melva_core.pipeline.observer import Observer
from melva_core.pipeline.refresh import Refresh, refresh
from melva_core.pipeline.teaching import TAUGHT_COLUMNS, taught_rows
from melva_core.pipeline.topics import stored_topics
from melva_core.store.connection import check_usable
from melva_core.store.package import Counts
from melva_flows.runtime.local import cluster
from melva_tasks.executor import on_cluster

# How `melva serve` hands its cluster and its --db to the runs that it starts.
SERVED_SCHEDULER = "MELVA__SCHEDULER"
SERVED_DATABASE = "MELVA__DATABASE"


@dataclass(frozen=True, slots=True)
class Call:
    work: Refresh | Expansion
    scheduler: str
    observer: Observer
    config: str  # For Prefect's UI.


class RunFailed(MelvaError):
    """Ends a flow run as Failed, once everything that could be written has been."""

    def __init__(self, counts: Counts) -> None:
        super().__init__(counts)
        self.counts = counts

    def __str__(self) -> str:
        return f"failures: {self.counts.failures:,}. `melva status` and the view `problems` name them"


_call: ContextVar[Call | None] = ContextVar("call", default=None)


@flow(name="site-refresh", persist_result=False)
def site_refresh(config: str, site: str) -> State[Any]:
    """Refresh one site of the configuration, and expand its topic's seeds if that is still to do."""
    with _configured_refresh(config, site) as call, on_cluster(call.scheduler) as executor:
        assert isinstance(call.work, Refresh)

        def expand_due(due: Expansion) -> Counts:
            return replace(run_flow(replace(call, work=due)), pages=0)  # The refresh has counted them.

        totals = refresh(call.work, executor, call.observer, expand_due)
    return _ending(totals, f"pages: {totals.pages:,}, changes: {totals.changes:,}")


@flow(name="seed-expand", persist_result=False)
def seed_expand(
    config: str,
    seeds: str | None = None,
    sites: list[str] | None = None,
    discover: bool | None = None,
    withdraw: list[str] | None = None,
    taught: bool = False,
    accept_loss: bool = False,
) -> State[Any]:
    """Learn patterns from the stored pages, and land their triples. What it is taught lasts.

    Args:
        config: The path of melva.toml, whose seeds and settings hold too.
        seeds: A CSV file of examples. Its path is relative to melva.toml.
        sites: The stored sites to expand.
        discover: Whether to find the relations that no seed names too.
        withdraw: Taught relations, seeds files or options to take back, or "all".
        taught: Only tell what has been taught.
        accept_loss: Believe a loss of values that a run has refused.
    """
    if taught:
        if seeds or discover is not None or withdraw or accept_loss:
            raise UsageError("taught only tells, so it takes no seeds, discover, withdraw or accept_loss")
        return _tell_taught(config, sites or [])
    with (
        _configured_expansion(config, seeds, sites or [], discover, withdraw or [], accept_loss) as call,
        on_cluster(call.scheduler) as executor,
    ):
        assert isinstance(call.work, Expansion)
        totals = expand(call.work, executor, call.observer)
    return _ending(
        totals,
        f"pages read again: {totals.pages:,}, their triples: {totals.triples:,}, changes: {totals.changes:,}",
    )


def run_flow(call: Call) -> Counts:
    """Runs the flow for this work, in this process."""
    token = _call.set(call)
    try:
        if isinstance(call.work, Refresh):
            state = site_refresh(
                call.config, ", ".join(plan.site.name for plan in call.work.plans), return_state=True
            )
        else:
            sites = [site for topic in call.work.topics for site in topic.sites]
            state = seed_expand(call.config, sites=sites, return_state=True)
        return cast(Counts, state.result())
    except RunFailed as failed:
        return failed.counts
    finally:
        _call.reset(token)


@contextmanager
def _configured_refresh(config: str, site: str) -> Iterator[Call]:
    if call := _call.get():
        yield call
        return
    project = load_config(Path(config))
    # A slip in the seeds fails the expansion, and must not stop the tables from being kept current.
    topics = list(filter(asks_something, all_topics(project, project.chosen([site]), Overrides())))
    work = Refresh(_database(project), [project.plan(site)], topics, alerts_of(project))
    with _deployed(project, work) as call:
        yield call


@contextmanager
def _configured_expansion(
    config: str,
    seeds: str | None,
    sites: list[str],
    discover: bool | None,
    withdraw: list[str],
    accept_loss: bool,
) -> Iterator[Call]:
    if call := _call.get():
        yield call
        return
    project = load_config(Path(config))
    database = _database(project)
    overrides = Overrides(str(project.path(seeds)) if seeds else None, {"discover": discover})
    work = asked_expansion(project, database, sites, overrides, withdraw, accept_loss)
    with _deployed(project, work) as call:
        yield call


def _tell_taught(config: str, sites: list[str]) -> State[Any]:
    """The log has each seed and option, and the state's message their names."""
    project = load_config(Path(config))
    database = _database(project)
    rows = list(taught_rows(database, stored_topics(project, database, sites, Overrides())))
    for row in rows:
        get_run_logger().info("%s", dict(zip(TAUGHT_COLUMNS, row, strict=True)))
    names = dict.fromkeys(f"{name} on {site}" for site, _, name, *_ in rows)
    return Completed(message=f"taught: {', '.join(names) or 'nothing'}")


@contextmanager
def _deployed(project: Config, work: Refresh | Expansion) -> Iterator[Call]:
    with cluster(os.environ.get(SERVED_SCHEDULER) or project.scheduler, project.workers) as scheduler:
        yield Call(work, scheduler, _SeedNotices(), str(project.file))


class _SeedNotices(Observer):
    """Logs that a topic waits for another site. No run has that among its problems."""

    def progress(self, totals: Counts, problems: Sequence[Problem]) -> None:
        for problem in (problem for problem in problems if problem.stage == "seeds"):
            get_run_logger().warning(problem.message)


def _database(project: Config) -> Path:
    database = Path(os.environ.get(SERVED_DATABASE) or project.path(project.database))
    check_usable(database)
    return database


def _ending(totals: Counts, message: str) -> State[Any]:
    if totals.failures:
        raise RunFailed(totals)
    return Completed(message=message, data=totals)
