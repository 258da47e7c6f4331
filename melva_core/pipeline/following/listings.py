"""What one run has found of a site's listings, whatever reads their pages."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice, pairwise, zip_longest
from typing import TYPE_CHECKING

from melva_core.crawl.links import is_download
from melva_core.crawl.urls import site_of
from melva_core.document.formats import is_named_as_data
from melva_core.extract.leads import Leads
from melva_core.pagination.counts import Plainness
from melva_core.pipeline.following.chain import Chain, End, Visit
from melva_core.pipeline.following.counting import Census, records_of, take_census
from melva_core.pipeline.following.reach import Reach
from melva_core.settings import CrawlSettings

if TYPE_CHECKING:
    from melva_core.store.crawl_state import KnownAddress, KnownListing, KnownListings

_PROBES = 3


class Listings:
    """A chain passes through the pages that have been read already, and waits at the first that has not."""

    def __init__(
        self, site: str, crawl: CrawlSettings, reach: Reach, known: "KnownListings | None" = None
    ) -> None:
        self.site, self.crawl, self.reach = site, crawl, reach
        self.stored: Mapping[str, Leads] = known.leads if known else {}
        self.chains: list[Chain] = []
        self.visits: dict[str, Visit] = {}  # By address, and by the URL of the page.
        self.probes: dict[str, Visit] = {}  # By stored page: what came, and was not written.
        self.rereads: dict[str, Leads] = {}  # Of the pages in `to_reread`, as they came the second time.
        self.items: dict[str, Chain] = {}  # The address of each record's page.
        self.item_names: dict[str, str] = {}  # The name of the record that links to each.
        self.nofollow: dict[Chain, str] = {}  # A page whose records' links were left alone at its request.
        self.moves: dict[str, KnownAddress] = {}  # By a record's old page: its address, as it now redirects.
        self._before = known.listings if known else {}
        self._owners: dict[str, Chain] = {}
        self._followed: defaultdict[str, dict[str, int | None]] = defaultdict(dict)
        self._stored_names: dict[str, str] = {}
        self._censuses: dict[tuple[Chain, int, End | None], Census] = {}  # By how far each chain had come.
        for url, (listing, number, record) in known.followed.items() if known else ():
            self._followed[listing][url] = number
            if record:
                self._stored_names[url] = record

    def add(self, visits: Mapping[str, Visit], depth: int = 0) -> None:
        """Takes pages that were read for another reason, by address. Each may be the first of a listing."""
        for address, visit in visits.items():
            self.note(address, visit)
        for chain in self.chains:
            self._advance(chain)
        links = (visit.leads.next_page for visit in visits.values())
        later = {address for link in links if link for address in self.reach.addresses([link])}
        for address in sorted(visits, key=lambda address: address in later or visits[address].url in later):
            if address not in self._owners and self._may_lead_on(address, visits[address]):
                self.chains.append(chain := Chain(address, depth, address))
                self._advance(chain)

    def note(self, address: str, visit: Visit) -> None:
        if self.crawl.follow != "items":
            visit = visit.without_items()
        self.visits[address] = visit
        if visit.url:
            self.visits.setdefault(visit.url, visit)

    def take(self, chain: Chain, visit: Visit) -> int | None:
        """Takes the page that a chain waits for. Returns its number, or None if it is not to be kept."""
        address = chain.at
        if not self._take(chain, visit):
            return None
        self.note(address, visit)
        number = len(chain.pages)
        self._advance(chain)
        return number

    def is_waiting(self, chain: Chain) -> bool:
        """Whether its next page is to be read."""
        self._advance(chain)
        return self.crawl.follow is not None and chain.end is None and self.reach.allows(chain.at)

    def waiting(self) -> list[Chain]:
        return list(filter(self.is_waiting, self.chains))

    def unread_items(self) -> list[str]:
        return [
            address for address in self.items if address not in self.visits and self.reach.allows(address)
        ]

    def share(self, room: int) -> int:
        """How much of the room the chains may use before the items have their turn."""
        if self.crawl.follow != "items":
            return room
        known = sum(len(self.unreached(chain)) for chain in self.chains if chain.end is None)
        return min(room, max(known, (room + 1) // 2))

    def unreached(self, chain: Chain) -> dict[str, int]:
        """The stored pages of its listing that this run has not come to, each with its number, in order."""
        return {url: number for url, number in self._stored_of(chain) if number}

    def unreached_items(self, chain: Chain) -> list[str]:
        return [url for url, number in self._stored_of(chain) if number is None]

    def delisted(self, addresses: Mapping[str, "KnownAddress"]) -> list[str]:
        """The stored pages of records that no listing leads to any more."""
        listed = {
            addresses[each].page_url for each in self.items if each in addresses and each not in self.visits
        }
        pages = (url for chain in self.chains for url in self.unreached_items(chain))
        return [url for url in pages if url not in self.items and url not in listed]

    def relinked(self) -> dict[str, Visit | None]:
        """For each stored page whose record is listed but now links elsewhere, what came from there."""
        old, new = defaultdict(list), defaultdict(list)
        for url, name in self._stored_names.items():
            if url not in self.visits and url not in self.items:
                old[name].append(url)
        for address, name in self.item_names.items():
            if name in old and address not in self._stored_names:
                new[name].append(address)
        plain = (name for name in new if len(old[name]) == len(new[name]) == 1)
        return {old[name][0]: self.visits.get(new[name][0]) for name in plain}

    def pages_of(self, chain: Chain) -> list[str]:
        """All of its listing: those that were read, and those that only an earlier run has."""
        pages = dict.fromkeys((*chain.pages, *self.unreached(chain)))
        end = self.visits.get(chain.at)
        url = end.url if end and end.kind != "page" else None
        while url and url not in pages:  # A crawl by depth asks for them all, but notes no listing.
            pages[url] = None
            link = self.stored.get(url, Leads()).next_page
            after = self.visits.get(self.reach.addresses([link])[0]) if link else None
            url = after.url if after and after.kind != "page" else None
        return list(pages)

    def has_answered(self, url: str) -> bool:
        return url in self.visits and self.visits[url].kind == "page"

    def before(self, chain: Chain) -> "KnownListing | None":
        return self._before.get(chain.start)

    def census(self, chain: Chain) -> Census:
        key = chain, len(chain.pages), chain.end
        if key not in self._censuses:
            before, pages = self.before(chain), [self.visits[url].leads for url in chain.pages]
            proven = before.wording if before else None
            self._censuses[key] = take_census(pages, proven, has_ended=chain.has_ended)
        return self._censuses[key]

    @cached_property
    def names(self) -> Counter[bytes]:
        """Those of the records on all pages. Ask for them only once all is read."""
        records = records_of(visit.leads for visit in self.visits.values())
        return Counter(record.name for record in records.elements())

    def to_probe(self, chain: Chain) -> list[str]:
        """The stored pages that show whether a listing has really become shorter, if its count does not."""
        later = [url for url, number in self.unreached(chain).items() if number > len(chain.pages)]
        is_open = later and self.crawl.follow and chain.has_ended and not self.census(chain).is_vouched_for
        return later[:_PROBES] if is_open else []

    def to_reread(self, chain: Chain) -> dict[str, set[bytes]]:
        """The pages just after which records are missing, each with their names.

        If an earlier record went while the listing was read, they have moved up to that page unseen.
        """
        before = self.before(chain)
        if before is None or len(chain.pages) < 2 or self.census(chain).is_proven:
            return {}
        order = [record.name for record in before.records()]
        places = {name: place for place, name in enumerate(order)}
        pages = {url: self.visits[url].leads.listed_records() for url in chain.pages}
        found = {}
        for (url, own), (_, following) in pairwise(pages.items()):
            if own and following and own[-1].name in places and following[0].name in places:
                between = order[places[own[-1].name] + 1 : places[following[0].name]]
                if missing := {name for name in between if name not in self.names}:
                    found[url] = missing
        return dict(islice(found.items(), _PROBES))

    def _stored_of(self, chain: Chain) -> Iterator[tuple[str, int | None]]:
        for address in sorted(chain.addresses & self._followed.keys()):
            yield from (each for each in self._followed[address].items() if each[0] not in self.visits)

    def _may_lead_on(self, address: str, visit: Visit) -> bool:
        leads, before = visit.leads, self.stored.get(visit.url or address, Leads())
        has_items = self.crawl.follow == "items" and bool(leads.items)
        size = len(leads.listed_records()) if leads.counts else 0
        is_counted = size and any(
            each.plainness == Plainness.PLAIN or each.number == size for each in leads.counts
        )
        was_listing = before.next_page or address in self._followed or address in self._before
        return bool(leads.next_page or leads.control or has_items or is_counted or was_listing)

    def _advance(self, chain: Chain) -> None:
        while chain.end is None and chain.at in self.visits:
            self._take(chain, self.visits[chain.at])

    def _take(self, chain: Chain, visit: Visit) -> bool:
        names = [chain.at, visit.url or chain.at]
        if chain.pages and any(self._owners.get(name, chain) is not chain for name in names):
            chain.end = "joined"
            return False
        self._owners |= dict.fromkeys(names, chain)
        if not chain.take(visit, self.reach):
            return False
        if self.crawl.follow == "items" and visit.kind == "page" and visit.leads.items:
            if visit.nofollow:
                self.nofollow[chain] = names[1]
            else:
                named = dict(zip_longest(visit.leads.items, visit.leads.item_names, fillvalue=""))
                links = [
                    link for link in named if not (is_download if site_of(link) else is_named_as_data)(link)
                ]
                addresses = self.reach.addresses(links)
                self.items |= dict.fromkeys(addresses, chain)
                self.item_names |= zip(addresses, map(named.__getitem__, links), strict=True)
        return True
