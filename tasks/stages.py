"""The tasks of `site-refresh`. Each takes the result of the one before, which stays on the worker."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from prefect import task
from prefect.cache_policies import NO_CACHE

from melva_core.browser.render import render_pages
from melva_core.crawl.crawler import Crawler
from melva_core.crawl.links import same_site_links
from melva_core.crawl.request import Request, Visited
from melva_core.document.page import Page
from melva_core.errors import Problem
from melva_core.extract.tables import stages
from melva_core.extract.tables.roles.labeler import RoleLabeler
from melva_core.extract.tables.stages import Clustered, Described, Located
from melva_core.store.delivery import utc_now
from melva_core.store.parcel import content_hash, pack
from melva_tasks.batch import Batch, Harvest, Job, Order, Sealed
from melva_tasks.pacing import ClusterRateLimiter


def _crawler(job: Job) -> AbstractContextManager[Crawler | None]:
    return (
        nullcontext() if job.access is None else Crawler(job.site, job.access, ClusterRateLimiter(), job.run)
    )


@task(name="sitemaps", cache_policy=NO_CACHE, persist_result=False)
def sitemaps(sealed: Sealed[tuple[Job, list[str]]]) -> Sealed[tuple[list[str], list[Problem]]]:
    job, start_urls = sealed.value
    with _crawler(job) as crawler:
        return Sealed(crawler.sitemap_urls(start_urls) if crawler else ([], []))


@task(name="crawl", cache_policy=NO_CACHE, persist_result=False)
def crawl(sealed: Sealed[Order]) -> Sealed[Batch]:
    """Fetch the URLs. Local files come already read, as workers share no folder with the flow."""
    order = sealed.value
    with _crawler(order.job) as crawler:
        outcomes = [*crawler.fetch([s for s in order.sources if isinstance(s, Request)])] if crawler else []
    pages = tuple(page for page in (*order.sources, *(o.page for o in outcomes)) if isinstance(page, Page))
    problems = tuple(source for source in order.sources if isinstance(source, Problem))
    visited = tuple(Visited(replace(o, page=None), o.page.url if o.page else None) for o in outcomes)
    return Sealed(Batch(replace(order, sources=()), utc_now(), pages, problems, visited))


@task(name="render", cache_policy=NO_CACHE, persist_result=False)
def render(sealed: Sealed[Batch]) -> Sealed[Batch]:
    """Only now is a page's content complete, so here the unchanged ones leave the batch."""
    batch, order = sealed.value, sealed.value.order
    if order.stored:
        return sealed
    with _crawler(order.job) as crawler:
        settings = order.job.settings
        done = list(
            render_pages(batch.pages, settings, fetch=crawler.subrequest)
            if crawler
            else render_pages(batch.pages, settings)
        )
    links = {page.url: tuple(same_site_links(page)) for page, _ in done if order.wants_links}
    same = {
        page.url
        for page, _ in done
        if page.url in order.known and order.known[page.url] == content_hash(page)
    }
    return Sealed(
        replace(
            batch,
            pages=tuple(page for page, _ in done if page.url not in same),
            problems=(*batch.problems, *(problem for _, found in done for problem in found)),
            visited=tuple(each._replace(links=links.get(each.page_url or "", ())) for each in batch.visited),
            unchanged=tuple(sorted(same)),
        )
    )


@task(name="table-locate", cache_policy=NO_CACHE, persist_result=False)
def locate(sealed: Sealed[Batch]) -> Sealed[tuple[Batch, list[Located]]]:
    batch = sealed.value
    job = batch.order.job
    reader = RoleLabeler(job.settings.genetic, job.readings)
    return Sealed((batch, [stages.locate(page, job.settings, reader) for page in batch.pages]))


@task(name="features", cache_policy=NO_CACHE, persist_result=False)
def describe(sealed: Sealed[tuple[Batch, list[Located]]]) -> Sealed[tuple[Batch, list[Described]]]:
    batch, located = sealed.value
    return Sealed((batch, [stages.describe(page, batch.order.job.settings) for page in located]))


@task(name="GA-clustering", cache_policy=NO_CACHE, persist_result=False)
def cluster(sealed: Sealed[tuple[Batch, list[Described]]]) -> Sealed[tuple[Batch, list[Clustered]]]:
    batch, described = sealed.value
    job = batch.order.job
    reader = RoleLabeler(job.settings.genetic, job.readings)
    return Sealed((batch, [stages.cluster(page, job.settings, reader) for page in described]))


@task(name="record-generation", cache_policy=NO_CACHE, persist_result=False)
def generate(sealed: Sealed[tuple[Batch, list[Clustered]]]) -> Sealed[Harvest]:
    batch, clustered = sealed.value
    settings = batch.order.job.settings
    results = [stages.generate(page) for page in clustered]
    plain = {page.url for page in batch.pages if page.snapshot is None}
    unrendered = {p.url for p in batch.problems if p.stage == "render" and (p.failure or p.url in plain)}
    parcel = pack(
        zip(batch.pages, results, strict=True), stages.extractor_name(settings), batch.fetched_at, unrendered
    )
    problems = (*batch.problems, *(problem for result in results for problem in result.problems))
    return Sealed(Harvest(parcel, problems, batch.visited, batch.unchanged))
