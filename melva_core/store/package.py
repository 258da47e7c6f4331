"""The load package: what is written at once, wholly or not at all."""

from dataclasses import astuple, dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, get_args
from uuid import uuid4

import pyarrow as pa
from pydantic import TypeAdapter

Tables = dict[str, pa.Table]  # By the names in `packing.COLUMNS`.


def utc_now() -> datetime:
    """The time as the database keeps it."""
    return datetime.now(UTC).replace(tzinfo=None)


@dataclass(frozen=True, slots=True)
class Counts:
    """What a batch, or a whole run, has done."""

    pages: int = 0  # Extracted or unchanged.
    changed_pages: int = 0  # New, or with other rows than before.
    tables: int = 0
    records: int = 0
    failures: int = 0
    notices: int = 0
    triples: int = 0
    fetched: int = 0  # Downloaded, which a 304 is not.
    unchanged_pages: int = 0
    extracted: int = 0
    retired_pages: int = 0
    changes: int = 0
    cards: int = 0
    skipped_pages: int = 0  # Not asked for, by `max_age`.
    waiting: int = 0  # Packages left in the outbox, because the database was in use.

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True, slots=True)
class RunStarted:
    flow: str
    flow_run_id: str | None
    sites: dict[str, str]  # Each site's key, by its name.
    reader: str | None = None  # The version of the extractors. See `runs.reader`.
    alerts: tuple[str, ...] | None = None  # Those of its melva.toml. None leaves the stored ones as they are.


@dataclass(frozen=True, slots=True)
class RunEnded:
    status: Literal["done", "failed", "interrupted"]


@dataclass(frozen=True, slots=True)
class CrawlStarted:
    site: str
    since: datetime


@dataclass(frozen=True, slots=True)
class CrawlEnded:
    site: str
    retention_days: int | None


@dataclass(frozen=True, slots=True)
class Break:
    """A page of a listing that was not read to its end."""

    url: str
    unread: str  # Where the listing broke off.
    reason: str


@dataclass(frozen=True, slots=True)
class ListingsEnded:
    site: str
    breaks: list[Break]
    untouched: tuple[str, ...] = ()  # The pages of listings that the run has not come to. Theirs stay.


@dataclass(frozen=True, slots=True)
class SiteFailed:
    """Its refresh has broken off, so that any of its pages may be out of step with the others."""

    site: str
    reason: str


@dataclass(frozen=True, slots=True)
class TemplatesDecided:
    site: str
    decisions: dict[str, str]  # As JSON, by table template.


@dataclass(frozen=True, slots=True)
class ListsDecided:
    site: str
    templates: list[str]  # As JSON.
    settled: bool  # Its stored lists have all been read by them.


@dataclass(frozen=True, slots=True)
class PatternsChecked:
    site: str
    stale: str | None  # Why its triples are out of date, if they are.


@dataclass(frozen=True, slots=True)
class SignsJudged:
    site: str
    have_misled: bool  # Pages changed although their cards and sitemap dates had not.


@dataclass(frozen=True, slots=True)
class ViewsRequested:
    site: str
    settings: str | None  # As JSON. None keeps those that the site was last given.
    accept_loss: bool = False
    retype: bool = False
    own: str | None = None  # Its `OwnSettings` as JSON. None keeps those that are stored.


@dataclass(frozen=True, slots=True)
class AlertSent:
    name: str
    runs: dict[str, int]  # For each site, the last run whose changes are dealt with.


Event = (
    RunStarted
    | RunEnded
    | CrawlStarted
    | CrawlEnded
    | ListingsEnded
    | SiteFailed
    | TemplatesDecided
    | ListsDecided
    | PatternsChecked
    | SignsJudged
    | ViewsRequested
    | AlertSent
)


def event_from(saved: tuple[str, dict[str, Any]] | None) -> Event | None:
    """The event that the outbox has saved as its name and its fields."""
    if saved is None:
        return None
    kinds = {kind.__name__: kind for kind in get_args(Event)}
    event: Event = TypeAdapter(kinds[saved[0]]).validate_python(saved[1])
    return event


@dataclass(frozen=True, slots=True)
class LoadPackage:
    run: str  # The run's key. Its id is given out by the database, which may be out of reach.
    event: Event | None
    tables: Tables
    counts: Counts
    at: datetime = field(default_factory=utc_now)
    key: str = field(default_factory=lambda: uuid4().hex)
