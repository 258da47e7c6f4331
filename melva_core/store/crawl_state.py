"""What a run knows of a site from earlier runs."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from melva_core.extract.tables.templates import Decisions
from melva_core.extract.triples.model import Facts, StoredRules
from melva_core.store.connection import reading_despite_lock
from melva_core.store.decisions import stored_decisions
from melva_core.store.outbox import waiting_files


class KnownPage(NamedTuple):
    content_hash: str  # Empty if it cannot be relied on.
    rendered: bool
    versions: Mapping[str, str]  # Of the extractors that have read this content.
    triples: str | None  # JSON of the relations and objects that the site's present patterns found.

    def is_current(self, content_hash: str, versions: Mapping[str, str]) -> bool:
        """Whether its stored rows are what these extractors would find in this content."""
        return content_hash == self.content_hash and versions.items() <= self.versions.items()

    def facts(self) -> Facts:
        facts: Facts = {}
        for relation, text in json.loads(self.triples or "[]"):
            facts.setdefault(relation, []).append(text)
        return facts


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


@dataclass(frozen=True, slots=True)
class CrawlState:
    pages: dict[str, KnownPage]
    addresses: dict[str, KnownAddress]
    unfinished_since: datetime | None  # When a crawl began that did not end.
    decisions: Decisions
    rules: StoredRules | None
    stale: bool


def load_crawl_state(database: Path, site: str, corrections: Collection[str] = ()) -> CrawlState:
    """`corrections` names those that are still in force."""
    # Packages that still wait may hold newer content, so nothing stored can be taken as current.
    behind = bool(waiting_files(database))
    with reading_despite_lock(database, migrated=True) as connection:
        pages = connection.execute(
            """SELECT url, content_hash, snapshot_hash IS NOT NULL, versions, triples FROM _melva.pages
               LEFT JOIN (SELECT url, content_hash, list([extractor, version]) AS versions
                          FROM _melva.extractions WHERE site = $1 GROUP BY ALL) USING (url, content_hash)
               LEFT JOIN (SELECT url, to_json([[f.name, f.text] FOR f IN fields]) AS triples
                          FROM _melva.rows JOIN _melva.rules USING (site)
                          WHERE site = $1 AND extractor = 'triples' AND valid_to IS NULL
                              AND fields[1].model = model) USING (url)
               WHERE site = $1""",
            [site],
        ).fetchall()
        addresses = connection.execute(
            f"SELECT {', '.join(KnownAddress._fields)} FROM _melva.addresses "
            "WHERE site = ? ORDER BY depth, url",
            [site],
        ).fetchall()
        [(since, stale, model, rules)] = connection.execute(
            """SELECT max(crawl_since), max(stale), max(model), max(rules)
               FROM _melva.sites LEFT JOIN _melva.rules ON site = name WHERE name = ?""",
            [site],
        ).fetchall()
        decisions = stored_decisions(connection, site, corrections)
    return CrawlState(
        {
            url: KnownPage("" if behind else content, rendered, dict(versions or ()), triples)
            for url, content, rendered, versions, triples in pages
        },
        {row[0]: KnownAddress(*row) for row in addresses},
        since,
        decisions,
        StoredRules(site, model, rules) if model else None,
        stale is not None,
    )
