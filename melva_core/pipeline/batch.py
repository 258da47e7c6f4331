"""What travels through the stages: batches of one site's pages."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, Self, TypeVar

from melva_core import limits
from melva_core.browser.looks import Look, Looks
from melva_core.document.page import Page
from melva_core.errors import Problem
from melva_core.extract.facts import Facts
from melva_core.extract.leads import Leads
from melva_core.extract.lists.stages import FoundList
from melva_core.extract.lists.templates import ListTemplate
from melva_core.extract.own_matches import Matches
from melva_core.extract.records import RecordSet
from melva_core.extract.tables.labeler import RoleLabeler
from melva_core.extract.tables.stages import PageTables
from melva_core.extract.tables.templates import Decisions
from melva_core.extract.triples import model as triples
from melva_core.pipeline.executor import OpenCrawler
from melva_core.results import Table, Triple, table_of, triples_of
from melva_core.settings import GeneticSettings, Settings

if TYPE_CHECKING:
    from melva_core.crawl.http.access import Access
    from melva_core.crawl.request import Request, Response
    from melva_core.extract.triples.repair import Damage
    from melva_core.store.crawl_state import KnownPage

T = TypeVar("T")

_SMALL_BATCH_PAGES = 32
_TREE_FACTOR = 10  # The size of a parsed tree, over that of its markup.
_UNFETCHED_BYTES = 200_000  # A page that is yet to be fetched is taken to be a large one.


@dataclass(frozen=True, slots=True)
class Job:
    """What all the batches of one site share."""

    site: str
    settings: Settings = field(default_factory=Settings)
    reads_tables: bool = True
    # With the tables: those that are stored, all, or only the one of a page that has no table.
    lists: Literal["stored", "every", "hint"] = "hint"
    list_templates: Sequence[ListTemplate] = ()
    load_more: int = 0  # The most times that Chromium lengthens a listing.
    decisions: Decisions = field(default_factory=dict)
    looks: Looks = field(default_factory=Looks)  # Grows as pages are rendered.
    rules: triples.StoredRules | None = None  # With none, no triples are extracted.
    access: "Access | None" = None  # Holds the site's secrets.
    open_crawler: OpenCrawler | None = None
    new_labeler: Callable[[GeneticSettings, Decisions], RoleLabeler] = RoleLabeler


@dataclass(frozen=True, slots=True)
class Item:
    """One page on its way. Each stage fills in more of it."""

    url: str
    page: Page | None = None  # None if there is no page, or it could not be read.
    problems: tuple[Problem, ...] = ()
    response: "Response | None" = None  # Without its page.
    links: tuple[str, ...] = ()
    is_rendered: bool = False  # It has passed that stage, with or without a browser.
    failed_requests: tuple[str, ...] = ()  # Those of its scripts.
    feed: bytes | None = None  # How to read it next time with no browser.
    look: Look | None = None
    unchanged: bool = False  # Its stored rows are current, so nothing is extracted.
    is_partly_read: bool = False  # An extractor has given up on it, and says so in `problems`.
    language: str | None = None
    tables: PageTables = PageTables()  # noqa: RUF009 (It is frozen.)
    lists: tuple[FoundList, ...] = ()
    leads: Leads | None = None
    facts: Facts | None = None  # Of the page's own item.
    record_sets: Mapping[str, tuple[RecordSet, ...]] = field(default_factory=dict)  # By extractor.
    matches: tuple[Matches, ...] = ()  # Of a person's own fields.
    damage: "Damage | None" = None  # How its triples compare with the stored ones.
    blank: triples.Blank | None = None  # If it gave no triple, and may be a page that should have.

    @property
    def next_page(self) -> str | None:
        return self.leads.next_page if self.leads else None

    @property
    def is_whole(self) -> bool:
        """Whether its page was read without a failure."""
        return self.page is not None and not any(problem.failure for problem in self.problems)

    @property
    def has_table(self) -> bool:
        """Also one that may hold data, but could not be read."""
        is_read = bool(self.tables.grids or self.record_sets.get("tables"))
        return is_read or any(each.failure for each in self.tables.rejections)

    @property
    def main_list(self) -> RecordSet | None:
        return next((each.records for each in self.lists if each.main), None)

    def found_tables(self) -> list[Table]:
        return [table_of(self.url, found, self.language) for found in self.record_sets.get("tables", ())]

    def found_triples(self) -> list[Triple]:
        return [each for found in self.record_sets.get("triples", ()) for each in triples_of(self.url, found)]

    @classmethod
    def of(cls, source: Page | Problem) -> Self:
        return cls(source.url, source) if isinstance(source, Page) else cls(source.url, problems=(source,))


@dataclass(frozen=True, slots=True)
class Batch:
    """`items` is lazy, so that in one process each page passes every stage before the next is parsed."""

    job: Job
    items: Iterable[Item] = ()
    requests: Sequence["Request"] = ()
    known: Mapping[str, "KnownPage"] = field(default_factory=dict)  # What is stored of its pages, by URL.
    wants_links: bool = False
    stored: bool = False  # Its pages come from the database.

    def computed(self) -> Self:
        """The batch with its items worked out, for the next task. It keeps as many trees as fit."""
        items, size = [], 0
        for item in self.items:
            if item.page and (size := size + memory_of(item.page)) > limits.MAX_BATCH_TREE_BYTES:
                item.page.release()
            items.append(item)
        return replace(self, items=items)

    @property
    def has_pages(self) -> bool:
        """Whether a stage could have work to do. Ask it only of a batch that is `computed`."""
        return bool(self.requests) or any(item.page for item in self.items)


Stage = Callable[[Batch], Batch]


def chunks(
    sources: Iterable[T], workers: int, most: int = limits.MAX_BATCH_PAGES, count: int = 0
) -> Iterator[list[T]]:
    """Items or requests for each batch. Batches start small, so that a small site uses every worker.

    If the `count` of the sources is known, they end small too, so that the workers finish together.
    """
    chunk: list[T] = []
    size = made = 0
    most_pages = min(_SMALL_BATCH_PAGES, most)
    for taken, source in enumerate(sources, 1):
        chunk.append(source)
        size += _size_of(source)
        if len(chunk) >= most_pages or size >= limits.MAX_BATCH_BYTES:
            yield chunk
            chunk, size, made = [], 0, made + 1
            if made % workers == 0:
                most_pages = min(12 * most_pages, most)
                if count and workers > 1:
                    share = 2 * (count - taken) // (3 * workers)  # A round takes two thirds of what is left.
                    most_pages = min(most_pages, max(share, _SMALL_BATCH_PAGES))
    if chunk:
        yield chunk


def memory_of(page: Page) -> int:
    """About how many bytes a page holds. Looking for its style sheets may have left it parsed."""
    return len(page.body) * (_TREE_FACTOR if page.is_parsed else 1) + len(page.snapshot or "")


def _size_of(source: object) -> int:
    if not isinstance(source, Item):
        return _UNFETCHED_BYTES
    return memory_of(source.page) if source.page else 0
