"""Follows a site's listings for a crawl: known pages all at once, and new ones by walking along them."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from melva_core import limits
from melva_core.crawl.frontier import Frontier
from melva_core.crawl.request import Request
from melva_core.pipeline.dispatch import Result, results
from melva_core.pipeline.endings import standing_doubt
from melva_core.pipeline.fetcher import BATCH_SECONDS, Fetcher
from melva_core.pipeline.following.chain import Chain, Visit
from melva_core.pipeline.following.listings import Listings
from melva_core.pipeline.following.reach import WebReach
from melva_core.pipeline.following.walk import Walk, fetch_along
from melva_core.pipeline.updater import SiteUpdater
from melva_core.settings import CrawlSettings
from melva_core.store.crawl_state import Followed, KnownAddress, KnownListings
from melva_core.store.package import utc_now
from melva_core.store.packing import Packer

# So many pages of delisted records may be asked for in a row, of which none has moved.
_TRIES, _TRIES_IF_ALL_ARE_NEW = 20, 3


class Follower:
    """A page is written only once its chain has come to it, however early it was fetched."""

    def __init__(
        self,
        crawl: CrawlSettings,
        updater: SiteUpdater,
        fetcher: Fetcher,
        frontier: Frontier,
        known: KnownListings,
    ) -> None:
        self._crawl, self._updater, self._fetcher, self._frontier = crawl, updater, fetcher, frontier
        self._reach = WebReach(frontier.scope, fetcher.spellings)
        self.listings = Listings(updater.job.site, crawl, self._reach, known)
        addresses = updater.state.addresses.values()
        self._stored = {each.url: each.page_url for each in addresses if each.page_url in known.leads}
        self._endings: dict[Chain, tuple[Result, Followed]] = {}  # Empty or gone, and not believed yet.
        self._places, self._share = known.followed, 0

    def read_pages(self) -> bool:
        """Takes the chains as far as their share of the limit goes. False if none could go on."""
        self._share = share = self.listings.share(self._frontier.room)
        while self._share > 0 and (waiting := self.listings.waiting()):
            depth = waiting[0].depth
            chains = {chain.at: chain for chain in waiting if chain.depth == depth}
            if known := [chain for at, chain in chains.items() if at in self._stored]:
                self._refresh(known, depth)
            else:
                self._walk(list(chains.values())[: self._share], depth)
        return self._share < share

    def claim_items(self, left_out: Container[str]) -> list[str]:
        """The addresses of the records' pages that are still to be read, as far as the limit goes."""
        unread = [address for address in self.listings.unread_items() if address not in left_out]
        addresses = unread[: self._frontier.room]
        for address in addresses:
            self._frontier.claim(address)
        return addresses

    def read_items(self, addresses: Sequence[str]) -> None:
        """Nothing on their pages is followed, so they are read at the greatest depth."""
        listings, fetcher, depth = self.listings, self._fetcher, self._crawl.depth
        for result in fetcher.fetch(addresses, depth, replace(self._updater.job, load_more=0)):
            places = {}
            for each in result.crawled:
                visit = fetcher.visit(each, result)
                if visit.url not in listings.visits:
                    places[visit.url] = self._place_of(each.response.url)
                listings.note(each.response.url, Visit(visit.kind, visit.url))
            self._write(result, places, depth)
        places = {}
        for address in (each for each in addresses if each not in listings.visits):
            visit, place = fetcher.earlier_visit(address), self._place_of(address)
            is_skipped = visit.url in self._updater.guard.skipped and visit.url not in listings.visits
            if is_skipped and self._places.get(visit.url or "") != place:
                places[visit.url] = place
            listings.note(address, visit)
        if places:
            self._write(Result(), places, depth)

    def _place_of(self, address: str) -> Followed:
        return Followed(self.listings.items[address].start, record=self.listings.item_names[address])

    def finish(self) -> None:
        """Looks beyond each end that comes early, and writes its last response unless it is in doubt."""
        listings, fetcher = self.listings, self._fetcher
        addresses = {url: address for address, url in self._stored.items()}
        urls = (url for chain in listings.chains for url in listings.to_probe(chain))
        unseen = [addresses[url] for url in urls if url in addresses and url not in listings.probes]
        for result in fetcher.fetch(unseen, self._crawl.depth):
            for each in result.crawled:
                self._note_probe(each.response.url, fetcher.visit(each, result))
        doubtful = [url for chain in listings.chains for url in listings.to_reread(chain)]
        listings.rereads = fetcher.leads_now(doubtful)
        for chain, (result, place) in self._endings.items():
            if not standing_doubt(self._updater, listings, chain):
                self._write(result, {listings.visits[chain.at].url: place}, chain.depth)
        if self._crawl.follow == "items":
            self._find_moves(addresses)

    def _find_moves(self, addresses: Mapping[str, str]) -> None:
        """Asks whether the pages of records that have left the listings redirect to those of new ones."""
        listings, state = self.listings, self._updater.state
        pages = {listings.visits[each].url for each in listings.items if listings.has_answered(each)}
        new = pages - state.pages.keys()
        left = [url for url in listings.delisted(state.addresses) if url in addresses] if new else []
        tries = _TRIES_IF_ALL_ARE_NEW if new == pages else _TRIES
        job = replace(self._updater.job, load_more=0)
        while left and tries > 0 and len(listings.moves) < len(new):
            asked, left = {addresses[url]: url for url in left[:tries]}, left[tries:]
            tries = 0
            for result in self._fetcher.fetch(asked, self._crawl.depth, job):
                for each in (each for each in result.crawled if each.page_url in new):
                    before = state.addresses[each.response.url]
                    moved = KnownAddress(before.url, before.depth, each.page_url, checked_at=utc_now())
                    listings.moves[asked[before.url]], tries = moved, _TRIES

    def _refresh(self, chains: Sequence[Chain], depth: int) -> None:
        """Asks for the pages that these chains had last time, but stops where one goes another way."""
        paths = ([(address, chain) for address in self._stored_path(chain)] for chain in chains)
        in_turn = (each for step in zip_longest(*paths) for each in step if each)
        planned = dict(islice(in_turn, self._share))
        # Those that a crawl has read before it broke off are not asked for.
        due = {address for address in planned if self._fetcher.is_due(self._fetcher.known(address, depth))}
        done = planned.keys() - due
        for chain in chains:
            while self._share > 0 and self.listings.is_waiting(chain) and chain.at in done:
                self._take(chain, self._fetcher.earlier_visit(chain.at))
        wanted = (at for at, chain in planned.items() if chain.end is None and chain.at in due and at in due)
        self._take_all(self._fetcher.fetch(wanted, depth), chains, depth)

    def _stored_path(self, chain: Chain) -> Iterator[str]:
        address, seen = chain.at, set()
        while (
            (url := self._stored.get(address)) and address not in seen and address not in self.listings.visits
        ):
            yield address
            seen.add(address)
            if (link := self.listings.stored[url].next_page) is None:
                return
            [address] = self._reach.addresses([link])
            if not self._reach.allows(address):
                return

    def _walk(self, chains: Sequence[Chain], depth: int) -> None:
        updater = self._updater
        count = min(updater.executor.workers, len(chains))
        known = frozenset(self._stored.keys() | self.listings.visits.keys())
        walks = [
            Walk(
                updater.job,
                requests=[Request(chain.at) for chain in chains[n::count]],
                wants_links=depth < self._crawl.depth,
                chains=[chain.copy() for chain in chains[n::count]],
                reach=self._reach,
                known_addresses=known,
                pages=min(self._share // count, limits.MAX_BATCH_PAGES),
                seconds=BATCH_SECONDS,
            )
            for n in range(count)
        ]
        found = map(self._fetcher.without_copies, results(updater.executor, walks, fetch_along))
        self._take_all(found, chains, depth)

    def _take_all(self, found: Iterable[Result], chains: Sequence[Chain], depth: int) -> None:
        fetcher = self._fetcher
        waiting = {chain.at: chain for chain in chains if chain.end is None}
        for result in found:
            places, unwanted = {}, set()
            for each in result.crawled:
                address, visit = each.response.url, fetcher.visit(each, result)
                chain = waiting.pop(address, None)
                if chain is None or chain.at != address or (number := self._take(chain, visit)) is None:
                    self._note_probe(address, visit)
                    unwanted.add(address)
                elif chain.end in ("empty", "gone") and chain.at == address:
                    others = {other.response.url for other in result.crawled} - {address}
                    self._endings[chain] = result.without(others), Followed(chain.start, number)
                    unwanted.add(address)
                else:
                    if visit.kind == "page":
                        places[visit.url] = Followed(chain.start, number)
                    if chain.end is None:
                        waiting.setdefault(chain.at, chain)
            if not result.crawled:  # The whole batch was lost.
                for address in waiting.keys() & {problem.url for problem in result.problems}:
                    self._take(waiting.pop(address), fetcher.earlier_visit(address))
            self._write(result.without(unwanted), places, depth)

    def _take(self, chain: Chain, visit: Visit) -> int | None:
        self._frontier.claim(chain.at)
        self._share -= 1
        return self.listings.take(chain, visit)

    def _note_probe(self, address: str, visit: Visit) -> None:
        if url := self._stored.get(address):
            self.listings.probes[url] = visit.without_items()

    def _write(self, result: Result, places: Mapping[str | None, Followed], depth: int) -> None:
        packer = Packer()
        packer.add("followed", ((self.listings.site, url, *place) for url, place in places.items() if url))
        self._fetcher.write(replace(result, tables=result.tables | packer.tables()), depth)
