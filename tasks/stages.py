"""The six tasks of `site-refresh`. Each takes the result of the one before, which stays on the worker."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from melva_core.crawl.fetch import fetch_pages
from melva_core.crawl.links import same_site_links
from melva_core.errors import Problem
from melva_core.page.model import Page
from melva_core.page.render import render_pages
from melva_core.settings import Settings
from melva_core.store.blobs import digest
from melva_core.store.parcel import pack
from melva_core.store.runs import utc_now
from melva_core.tables import stages
from melva_core.tables.stages import Clustered, Described, Located
from melva_tasks.batch import Batch, Harvest, Order, Sealed


@task(name="crawl", cache_policy=NO_CACHE, persist_result=False)
def crawl(sealed: Sealed[Order]) -> Sealed[Batch]:
    """Fetch the URLs. Local files come already read, as workers share no folder with the flow."""
    order = sealed.value
    urls = [source for source in order.sources if isinstance(source, str)]
    found = [*order.sources, *(fetch_pages(order.site, urls) if urls else ())]
    pages = tuple(item for item in found if isinstance(item, Page))
    problems = tuple(item for item in found if isinstance(item, Problem))
    return Sealed(Batch(order.settings, order.wants_links, utc_now(), pages, problems))


@task(name="render", cache_policy=NO_CACHE, persist_result=False)
def render(sealed: Sealed[Batch]) -> Sealed[Batch]:
    batch = sealed.value
    rendered = list(render_pages(batch.pages, batch.settings))
    problems = (problem for _, found in rendered for problem in found)
    return Sealed(batch.after((page for page, _ in rendered), problems))


@task(name="table-locate", cache_policy=NO_CACHE, persist_result=False)
def locate(sealed: Sealed[Batch]) -> Sealed[tuple[Batch, list[Located]]]:
    batch = sealed.value
    return Sealed((batch, [stages.locate(page, batch.settings) for page in batch.pages]))


@task(name="features", cache_policy=NO_CACHE, persist_result=False)
def describe(sealed: Sealed[tuple[Batch, list[Located]]]) -> Sealed[tuple[Batch, list[Described]]]:
    batch, located = sealed.value
    return Sealed((batch, [stages.describe(page, batch.settings) for page in located]))


@task(name="GA-clustering", cache_policy=NO_CACHE, persist_result=False)
def cluster(sealed: Sealed[tuple[Batch, list[Described]]]) -> Sealed[tuple[Batch, list[Clustered]]]:
    batch, described = sealed.value
    return Sealed((batch, [stages.cluster(page, batch.settings) for page in described]))


@task(name="record-generation", cache_policy=NO_CACHE, persist_result=False)
def generate(sealed: Sealed[tuple[Batch, list[Clustered]]]) -> Sealed[Harvest]:
    batch, clustered = sealed.value
    results = [stages.generate(page, batch.settings) for page in clustered]
    parcel = pack(zip(batch.pages, results, strict=True), _fingerprint(batch.settings), batch.fetched_at)
    problems = (*batch.problems, *(problem for result in results for problem in result.problems))
    links = {
        page.url: same_site_links(page) if batch.wants_links else [] for page in batch.pages if page.live
    }
    return Sealed(Harvest(parcel, problems, links))


def _fingerprint(settings: Settings) -> str:
    """Differs whenever the same page could give other rows."""
    return (
        f"{stages.EXTRACTOR_VERSION}/{digest(settings.model_dump_json(exclude={'chromium'}).encode())[:12]}"
    )
