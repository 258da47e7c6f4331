"""What a refresh remembers of a site from earlier runs."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from melva_core.extract.tables.templates import Decisions
from melva_core.store.connection import reading_despite_lock
from melva_core.store.outbox import waiting_files
from melva_core.store.parcel import to_arrow
from melva_core.store.readings import stored_readings


class KnownPage(NamedTuple):
    content_hash: str
    extractor: str
    rendered: bool


class KnownAddress(NamedTuple):
    """An address that the crawl has come across, whether or not it gave a page."""

    url: str
    depth: int
    page_url: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    terms: str | None = None  # The settings under which its links were followed.
    checked_at: datetime | None = None
    gone_since: datetime | None = None


_TEXT, _TIME = pa.string(), pa.timestamp("us")
_ADDRESS_COLUMNS = {"site": _TEXT, "url": _TEXT, "depth": pa.int32()}
_ADDRESS_COLUMNS |= dict.fromkeys(("page_url", "etag", "last_modified", "terms"), _TEXT)
_ADDRESS_COLUMNS |= {"checked_at": _TIME, "gone_since": _TIME}


@dataclass(frozen=True, slots=True)
class Memory:
    pages: dict[str, KnownPage] = field(default_factory=dict)
    addresses: dict[str, KnownAddress] = field(default_factory=dict)
    unfinished_since: datetime | None = None  # When a refresh began that did not end.
    readings: Decisions = field(default_factory=dict)


def recall(database: Path, site: str, corrections: Collection[str] = ()) -> Memory:
    if not database.exists():
        return Memory()
    # Batches that still wait may hold newer content, so nothing stored can be taken as current.
    behind = bool(waiting_files(database))
    with reading_despite_lock(database) as connection:
        pages = connection.execute(
            "SELECT url, content_hash, extractor, snapshot_hash IS NOT NULL FROM _melva.pages WHERE site = ?",
            [site],
        ).fetchall()
        addresses = connection.execute(
            f"SELECT {', '.join(KnownAddress._fields)} FROM _melva.visits WHERE site = ? ORDER BY depth, url",
            [site],
        ).fetchall()
        [(since,)] = connection.execute(
            "SELECT max(sweep_since) FROM _melva.sites WHERE name = ?", [site]
        ).fetchall()
        readings = stored_readings(connection, site, corrections)
    return Memory(
        {url: KnownPage("" if behind else content, *rest) for url, content, *rest in pages},
        {row[0]: KnownAddress(*row) for row in addresses},
        since,
        readings,
    )


def address_table(site: str, addresses: list[KnownAddress]) -> pa.Table:
    return to_arrow([(site, *address) for address in addresses], _ADDRESS_COLUMNS)


def url_table(site: str, urls: list[str]) -> pa.Table:
    return to_arrow([(site, url) for url in urls], {"site": _TEXT, "url": _TEXT})
