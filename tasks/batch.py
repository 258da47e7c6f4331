"""What travels from one task to the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic, TypeVar
from uuid import uuid4

from melva_core.crawl.http.access import Access
from melva_core.crawl.request import Request, Visited
from melva_core.document.page import Page
from melva_core.errors import Problem
from melva_core.extract.tables.templates import Decisions
from melva_core.settings import Settings
from melva_core.store.parcel import Parcel

T = TypeVar("T")

Source = Request | Page | Problem  # A URL to fetch, a stored page, or what the flow made of a local file.


class Sealed(Generic[T]):
    """Hides a value from Prefect and Dask, which would otherwise walk and hash every cell in it."""

    __slots__ = ("_token", "value")  # With no __dict__, Prefect does not record the value either.

    def __init__(self, value: T) -> None:
        self.value = value
        self._token = uuid4().hex

    def __dask_tokenize__(self) -> str:
        return self._token


@dataclass(frozen=True, slots=True)
class Job:
    """What all the batches of one site in one run share."""

    site: str
    settings: Settings
    run: str
    access: Access | None = None  # Holds the site's secrets, so it travels sealed.
    readings: Decisions = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Order:
    """Pages of one site to read."""

    job: Job
    sources: tuple[Source, ...]
    known: Mapping[str, str] = field(default_factory=dict)  # Content hashes that need no extraction, by URL.
    wants_links: bool = False
    stored: bool = False  # The pages come from the database, rendered already.


@dataclass(frozen=True, slots=True)
class Batch:
    """An order on its way: the pages still to be read, and what is settled."""

    order: Order  # Without its sources.
    fetched_at: datetime
    pages: tuple[Page, ...]
    problems: tuple[Problem, ...]
    visited: tuple[Visited, ...]
    unchanged: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Harvest:
    """All that returns to the flow."""

    parcel: Parcel
    problems: tuple[Problem, ...]
    visited: tuple[Visited, ...] = ()
    unchanged: tuple[str, ...] = ()
