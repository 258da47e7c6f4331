"""One pass over a site on the web: its start URLs, its sitemaps, its known pages and their links."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from melva_core import limits
from melva_core.crawl.frontier import Frontier
from melva_core.crawl.request import Request, Visited
from melva_core.crawl.urls import page_url
from melva_core.errors import Problem
from melva_core.extract.tables.stages import extractor_name
from melva_core.plan import Plan
from melva_core.store.blobs import digest
from melva_core.store.counts import Counts
from melva_core.store.delivery import utc_now
from melva_core.store.memory import KnownAddress, Memory, address_table
from melva_core.store.runs import Run
from melva_flows.batching import batches
from melva_flows.cluster import cause_in_words, outcome, worker_threads
from melva_flows.pipeline import deliver, harvests
from melva_tasks import stages
from melva_tasks.batch import Harvest, Job, Order, Sealed

_BATCH_SECONDS = 6  # Of fetching at the site's rate: about what a crash can cost each worker.
_FEWEST_PAGES = 8


class WebSweep:
    def __init__(self, run: Run, plan: Plan, job: Job, memory: Memory, since: datetime) -> None:
        """Addresses checked after `since` were finished by a run that broke off, and are left alone."""
        self._run, self._plan, self._job, self._memory, self._since = run, plan, job, memory, since
        self._addresses = dict(memory.addresses)
        self._extractor = extractor_name(plan.settings)
        self._frontier: Frontier | None = None

    def sweep(self) -> None:
        starts = self._plan.site.urls
        self._fetch(list(starts), 0)
        if self._frontier is None:
            self._frontier = self._open_frontier()
        if self._plan.crawl.depth and self._plan.crawl.sitemaps:
            self._read_sitemaps(self._frontier)
        while (level := self._frontier.next_level())[1]:
            self._fetch(level[1], level[0])
        notices = [self._notice(message) for message in self._frontier.notices()]
        if notices:
            self._run.send("pages", problems=notices)

    def _open_frontier(self) -> Frontier:
        starts, known = self._plan.site.urls, self._memory.addresses.values()
        reached = [a.page_url for url in starts if (a := self._addresses.get(page_url(url))) and a.page_url]
        frontier = Frontier(starts, reached, self._plan.crawl)
        # With no depth, a URL means that page alone.
        for address in (a for a in known if a.checked_at and self._plan.crawl.depth):
            frontier.remember(address.url, address.depth, counts=address.gone_since is None)
        for url in reached:
            frontier.mark_read(url)
        for address in (a for a in known if not a.checked_at):
            frontier.offer([address.url], address.depth)
        return frontier

    def _read_sitemaps(self, frontier: Frontier) -> None:
        result = outcome(stages.sitemaps.submit(Sealed((self._job, list(self._plan.site.urls)))))
        if isinstance(result, Sealed):
            urls, problems = result.value
            frontier.offer(urls, 1)
        else:
            problems = [self._notice(f"its sitemaps were not read: {cause_in_words(result)}")]
        if problems:
            self._run.send("pages", problems=problems)

    def _fetch(self, urls: list[str], depth: int) -> None:
        found: Iterator[Harvest] = (harvest for _, harvest in harvests(self._orders(urls, depth)))
        if self._frontier is None and self._plan.crawl.depth:
            # Where the start URLs lead decides which links belong to the site, so all must be in first.
            arrived = list(found)
            for visited in (each for harvest in arrived for each in harvest.visited if each.page_url):
                url = page_url(visited.outcome.url)
                self._addresses[url] = self._known(url, 0)._replace(page_url=visited.page_url)
            self._frontier, found = self._open_frontier(), iter(arrived)
        for harvest in found:
            self._land(harvest, depth)

    def _orders(self, urls: list[str], depth: int) -> Iterator[Order]:
        workers, pages = worker_threads(), self._memory.pages
        due = [
            url
            for url in urls
            if (self._known(page_url(url), depth).checked_at or datetime.min) < self._since
        ]
        most = int(
            min(max(self._plan.crawl.rate * _BATCH_SECONDS / workers, _FEWEST_PAGES), limits.MAX_BATCH_PAGES)
        )
        for batch in batches((self._visit(url, depth) for url in due), workers, most):
            stored = (
                self._known(page_url(visit.url), depth).page_url or page_url(visit.url) for visit in batch
            )
            known = {
                u: pages[u].content_hash
                for u in stored
                if u in pages and pages[u].extractor == self._extractor
            }
            yield Order(self._job, batch, known, wants_links=depth < self._plan.crawl.depth)

    def _visit(self, url: str, depth: int) -> Request:
        address = self._known(page_url(url), depth)
        page = self._memory.pages.get(address.page_url or "")
        # A 304 says nothing of what a page's scripts load, and brings no links for a wider crawl.
        if page is None or page.rendered or not page.content_hash or address.terms != self._terms(depth):
            return Request(url)
        return Request(url, address.etag, address.last_modified)

    def _land(self, harvest: Harvest, depth: int) -> None:
        landed = {*harvest.unchanged, *(harvest.parcel["pages"]["url"].to_pylist() if harvest.parcel else ())}
        troubled = {problem.url for problem in harvest.problems if problem.failure}
        rows: dict[str, KnownAddress] = {}
        unchanged, problems = list(harvest.unchanged), list(harvest.problems)
        for visited in harvest.visited:
            before = self._known(page_url(visited.outcome.url), depth)
            is_whole = visited.page_url in landed and visited.page_url not in troubled
            rows[before.url] = self._addresses[before.url] = self._after(before, visited, depth, is_whole)
            unchanged += [before.page_url] if visited.outcome.kind == "unchanged" and before.page_url else []
            problems += _worth_telling(visited, before, depth)
            if self._frontier and visited.page_url:
                self._frontier.mark_read(visited.page_url)
                new = (
                    url
                    for url in self._frontier.offer(visited.links, depth + 1)
                    if url not in self._addresses
                )
                rows |= {url: KnownAddress(url, depth + 1) for url in new}
        fetched = sum(visited.outcome.kind == "page" for visited in harvest.visited)
        deliver(
            self._run,
            self._job.site,
            replace(harvest, unchanged=tuple(unchanged), problems=tuple(problems)),
            {"visits": address_table(self._job.site, list(rows.values()))},
            Counts(fetched=fetched),
        )

    def _after(self, before: KnownAddress, visited: Visited, depth: int, is_whole: bool) -> KnownAddress:
        result, now = visited.outcome, utc_now()
        if result.kind == "gone":
            return KnownAddress(before.url, depth, checked_at=now, gone_since=before.gone_since or now)
        if result.kind == "unchanged" or is_whole:
            page = visited.page_url or before.page_url
            return KnownAddress(
                before.url, depth, page, result.etag, result.last_modified, self._terms(depth), now
            )
        # It failed, or was only partly read. The next run asks again, and for the whole page.
        return before._replace(terms=None) if result.kind == "page" else before

    def _known(self, url: str, depth: int) -> KnownAddress:
        return self._addresses.get(url) or KnownAddress(url, depth)

    def _terms(self, depth: int) -> str:
        crawl, settings = self._plan.crawl, self._plan.settings
        following = (
            (crawl.depth - depth, crawl.include, crawl.exclude, crawl.max_pages)
            if crawl.depth > depth
            else ()
        )
        return digest(repr((following, settings.render, settings.steps)).encode())[:12]

    def _notice(self, message: str) -> Problem:
        return Problem(self._job.site, page_url(self._plan.site.urls[0]), "crawl", message, failure=False)


def _worth_telling(visited: Visited, before: KnownAddress, depth: int) -> list[Problem]:
    """A dead link is the site's affair, and is noted once. A dead start URL is a failure."""
    problem = visited.outcome.problem
    if problem is None or visited.outcome.kind != "gone" or not depth:
        return [problem] if problem else []
    message = problem.message + ". Its rows are retired" * bool(before.page_url)
    return [] if before.gone_since else [replace(problem, message=message, failure=False)]
