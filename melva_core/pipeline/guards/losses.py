"""Notes, while a site comes in, what would cost stored rows, and judges it once the whole site is in."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from melva_core.crawl.links import followed_links
from melva_core.crawl.urls import page_url
from melva_core.document.page import Page
from melva_core.errors import PageError
from melva_core.pipeline.dispatch import Result
from melva_core.pipeline.guards.absence import doubt_of_pages
from melva_core.pipeline.guards.comparison import compare
from melva_core.pipeline.guards.outline import PageOutline, outline_of
from melva_core.pipeline.guards.remains import Remains, remains_of
from melva_core.pipeline.guards.verdicts import Case, verdicts
from melva_core.store import packing
from melva_core.store.crawl_state import CrawlState, KnownAddress, record_links
from melva_core.store.package import Tables
from melva_core.store.pages import packed_pages, pages_with_rows

_MOST_REFERRERS = 50  # Unchanged pages that are parsed for their links, nearest to the start first.


class _Arrival(NamedTuple):
    tally: Counter[str]
    is_cut: bool = False
    failed_request: str | None = None


@dataclass(slots=True)
class Refusals:
    stale: dict[str, str] = field(default_factory=dict)  # The stored pages that stay, each with the reason.
    losses: dict[str, str] = field(default_factory=dict)  # For some of them, as in `Problem.loss`.
    pages: set[str] = field(default_factory=set)  # What came under these URLs is not written.
    addresses: set[str] = field(default_factory=set)  # Nor is what became of these.


class LossGuard:
    """Holds back the pages that would retire rows, until their whole site has been read."""

    def __init__(
        self,
        database: Path,
        site: str,
        state: CrawlState,
        accepted: Container[str],
        versions: Mapping[str, str],
    ) -> None:
        """`accepted` has the losses that are to be believed. `versions` are those of the extractors."""
        self.spared: set[str] = set()  # The pages of listings in doubt, which stay even if they answer 404.
        self.counted: set[str] = set()  # Those of listings whose count shows that no record was missed.
        self.skipped: set[str] = set()  # Those that were not asked for, by `max_age`.
        # The stored pages whose records now link to an address that has answered: True for a 404.
        self.relinked: dict[str, bool] = {}
        self._versions = {name: version for name, version in versions.items() if name != "triples"}
        self._database, self._site, self._state, self._accepted = database, site, state, accepted
        self._suspects: dict[str, _Arrival] = {}  # Stored pages that came with less than they had.
        self._bystanders: set[str] = set()  # Pages with no rows to lose, which may be stand-ins as well.
        self._moves: dict[str, tuple[str, str]] = {}  # By address: the page it led to, and now leads to.
        self._targets: dict[str, _Arrival] = {}
        self._gone: dict[str, str] = {}  # The page that each address led to.
        self._reached: set[str] = set()
        self._changed: set[str] = set()
        self._links: set[str] = set()  # The known addresses that the pages which were parsed link to.
        self._record_links: set[str] = set()  # Likewise their records.
        self._referrers: dict[str, set[str]] = defaultdict(set)  # Of new addresses.
        self._contents = {page.content_hash for page in state.pages.values()}

    def skip(self, urls: Iterable[str]) -> None:
        """They count as unchanged, since a sample of them was."""
        self.skipped.update(urls)
        self._reached |= self.skipped

    def to_hold(self, result: Result, addresses: Sequence[KnownAddress], gone: Sequence[str]) -> set[str]:
        """The pages and the addresses of this batch that must wait for `refusals`."""
        if not self._state.pages:
            return set()
        self._reached.update(result.unchanged)
        held = self._note_addresses(result, addresses, gone) | self._note_pages(result.tables)
        listed = (page_url(link) for leads in result.leads.values() for link in leads.items)
        self._record_links.update(filter(self._is_known, listed))
        for each in result.crawled:
            self._links.update(filter(self._is_known, each.links))
            for link in each.links:
                if link not in self._state.addresses and each.page_url:
                    self._referrers[link].add(each.page_url)
        if self._suspects or self._moves:
            offered = (each.url for each in addresses if not each.checked_at and each.url in self._referrers)
            held |= {url for url in offered if self._referrers[url] <= held}
        return held

    def refusals(self, held: Iterable[Tables]) -> Refusals:
        """`held` is all that was held back. It is read twice."""
        refusals, bodies = Refusals(), set()
        cases = dict(self._cases(held))
        moved = defaultdict(list)
        for address, move in self._moves.items():
            moved[move].append(address)
        reasons = verdicts(list(cases), sum(bool(page.tally) for page in self._state.pages.values()))
        reasons = {case: reason for case, reason in reasons.items() if case.loss not in self._accepted}
        successors = {case.came for case in cases if case not in reasons}
        for case, reason in reasons.items():
            refusals.stale[case.stored], refusals.losses[case.stored] = reason, case.loss
            refusals.addresses.update(moved[case.stored, case.came])
            if case.came == case.stored or not (case.came_is_stored or case.came in successors):
                refusals.pages.add(case.came)
                bodies.add(cases[case])
        self._refuse_bystanders(held, bodies, successors, refusals)
        for address, (left, target) in self._moves.items():
            if target in refusals.pages and left not in self._reached:
                refusals.stale.setdefault(left, f"it now leads to {target}, which stands in for other pages")
                refusals.addresses.add(address)
        self._refuse_gone(refusals)
        self._refuse_links(refusals)
        return refusals

    def _note_addresses(
        self, result: Result, addresses: Sequence[KnownAddress], gone: Sequence[str]
    ) -> set[str]:
        held = set(gone)
        for_good = {each.address for each in result.crawled if each.response.status == 410}
        self._gone |= {url: url for url in gone}
        for address in addresses:
            before = self._state.addresses.get(address.url)
            left = before.page_url if before else None
            if left is None or left not in self._state.pages or left == address.page_url:
                continue
            if address.page_url:
                self._moves[address.url] = left, address.page_url
                self._targets.setdefault(address.page_url, _Arrival(self._stored_tally(address.page_url)))
                held.add(address.page_url)
            elif address.url not in for_good:
                self._gone[address.url] = left
                held.add(address.url)
        return held

    def _note_pages(self, tables: Tables) -> set[str]:
        if "pages" not in tables:
            return set()
        tallies = packing.tallies(tables)
        traits = {row["url"]: row for row in tables["traits"].to_pylist()} if "traits" in tables else {}
        held, others = set(), set()
        for page in tables["pages"].select(["url", "content_hash", "unrendered"]).to_pylist():
            url, known = page["url"], self._state.pages.get(page["url"])
            self._reached.add(url)
            arrival = _Arrival(tallies[url])
            if known is None:
                self._changed.add(url)
                others.add(url)
            elif page["content_hash"] != known.content_hash and not (page["unrendered"] and known.rendered):
                self._changed.add(url)
                if own := traits.get(url):
                    failed = set(own["failed_requests"]).difference(known.failed_requests)
                    arrival = _Arrival(tallies[url], own["ending"] < known.ending, min(failed, default=None))
                # A site that answers every address with its first page loses no values by their count.
                is_copy = page["content_hash"] in self._contents
                if not known.tally:
                    self._bystanders.add(url)
                    held.add(url)
                elif known.counts() - arrival.tally or is_copy or arrival.is_cut or arrival.failed_request:
                    self._suspects[url] = arrival
                    held.add(url)
            if url in self._targets:
                self._targets[url] = arrival
        if self._suspects or self._moves:  # Only then, as a crash loses what is held.
            self._bystanders |= others
            held |= others
        return held

    def _cases(self, held: Iterable[Tables]) -> Iterator[tuple[Case, int]]:
        """Each with the body of the page that came."""
        replaced: dict[str, set[str]] = defaultdict(set, {url: {url} for url in self._suspects})
        for left, target in self._moves.values():
            if self._state.pages[left].tally and left not in self._reached:
                replaced[target].add(left)
        for tables in held:
            came = [page for page in packed_pages(tables) if page.url in replaced]
            read = packing.texts_by_page(tables, [page.url for page in came])
            yield from self._compared([(page, replaced.pop(page.url)) for page in came], read)
        unchanged = pages_with_rows(self._database, self._site, list(replaced))
        yield from self._compared([(page, replaced[page.url]) for page, _ in unchanged], {})

    def _compared(
        self, replacements: list[tuple[Page, set[str]]], read: Mapping[str, set[str]]
    ) -> Iterator[tuple[Case, int]]:
        """`read` has the texts of the rows of the pages that came."""
        outlines: dict[str, list[tuple[Page, PageOutline]]] = defaultdict(list)
        for page, urls in replacements:
            if outline := _readable_outline(page):
                for url in urls:
                    outlines[url].append((page, outline))
        for stored, rows in pages_with_rows(self._database, self._site, list(outlines)):
            if (old := _readable_outline(stored)) is None:
                continue
            for page, new in outlines[stored.url]:
                url, remains = page.url, Remains()
                tally, is_cut, failed = (self._suspects if url == stored.url else self._targets)[url]
                lost = set(self._stored_tally(stored.url) - tally)
                comparison = compare(old, new, rows, lost, tally)
                is_stored = url in self._state.pages
                if url == stored.url and lost and self._may_miss_rows(url):
                    records = [row for row in rows if row.record_set[0] != "triples"]
                    remains = remains_of(stored, page, (old, new), records, read.get(url, set()))
                case = Case(
                    stored.url, url, comparison, bool(lost), is_cut, failed, is_stored, new.opening, remains
                )
                yield case, new.body

    def _may_miss_rows(self, url: str) -> bool:
        """Other settings are meant to read other rows."""
        return url not in self.counted and self._versions.items() <= self._state.pages[url].versions.items()

    def _refuse_bystanders(
        self, held: Iterable[Tables], bodies: set[int], successors: set[str], refusals: Refusals
    ) -> None:
        """Stored with its validators, a stand-in for a list of links would hide that list for ever."""
        left_behind = {target for left, target in self._moves.values() if left not in self._reached}
        for tables in held:
            for page in packed_pages(tables):
                if page.url not in self._bystanders or page.url in successors:
                    continue
                is_known = page.url in self._state.pages
                outline = _readable_outline(page) if bodies else None
                if outline and (outline.body in bodies or (outline.has_password and page.url in left_behind)):
                    refusals.pages.add(page.url)
                    if is_known:
                        refusals.stale[page.url] = "it answers with the page that stands in for others"

    def _refuse_gone(self, refusals: Refusals) -> None:
        """A page whose record now links elsewhere is weighed by what that address answers."""
        with_rows = {url for url, page in self._state.pages.items() if page.tally}
        missing = {*self._gone.values(), *(url for url, is_gone in self.relinked.items() if is_gone)}
        gone = (with_rows & missing) - self.spared
        alive = (self._reached | (self.relinked.keys() - missing)) & (with_rows - refusals.pages)
        has_life = bool(alive or self._changed - refusals.pages)
        is_silent = 2 * len(gone | refusals.stale.keys()) > len(with_rows) and not has_life
        links, listed = (
            self._standing_links(are_many=len(gone) > len(alive)) if len(gone) > 1 else (set(), set())
        )
        doubts = doubt_of_pages(gone, alive, links, listed.union(self.relinked), is_silent=is_silent)
        if doubts and is_silent:  # Then so are those that only lead to others.
            doubts = dict.fromkeys(missing, min(doubts.values()))
        kept = set(self.spared)
        for url in sorted(doubts.keys() - self.spared):
            if (loss := f"gone {url}") not in self._accepted:
                refusals.stale[url], refusals.losses[url] = doubts[url], loss
                kept.add(url)
        refusals.addresses.update(address for address, url in self._gone.items() if url in kept)

    def _standing_links(self, *, are_many: bool) -> tuple[set[str], set[str]]:
        """The stored pages that anything on this run's pages links to, and those that their records do.

        Only the latter are stored. The others are worth parsing for if many pages are gone.
        """
        unchanged, links = self._reached - self._changed, set(self._links if are_many else ())
        listed = self._record_links.union(map(page_url, record_links(self._database, self._site, unchanged)))
        if are_many:
            nearest = (each.page_url for each in self._state.addresses.values())
            urls = [url for url in dict.fromkeys(nearest) if url and url in unchanged][:_MOST_REFERRERS]
            for page, _ in pages_with_rows(self._database, self._site, urls):
                links.update(followed_links(page))
                page.release()
        return self._pages_at(links), self._pages_at(listed)

    def _refuse_links(self, refusals: Refusals) -> None:
        """What only a stand-in links to is no part of the site."""
        for url, referrers in self._referrers.items():  # In the order in which they were found.
            if referrers <= refusals.pages and url not in self._state.pages:
                refusals.pages.add(url)
                refusals.addresses.add(url)

    def _is_known(self, link: str) -> bool:
        return link in self._state.addresses or link in self._state.pages

    def _pages_at(self, links: Iterable[str]) -> set[str]:
        addresses = self._state.addresses
        return {(addresses[link].page_url or link) if link in addresses else link for link in links}

    def _stored_tally(self, url: str) -> Counter[str]:
        return self._state.pages[url].counts() if url in self._state.pages else Counter()


def _readable_outline(page: Page) -> PageOutline | None:
    try:
        return outline_of(page)
    except PageError:
        return None
