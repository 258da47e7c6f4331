"""What the end of each chain means for the stored pages: those beyond it are retired, if it is believed."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from melva_core.errors import Problem, refusal
from melva_core.pipeline.following.chain import Chain
from melva_core.pipeline.following.counting import Census
from melva_core.pipeline.following.listings import Listings
from melva_core.pipeline.following.notices import STAGE, notices
from melva_core.pipeline.guards.absence import Doubt, doubt_of_listing, shortfall
from melva_core.pipeline.guards.staleness import UNREAD
from melva_core.pipeline.updater import SiteUpdater
from melva_core.store.crawl_state import KnownListing, KnownListings
from melva_core.store.package import Break, ListingsEnded
from melva_core.store.packing import Packer


class _Ending(NamedTuple):
    listings: Listings
    chain: Chain
    doubt: Doubt | None
    pages: list[str]  # All of its listing: those that were read, and those that are only stored.


def standing_doubt(updater: SiteUpdater, listings: Listings, chain: Chain) -> Doubt | None:
    """Unless the user has accepted its loss."""
    doubt = doubt_of_listing(listings, chain)
    return None if doubt is None or doubt.loss in updater.accepted else doubt


class Endings:
    """Of one site's listings. It weighs them when made, and tells the guards, which have yet to judge."""

    def __init__(self, updater: SiteUpdater, known: KnownListings, found: Sequence[Listings]) -> None:
        self._updater, self._known, self._found = updater, known, found
        self._endings = [
            _Ending(listings, chain, standing_doubt(updater, listings, chain), listings.pages_of(chain))
            for listings in found
            for chain in listings.chains
        ]
        for listings, chain, doubt, pages in self._endings:
            if doubt:
                updater.guard.spared.update(pages)
            elif chain.has_ended and listings.census(chain).is_vouched_for:
                updater.guard.counted.update(chain.pages)
        self._relinked = {url: visit for listings in found for url, visit in listings.relinked().items()}
        updater.guard.relinked |= {
            url: visit.kind == "gone"
            for url, visit in self._relinked.items()
            if visit and visit.kind != "failed"
        }

    def land(self, *, is_whole: bool) -> None:
        """Call it once the guards have judged the site's pages. `is_whole` is as in its plan."""
        updater, site = self._updater, self._updater.job.site
        problems = [notice for listings in self._found for notice in notices(listings)]
        breaks: list[Break] = []
        stale: dict[str, str] = {}
        unlisted: dict[str, None] = {}
        packer, broken = Packer(), set()
        for listings, chain, doubt, pages in self._endings:
            census, before = listings.census(chain), listings.before(chain)
            unread = next((url for url in pages if url in updater.refused), None)
            if doubt or unread or chain.end == "failed":
                broken.add(listings)
                reason = doubt.reason if doubt else f"{unread or chain.at} could not be read"
                breaks += (Break(url, unread or chain.at, reason) for url in pages)
                stale |= {url: reason for url in pages if not listings.has_answered(url)}
                if doubt:
                    problems.append(refusal(site, chain.start, STAGE, reason, doubt.loss))
                state = before or _state_of(listings, chain, census)._replace(wording=None)
                state = state._replace(stated=census.stated or state.stated, complete=False)
            else:
                unlisted |= dict.fromkeys(_beyond(listings, chain, updater.state.pages))
                state = _state_of(listings, chain, census)
                if chain.has_ended and state.complete is False and not (before and before.complete is False):
                    problems += (Problem(site, chain.start, STAGE, each, False) for each in _gaps(census))
            if chain.end != "joined" and state.url:
                packer.add("listings", [(site, *state, chain.start)])
        unlisted |= {url: None for url in updater.guard.relinked if url not in updater.refused}
        for listings in self._found:
            are_known = listings.crawl.follow == "items" and listings not in broken and not listings.nofollow
            left = listings.delisted(updater.state.addresses) if are_known else []
            unlisted |= {url: None for url in left if url not in self._relinked}
            packer.add("addresses", ((site, *to) for url, to in listings.moves.items() if url in unlisted))
            unread_items = (url for chain in listings.chains for url in listings.unreached_items(chain))
            stale |= {url: UNREAD for url in unread_items if url not in unlisted}
        packer.add("unlisted", ((site, url) for url in unlisted))
        # A page that has failed has its own cause.
        packer.add("stale", ((site, *each) for each in stale.items() if each[0] not in updater.stale))
        updater.stale.update(stale)
        is_news = self._endings or self._known.has_breaks or self._known.listings
        event = ListingsEnded(site, breaks, () if is_whole else self._untouched()) if is_news else None
        updater.run.write(event, tables=packer.tables(), problems=problems)

    def _untouched(self) -> tuple[str, ...]:
        """The stored pages of the listings that a run of other addresses has left alone."""
        read = {url for each in self._endings for url in (each.chain.start, *each.pages)}
        read |= {each.url for listings in self._found for each in listings.visits.values() if each.url}
        firsts = {
            start: each.url
            for start, each in self._known.listings.items()
            if read.isdisjoint((start, each.url))
        }
        later = (
            url for url, place in self._known.followed.items() if place.listing in firsts and url not in read
        )
        return (*firsts.values(), *later)


def _state_of(listings: Listings, chain: Chain, census: Census) -> KnownListing:
    """Of a listing whose end is believed."""
    before = listings.before(chain)
    first = listings.visits[chain.pages[0]].leads if chain.pages else None
    agrees = chain.has_ended and census.stated == census.found
    has_more = (
        chain.is_stuck
        or chain.control == "load more"
        or (chain.control is not None and len(chain.pages) == 1)
    )
    is_short = not chain.has_ended or census.is_short or (not agrees and (has_more or census.is_shuffled))
    return KnownListing(
        url=chain.pages[0] if chain.pages else "",
        table_index=first.table_index if first else None,
        pages=len(chain.pages) - (chain.end == "empty"),
        had_last_page=chain.end == "last" and chain.is_listing,
        found=census.found,
        repeats=census.repeats,
        listed=b"".join(b"".join(record) for record in census.records.elements()),
        stated=census.stated,
        wording=census.wording if agrees else before.wording if before and not chain.has_ended else None,
        complete=False if is_short else agrees or None,
    )


def _gaps(census: Census) -> Iterator[str]:
    if census.is_short:
        yield shortfall(census)
    elif census.is_shuffled:
        yield f"its pages repeat {census.repeats:,} of its records, and so may miss others"


def _beyond(listings: Listings, chain: Chain, stored: Collection[str]) -> list[str]:
    is_stored_repeat = chain.end == "repeat" and chain.at in stored and chain.at not in listings.visits
    return [*listings.unreached(chain), chain.at] if is_stored_repeat else list(listings.unreached(chain))
