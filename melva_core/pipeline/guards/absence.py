"""Absence needs evidence: whether records that a run did not find are gone, or were only missed.

Each function gives the reason to doubt that they are gone, or None. With a doubt the rows stay.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from typing import NamedTuple
from urllib.parse import urlsplit

from melva_core.extract.leads import Leads
from melva_core.pipeline.following.chain import Chain
from melva_core.pipeline.following.counting import Census
from melva_core.pipeline.following.listings import Listings
from melva_core.pipeline.guards.remains import Remains

_ENDINGS = {
    "last": "names no next page",
    "repeat": "repeats an earlier page",
    "empty": "has no records",
    "gone": "is not there",
}
_FEWEST_OF_A_SECTION = 5  # Pages.


class Doubt(NamedTuple):
    reason: str
    loss: str  # As in `Problem`.


def doubt_of_listing(listings: Listings, chain: Chain) -> Doubt | None:
    """Why a listing's end cannot be believed. None also if a page of it has failed, which says so itself."""
    for evidence, reason in _evidence(listings, chain):
        return Doubt(reason, f"listing {evidence} {chain.end} {len(chain.pages)} {chain.start}")
    return None


def doubt_of_rows(remains: Remains) -> str | None:
    """Why the rows that a page has lost may not be gone."""
    if remains.control is not None:
        return f"rows are missing, and the control that loaded them still stands: {remains.control!r}"
    if remains.lacks_pager:
        return "rows are missing, and the pager that led to them is gone, although the first page is full"
    if remains.among_read or remains.alone > 1:
        return f"the page still shows {remains.among_read + remains.alone:,} of its rows, which were not read"
    if remains.hidden > 1:  # A site hides one record to withdraw it, and several to fold its list.
        return f"{remains.hidden:,} of its rows still stand in the page, but are now hidden"
    return None


def doubt_of_pages(
    gone: Set[str], alive: Set[str], links: Set[str], record_links: Set[str], *, is_silent: bool
) -> dict[str, str]:
    """The pages among those that answer 404 which are more likely down than gone, each with the reason.

    `alive` has the pages that answered, `links` those that these link to, and `record_links` those that
    their records do. The site `is_silent` if most of it is missing, and nothing shows that it is at work.
    """
    if len(gone) < 2:
        return {}
    if is_silent:
        return dict.fromkeys(gone, "the site's pages are all gone at once")
    sections = defaultdict(set)
    for url in record_links & (gone | alive):
        sections[urlsplit(url).path.lstrip("/").partition("/")[0]].add(url)
    doubts: dict[str, str] = {}
    for kind in (record_links, links, *(s for s in sections.values() if len(s) >= _FEWEST_OF_A_SECTION)):
        if len(down := gone & kind) > max(2 * len(alive & kind), 1):
            doubts |= dict.fromkeys(
                down, f"{len(down):,} pages are gone at once, while their links still stand"
            )
    return doubts


def _evidence(listings: Listings, chain: Chain) -> Iterator[tuple[str, str]]:
    """What speaks against the end, strongest first, each with a name."""
    if chain.end in ("failed", "joined"):
        return
    if not chain.has_ended or (chain.end != "last" and not listings.crawl.follow):
        # One that came as far as before has replaced the old pages, even if they had other addresses.
        if max(listings.unreached(chain).values(), default=0) > len(chain.pages):
            yield "stopped", f"the listing was not read as far as before, but only up to {chain.at}"
        if not chain.has_ended:
            return
    census, end = listings.census(chain), listings.visits.get(chain.at)
    if census.is_vouched_for:
        return
    is_withdrawn = end is not None and end.status == 410
    if census.is_proven and not is_withdrawn and _missed(listings, chain, census):
        gap = "" if census.repeats or census.has_moved else (census.stated or 0) - census.found
        yield f"count {gap}", shortfall(census)
    ending = f"the listing breaks off at {chain.at}, which {_ENDINGS[chain.end or '']}"
    for url in listings.to_probe(chain):
        visit = listings.probes.get(url)
        if visit and visit.kind == "failed" and not visit.is_expired:
            yield "unknown", f"{ending}, and {url} could not be read"
        records = visit.leads.digests() if visit and visit.leads.is_listing else set()
        if 2 * len(records - chain.records) > len(records):
            yield "answering", f"{ending}, although {url} still has others"
    if chain.end != "last" and not is_withdrawn and _is_linked_in_vain(listings, chain):
        yield "linked", f"{ending}, while its link still stands. It used to go on to a last page"
    for url, missing in listings.to_reread(chain).items():
        if any(record.name in missing for record in listings.rereads.get(url, Leads()).listed_records()):
            yield "slipped", f"the listing changed while it was read, and records slipped onto {url}"
    if census.repeats and (missed := _missed(listings, chain, census)):
        before = listings.before(chain)
        is_new = before is not None and not before.repeats and (census.repeats > 1 or missed == 1)
        if census.is_shuffled or (is_new and missed <= 2 * census.repeats):
            yield "overlap", f"its pages repeat {census.repeats:,} of its records, and so may miss others"


def shortfall(census: Census) -> str:
    cause = ", as the listing changed while it was read" if census.has_moved else ""
    cause = cause or (", as its pages overlap" if census.repeats else "")
    return f"only {census.found:,} of the {census.stated:,} records that the site states were read{cause}"


def _missed(listings: Listings, chain: Chain, census: Census) -> int:
    """How many records of the listing, as it was last believed, this run has met nowhere on the site."""
    before = listings.before(chain)
    names = Counter(record.name for record in before.records()) if before else Counter()
    if not names - Counter(record.name for record in census.records.elements()):
        return 0
    return (names - listings.names).total()


def _is_linked_in_vain(listings: Listings, chain: Chain) -> bool:
    """Whether a pager that used to know its end now leads to pages that are not there.

    One page may go, and a pager that always offers a next page says nothing by it.
    """
    before, end = listings.before(chain), listings.visits.get(chain.at)
    if before is None or not before.had_last_page:
        return False
    read = len(chain.pages) - (chain.end == "empty")
    lacking = before.pages - read
    if lacking < 1 or not read:
        return False
    if chain.end == "repeat":
        return True
    if end is None or end.url not in listings.stored:  # The link leads to a new address.
        return chain.end == "empty" or lacking > 1 or read == 1
    return lacking > 1 and read == 1 if chain.end == "empty" else lacking > 1 or read == 1
