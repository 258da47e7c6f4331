"""The pages of one listing, each found on the one before, and where they end."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

from melva_core.crawl.request import Wanted
from melva_core.extract.leads import Control, Leads
from melva_core.extract.lists.templates import ListTemplate
from melva_core.pipeline.batch import Item
from melva_core.pipeline.following.reach import Reach

End = Literal[
    "last",  # The page names no next one.
    "joined",  # Another chain has its next page.
    "repeat",  # The next page is an earlier one, or has no new record.
    "empty",
    "gone",
    "failed",
    "skipped",  # Forbidden by robots.txt, or no page of the site.
    "nofollow",
]


class Visit(NamedTuple):
    """What became of an address."""

    kind: Literal["page", "gone", "failed", "skipped"]
    url: str | None = None  # Of its page, or else of the one that is stored.
    leads: Leads = Leads()
    nofollow: bool = False
    status: int | None = None  # Of a response that had no page.

    @property
    def is_expired(self) -> bool:
        """Whether the site no longer knows the address, as with an old cursor."""
        return self.status in (400, 416, 422)

    def without_items(self) -> Self:
        """Their links take much memory, on a site with many records."""
        return self._replace(leads=self.leads._replace(items=(), item_names=()))

    @classmethod
    def of(cls, item: Item) -> Self:
        response = item.response
        if response and response.kind in ("gone", "skipped"):
            return cls(response.kind)
        if not item.is_whole:
            return cls("failed" if response or any(each.failure for each in item.problems) else "skipped")
        return cls("page", item.url, item.leads or Leads(), bool(response and response.nofollow))


@dataclass(eq=False)
class Chain:
    start: str
    depth: int
    at: str  # The address that it waits for, or at which it has ended.
    end: End | None = None
    addresses: set[str] = field(default_factory=set)
    pages: list[str] = field(default_factory=list)
    records: set[bytes] = field(default_factory=set)
    is_listing: bool = False
    control: Control | None = None
    template: ListTemplate | None = None
    wanted: Wanted = "page"  # At the address that it waits for.

    @property
    def has_ended(self) -> bool:
        """Whether the site, and no limit or error, has stopped it."""
        return self.end in ("last", "repeat", "empty", "gone")

    @property
    def is_stuck(self) -> bool:
        """Whether data said that they go on, but gave their first page again when asked for the next."""
        return self.end == "repeat" and self.wanted == "data" and len(self.pages) == 1

    def take(self, visit: Visit, reach: Reach) -> bool:
        """Goes on with what came from the address `at`. False if that only repeats earlier pages."""
        self.addresses.add(self.at)
        if visit.kind != "page" or visit.url is None:
            self.end = "failed" if visit.kind == "page" else visit.kind
            return True
        leads, records = visit.leads, visit.leads.digests()
        is_empty = not leads.is_listing and (self.is_listing or not leads.next_page)
        if visit.url in self.pages or (not is_empty and records and records <= self.records):
            self.end = "repeat"
            return False
        self.pages.append(visit.url)
        self.addresses.add(visit.url)
        self.records |= records
        self.is_listing |= leads.is_listing
        self.control, self.template = leads.control, self.template or leads.template
        self.wanted = "guessed data" if leads.is_guess else "data" if leads.is_data else "page"
        if is_empty or not leads.next_page:
            self.end = "empty" if is_empty else "last"
            return True
        [self.at] = reach.addresses([leads.next_page])
        if self.at in self.addresses:
            self.end = "repeat"
        elif visit.nofollow:
            self.end = "nofollow"
        return True

    def copy(self) -> Self:
        return replace(self, addresses=set(self.addresses), pages=list(self.pages), records=set(self.records))
