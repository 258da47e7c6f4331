"""Turns a site's addresses into batches of requests, and writes what comes back with the crawl state."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from operator import length_hint

from melva_core import limits
from melva_core.browser.looks import Look
from melva_core.config.model import Plan
from melva_core.crawl.frontier import Frontier
from melva_core.crawl.request import Request, Wanted
from melva_core.crawl.spellings import Spellings
from melva_core.crawl.urls import page_url
from melva_core.document.urls import without_session
from melva_core.errors import Problem
from melva_core.extract.leads import Leads
from melva_core.extract.own_matches import without_fields
from melva_core.pipeline.batch import Batch, Job, chunks
from melva_core.pipeline.dispatch import Crawled, Result, results
from melva_core.pipeline.extractors import versions_of
from melva_core.pipeline.following.chain import Visit
from melva_core.pipeline.updater import SiteUpdater
from melva_core.store.crawl_state import KnownAddress, KnownListings
from melva_core.store.package import utc_now
from melva_core.store.packing import digest, split

_RESUME_WITHIN = timedelta(hours=12)  # Later than this, what a broken-off crawl fetched is checked again.
BATCH_SECONDS = 6  # Of fetching at the site's rate: about what a crash can cost each worker.
_FEWEST_PAGES = 8
# The terms of a page that gives the crawl what is never stored, such as a cookie. A 304 would not.
_NEEDED_WHOLE = "whole"
_log = logging.getLogger(__name__)


class Fetcher:
    def __init__(self, plan: Plan, updater: SiteUpdater, known: KnownListings) -> None:
        self._plan, self._updater, self._leads = plan, updater, known.leads
        self._versions = versions_of(updater.job)
        self._leads_versions = without_fields(self._versions).items()
        self._addresses = dict(updater.state.addresses)
        self.spellings, self._page_spellings = Spellings(self._addresses), Spellings(updater.state.pages)
        self.starts = dict.fromkeys(map(self.spellings.name_start, plan.site.urls))
        self.frontier: Frontier | None = None
        self.on_write: Callable[[Result], None] | None = None  # Sees each result while the old rows stand.
        self._skipped: set[str] = set()
        self._guessed = {page_url(each.next_page or "") for each in known.leads.values() if each.is_guess}
        self.unfollowed: list[str] = []  # Pages whose links were left alone at their request.
        # Addresses checked after this were finished by a crawl that broke off, and are left alone.
        unfinished, now = updater.state.unfinished_since, utc_now()
        self.since = unfinished if unfinished and now - unfinished < _RESUME_WITHIN else now
        # But the records of a listing may have shifted since, so it is read again from its start.
        self._began, self._listing_pages = now, listing_pages(known) if self.since < now else set()

    def offer(self, frontier: Frontier, links: Iterable[str], depth: int) -> tuple[list[KnownAddress], bool]:
        """The addresses that are new, and whether the links carry a session id."""
        names, has_session = self.spellings.name_links(
            [url for url in links if frontier.allows(url) or frontier.allows(without_session(url))]
        )
        offered = frontier.offer(names, depth)
        return [KnownAddress(url, depth) for url in offered if url not in self._addresses], has_session

    def fetch(self, urls: Iterable[str], depth: int, job: Job | None = None) -> Iterator[Result]:
        """Takes the URLs only as batches are sent, and leaves out those that are not due."""
        return map(
            self.without_copies,
            results(self._updater.executor, self._batches(urls, depth, job or self._updater.job)),
        )

    def leads_now(self, urls: Sequence[str]) -> dict[str, Leads]:
        """Asks once more for pages that this run has read. Nothing is written."""
        requests = [
            Request(url, page_url=url, link=self.spellings.link(url), wanted=self._wanted(url))
            for url in urls
        ]
        batches = (Batch(self._updater.job, requests=each) for each in chunks(requests, 1))
        found = results(self._updater.executor, batches)
        return {url: leads for result in found for url, leads in result.leads.items()}

    def _batches(self, urls: Iterable[str], depth: int, job: Job) -> Iterator[Batch]:
        updater, crawl = self._updater, self._plan.crawl
        workers = updater.executor.workers
        most = int(min(max(crawl.rate * BATCH_SECONDS / workers, _FEWEST_PAGES), limits.MAX_BATCH_PAGES))
        due = filter(self.is_due, (self.known(url, depth) for url in urls))
        wanted = (self._request(address, depth) for address in due)
        for requests in chunks(wanted, workers, most, length_hint(urls)):
            _log.info("%s: %d addresses at depth %d", updater.job.site, len(requests), depth)
            known = updater.known(request.page_url or request.url for request in requests)
            yield Batch(job, requests=requests, known=known, wants_links=depth < crawl.depth)

    def skip(self, urls: Sequence[str]) -> None:
        """Takes these addresses to lead to their stored pages, unasked."""
        self._skipped.update(urls)
        self._updater.guard.skip(filter(None, (self._addresses[url].page_url for url in urls)))

    def is_due(self, address: KnownAddress) -> bool:
        """A crawl that resumes has lost its cookies, so it reads again the start pages that may set some."""
        if address.url in self._skipped:
            return False
        page = self._updater.state.pages.get(address.page_url or "")
        if address.url in self.starts and (address.terms == _NEEDED_WHOLE or (page and page.rendered)):
            return True
        if self._plan.crawl.follow and address.terms == _NEEDED_WHOLE and page and self._leads_on(address):
            return True
        is_listing = not self._listing_pages.isdisjoint((address.url, address.page_url))
        return (address.checked_at or datetime.min) < (self._began if is_listing else self.since)

    def _leads_on(self, address: KnownAddress) -> bool:
        return self._leads.get(address.page_url or "", Leads()).next_page is not None

    def visit(self, crawled: Crawled, result: Result) -> Visit:
        response, stored = crawled.response, self.known(crawled.response.url, 0).page_url
        if response.kind in ("gone", "skipped"):
            return Visit(response.kind, stored, status=response.status)
        url = crawled.page_url or stored
        if url is None or not (crawled.is_whole or response.kind == "unchanged"):
            return Visit("failed", url, status=response.status)
        return Visit("page", url, result.leads.get(url) or self._leads.get(url, Leads()), response.nofollow)

    def earlier_visit(self, url: str) -> Visit:
        """For an address with no response: it is skipped, a killed run has read it, or its batch was lost."""
        address = self.known(url, 0)
        if self.is_due(address):
            return Visit("failed", address.page_url)
        if address.page_url is None:
            return Visit("gone")
        return Visit("page", address.page_url, self._leads.get(address.page_url, Leads()))

    def _request(self, address: KnownAddress, depth: int) -> Request:
        request = Request(address.url, page_url=address.page_url, link=self.spellings.link(address.url))
        request = request._replace(wanted=self._wanted(address.page_url or ""))
        page = self._updater.state.pages.get(address.page_url or "")
        # A 304 says nothing of what a page's scripts load, and brings no links for a wider crawl.
        if page is None or page.rendered or not page.content_hash or address.terms != self.terms(depth):
            return request
        if page.look and self._updater.job.looks.is_due(Look.unpack(page.look)):
            return request
        if page.is_current(page.content_hash, self._versions):
            request = request._replace(content_hash=page.content_hash)
        elif self._plan.crawl.follow and not self._leads_versions <= without_fields(page.versions).items():
            return request  # Its stored leads are out of date.
        return request._replace(
            etag=address.etag, last_modified=address.last_modified, fingerprint=address.fingerprint
        )

    def _wanted(self, url: str) -> Wanted:
        """What was data must be so again."""
        if not self._leads.get(url, Leads()).is_data:
            return "page"
        return "guessed data" if url in self._guessed else "data"

    def write(self, result: Result, depth: int) -> None:
        """Writes a result with what it says of its addresses, and offers its links to the frontier."""
        if self.on_write:
            self.on_write(result)
        addresses: dict[str, KnownAddress] = {}
        unchanged, problems = list(result.unchanged), list(result.problems)
        for each in result.crawled:
            before, response = self.known(each.response.url, depth), each.response
            _log.debug("%s: %s, status %s", before.url, response.kind, response.status)
            found, has_session = self._follow(each, depth)
            after = self._after(before, each, depth)
            # With no depth, no address is remembered, so that only its page leads to a frame.
            has_frames = bool(response.frames) and not self._plan.crawl.depth
            if response.sets_cookies or has_session or has_frames or self._leads_need_page(each, result):
                after = after._replace(terms=after.terms and _NEEDED_WHOLE)
            addresses[before.url] = self._addresses[before.url] = after
            addresses |= {address.url: address for address in found}
            if response.kind == "unchanged" and before.page_url:
                unchanged.append(before.page_url)
            problems += _worth_telling(each, before, is_start=before.url in self.starts)
        result = replace(result, unchanged=tuple(unchanged), problems=tuple(problems))
        self._updater.write(result, list(addresses.values()))

    def _leads_need_page(self, crawled: Crawled, result: Result) -> bool:
        """Whether its stored leads will not do: it says nofollow, or they carry a session id."""
        leads = self.visit(crawled, result).leads
        if not (self._plan.crawl.follow and (leads.next_page or leads.items)):
            return False
        links = [page_url(link) for link in (leads.next_page, *leads.items) if link]
        return crawled.response.nofollow or self.spellings.name_links(links)[1]

    def _follow(self, crawled: Crawled, depth: int) -> tuple[list[KnownAddress], bool]:
        """Offers a page's frames at its own depth, and its links at the next."""
        if not (self.frontier and crawled.page_url):
            return [], False
        self.frontier.mark_read(self.spellings.name(crawled.page_url))
        links = crawled.links
        if crawled.response.nofollow and links:
            self.unfollowed.append(crawled.page_url)
            links = ()
        frames, in_frames = self.offer(self.frontier, crawled.response.frames, depth)
        linked, in_links = self.offer(self.frontier, links, depth + 1)
        return frames + linked, in_frames or in_links

    def without_copies(self, result: Result) -> Result:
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
            page, terms = crawled.page_url or before.page_url, self.terms(depth)
            after = KnownAddress(before.url, depth, page, response.etag, response.last_modified, terms, now)
            return after._replace(fingerprint=response.fingerprint)
        # It failed, or was only partly read. The next run asks again, and for the whole page.
        return before._replace(terms=None) if response.kind == "page" else before

    def known(self, url: str, depth: int) -> KnownAddress:
        return self._addresses.get(url) or KnownAddress(url, depth)

    def terms(self, depth: int) -> str:
        """A digest of the settings that decide what a page at this depth is needed for."""
        crawl, settings = self._plan.crawl, self._plan.settings
        following = (crawl.depth - depth, crawl.include, crawl.exclude, crawl.max_pages)
        terms = (following if crawl.depth > depth else (), settings.render, settings.steps)
        # For nofollow and "load more".
        listing = repr((crawl.robots, crawl.max_pages)) if crawl.follow else ""
        return digest(f"{terms!r}{listing}".encode())[:12]


def listing_pages(known: KnownListings) -> set[str]:
    pages = {url for url, place in known.followed.items() if place.page_number}
    pages.update(place.listing for place in known.followed.values())
    for url, leads in known.leads.items():
        if leads.next_page and leads.is_listing and (url in pages or url not in known.followed):
            pages.update((url, page_url(leads.next_page)))
    return pages


def _worth_telling(crawled: Crawled, before: KnownAddress, *, is_start: bool) -> list[Problem]:
    """A response's problem. A dead link is the site's affair, and is noted once. A dead start URL fails."""
    problem = crawled.response.problem
    if problem is None or crawled.response.kind != "gone" or is_start:
        return [problem] if problem else []
    message = f"{problem.message}. Its rows are retired" if before.page_url else problem.message
    return [] if before.gone_since else [replace(problem, message=message, failure=False)]
