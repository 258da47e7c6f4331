"""Notes, while a site comes in, what would cost stored rows, and judges it once the whole site is in."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from melva_core.document.page import Page
from melva_core.errors import PageError
from melva_core.pipeline.dispatch import Result
from melva_core.pipeline.guards.comparison import compare
from melva_core.pipeline.guards.outline import Outline, outline_of
from melva_core.pipeline.guards.verdicts import Case, verdicts
from melva_core.store import packing
from melva_core.store.crawl_state import CrawlState, KnownAddress
from melva_core.store.package import Tables
from melva_core.store.pages import packed_pages, pages_with_rows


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


class Watch:
    """One site's, for one run."""

    def __init__(self, database: Path, site: str, state: CrawlState, accepted: Container[str]) -> None:
        """`accepted` has the losses that are to be believed."""
        self._database, self._site, self._state, self._accepted = database, site, state, accepted
        self._suspects: dict[str, _Arrival] = {}  # Stored pages that came with less than they had.
        self._bystanders: set[str] = set()  # Pages with no rows to lose, which may be stand-ins as well.
        self._moves: dict[str, tuple[str, str]] = {}  # By address: the page it led to, and now leads to.
        self._targets: dict[str, _Arrival] = {}
        self._gone: dict[str, str] = {}  # The page that each address led to.
        self._reached: set[str] = set()
        self._changed: set[str] = set()
        self._referrers: dict[str, set[str]] = defaultdict(set)  # Of new addresses.
        self._contents = {page.content_hash for page in state.pages.values()}

    def to_hold(self, result: Result, addresses: Sequence[KnownAddress], gone: Sequence[str]) -> set[str]:
        """The pages and the addresses of this batch that must wait for `refusals`."""
        if not self._state.pages:
            return set()
        self._reached.update(result.unchanged)
        held = self._note_addresses(result, addresses, gone) | self._note_pages(result.tables)
        for each in result.crawled:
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
        self._refuse_outage(refusals)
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
            yield from self._compared([(page, replaced.pop(page.url)) for page in came])
        unchanged = pages_with_rows(self._database, self._site, list(replaced))
        yield from self._compared([(page, replaced[page.url]) for page, _ in unchanged])

    def _compared(self, replacements: list[tuple[Page, set[str]]]) -> Iterator[tuple[Case, int]]:
        outlines: dict[str, list[tuple[str, Outline]]] = defaultdict(list)
        for page, urls in replacements:
            if outline := _readable_outline(page):
                for url in urls:
                    outlines[url].append((page.url, outline))
        for stored, rows in pages_with_rows(self._database, self._site, list(outlines)):
            if (old := _readable_outline(stored)) is None:
                continue
            for url, new in outlines[stored.url]:
                tally, is_cut, failed = (self._suspects if url == stored.url else self._targets)[url]
                lost = set(self._stored_tally(stored.url) - tally)
                comparison = compare(old, new, rows, lost, tally)
                is_stored = url in self._state.pages
                case = Case(stored.url, url, comparison, bool(lost), is_cut, failed, is_stored, new.opening)
                yield case, new.body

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

    def _refuse_outage(self, refusals: Refusals) -> None:
        """A site whose pages all go at once, with no sign of life, is more likely down than emptied."""
        with_rows = {url for url, page in self._state.pages.items() if page.tally}
        gone = with_rows.intersection(self._gone.values())
        alive = (self._changed | (self._reached & with_rows)) - refusals.pages
        if len(gone) > 1 and 2 * len(gone | refusals.stale.keys()) > len(with_rows) and not alive:
            for address, url in self._gone.items():
                if (loss := f"gone {url}") not in self._accepted:
                    refusals.stale[url], refusals.losses[url] = "the site's pages are all gone at once", loss
                    refusals.addresses.add(address)

    def _refuse_links(self, refusals: Refusals) -> None:
        """What only a stand-in links to is no part of the site."""
        for url, referrers in self._referrers.items():  # In the order in which they were found.
            if referrers <= refusals.pages and url not in self._state.pages:
                refusals.pages.add(url)
                refusals.addresses.add(url)

    def _stored_tally(self, url: str) -> Counter[str]:
        return self._state.pages[url].counts() if url in self._state.pages else Counter()


def _readable_outline(page: Page) -> Outline | None:
    try:
        return outline_of(page)
    except PageError:
        return None
