"""The pages that a command names, and those that their listings lead to, read in this process."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from uuid import uuid4

from melva_core.crawl.request import Request
from melva_core.crawl.scope import Scope
from melva_core.crawl.spellings import Spellings
from melva_core.crawl.urls import page_url
from melva_core.document.page import Page
from melva_core.errors import Problem
from melva_core.pipeline import stages
from melva_core.pipeline.batch import Batch, Item, Job
from melva_core.pipeline.executor import InlineExecutor
from melva_core.pipeline.following.chain import Visit
from melva_core.pipeline.following.listings import Listings
from melva_core.pipeline.following.notices import notices
from melva_core.pipeline.following.reach import SavedReach, WebReach
from melva_core.pipeline.following.serial import SerialWalk, load_files
from melva_core.settings import CrawlSettings, Settings
from melva_core.sources.local import read_local
from melva_core.sources.sites import Site

Report = Callable[[Problem], None]

# Someone is waiting, as at a browser, which does not read robots.txt either.
NAMED_PAGES = CrawlSettings(robots=False, rate=10, retries=1)


def named_crawl(configured: CrawlSettings | None) -> CrawlSettings:
    """For pages that are only named. Those of a site with a login need all its secrets."""
    if not (configured and configured.login):
        return NAMED_PAGES
    names = ("login", "proxy_env", "headers_env", "cookies_env")
    return NAMED_PAGES.model_copy(update={name: getattr(configured, name) for name in names})


def site_pages(
    site: Site,
    settings: Settings,
    report: Report,
    held: Sequence[Page] = (),
    crawl: CrawlSettings = NAMED_PAGES,
) -> Iterator[Page]:
    """The pages that a site's sources name, and those `held`, each once and rendered.

    No link is followed, unless `crawl` says to follow listings.
    """
    with InlineExecutor() as executor:
        job = Job(site.name, settings, load_more=crawl.load_more)
        if site.urls:
            from melva_core.crawl.http.access import access_for  # httpx is slow to import.

            access = access_for(site.urls, crawl, chromium=settings.chromium)
            job = replace(job, open_crawler=executor.crawlers(site.name, access, uuid4().hex))
        saved = map(Item.of, chain(held, read_local(site)))
        items: Iterable[Item]
        if crawl.follow:
            items = chain(
                _along_files(site, job, crawl, saved, report), _along_urls(site, job, crawl, report)
            )
        else:
            requests = list({page_url(url): Request(url) for url in site.urls}.values())
            items = stages.render(stages.fetch(Batch(job, saved, requests))).items
        seen = set()
        for item in items:
            if item.response and item.response.problem:
                report(replace(item.response.problem, failure=item.response.kind != "page"))
            for problem in item.problems:
                report(problem)
            if item.page and item.url not in seen:
                seen.add(item.url)
                yield item.page


def unfollowed(site: Site, pages: Mapping[str, Visit], *, live: bool) -> Iterator[Problem]:
    """A notice for each listing among these pages, by URL, that goes on beyond them and the sources."""
    if any(each.leads.next_page or each.leads.control for each in pages.values()):
        reach = (
            WebReach(Scope([*site.urls, *pages], NAMED_PAGES), Spellings(())) if live else SavedReach(site)
        )
        visits = dict.fromkeys(site.urls if live else (), Visit("failed")) | dict(pages)
        listings = Listings(site.name, NAMED_PAGES, reach)
        listings.add(dict(zip(reach.addresses(list(visits)), visits.values(), strict=True)))
        yield from notices(listings)


def _along_files(
    site: Site, job: Job, crawl: CrawlSettings, saved: Iterable[Item], report: Report
) -> Iterator[Item]:
    listings = Listings(site.name, crawl, SavedReach(site))
    room = crawl.max_pages - len(site.paths)
    walk = SerialWalk(listings, Batch(job), partial(load_files, site.name), room)
    named = ((listings.reach.addresses([item.url])[0], item) for item in saved)
    yield from walk.pages((address, item) for address, item in named if address not in listings.visits)
    for notice in notices(listings):
        report(notice)


def _along_urls(site: Site, job: Job, crawl: CrawlSettings, report: Report) -> Iterator[Item]:
    spellings = Spellings(())
    starts, scope = list(dict.fromkeys(map(spellings.name_start, site.urls))), Scope(site.urls, crawl)
    listings = Listings(site.name, crawl, WebReach(scope, spellings))

    def load(addresses: Sequence[str]) -> Iterable[Item]:
        wanted = {chain.at: chain.wanted for chain in listings.chains}
        requests = [Request(at, link=spellings.link(at), wanted=wanted.get(at, "page")) for at in addresses]
        return stages.fetch(Batch(job, requests=requests)).items

    def named() -> Iterator[tuple[str, Item]]:
        for address in starts:
            for item in load([address] if address not in listings.visits else []):
                scope.add_start(item.url)  # The site is also where a source has led.
                yield address, item

    yield from SerialWalk(listings, Batch(job), load, crawl.max_pages - len(starts)).pages(named())
    for notice in notices(listings):
        report(notice)
