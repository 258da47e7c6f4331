"""The crawl loop: a site's start URLs, its sitemaps, its known pages and their links."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain

from melva_core import limits
from melva_core.config.model import Plan
from melva_core.crawl.frontier import Frontier
from melva_core.crawl.request import Request
from melva_core.crawl.spellings import Spellings
from melva_core.crawl.urls import page_url
from melva_core.document.urls import without_session
from melva_core.errors import Problem, problem_of
from melva_core.pipeline.batch import Batch, chunks
from melva_core.pipeline.dispatch import Crawled, Result, results
from melva_core.pipeline.executor import OpenCrawler, StepFailed
from melva_core.pipeline.updater import SiteUpdater
from melva_core.store.crawl_state import KnownAddress
from melva_core.store.package import CrawlStarted, utc_now
from melva_core.store.packing import digest, split

_RESUME_WITHIN = timedelta(hours=12)  # Later than this, what a broken-off crawl fetched is checked again.
_BATCH_SECONDS = 6  # Of fetching at the site's rate: about what a crash can cost each worker.
_FEWEST_PAGES = 8
# The terms of a page that gives the crawl what is never stored, such as a cookie. A 304 would not.
_NEEDED_WHOLE = "whole"
_log = logging.getLogger(__name__)


def read_sitemaps(open_crawler: OpenCrawler, starts: Sequence[str]) -> tuple[list[str], list[Problem]]:
    with open_crawler() as crawler:
        return crawler.sitemap_urls(starts)


class WebCrawl:
    def __init__(self, plan: Plan, updater: SiteUpdater) -> None:
        self._plan, self._updater = plan, updater
        self._addresses = dict(updater.state.addresses)
        self._spellings, self._page_spellings = Spellings(self._addresses), Spellings(updater.state.pages)
        self._starts = dict.fromkeys(map(self._spellings.name_start, plan.site.urls))
        self._frontier: Frontier | None = None
        self._unfollowed: list[str] = []  # Pages whose links were left alone at their request.
        # Addresses checked after this were finished by a crawl that broke off, and are left alone.
        unfinished, now = updater.state.unfinished_since, utc_now()
        self._since = unfinished if unfinished and now - unfinished < _RESUME_WITHIN else now

    def run(self) -> None:
        self._updater.run.write(CrawlStarted(self._updater.job.site, self._since))
        frontier = self._read_starts()
        if self._plan.crawl.depth and self._plan.crawl.sitemaps:
            self._offer_sitemaps(frontier)
        while (level := frontier.next_level())[1]:
            for result in self._fetch(level[1], level[0]):
                self._write(result, level[0])
        notices = frontier.notices() + [
            f"pages that say nofollow, such as {url}, had their links left alone. See the setting robots"
            for url in self._unfollowed[:1]
        ]
        if notices:
            self._updater.run.write(problems=list(map(self._notice, notices)))

    def _read_starts(self) -> Frontier:
        """Where the start URLs lead decides which links and frames belong to the site."""
        first, *others = self._starts
        # The first comes alone, so that the others get its cookies.
        found = chain(self._fetch([first], 0), self._fetch(others, 0))
        if self._plan.crawl.depth:
            held = list(found)  # A page is written together with its links.
            frontier = self._open_frontier([each for result in held for each in result.crawled])
            for result in held:
                self._write(result, 0)
            return frontier
        crawled: list[Crawled] = []
        for result in found:
            self._write(result, 0)
            crawled += result.crawled
        frontier = self._open_frontier(crawled)
        for each in crawled:
            self._offer(frontier, each.response.frames, 0)
        return frontier

    def _open_frontier(self, crawled: Iterable[Crawled]) -> Frontier:
        known = self._updater.state.addresses.values() if self._plan.crawl.depth else ()
        targets = {each.response.url: each.page_url for each in crawled}
        led_to = (targets.get(url) or self._known(url, 0).page_url for url in self._starts)
        reached = list(filter(None, led_to))
        self._frontier = frontier = Frontier(self._starts, reached, self._plan.crawl)
        for address in (each for each in known if each.checked_at):
            frontier.remember(address.url, address.depth, counts=address.gone_since is None)
        for url in reached:
            frontier.mark_read(self._spellings.name(url))
        for address in (each for each in known if not each.checked_at):
            frontier.offer([address.url], address.depth)
        return frontier

    def _offer_sitemaps(self, frontier: Frontier) -> None:
        updater, starts = self._updater, self._plan.site.urls
        try:
            urls, problems = updater.executor.submit(read_sitemaps, updater.job.open_crawler, starts).result()
        except StepFailed as failed:
            cause = problem_of(updater.job.site, "", failed.step, failed.cause).message
            urls, problems = [], [self._notice(f"its sitemaps were not read: {cause}")]
        self._offer(frontier, urls, 1)
        updater.run.write(problems=problems)

    def _offer(self, frontier: Frontier, links: Iterable[str], depth: int) -> tuple[list[KnownAddress], bool]:
        """The addresses that are new, and whether the links carry a session id."""
        names, has_session = self._spellings.name_links(
            [url for url in links if frontier.allows(url) or frontier.allows(without_session(url))]
        )
        offered = frontier.offer(names, depth)
        return [KnownAddress(url, depth) for url in offered if url not in self._addresses], has_session

    def _fetch(self, urls: Sequence[str], depth: int) -> Iterator[Result]:
        if urls:
            _log.info("%s: %d addresses at depth %d", self._updater.job.site, len(urls), depth)
            yield from results(self._updater.executor, self._batches(urls, depth))

    def _batches(self, urls: Sequence[str], depth: int) -> Iterator[Batch]:
        updater, crawl = self._updater, self._plan.crawl
        workers = updater.executor.workers
        most = int(min(max(crawl.rate * _BATCH_SECONDS / workers, _FEWEST_PAGES), limits.MAX_BATCH_PAGES))
        due = filter(self._is_due, (self._known(url, depth) for url in urls))
        for requests in chunks([self._request(address, depth) for address in due], workers, most):
            known = updater.known(request.page_url or request.url for request in requests)
            yield Batch(updater.job, requests=requests, known=known, wants_links=depth < crawl.depth)

    def _is_due(self, address: KnownAddress) -> bool:
        """A crawl that resumes has lost its cookies, so it reads again the start pages that may set some."""
        page = self._updater.state.pages.get(address.page_url or "")
        if address.url in self._starts and (address.terms == _NEEDED_WHOLE or (page and page.rendered)):
            return True
        return (address.checked_at or datetime.min) < self._since

    def _request(self, address: KnownAddress, depth: int) -> Request:
        request = Request(address.url, page_url=address.page_url, link=self._spellings.link(address.url))
        page = self._updater.state.pages.get(address.page_url or "")
        # A 304 says nothing of what a page's scripts load, and brings no links for a wider crawl.
        if page is None or page.rendered or not page.content_hash or address.terms != self._terms(depth):
            return request
        return request._replace(etag=address.etag, last_modified=address.last_modified)

    def _write(self, result: Result, depth: int) -> None:
        """Writes a result with what it says of its addresses, and offers its links to the frontier."""
        result = self._without_copies(result)
        addresses: dict[str, KnownAddress] = {}
        unchanged, problems = list(result.unchanged), list(result.problems)
        for each in result.crawled:
            before, response = self._known(each.response.url, depth), each.response
            _log.debug("%s: %s, status %s", before.url, response.kind, response.status)
            found, has_session = self._follow(each, depth)
            after = self._after(before, each, depth)
            # With no depth, no address is remembered, so that only its page leads to a frame.
            if response.sets_cookies or has_session or (response.frames and not self._plan.crawl.depth):
                after = after._replace(terms=after.terms and _NEEDED_WHOLE)
            addresses[before.url] = self._addresses[before.url] = after
            addresses |= {address.url: address for address in found}
            if response.kind == "unchanged" and before.page_url:
                unchanged.append(before.page_url)
            problems += _worth_telling(each, before, is_start=before.url in self._starts)
        result = replace(result, unchanged=tuple(unchanged), problems=tuple(problems))
        self._updater.write(result, list(addresses.values()))

    def _follow(self, crawled: Crawled, depth: int) -> tuple[list[KnownAddress], bool]:
        """Offers a page's frames at its own depth, and its links at the next."""
        if not (self._frontier and crawled.page_url):
            return [], False
        self._frontier.mark_read(self._spellings.name(crawled.page_url))
        links = crawled.links
        if crawled.response.nofollow and links:
            self._unfollowed.append(crawled.page_url)
            links = ()
        frames, in_frames = self._offer(self._frontier, crawled.response.frames, depth)
        linked, in_links = self._offer(self._frontier, links, depth + 1)
        return frames + linked, in_frames or in_links

    def _without_copies(self, result: Result) -> Result:
        """Leaves out each page that a redirect has reached under a new spelling of a known one."""
        crawled, copies = [], set()
        for each in result.crawled:
            if each.page_url and (name := self._page_spellings.name(each.page_url)) != each.page_url:
                copies.add(each.page_url)
                # Next time the request names the page, which is then read under its own name.
                response = replace(each.response, etag=None, last_modified=None)
                each = each._replace(page_url=name, response=response)
            crawled.append(each)
        return (
            replace(result, tables=split(result.tables, copies)[1], crawled=tuple(crawled))
            if copies
            else result
        )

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
        # Earlier releases did not record that a start page sets cookies. The mark has it read once more.
        return digest(repr(terms).encode())[:12] + ("" if depth else "+")

    def _notice(self, message: str) -> Problem:
        site, start = self._updater.job.site, page_url(self._plan.site.urls[0])
        return Problem(site, start, "crawl", message, failure=False)


def _worth_telling(crawled: Crawled, before: KnownAddress, *, is_start: bool) -> list[Problem]:
    """A response's problem. A dead link is the site's affair, and is noted once. A dead start URL fails."""
    problem = crawled.response.problem
    if problem is None or crawled.response.kind != "gone" or is_start:
        return [problem] if problem else []
    message = f"{problem.message}. Its rows are retired" if before.page_url else problem.message
    return [] if before.gone_since else [replace(problem, message=message, failure=False)]
