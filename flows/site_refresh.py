"""The `site-refresh` flow: crawl, extract, land in DuckDB."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from prefect import flow
from prefect.runtime import flow_run

from melva_core.crawl.urls import page_url
from melva_core.errors import Problem
from melva_core.settings import Settings
from melva_core.sources.local import read_local
from melva_core.sources.sites import Site
from melva_core.store.landing import land
from melva_core.store.runs import Counts, logged_run
from melva_core.store.sites import register_sites
from melva_core.store.triples import land_triples
from melva_flows.applying import extractions
from melva_flows.batching import batches
from melva_flows.cluster import worker_threads
from melva_flows.frontier import Frontier
from melva_flows.observer import announce
from melva_flows.pipeline import harvests
from melva_tasks.batch import Harvest, Order, Sealed


@flow(name="site-refresh", persist_result=False)
def site_refresh(
    sources: Sealed[list[Site]],
    database: Path,
    settings: Settings,
    depth: int,
    max_pages: int,
    triples: bool = True,
) -> Counts:
    """Read the tables of these sites into the database, following links to `depth`.

    With `triples`, a site's stored patterns are then applied to its new and changed pages.

    The sources are sealed because Prefect stores parameters: a URL may hold a password, a path need not be
    UTF-8, and a shell can expand to more paths than a server accepts.
    """
    sites = register_sites(database, sources.value)
    names = [site.name for site in sites]
    totals = Counts()
    with logged_run(database, "site-refresh", flow_run.id, names) as run_id:
        for harvest in _harvest_sites(sites, settings, depth, max_pages):
            totals += land(database, run_id, harvest.parcel, harvest.problems)
            announce(totals, harvest.problems)
        for parcel, problems in extractions(database, names) if triples else ():
            totals += land_triples(database, run_id, parcel, problems, count_pages=False)
            announce(totals, problems)
    return totals


def _harvest_sites(
    sites: Sequence[Site], settings: Settings, depth: int, max_pages: int
) -> Iterator[Harvest]:
    workers = worker_threads()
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
