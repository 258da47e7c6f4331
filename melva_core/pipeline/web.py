"""The crawl loop: a site's start URLs, its sitemaps, its known pages and their links."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from melva_core import limits
from melva_core.config.model import Plan
from melva_core.crawl.frontier import Frontier
from melva_core.crawl.request import Request
from melva_core.crawl.urls import page_url
from melva_core.errors import Problem, problem_of
from melva_core.pipeline.batch import Batch, chunks
from melva_core.pipeline.dispatch import Crawled, Result, results
from melva_core.pipeline.executor import OpenCrawler, StepFailed
from melva_core.pipeline.updater import SiteUpdater
from melva_core.store.crawl_state import KnownAddress
from melva_core.store.package import CrawlStarted, utc_now
from melva_core.store.packing import digest

_RESUME_WITHIN = timedelta(hours=12)  # Later than this, what a broken-off crawl fetched is checked again.
_BATCH_SECONDS = 6  # Of fetching at the site's rate: about what a crash can cost each worker.
_FEWEST_PAGES = 8
_log = logging.getLogger(__name__)


def read_sitemaps(open_crawler: OpenCrawler, starts: Sequence[str]) -> tuple[list[str], list[Problem]]:
    with open_crawler() as crawler:
        return crawler.sitemap_urls(starts)


class WebCrawl:
    def __init__(self, plan: Plan, updater: SiteUpdater) -> None:
        self._plan, self._updater = plan, updater
        self._addresses = dict(updater.state.addresses)
        self._frontier: Frontier | None = None
        # Addresses checked after this were finished by a crawl that broke off, and are left alone.
        unfinished, now = updater.state.unfinished_since, utc_now()
        self._since = unfinished if unfinished and now - unfinished < _RESUME_WITHIN else now

    def run(self) -> None:
        crawl, starts = self._plan.crawl, self._plan.site.urls
        self._updater.run.write(CrawlStarted(self._updater.job.site, self._since))
        first = self._fetch(starts, 0)
        if crawl.depth:  # Where the start URLs lead decides which links belong to the site.
            first = list(first)
            self._open_frontier(each for result in first for each in result.crawled)
        self._write(first, 0)
        if self._frontier is None:
            return
        if crawl.sitemaps:
            self._offer_sitemaps(self._frontier)
        while (level := self._frontier.next_level())[1]:
            self._write(self._fetch(level[1], level[0]), level[0])
        self._updater.run.write(problems=list(map(self._notice, self._frontier.notices())))

    def _open_frontier(self, crawled: Iterable[Crawled]) -> None:
        starts, known = self._plan.site.urls, self._updater.state.addresses.values()
        targets = {page_url(each.response.url): each.page_url for each in crawled}
        led_to = (targets.get(url) or self._known(url, 0).page_url for url in map(page_url, starts))
        reached = list(filter(None, led_to))
        self._frontier = frontier = Frontier(starts, reached, self._plan.crawl)
        for address in (each for each in known if each.checked_at):
            frontier.remember(address.url, address.depth, counts=address.gone_since is None)
        for url in reached:
            frontier.mark_read(url)
        for address in (each for each in known if not each.checked_at):
            frontier.offer([address.url], address.depth)

    def _offer_sitemaps(self, frontier: Frontier) -> None:
        updater, starts = self._updater, self._plan.site.urls
        try:
            urls, problems = updater.executor.submit(read_sitemaps, updater.job.open_crawler, starts).result()
        except StepFailed as failed:
            cause = problem_of(updater.job.site, "", failed.step, failed.cause).message
            urls, problems = [], [self._notice(f"its sitemaps were not read: {cause}")]
        frontier.offer(urls, 1)
        updater.run.write(problems=problems)

    def _fetch(self, urls: Sequence[str], depth: int) -> Iterable[Result]:
        _log.info("%s: %d addresses at depth %d", self._updater.job.site, len(urls), depth)
        return results(self._updater.executor, self._batches(urls, depth))

    def _batches(self, urls: Sequence[str], depth: int) -> Iterator[Batch]:
        updater, crawl = self._updater, self._plan.crawl
        workers = updater.executor.workers
        most = int(min(max(crawl.rate * _BATCH_SECONDS / workers, _FEWEST_PAGES), limits.MAX_BATCH_PAGES))
        due = (
            url
            for url in urls
            if (self._known(page_url(url), depth).checked_at or datetime.min) < self._since
        )
        for requests in chunks([self._request(url, depth) for url in due], workers, most):
            addresses = [page_url(request.url) for request in requests]
            known = updater.known(self._known(url, depth).page_url or url for url in addresses)
            yield Batch(updater.job, requests=requests, known=known, wants_links=depth < crawl.depth)

    def _request(self, url: str, depth: int) -> Request:
        address = self._known(page_url(url), depth)
        page = self._updater.state.pages.get(address.page_url or "")
        # A 304 says nothing of what a page's scripts load, and brings no links for a wider crawl.
        if page is None or page.rendered or not page.content_hash or address.terms != self._terms(depth):
            return Request(url)
        return Request(url, address.etag, address.last_modified)

    def _write(self, found: Iterable[Result], depth: int) -> None:
        """Writes each result with what it says of its addresses, and offers its links to the frontier."""
        for result in found:
            addresses: dict[str, KnownAddress] = {}
            unchanged, problems = list(result.unchanged), list(result.problems)
            for each in result.crawled:
                before = self._known(page_url(each.response.url), depth)
                _log.debug("%s: %s, status %s", before.url, each.response.kind, each.response.status)
                addresses[before.url] = self._addresses[before.url] = self._after(before, each, depth)
                if each.response.kind == "unchanged" and before.page_url:
                    unchanged.append(before.page_url)
                problems += _worth_telling(each, before, depth)
                if self._frontier and each.page_url:
                    self._frontier.mark_read(each.page_url)
                    offered = self._frontier.offer(each.links, depth + 1)
                    addresses |= {
                        url: KnownAddress(url, depth + 1) for url in offered if url not in self._addresses
                    }
            result = replace(result, unchanged=tuple(unchanged), problems=tuple(problems))
            self._updater.write(result, list(addresses.values()))

    def _after(self, before: KnownAddress, crawled: Crawled, depth: int) -> KnownAddress:
        response, now = crawled.response, utc_now()
        if response.kind == "gone":
            return KnownAddress(before.url, depth, checked_at=now, gone_since=before.gone_since or now)
        if response.kind == "unchanged" or crawled.is_whole:
            page, terms = crawled.page_url or before.page_url, self._terms(depth)
            return KnownAddress(before.url, depth, page, response.etag, response.last_modified, terms, now)
        # It failed, or was only partly read. The next run asks again, and for the whole page.
        return before._replace(terms=None) if response.kind == "page" else before

    def _known(self, url: str, depth: int) -> KnownAddress:
        return self._addresses.get(url) or KnownAddress(url, depth)

    def _terms(self, depth: int) -> str:
        """A digest of the settings that decide what a page at this depth is needed for."""
        crawl, settings = self._plan.crawl, self._plan.settings
        following = (crawl.depth - depth, crawl.include, crawl.exclude, crawl.max_pages)
        terms = (following if crawl.depth > depth else (), settings.render, settings.steps)
        return digest(repr(terms).encode())[:12]

    def _notice(self, message: str) -> Problem:
        site, start = self._updater.job.site, page_url(self._plan.site.urls[0])
        return Problem(site, start, "crawl", message, failure=False)


def _worth_telling(crawled: Crawled, before: KnownAddress, depth: int) -> list[Problem]:
    """A response's problem. A dead link is the site's affair, and is noted once. A dead start URL fails."""
    problem = crawled.response.problem
    if problem is None or crawled.response.kind != "gone" or not depth:
        return [problem] if problem else []
    message = f"{problem.message}. Its rows are retired" if before.page_url else problem.message
    return [] if before.gone_since else [replace(problem, message=message, failure=False)]
