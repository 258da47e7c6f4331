"""A site's stored list templates, and the pages that were not read by them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from melva_core.extract.lists.templates import SITE_CARDS, ListSignature, ListTemplate, consensus
from melva_core.store.connection import looking_up, reading
from melva_core.store.lookup import Lookup, Row

_SETTLED_VOTERS = 12  # Of each template. They are there to show which texts never vary, and recent records.
_IN_ORDER = "ORDER BY length(url), url"


def stored_templates(lookup: Lookup[str], site: str) -> list[ListTemplate]:
    query = "SELECT site, template FROM _melva.list_templates WHERE site IN $keys ORDER BY position"
    return [ListTemplate.from_json(text) for (text,) in lookup.rows(site, query)]


def load_templates(database: Path, site: str) -> list[ListTemplate]:
    with looking_up(database) as lookup:
        return stored_templates(lookup, site)


def decide_lists(database: Path, site: str, known: Sequence[ListTemplate]) -> list[ListTemplate] | None:
    """The consensus of the site's stored lists. None if no list has been read since the last one."""
    with looking_up(database) as lookup:
        unsettled = "SELECT DISTINCT site FROM _melva.list_signatures WHERE site IN $keys AND NOT settled"
        if not lookup.rows(site, unsettled):
            return None
        # Once like lists have filled the sample, more of them add nothing to it.
        rows = lookup.stream(
            site,
            f"""WITH voters AS (
                    SELECT rowid AS id, site, url, claims, likeness, cards FROM _melva.list_signatures
                    WHERE site IN $keys
                    QUALIFY claims OR NOT settled
                        OR row_number() OVER (PARTITION BY site, template {_IN_ORDER}) <= {_SETTLED_VOTERS})
                SELECT site, coalesce(listing, url), size, zstd FROM _melva.list_signatures s
                LEFT JOIN (SELECT site, url, min(listing) AS listing FROM _melva.followed
                           WHERE site IN $keys AND page_number IS NOT NULL GROUP BY ALL) USING (site, url)
                WHERE s.rowid IN (
                    SELECT id FROM voters WINDOW earlier AS (
                        PARTITION BY site, likeness {_IN_ORDER}
                        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
                    QUALIFY claims OR count(*) OVER earlier < 2 OR sum(cards) OVER earlier < {SITE_CARDS})
                {_IN_ORDER}, s.rowid""",
        )
        signatures = _signatures(rows)
        return consensus(
            (replace(each, addresses=(*each.addresses, first)) for first, each in signatures), known
        )


def overturned_lists(
    database: Path, site: str, templates: Sequence[ListTemplate], known: Sequence[ListTemplate]
) -> set[str]:
    """The pages with a list that the templates read otherwise. Settled ones agree with the `known`."""
    readings = {each.reading for each in known}
    changed = tuple(each.name for each in templates if each.reading not in readings)
    doubted = """(SELECT rowid AS id, likeness || reading AS kind, * FROM _melva.list_signatures
                  WHERE site IN $keys AND (NOT settled OR list_contains($changed::VARCHAR[], template)))"""
    with looking_up(database) as lookup:
        # Reading a signature takes a millisecond, so one answers for all that were read in the same way.
        rows = lookup.stream(
            site,
            f"""SELECT site, kind, size, zstd FROM {doubted}
                WHERE id IN (SELECT min(id) FROM {doubted} GROUP BY site, kind HAVING count(*) > 1)""",
            changed=changed,
        )
        agreeing = tuple(kind for kind, first in _signatures(rows) if first.is_read_as(templates))
        rows = lookup.stream(
            site,
            f"""SELECT site, url, size, zstd FROM {doubted}
                WHERE kind NOT IN (SELECT unnest($agreeing::VARCHAR[]))""",
            changed=changed,
            agreeing=agreeing,
        )
        return {url for url, signature in _signatures(rows) if signature.is_overturned(templates)}


def templates_by_page(database: Path, site: str) -> dict[str, list[str]]:
    """By URL, the names of the templates of a page's lists."""
    with reading(database) as connection:
        query = "SELECT url, list(template) FROM _melva.list_signatures WHERE site = ? GROUP BY url"
        return dict(connection.execute(query, [site]).fetchall())


def _signatures(rows: Iterable[Row]) -> Iterator[tuple[str, ListSignature]]:
    for key, size, zstd in rows:
        yield key, ListSignature.from_json(pa.decompress(zstd, size, codec="zstd", asbytes=True).decode())
