"""The `site-refresh` flow: crawl, extract, land in DuckDB."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from prefect import Flow, flow
from prefect.context import FlowRunContext
from prefect.runtime import flow_run
from prefect_dask.task_runners import DaskTaskRunner

from melva_core.crawl.urls import page_url
from melva_core.errors import Problem
from melva_core.settings import Settings
from melva_core.sources.local import read_local
from melva_core.sources.sites import Site
from melva_core.store.landing import land
from melva_core.store.runs import Counts, logged_run
from melva_core.store.sites import register_sites
from melva_flows.batching import batches
from melva_flows.frontier import Frontier
from melva_flows.observer import announce
from melva_flows.pipeline import harvests
from melva_tasks.batch import Harvest, Order, Sealed


@flow(name="site-refresh", persist_result=False)
def site_refresh(
    sources: Sealed[list[Site]], database: Path, settings: Settings, depth: int, max_pages: int
) -> Counts:
    """Read the tables of these sites into the database, following links to `depth`.

    The sources are sealed because Prefect stores parameters: a URL may hold a password, a path need not be
    UTF-8, and a shell can expand to more paths than a server accepts.
    """
    sites = register_sites(database, sources.value)
    totals = Counts()
    with logged_run(database, "site-refresh", flow_run.id, [site.name for site in sites]) as run_id:
        for harvest in _harvest_sites(sites, settings, depth, max_pages):
            totals += land(database, run_id, harvest.parcel, harvest.problems)
            announce(totals, harvest.problems)
    return totals


def on_cluster(scheduler: str) -> Flow[..., Counts]:
    """The flow, with its tasks running on this Dask cluster."""
    runner: Any = DaskTaskRunner(address=scheduler)
    return site_refresh.with_options(task_runner=runner)


def _harvest_sites(
    sites: Sequence[Site], settings: Settings, depth: int, max_pages: int
) -> Iterator[Harvest]:
    workers = _worker_threads()
    frontiers = {site.name: Frontier(site.urls, max_pages) for site in sites}
    for level in range(depth + 1):
        urls = {name: frontier.next_level() for name, frontier in frontiers.items()}
        if level and not any(urls.values()):
            break
        orders = (
            Order(site.name, settings, batch, wants_links=level < depth)
            for site in sites
            for batch in batches(
                chain(() if level else read_local(site, absolute=True), urls[site.name]), workers
            )
        )
        # Two batches for each worker: one to work on, and one ready while the flow lands.
        for order, harvest in harvests(orders, window=2 * workers):
            frontiers[order.site].add(harvest.links)
            yield harvest
    for site in sites:
        if frontiers[site.name].cut_short:
            message = f"stopped following links at {max_pages:,} pages. Raise --max-pages to read more"
            yield Harvest(
                None, (Problem(site.name, page_url(site.urls[0]), "crawl", message, failure=False),), {}
            )


def _worker_threads() -> int:
    context = FlowRunContext.get()
    runner: object = context and context.task_runner
    if not isinstance(runner, DaskTaskRunner):
        return 1
    return max(1, int(runner.client.scheduler_info()["total_threads"]))
