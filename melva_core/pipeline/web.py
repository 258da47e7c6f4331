"""The crawl loop: a site's start URLs, its sitemaps, its known pages, their links and their listings."""

from collections.abc import Iterable, Sequence
from itertools import chain

from melva_core.config.model import Plan
from melva_core.crawl.frontier import Frontier
from melva_core.crawl.sitemaps import Dated
from melva_core.crawl.urls import page_url
from melva_core.errors import Problem, problem_of
from melva_core.pipeline.dispatch import Crawled, Result
from melva_core.pipeline.executor import OpenCrawler, StepFailed
from melva_core.pipeline.fetcher import Fetcher
from melva_core.pipeline.follower import Follower
from melva_core.pipeline.following.chain import Visit
from melva_core.pipeline.following.listings import Listings
from melva_core.pipeline.skipping.skipper import Skipper
from melva_core.pipeline.updater import SiteUpdater
from melva_core.store.crawl_state import KnownListings
from melva_core.store.package import CrawlStarted


def read_sitemaps(open_crawler: OpenCrawler, starts: Sequence[str]) -> tuple[Dated, list[Problem]]:
    with open_crawler() as crawler:
        return crawler.sitemap_urls(starts)


class WebCrawl:
    def __init__(self, plan: Plan, updater: SiteUpdater, known: KnownListings) -> None:
        self._plan, self._updater, self._known = plan, updater, known
        self._fetcher = Fetcher(plan, updater, known)
        self._visits: dict[str, Visit] = {}  # Those that the listings have not been told of.
        self._put_off: dict[str, bool] = {}  # By the skipper. True for the page of a record.
        self._skipper = Skipper(plan, updater, self._fetcher, known) if plan.crawl.longest_skip else None
        self._listings: Listings | None = None

    def run(self) -> Listings:
        fetcher, crawl = self._fetcher, self._plan.crawl
        self._updater.run.write(CrawlStarted(self._updater.job.site, fetcher.since))
        frontier = self._read_starts()
        if crawl.depth and crawl.sitemaps:
            self._offer_sitemaps(frontier)
        follower = Follower(crawl, self._updater, fetcher, frontier, self._known)
        self._hand_over(fetcher.starts, 0, follower)
        while (
            self._read_level(frontier, follower)
            or self._read_items(follower)
            or follower.read_pages()
            or self._read_put_off(follower)
        ):
            pass
        follower.listings.add(self._visits)
        follower.finish()
        notices = frontier.notices() + [
            f"pages that say nofollow, such as {url}, had their links left alone. See the setting robots"
            for url in fetcher.unfollowed[:1]
        ]
        if notices:
            self._updater.run.write(problems=list(map(self._notice, notices)))
        self._listings = follower.listings
        return follower.listings

    def finish(self) -> None:
        """Call it once all else of the site has landed."""
        if self._skipper and self._listings:
            self._skipper.finish(self._listings)

    def _read_level(self, frontier: Frontier, follower: Follower) -> bool:
        depth, urls = frontier.next_level()
        self._read(self._due_now(urls, depth, are_items=False), depth, follower)
        return bool(urls)

    def _read_items(self, follower: Follower) -> bool:
        urls = follower.claim_items(self._put_off)
        follower.read_items(self._due_now(urls, self._plan.crawl.depth, are_items=True))
        return bool(urls)

    def _due_now(self, urls: list[str], depth: int, *, are_items: bool) -> list[str]:
        if self._skipper is None:
            return urls
        self._put_off |= dict.fromkeys(self._skipper.put_off(urls, depth), are_items)
        return [url for url in urls if url not in self._put_off]

    def _read_put_off(self, follower: Follower) -> bool:
        def read(urls: list[str], depth: int) -> None:
            self._read([url for url in urls if not self._put_off[url]], depth, follower)
            follower.read_items([url for url in urls if self._put_off[url]])

        return self._skipper is not None and self._skipper.read_put_off(follower.listings, read)

    def _read(self, urls: list[str], depth: int, follower: Follower) -> None:
        for result in self._fetcher.fetch(urls, depth):
            self._write(result, depth)
        self._hand_over(urls, depth, follower)

    def _hand_over(self, urls: Iterable[str], depth: int, follower: Follower) -> None:
        """Follows the listings among these pages at once. Without `follow`, they are judged all together."""
        self._visits |= {url: self._fetcher.earlier_visit(url) for url in urls if url not in self._visits}
        if self._plan.crawl.follow and self._visits:
            visits, self._visits = self._visits, {}
            follower.listings.add(visits, depth)
            follower.read_pages()

    def _write(self, result: Result, depth: int) -> None:
        for each in result.crawled:
            visit = self._fetcher.visit(each, result)
            self._visits[each.response.url] = visit if self._plan.crawl.follow else visit.without_items()
        self._fetcher.write(result, depth)

    def _read_starts(self) -> Frontier:
        """Where the start URLs lead decides which links and frames belong to the site."""
        first, *others = self._fetcher.starts
        # The first comes alone, so that the others get its cookies.
        found = chain(self._fetcher.fetch([first], 0), self._fetcher.fetch(others, 0))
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
            self._fetcher.offer(frontier, each.response.frames, 0)
        return frontier

    def _open_frontier(self, crawled: Iterable[Crawled]) -> Frontier:
        known = self._updater.state.addresses.values() if self._plan.crawl.depth else ()
        targets = {each.response.url: each.page_url for each in crawled}
        led_to = (targets.get(url) or self._fetcher.known(url, 0).page_url for url in self._fetcher.starts)
        reached = list(filter(None, led_to))
        self._fetcher.frontier = frontier = Frontier(self._fetcher.starts, reached, self._plan.crawl)
        # A page that a listing has led to is read when it does so again.
        followed = self._known.followed if self._plan.crawl.follow else {}
        frontier.reserve(len(followed))
        for address in (each for each in known if each.checked_at and each.page_url not in followed):
            frontier.remember(address.url, address.depth, counts=address.gone_since is None)
        for url in reached:
            frontier.mark_read(self._fetcher.spellings.name(url))
        for address in (each for each in known if not each.checked_at):
            frontier.offer([address.url], address.depth)
        return frontier

    def _offer_sitemaps(self, frontier: Frontier) -> None:
        updater, starts = self._updater, self._plan.site.urls
        try:
            urls, problems = updater.executor.submit(read_sitemaps, updater.job.open_crawler, starts).result()
        except StepFailed as failed:
            cause = problem_of(updater.job.site, "", failed.step, failed.cause).message
            urls, problems = {}, [self._notice(f"its sitemaps were not read: {cause}")]
        self._fetcher.offer(frontier, urls, 1)
        if self._skipper:
            self._skipper.note_dates(urls)
        updater.run.write(problems=problems)

    def _notice(self, message: str) -> Problem:
        site, start = self._updater.job.site, page_url(self._plan.site.urls[0])
        return Problem(site, start, "crawl", message, failure=False)
