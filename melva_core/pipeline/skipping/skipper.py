"""Decides which pages of a site a run need not fetch, and checks by a sample that this is safe."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import datetime
from math import ceil, sqrt

from melva_core.config.model import Plan
from melva_core.crawl.sitemaps import Dated
from melva_core.document.page import Page
from melva_core.errors import Problem
from melva_core.extract.own_matches import without_fields
from melva_core.pipeline.dispatch import Result
from melva_core.pipeline.extractors import versions_of
from melva_core.pipeline.fetcher import Fetcher, listing_pages
from melva_core.pipeline.following.listings import Listings
from melva_core.pipeline.skipping.signs import (
    Card,
    cards_in,
    difference,
    ignored_columns,
    link_key,
    signs_by_link,
    signs_of,
)
from melva_core.pipeline.updater import SiteUpdater
from melva_core.store import packing
from melva_core.store.crawl_state import KnownListings
from melva_core.store.package import Counts, SignsJudged, utc_now
from melva_core.store.pages import packed_pages, pages_with_rows
from melva_core.store.signs import ROW_COLUMNS, RowValues, Signs, current_rows, load_signs


class Skipper:
    """A page that may be skipped is put off until all listings are read, as any may have a card of it."""

    def __init__(self, plan: Plan, updater: SiteUpdater, fetcher: Fetcher, known: KnownListings) -> None:
        assert plan.crawl.longest_skip is not None
        self._updater, self._fetcher, self._site = updater, fetcher, updater.job.site
        self._known = load_signs(updater.run.database, self._site)
        self._ignored = ignored_columns(self._known, plan.views)
        self._oldest = utc_now() - plan.crawl.longest_skip
        self._listing_pages = {*listing_pages(known), *known.listings}
        self._listing_pages |= {url for url, leads in known.leads.items() if leads.control}
        self._versions = versions_of(updater.job)
        # What decides how a site answers, and where its pages lead. All else is read from stored pages.
        reading = {name: each for name, each in without_fields(self._versions).items() if name != "triples"}
        access = plan.crawl.model_dump(include={"proxy_env", "headers_env", "cookies_env", "login"})
        self._settings = packing.digest(repr((reading, access)).encode())[:8]
        self._dates: dict[str, str] = {}  # The sitemaps', by `link_key`.
        self._cards: dict[str, list[Card]] = {}  # By page.
        self._waiting: dict[str, int] = {}  # Each with its depth.
        self._fetched: set[str] = set()
        self._watched: set[str] = set()  # Addresses that are fetched, although their signs are the same.
        self._agreeing: set[str] = set()  # Those of them that had not changed.
        self._is_misled = False  # In this run.
        fetcher.on_write = self._note

    def note_dates(self, listed: Dated) -> None:
        self._dates = {link_key(url): date for url, date in listed.items() if date}

    def put_off(self, urls: Iterable[str], depth: int) -> list[str]:
        """Takes those that may be skipped."""
        taken = list(filter(self._may_skip, urls))
        self._waiting |= dict.fromkeys(taken, depth)
        return taken

    def read_put_off(self, listings: Listings, read: Callable[[list[str], int], None]) -> bool:
        """Hands each page that was put off to `read`, once it is skipped or not. False if there was none."""
        waiting = {url: depth for url, depth in self._waiting.items() if url not in listings.visits}
        self._waiting = {}
        if not waiting:
            return False

        def take(urls: Iterable[str]) -> None:
            by_depth = defaultdict(list)
            for url in urls:
                by_depth[waiting[url]].append(url)
            for depth, own in sorted(by_depth.items()):
                read(own, depth)

        pages = _pages_with_cards(listings)
        cards = self._cards_of(pages.difference(self._cards), (self._cards.get(url, []) for url in pages))
        same = {url for url, depth in waiting.items() if self._is_same(url, depth, cards)}
        in_turn = sorted(same, key=lambda url: (self._fetcher.known(url, 0).checked_at, url))
        size = ceil(sqrt(len(same)))
        sample, rest = in_turn[:size], in_turn[size:]
        self._watched |= same
        take([*(url for url in waiting if url not in same), *sample])
        # A sample that has mostly failed says nothing of the others.
        is_confirmed = 2 * len(self._agreeing.intersection(sample)) > len(sample)
        if is_confirmed and not (self._is_misled or self._known.have_misled):
            self._fetcher.skip(rest)
            self._updater.run.write(counts=Counts(skipped_pages=len(rest)))
        take(rest)
        return True

    def finish(self, listings: Listings) -> None:
        """Notes the signs of the pages that were fetched. Call it once all else of the site has landed.

        Only then have the cards the reading that the next run will give them. A run that is killed before
        leaves its pages unsigned, and so to be fetched once more.
        """
        run = self._updater.run
        if not run.flush():
            return
        cards = self._cards_of(_pages_with_cards(listings), ())
        packer = packing.Packer()
        for address in (self._fetcher.known(url, 0) for url in sorted(self._fetched)):
            if signs := self._signs(address.url, address.depth, cards):
                packer.add("signs", [(self._site, address.url, address.checked_at, json.dumps(signs))])
        is_cleared = not self._is_misled and 2 * len(self._agreeing) > len(self._watched)
        may_resume = self._known.have_misled and is_cleared and not self._updater.state.unfinished_since
        run.write(SignsJudged(self._site, have_misled=False) if may_resume else None, tables=packer.tables())

    def _may_skip(self, url: str) -> bool:
        address = self._fetcher.known(url, 0)
        page = self._updater.state.pages.get(address.page_url or "")
        return (
            url in self._known.by_address
            and bool(page and page.content_hash)
            and (address.checked_at or datetime.min) > self._oldest
            and self._listing_pages.isdisjoint((url, address.page_url))
            and self._fetcher.is_due(address)
        )

    def _cards_of(self, stored: Collection[str], others: Iterable[list[Card]]) -> dict[str, Signs]:
        found = cards_in(current_rows(self._updater.run.database, self._site, stored))
        return signs_by_link(card for cards in (*found.values(), *others) for card in cards)

    def _signs(self, url: str, depth: int, cards: Mapping[str, Signs]) -> Signs:
        """Empty if nothing speaks for the page."""
        key = link_key(url)
        signs = cards.get(key, {}) | ({"sitemap": [self._dates[key]]} if key in self._dates else {})
        return signs and signs | {"settings": [self._settings + self._fetcher.terms(depth)]}

    def _is_same(self, url: str, depth: int, cards: Mapping[str, Signs]) -> bool:
        language = self._known.languages.get(self._fetcher.known(url, 0).page_url or "")
        signs = self._signs(url, depth, cards)
        return difference(self._known.by_address[url], signs, self._ignored, language) is None

    def _note(self, result: Result) -> None:
        """Is given each result before it is written."""
        for response, _, _, is_whole in result.crawled:
            if (is_whole or response.kind == "unchanged") and not response.frames:  # Only it leads to those.
                self._fetched.add(response.url)
        leading = {url for url, leads in result.leads.items() if leads.items}
        if listed := leading & packing.read_by(result.tables, "lists"):
            cards = cards_in(_rows(result, listed))
            self._cards |= {url: cards.get(url, []) for url in listed}
        if not self._is_misled and (found := self._first_change(result)):
            self._is_misled = True
            message = (
                f"{found[1]}, although its card and its sitemap date have not changed. So no page is skipped "
                "by max_age, until a run finds no such change"
            )
            notice = Problem(self._site, found[0], "crawl", message, failure=False)
            self._updater.run.write(SignsJudged(self._site, have_misled=True), problems=[notice])

    def _first_change(self, result: Result) -> tuple[str, str] | None:
        """A page that would have been skipped in error, and what has become of it."""
        stored, edited = self._updater.state.pages, []
        pages = result.tables.get("pages")
        came = pages.select(["url", "content_hash"]).to_pylist() if pages else ()
        contents = {each["url"]: each["content_hash"] for each in came}
        for each in (each for each in result.crawled if each.response.url in self._watched):
            address, kind = each.response.url, each.response.kind
            url = self._updater.state.addresses[address].page_url or ""
            if kind == "gone":
                return url, "the page is gone"
            if kind == "page" and each.page_url != url:
                return url, "the page has moved"
            if kind == "unchanged" or each.is_whole:
                self._agreeing.add(address)
                if contents.get(url, stored[url].content_hash) != stored[url].content_hash:
                    edited.append(url)
        # Rows that are now read another way, or will be once patterns are learnt, cannot be compared.
        names = {*self._versions, "triples"}
        alike = [u for u in edited if all(stored[u].versions.get(n) == self._versions.get(n) for n in names)]
        others = [url for url in dict.fromkeys(edited) if url not in alike]
        return self._changed_row(result, alike) or self._changed_text(result, others)

    def _changed_row(self, result: Result, urls: list[str]) -> tuple[str, str] | None:
        old = _by_page(current_rows(self._updater.run.database, self._site, urls))
        new = _by_page(_rows(result, urls))
        for url in urls:
            language = self._known.languages.get(url)
            if column := difference(signs_of(old[url]), signs_of(new[url]), self._ignored, language):
                return url, f"the page has changed in {column.partition(':')[2] or 'label'!r}"
        return None

    def _changed_text(self, result: Result, urls: list[str]) -> tuple[str, str] | None:
        new = {page.url: page for page in packed_pages(result.tables) if page.url in urls} if urls else {}
        for old, _ in pages_with_rows(self._updater.run.database, self._site, urls):
            if _texts(old) != _texts(new.pop(old.url)):
                return old.url, "the page's text has changed"
        return None


def _pages_with_cards(listings: Listings) -> set[str]:
    return {url for chain in listings.chains for url in chain.pages if listings.crawl.follow == "items"}


def _texts(page: Page) -> list[str]:
    return [each.text for each in page.document.text_index.text_nodes]


def _rows(result: Result, urls: Collection[str]) -> list[RowValues]:
    if not urls or "rows" not in result.tables:
        return []
    own = packing.split({"rows": result.tables["rows"]}, urls)[0]
    return own["rows"].select(ROW_COLUMNS).to_pylist() if own else []


def _by_page(rows: Iterable[RowValues]) -> defaultdict[str, list[RowValues]]:
    found = defaultdict(list)
    for row in rows:
        found[row["url"]].append(row)
    return found
