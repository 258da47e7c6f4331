"""What travels from one task to the next."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Generic, TypeVar
from uuid import uuid4

from melva_core.errors import Problem
from melva_core.page.model import Page
from melva_core.settings import Settings
from melva_core.store.parcel import Parcel

T = TypeVar("T")

Source = str | Page | Problem  # A URL to fetch, or what the flow made of a local file.


class Sealed(Generic[T]):
    """Hides a value from Prefect and Dask, which would otherwise walk and hash every cell in it."""

    __slots__ = ("_token", "value")  # With no __dict__, Prefect does not record the value either.

    def __init__(self, value: T) -> None:
        self.value = value
        self._token = uuid4().hex

    def __dask_tokenize__(self) -> str:
        return self._token


@dataclass(frozen=True, slots=True)
class Order:
    """Pages of one site to read."""

    site: str
    settings: Settings
    sources: tuple[Source, ...]
    wants_links: bool = False


@dataclass(frozen=True, slots=True)
class Batch:
    """The pages of an order, and what has gone wrong so far."""

    settings: Settings
    wants_links: bool
    fetched_at: datetime
    pages: tuple[Page, ...]
    problems: tuple[Problem, ...]

    def after(self, pages: Iterable[Page], problems: Iterable[Problem]) -> "Batch":
        return replace(self, pages=tuple(pages), problems=(*self.problems, *problems))


@dataclass(frozen=True, slots=True)
class Harvest:
    """All that returns to the flow."""

    parcel: Parcel | None
    problems: tuple[Problem, ...]
    links: dict[str, list[str]]  # By the final URL of each fetched page.
