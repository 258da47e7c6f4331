"""Tells of each listing that was not read in full, and names the option that would."""

from collections import defaultdict
from collections.abc import Iterator

from melva_core.errors import Problem
from melva_core.pipeline.following.chain import Chain
from melva_core.pipeline.following.listings import Listings

STAGE = "follow"
_ROBOTS = "says nofollow. See --ignore-robots, or the setting robots"


def notices(listings: Listings) -> Iterator[Problem]:
    unread = defaultdict(list)
    for address, chain in listings.items.items():
        if address not in listings.visits:
            unread[chain].append(address)
    for chain in listings.chains:
        for message in (*_of_pages(listings, chain), *_of_items(listings, chain, unread[chain])):
            yield Problem(listings.site, chain.start, STAGE, message, failure=False)


def _of_pages(listings: Listings, chain: Chain) -> Iterator[str]:
    crawl, at = listings.crawl, chain.at
    if not (chain.is_listing or crawl.follow):
        return
    if chain.end in (None, "nofollow") and not listings.reach.allows(at):
        yield f"its next page is {listings.reach.beyond}, so --follow pages cannot read it: {at}"
    elif chain.end in (None, "nofollow") and not crawl.follow:
        yield f"the listing has a next page, which was not read. --follow pages goes on to {at}"
    elif chain.end is None:
        yield f"the listing was cut short at {_limit(listings)}, before {at}"
    elif chain.end == "nofollow":
        yield f"the listing was cut short, as {chain.pages[-1]} {_ROBOTS}"
    elif chain.end == "skipped" and chain.pages:
        yield f"the listing was cut short, as its next page is not to be read: {at}"
    elif chain.end == "empty" and listings.visits[at].leads.next_page:
        yield f"the listing is taken to end at a page with no records: {at}"
    elif chain.is_stuck:
        yield f"the listing goes on, but {at} only repeats it. Put the parameter that turns it in the URL"
    elif chain.control == "scripted pager":
        if len(chain.pages) == 1:  # On a chain's last page, it is the link that has nowhere to go.
            cure = "Chromium did not turn it to its end" if crawl.follow else "--follow pages turns it"
            yield f"the listing's next page has no address, as a script or a form turns to it. {cure}"
    elif chain.control == "missing pager":
        cure = "" if crawl.follow else ". --follow pages looks for its pager"
        yield f"the page's own data have more records than were read{cure}"
    elif chain.control and not crawl.follow:
        yield "the listing has a control that loads more, which was not used. --follow pages uses it"
    elif chain.control:
        yield "only a browser loads more of the listing. --follow pages needs Chromium and --max-pages over 1"


def _of_items(listings: Listings, chain: Chain, unread: list[str]) -> Iterator[str]:
    allowed = list(filter(listings.reach.allows, unread))
    if allowed:
        yield f"the pages of its records were cut short at {_limit(listings)}, with {len(allowed):,} unread"
    if beyond := sorted(set(unread).difference(allowed)):
        yield f"links of its records are {listings.reach.beyond}: {len(beyond):,}, such as {beyond[0]}"
    if page := listings.nofollow.get(chain):
        yield f"links of its records were left alone, as {page} {_ROBOTS}"


def _limit(listings: Listings) -> str:
    return f"the limit of --max-pages {listings.crawl.max_pages}"
