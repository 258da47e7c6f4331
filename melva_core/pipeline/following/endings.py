"""What the end of each chain means for the stored pages: those beyond it are retired, unless it broke off."""

from collections.abc import Collection, Sequence

from melva_core.errors import Problem, accept_advice
from melva_core.pipeline.following.chain import Chain
from melva_core.pipeline.following.listings import Listings
from melva_core.pipeline.following.notices import STAGE, notices
from melva_core.pipeline.updater import SiteUpdater
from melva_core.store.crawl_state import KnownListings
from melva_core.store.package import Break, ListingsEnded
from melva_core.store.packing import Packer

_ENDINGS = {"repeat": "repeats an earlier page", "empty": "has no records", "gone": "is not there"}


def doubt_about(listings: Listings, chain: Chain) -> str | None:
    """Why a chain that ends before its stored pages do seems to have broken off, if it does.

    A site that has lost a session, or one page, answers just as some do after their last page.
    """
    later = listings.to_probe(chain)
    if not later or chain.end not in _ENDINGS:
        return None
    ending = f"the listing breaks off at {chain.at}, which {_ENDINGS[chain.end]}"
    for url in later:
        if visit := listings.probes.get(url):
            records = visit.leads.digests() if visit.kind == "page" and visit.leads.is_listing else set()
            if visit.kind == "failed":
                return f"{ending}, and {url} could not be read"
            if 2 * len(records - chain.records) > len(records):
                return f"{ending}, although {url} still has others"
    stored = (listings.stored.get(url) for url in listings.unreached(chain))
    had_last_page = any(leads and leads.is_listing and not leads.next_page for leads in stored)
    end = listings.visits.get(chain.at)
    was_emptied = chain.end != "repeat" and end is not None and end.url in listings.stored
    return f"{ending}. It used to go on to a last page" if had_last_page and not was_emptied else None


def loss_of(chain: Chain) -> str:
    return f"listing {chain.end} {len(chain.pages)} {chain.start}"


def end_listings(updater: SiteUpdater, known: KnownListings, found: Sequence[Listings]) -> None:
    """Call it once the guards have judged the site's pages."""
    site, unlisted = updater.job.site, []
    problems: list[Problem] = []
    breaks: list[Break] = []
    for listings in found:
        problems += notices(listings)
        broken = False
        for chain in listings.chains:
            is_accepted = loss_of(chain) in updater.accepted
            doubt = None if is_accepted else doubt_about(listings, chain)
            if doubt:
                message = f"{doubt}. Its rows are kept. {accept_advice(site)}"
                problems.append(Problem(site, chain.start, STAGE, message, loss=loss_of(chain)))
            elif _falls_short(listings, chain) and not is_accepted:
                message = f"the listing was not read as far as before. {accept_advice(site)}"
                problems.append(Problem(site, chain.start, STAGE, message, False, loss=loss_of(chain)))
            pages = [*chain.pages, *listings.unreached(chain)]
            if (end := listings.visits.get(chain.at)) and end.url and end.kind != "page":
                pages.append(end.url)
            refused = next((url for url in pages if url in updater.refused), None)
            failure = bool(doubt or refused) or chain.end == "failed"
            if failure or (_falls_short(listings, chain) and not is_accepted):
                breaks += (Break(url, refused or chain.at, failure) for url in pages)
                broken = True
            else:
                unlisted += _beyond(listings, chain, updater.state.pages)
        if listings.crawl.follow == "items" and not (broken or listings.unread_items() or listings.nofollow):
            unlisted += (url for chain in listings.chains for url in listings.unreached_items(chain))
    packer = Packer()
    packer.add("unlisted", ((site, url) for url in dict.fromkeys(unlisted)))
    event = ListingsEnded(site, breaks) if breaks or known.has_breaks else None
    updater.run.write(event, tables=packer.tables(), problems=problems)


def _falls_short(listings: Listings, chain: Chain) -> bool:
    """Whether it was stopped before it came as far as an earlier run.

    One that came as far has replaced the old pages, even if they had other addresses.
    """
    is_stopped = chain.end in (None, "skipped", "nofollow") or (
        chain.end != "last" and not listings.crawl.follow
    )
    return is_stopped and max(listings.unreached(chain).values(), default=0) > len(chain.pages)


def _beyond(listings: Listings, chain: Chain, stored: Collection[str]) -> list[str]:
    is_stored_repeat = chain.end == "repeat" and chain.at in stored and chain.at not in listings.visits
    return [*listings.unreached(chain), chain.at] if is_stored_repeat else list(listings.unreached(chain))
