"""The `site-refresh` flow: crawl, extract, land in DuckDB."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from prefect import flow

from melva_core.crawl.http.access import access_for
from melva_core.datasets.updating import update_views
from melva_core.extract.tables.corrections import name_of, unused
from melva_core.extract.tables.stages import extractor_name
from melva_core.plan import Plan
from melva_core.store.counts import Counts
from melva_core.store.delivery import utc_now
from melva_core.store.memory import recall
from melva_core.store.pages import outdated_urls, stored_pages
from melva_core.store.readings import readings_table, resettle
from melva_core.store.runs import Run
from melva_core.store.sites import register_sites
from melva_flows.applying import apply_patterns
from melva_flows.batching import batches
from melva_flows.cluster import worker_threads
from melva_flows.local_sweep import sweep_files
from melva_flows.observer import RunFailed
from melva_flows.pipeline import deliver, harvests
from melva_flows.reporting import reported_run
from melva_flows.web_sweep import WebSweep
from melva_tasks.batch import Job, Order, Sealed

_RESUME_WITHIN = timedelta(hours=12)  # Later than this, what a broken-off run fetched is checked again.


@flow(name="site-refresh", persist_result=False)
def site_refresh(plans: Sealed[list[Plan]], database: Path, triples: bool = True) -> Counts:
    """The plans are sealed because Prefect stores parameters, and a URL may hold a password."""
    totals = refresh_sites(plans.value, database, triples=triples)
    if totals.failures:
        raise RunFailed(totals)
    return totals


def refresh_sites(plans: Sequence[Plan], database: Path, *, triples: bool = True) -> Counts:
    """Bring these sites up to date. With `triples`, their stored patterns are then applied."""
    accesses = [access_for(plan.site.urls, plan.crawl) if plan.site.urls else None for plan in plans]
    sites = register_sites(database, [plan.site for plan in plans])
    with reported_run(database, "site-refresh", {site.name: site.key for site in sites}) as run:
        jobs = [
            Job(s.name, p.settings, run.key, access)
            for s, p, access in zip(sites, plans, accesses, strict=True)
        ]
        for site, plan, job in zip(sites, plans, jobs, strict=True):
            _sweep(run, replace(plan, site=site), job)
        # What is due from here on is read from the database, so a later run completes what this one cannot.
        if run.settle():
            for job in jobs:
                _reconcile(run, job)
            apply_patterns(run, [job.site for job in jobs] if triples else [], count_pages=False)
        for site, plan in zip(sites, plans, strict=True):
            update_views(run, site.name, plan.views)
    return run.totals


def _sweep(run: Run, plan: Plan, job: Job) -> None:
    memory = recall(run.database, job.site, set(map(name_of, job.settings.corrections)))
    job = replace(job, readings=memory.readings)
    if plan.site.paths:
        sweep_files(run, plan.site, replace(job, access=None), memory)
    if plan.site.urls:
        since = _start_of_sweep(memory.unfinished_since)
        run.send("sweep", site=job.site, since=since.isoformat())
        WebSweep(run, plan, job, memory, since).sweep()
    run.send("sweep", site=job.site, since=None, retention_days=plan.retention_days)


def _start_of_sweep(unfinished: datetime | None) -> datetime:
    now = utc_now()
    return unfinished if unfinished and now - unfinished < _RESUME_WITHIN else now


def _reconcile(run: Run, job: Job) -> None:
    """Reads stored pages again where other code or settings read them, or their family now says otherwise."""
    database, site, corrections = run.database, job.site, job.settings.corrections
    _read_again(run, job, outdated_urls(database, site, extractor_name(job.settings)))
    readings, overturned = resettle(database, site, set(map(name_of, corrections)))
    notices = list(unused(site, corrections, readings.values()))
    run.send("readings", {"readings": readings_table(site, readings)}, notices, site=site)
    _read_again(run, replace(job, readings=readings), overturned)


def _read_again(run: Run, job: Job, urls: list[str]) -> None:
    pages = stored_pages(run.database, job.site, urls)
    orders = (
        Order(replace(job, access=None), batch, stored=True) for batch in batches(pages, worker_threads())
    )
    for _, harvest in harvests(orders):
        deliver(run, job.site, harvest, again=True)
