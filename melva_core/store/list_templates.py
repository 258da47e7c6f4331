"""A site's stored list templates, and the pages that were not read by them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.extract.lists.templates import SITE_CARDS, ListSignature, ListTemplate, consensus
from melva_core.store.connection import reading

_SETTLED_VOTERS = 12  # Of each template. They are there to show which texts never vary, and recent records.
_IN_ORDER = "ORDER BY length(url), url"


def stored_templates(connection: DuckDBPyConnection, site: str) -> list[ListTemplate]:
    query = "SELECT template FROM _melva.list_templates WHERE site = ? ORDER BY position"
    return [ListTemplate.from_json(text) for (text,) in connection.execute(query, [site]).fetchall()]


def load_templates(database: Path, site: str) -> list[ListTemplate]:
    with reading(database) as connection:
        return stored_templates(connection, site)


def decide_lists(database: Path, site: str, known: Sequence[ListTemplate]) -> list[ListTemplate] | None:
    """The consensus of the site's stored lists. None if no list has been read since the last one."""
    with reading(database) as connection:
        if not connection.execute(
            "FROM _melva.list_signatures WHERE site = ? AND NOT settled LIMIT 1", [site]
        ).fetchall():
            return None
        # Once like lists have filled the sample, more of them add nothing to it.
        connection.execute(
            f"""WITH voters AS (
                    SELECT rowid AS id, url, claims, likeness, cards FROM _melva.list_signatures
                    WHERE site = $1
                    QUALIFY claims OR NOT settled
                        OR row_number() OVER (PARTITION BY template {_IN_ORDER}) <= {_SETTLED_VOTERS})
                SELECT coalesce(listing, url), size, zstd FROM _melva.list_signatures s
                LEFT JOIN (SELECT url, min(listing) AS listing FROM _melva.followed
                           WHERE site = $1 AND page_number IS NOT NULL GROUP BY url) USING (url)
                WHERE s.rowid IN (
                    SELECT id FROM voters WINDOW earlier AS (
                        PARTITION BY likeness {_IN_ORDER} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
                    QUALIFY claims OR count(*) OVER earlier < 2 OR sum(cards) OVER earlier < {SITE_CARDS})
                {_IN_ORDER}""",
            [site],
        )
        signatures = _signatures(connection)
        return consensus(
            (replace(each, addresses=(*each.addresses, first)) for first, each in signatures), known
        )


def overturned_lists(
    database: Path, site: str, templates: Sequence[ListTemplate], known: Sequence[ListTemplate]
) -> set[str]:
    """The pages with a list that the templates read otherwise. Settled ones agree with the `known`."""
    readings = {each.reading for each in known}
    changed = [each.name for each in templates if each.reading not in readings]
    doubted = """(SELECT rowid AS id, likeness || reading AS kind, * FROM _melva.list_signatures
                  WHERE site = $1 AND (NOT settled OR list_contains($2::VARCHAR[], template)))"""
    with reading(database) as connection:
        # Reading a signature takes a millisecond, so one answers for all that were read in the same way.
        connection.execute(
            f"""SELECT kind, size, zstd FROM {doubted}
                WHERE id IN (SELECT min(id) FROM {doubted} GROUP BY kind HAVING count(*) > 1)""",
            [site, changed],
        )
        agreeing = [kind for kind, first in _signatures(connection) if first.is_read_as(templates)]
        connection.execute(
            f"SELECT url, size, zstd FROM {doubted} WHERE kind NOT IN (SELECT unnest($3::VARCHAR[]))",
            [site, changed, agreeing],
        )
        return {url for url, signature in _signatures(connection) if signature.is_overturned(templates)}


def templates_by_page(database: Path, site: str) -> dict[str, list[str]]:
    """By URL, the names of the templates of a page's lists."""
    with reading(database) as connection:
        query = "SELECT url, list(template) FROM _melva.list_signatures WHERE site = ? GROUP BY url"
        return dict(connection.execute(query, [site]).fetchall())


def _signatures(connection: DuckDBPyConnection) -> Iterator[tuple[str, ListSignature]]:
    while rows := connection.fetchmany(64):
        for key, size, zstd in rows:
            yield key, ListSignature.from_json(pa.decompress(zstd, size, codec="zstd", asbytes=True).decode())
