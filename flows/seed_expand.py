"""The `seed-expand` flow: learn patterns from seeds and stored pages, and land the triples."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from prefect import flow
from prefect.futures import PrefectFuture

from melva_core.datasets.updating import update_views
from melva_core.errors import MelvaError, Problem
from melva_core.extract.triples.request import Request
from melva_core.extract.triples.stages import sample_pages
from melva_core.extract.triples.summary import Summary
from melva_core.store.pages import stored_pages
from melva_core.store.patterns import Learnt, store_patterns
from melva_core.store.runs import Counts
from melva_core.store.scope import Scope, scope_of
from melva_core.store.triples import stored_summary
from melva_flows.applying import apply_patterns
from melva_flows.cluster import cause_in_words, outcome
from melva_flows.observer import RunFailed
from melva_flows.reporting import reported_run
from melva_tasks import learning
from melva_tasks.batch import Sealed


@flow(name="seed-expand", persist_result=False)
def seed_expand(
    request: Sealed[Request], database: Path, sites: list[str]
) -> Sealed[tuple[Counts, list[Summary]]]:
    totals, summaries = expand_sites(request.value, database, sites)
    if totals.failures:
        raise RunFailed(totals)
    return Sealed((totals, summaries))


def expand_sites(request: Request, database: Path, sites: Sequence[str]) -> tuple[Counts, list[Summary]]:
    """Expand these stored sites, or all that the seeds may concern.

    No stored pattern or triple changes until learning has succeeded.
    """
    scope = scope_of(database, request, sites)
    seeds, settings = scope.request.seeds, scope.request.settings
    with reported_run(database, "seed-expand", {site: site for site in scope.sites}) as run:
        run.send("triples", problems=scope.request.notices)
        learnt, notices = _learn(database, scope)
        store_patterns(database, run.key, learnt, seeds, settings)
        run.send("triples", problems=notices)
        apply_patterns(run, scope.sites, count_pages=True)
        for site in scope.sites:
            update_views(run, site)
    seeded = [seed.relation for seed in seeds]
    return run.totals, [] if run.totals.waiting else [
        stored_summary(database, site, seeded) for site in scope.sites
    ]


def _learn(database: Path, scope: Scope) -> tuple[Learnt, tuple[Problem, ...]]:
    seeds, settings = list(scope.request.seeds), scope.request.settings
    steps = _Steps()
    surveys = []
    for site in scope.surveyed:
        pages = sample_pages(stored_pages(database, site), seeds, settings)
        surveys.append(steps.submit(learning.sample_site, site, Sealed(pages)))
    state = steps.submit(learning.sow, surveys, Sealed(seeds), settings)
    embeddings = steps.submit(learning.embed, surveys, state, settings)
    model: object = Sealed(None)
    while not steps.result(state).done:
        model = steps.submit(learning.train, surveys, state, embeddings, settings)
        state = steps.submit(learning.expand, surveys, state, model, settings)
    learnt: Learnt = steps.result(steps.submit(learning.finish, surveys, state, model, settings))
    rules = {site: learnt.rules[site] for site in scope.sites}
    return Learnt(rules, learnt.weights), steps.result(state).problems


class _Steps:
    """A task whose input failed says only that. The cause is with the first task that failed."""

    def __init__(self) -> None:
        self._submitted: list[tuple[str, PrefectFuture[Any]]] = []

    def submit(self, task: Any, *arguments: object) -> PrefectFuture[Any]:
        future: PrefectFuture[Any] = task.submit(*arguments)
        self._submitted.append((task.name, future))
        return future

    def result(self, future: PrefectFuture[Any]) -> Any:
        if isinstance(result := outcome(future), Sealed):
            return result.value
        outcomes = ((name, outcome(step)) for name, step in self._submitted)
        name, cause = next((name, cause) for name, cause in outcomes if not isinstance(cause, Sealed))
        if isinstance(cause, MelvaError):
            raise cause
        raise MelvaError(
            f"learning stopped at {name}, and changed nothing: {cause_in_words(cause)}"
        ) from cause
