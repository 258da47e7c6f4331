"""What a run knows of a site from earlier runs: its pages, addresses, table templates and patterns."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from melva_core.extract.leads import Leads, Listed, unpacked
from melva_core.extract.lists.templates import ListTemplate
from melva_core.extract.tables.signatures import Decision, Signature
from melva_core.extract.tables.templates import MOST_VOTERS, Decisions, consensus, is_overturned
from melva_core.extract.triples.model import Relations, StoredRules
from melva_core.pagination.counts import Count
from melva_core.store.connection import looking_up, reading_despite_lock
from melva_core.store.list_templates import stored_templates
from melva_core.store.lookup import Lookup, Row
from melva_core.store.outbox import waiting_files
from melva_core.store.patterns import rules_of
from melva_core.store.refusals import refused_losses


class KnownPage(NamedTuple):
    content_hash: str  # Empty if it cannot be relied on.
    rendered: bool
    versions: Mapping[str, str]  # Of the extractors that have read this content.
    triples: str | None  # JSON of the relations and objects that the site's present patterns found.
    tally: str | None = None  # JSON of `counts`, if it has rows.
    ending: int = 0  # How plainly its markup ends.
    failed_requests: Sequence[str] = ()  # Those of its scripts, which it did without.
    feed: bytes | None = None
    look: str | None = None

    def is_current(self, content_hash: str, versions: Mapping[str, str]) -> bool:
        """Whether its stored rows are what these extractors would find in this content."""
        return content_hash == self.content_hash and versions.items() <= self.versions.items()

    def counts(self) -> Counter[str]:
        """How many values it has in each column, as in `packing.tallies`."""
        return Counter(json.loads(self.tally or "{}"))

    def facts(self) -> Relations:
        facts: Relations = {}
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
    fingerprint: str | None = None  # See `crawl/fingerprints.py`.


class Followed(NamedTuple):
    """The place of a page that was read because a listing led to it."""

    listing: str  # The address of its first page.
    page_number: int | None = None  # None for the page of a record.
    record: str | None = None  # That record's name, as in `Leads.item_names`.


class KnownListing(NamedTuple):
    """A listing as it was when its end was last believed. `stated` and `complete` are of the last run."""

    url: str  # Of its first page.
    table_index: int | None  # Of its records there, or None for the main list.
    pages: int
    had_last_page: bool  # Its pager knew the end, and offered no page beyond it.
    found: int
    repeats: int
    listed: bytes  # As in `Leads`, for all its pages.
    stated: int | None
    wording: str | None  # Of the site's count, if that was right.
    complete: bool | None

    def records(self) -> list[Listed]:
        return unpacked(self.listed)


@dataclass(frozen=True, slots=True)
class KnownListings:
    leads: dict[str, Leads] = field(default_factory=dict)  # By page.
    followed: dict[str, Followed] = field(default_factory=dict)
    has_breaks: bool = False
    listings: dict[str, KnownListing] = field(default_factory=dict)  # By the address of the first page.


@dataclass(frozen=True, slots=True)
class CrawlState:
    pages: dict[str, KnownPage]
    addresses: dict[str, KnownAddress]
    unfinished_since: datetime | None  # When a crawl began that did not end.
    decisions: Decisions
    rules: StoredRules | None
    stale: bool
    list_templates: list[ListTemplate]
    refused_losses: frozenset[str]


def load_crawl_state(database: Path, site: str, corrections: Collection[str] = ()) -> CrawlState:
    """`corrections` names those that are still in force."""
    # Packages that still wait may hold newer content, so nothing stored can be taken as current.
    behind = bool(waiting_files(database))
    with looking_up(database) as lookup:
        pages = lookup.rows(
            site,
            """SELECT site, url, content_hash, snapshot_hash IS NOT NULL, versions, triples,
                      tally, coalesce(ending, 0), coalesce(failed_requests, []), feed, look
               FROM _melva.pages
               LEFT JOIN (SELECT site, url, content_hash, list([extractor, version]) AS versions
                          FROM _melva.extractions WHERE site IN $keys GROUP BY ALL)
                   USING (site, url, content_hash)
               LEFT JOIN (SELECT site, url, to_json([[f.name, f.text] FOR f IN fields
                                                      IF f.pattern_index IS NOT NULL]) AS triples
                          FROM _melva.rows JOIN _melva.rules USING (site)
                          WHERE site IN $keys AND extractor = 'triples' AND valid_to IS NULL
                              AND fields[1].model = model) USING (site, url)
               LEFT JOIN (SELECT site, url, json_group_object(name, n) AS tally
                          FROM (SELECT site, url, extractor || ':' || f.name AS name, count(*) AS n
                                FROM (SELECT site, url, extractor, unnest(fields) AS f FROM _melva.rows
                                      WHERE site IN $keys AND valid_to IS NULL)
                                WHERE f.text IS NOT NULL GROUP BY ALL)
                          GROUP BY site, url) USING (site, url)
               WHERE site IN $keys""",
        )
        addresses = lookup.rows(
            site,
            f"SELECT site, {', '.join(KnownAddress._fields)} FROM _melva.addresses "
            "WHERE site IN $keys ORDER BY depth, url",
        )
        noted = lookup.rows(site, "SELECT name, crawl_since, stale FROM _melva.sites WHERE name IN $keys")
        since, stale = noted[0] if noted else (None, None)
        rules, decisions = rules_of(lookup, site), stored_decisions(lookup, site, corrections)
        list_templates, refused = stored_templates(lookup, site), refused_losses(lookup, site)
    return CrawlState(
        {
            url: KnownPage("" if behind else content, rendered, dict(versions or ()), *rest)
            for url, content, rendered, versions, *rest in pages
        },
        {row[0]: KnownAddress(*row) for row in addresses},
        since,
        decisions,
        rules,
        stale is not None,
        list_templates,
        refused,
    )


def load_listings(database: Path, site: str, *, with_items: bool) -> KnownListings:
    """The links of all records take much memory, so they come only `with_items`."""
    with looking_up(database) as lookup:
        leads = lookup.rows(
            site,
            """SELECT site, url, next_page, control, is_listing, records, if($items, items, []), canonical,
                      coalesce(listed, ''), table_index, coalesce(counts, []),
                      coalesce(if($items, item_names, []), []), is_data IS TRUE, is_guess IS TRUE
               FROM _melva.leads SEMI JOIN _melva.pages USING (site, url, content_hash)
               WHERE site IN $keys""",
            items=with_items,
        )
        followed = lookup.rows(
            site,
            """SELECT site, url, listing, page_number, record FROM _melva.followed WHERE site IN $keys
               ORDER BY page_number, url""",
        )
        breaks = lookup.rows(site, "SELECT DISTINCT site FROM _melva.breaks WHERE site IN $keys")
        listings = lookup.rows(
            site,
            f"SELECT site, start, {', '.join(KnownListing._fields)} FROM _melva.listings WHERE site IN $keys",
        )
    return KnownListings(
        {
            url: Leads(*rest)._replace(
                counts=[Count(**each) for each in counts],
                item_names=names,
                is_data=is_data,
                is_guess=is_guess,
            )
            for url, *rest, counts, names, is_data, is_guess in leads
        },
        {url: Followed(*rest) for url, *rest in followed},
        bool(breaks),
        {start: KnownListing(*rest) for start, *rest in listings},
    )


def record_links(database: Path, site: str, urls: Collection[str]) -> list[str]:
    """Where the records of these stored pages lead."""
    with reading_despite_lock(database, migrated=True) as connection:
        rows = connection.execute(
            """SELECT DISTINCT unnest(items) FROM _melva.leads
               WHERE site = ? AND url IN (SELECT unnest(?::VARCHAR[]))""",
            [site, list(urls)],
        ).fetchall()
    return [link for (link,) in rows]


def unreached_pages(database: Path, site: str, run: str, resumed_since: datetime | None) -> list[str]:
    """The stored pages that neither the run with this key has read, nor the crawl that it has resumed."""
    with looking_up(database) as lookup:
        rows = lookup.rows(
            site,
            """SELECT site, url FROM _melva.pages ANTI JOIN (FROM _melva.runs WHERE key = $run) USING (run_id)
               WHERE site IN $keys AND (fetched_at >= $since::TIMESTAMP) IS NOT TRUE ORDER BY url""",
            run=run,
            since=resumed_since,
        )
    return [url for (url,) in rows]


def stored_decisions(lookup: Lookup[str], site: str, corrections: Collection[str]) -> dict[str, Decision]:
    """The site's decisions, without those of corrections that have been withdrawn."""
    rows = lookup.rows(site, "SELECT site, template, decision FROM _melva.decisions WHERE site IN $keys")
    decisions = ((template, Decision.from_json(text)) for template, text in rows)
    return {key: each for key, each in decisions if not each.correction or each.correction in corrections}


def decide(database: Path, site: str, corrections: Collection[str]) -> tuple[dict[str, Decision], list[str]]:
    """The consensus of all the site's stored tables, and the pages that were read otherwise."""
    every = "SELECT site, url, signature FROM _melva.signatures WHERE site IN $keys"
    voters = f"""{every} QUALIFY claims
                 OR dense_rank() OVER (PARTITION BY site, template, content = '' ORDER BY content)
                    <= {MOST_VOTERS}"""
    with looking_up(database) as lookup:
        stored = stored_decisions(lookup, site, corrections)
        corrected = {key: decision for key, decision in stored.items() if decision.correction}
        decisions = consensus((each for _, each in _signatures(lookup.stream(site, voters))), corrected)
        signatures = _signatures(lookup.stream(site, every))
        overturned = {url for url, signature in signatures if is_overturned(signature, decisions)}
    return decisions, sorted(overturned)


def _signatures(rows: Iterable[Row]) -> Iterator[tuple[str, Signature]]:
    return ((url, Signature.from_json(text)) for url, text in rows)
