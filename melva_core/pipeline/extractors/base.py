"""What the pipeline asks of an extractor."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from melva_core.document.page import Page
from melva_core.extract.triples.model import Seed
from melva_core.pipeline.batch import Batch, Item, Job

if TYPE_CHECKING:
    from melva_core.store.crawl_state import CrawlState
    from melva_core.store.package import Event
    from melva_core.store.packing import Tuples

Reader = Callable[[Item, Page], Item]


class StoredSite(NamedTuple):
    """A site whose pages are all in the database."""

    database: Path
    state: "CrawlState"  # As it was when the run began.
    seeds: Sequence[Seed]  # Those that are about to be learnt from.


class Settlement(NamedTuple):
    """One reading for the like pages of a site."""

    job: Job  # It reads pages that way.
    overturned: Iterable[str] = ()  # The stored pages that were read another way.
    event: "Event | None" = None  # It stores the reading, once those have been read again.


class Extractor(ABC):
    """One that reads each page on its own needs only a `name`, a `version` and a `reader`."""

    name: str

    def runs_in(self, job: Job) -> bool:
        return job.reads_tables

    @abstractmethod
    def version(self, job: Job) -> str:
        """A text that changes whenever its rows could. Stored pages are then read again."""

    @abstractmethod
    def reader(self, batch: Batch) -> Reader:
        """A step that puts a page's record sets into the item, under this extractor's name."""

    def tuples(self, item: Item) -> "Tuples":
        """What is stored of a page besides its record sets, by table."""
        return {}

    def settle(self, job: Job, items: Iterable[Item]) -> Job:
        """The job that reads like pages alike, given each page's own reading."""
        return job

    def settled(self, item: Item, job: Job) -> Item:
        """The item as the settled job gives it, as far as that needs no page."""
        return item

    def is_overturned(self, item: Item, page: Page, job: Job) -> bool:
        """Whether the settled job may read the page another way."""
        return False

    def settle_stored(self, job: Job, site: StoredSite) -> Settlement:
        """The same, for pages that are in the database."""
        return Settlement(job)

    def used_corrections(self, job: Job) -> Iterable[str | None]:
        """The names of the corrections that the settled job obeys."""
        return ()
