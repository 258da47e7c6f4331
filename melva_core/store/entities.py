"""Which stored pages are each about one thing, by their items and by the records that link to them."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from melva_core.crawl.urls import page_url
from melva_core.extract.records import ListRecord, list_record
from melva_core.extract.triples.entity_pages import EntityPages
from melva_core.store.connection import looking_up, reading_despite_lock, writing
from melva_core.store.lookup import Lookup
from melva_core.store.patterns import corrections_of

FEWEST_PAGES = 3  # Fewer have no template to learn.
_SURVEY = "labels"  # An extractor that gives no rows, so that a page is due for it when it has changed.
_CARDS = "FROM _melva.rows WHERE layout = 'list' AND valid_to IS NULL AND key IS NOT NULL"


class StoredEntities(NamedTuple):
    urls: list[str]
    types: tuple[str, ...]  # Of their items.


def site_entities(database: Path, site: str) -> StoredEntities:
    """Those of a kind that it has several of. A site of tables alone, or of unrelated pages, has none.

    Failing that, they are the pages on which a person's own fields match.
    """
    with looking_up(database) as lookup:
        rows = lookup.rows(
            site,
            """SELECT site, url, type, has_list IS TRUE, has_table IS TRUE, is_followed IS TRUE
               FROM (FROM _melva.pages WHERE site IN $keys) LEFT JOIN _melva.items USING (site, url)
               LEFT JOIN (SELECT site, url, bool_or(extractor = 'lists') AS has_list,
                                 bool_or(extractor = 'tables') AS has_table
                          FROM _melva.record_sets WHERE site IN $keys GROUP BY ALL) USING (site, url)
               LEFT JOIN (SELECT DISTINCT site, url, true AS is_followed FROM _melva.followed
                          WHERE site IN $keys AND page_number IS NULL) USING (site, url)
               ORDER BY url""",
        )
        on_cards = set(_pages_of_cards(lookup, site).values())
        corrections = corrections_of(lookup, site)
        query = """SELECT site, url FROM _melva.own_matches
                   WHERE site IN $keys AND extractor = 'items' AND found > 0"""
        with_own = {url for (url,) in lookup.rows(site, query)}
    allowed = EntityPages(corrections)
    rows = [row for row in rows if row[0] in allowed]
    if corrections.entities:
        return StoredEntities(
            [url for url, *_ in rows], tuple(sorted({kind for _, kind, *_ in rows if kind}))
        )
    linked = {
        url: kind
        for url, kind, has_list, _, is_followed in rows
        if (is_followed or url in on_cards) and (kind or not has_list)
    }
    if len(linked) < 2:
        linked = {}
    counts, of_linked = Counter(kind for _, kind, *_ in rows), Counter(linked.values())
    types = {kind for kind in counts if counts[kind] >= FEWEST_PAGES or 2 * of_linked[kind] > len(linked)}
    if len(counts) == 1 and ("Product" in counts or not any(has_table for *_, has_table, _ in rows)):
        types |= counts.keys()  # The user has named just these pages.
    types.discard(None)
    urls = [url for url, kind, *_ in rows if kind in types or (url in linked and kind in (None, "Thing"))]
    if not types and (kinds := {url: kind or "Thing" for url, kind, *_ in rows if url in with_own}):
        return StoredEntities(sorted({*urls, *kinds}), tuple(sorted(set(kinds.values()))))
    return StoredEntities(urls, tuple(sorted(types)))


class Survey(NamedTuple):
    """The pages that have triples, by whether they have changed since they were searched for labels."""

    changed: list[str]  # In no order.
    others: list[str]  # Those whose triples changed last come first.


def pages_to_survey(database: Path, site: str) -> Survey:
    """A site whose patterns are broken has none."""
    with reading_despite_lock(database, migrated=True) as connection:
        rows = connection.execute(
            f"""SELECT url, seen IS NULL AS changed
                FROM _melva.extractions SEMI JOIN _melva.record_sets USING (site, url, extractor)
                LEFT JOIN (SELECT site, url, content_hash, true AS seen FROM _melva.extractions
                           WHERE extractor = '{_SURVEY}') USING (site, url, content_hash)
                WHERE site = ? AND extractor = 'triples'
                    AND site IN (SELECT name FROM _melva.sites WHERE stale IS NULL)
                ORDER BY if(changed, 0, changed_in) DESC, md5(url || content_hash)""",
            [site],
        ).fetchall()
    return Survey([url for url, changed in rows if changed], [url for url, changed in rows if not changed])


def mark_surveyed(database: Path, sites: Iterable[str], wait: float | None = None) -> None:
    """Notes that the sites' pages, as they now are, have no label that is new."""
    names = list(sites)
    with writing(database, wait) as connection:
        query = f"DELETE FROM _melva.extractions WHERE extractor = '{_SURVEY}' AND list_contains(?, site)"
        connection.execute(query, [names])
        connection.execute(
            f"""INSERT INTO _melva.extractions BY NAME
                SELECT site, url, content_hash, '{_SURVEY}' AS extractor, '' AS version
                FROM _melva.pages WHERE list_contains(?, site)""",
            [names],
        )


def was_read_by(database: Path, site: str, version: str) -> bool:
    """Whether a version of the extractor of items that ends so has read any of the site's pages."""
    with reading_despite_lock(database, migrated=True) as connection:
        query = "FROM _melva.extractions WHERE site = ? AND extractor = 'items' AND suffix(version, ?)"
        return bool(connection.execute(query, [site, version]).fetchone())


def item_keys(database: Path, site: str) -> list[str]:
    """Those that any of the site's items has."""
    with reading_despite_lock(database, migrated=True) as connection:
        query = "SELECT DISTINCT unnest(keys) FROM _melva.items WHERE site = ? ORDER BY ALL"
        return [key for (key,) in connection.execute(query, [site]).fetchall()]


def cards_of(database: Path, site: str, urls: Iterable[str]) -> dict[str, ListRecord]:
    """For each of these pages that a card links to, the first such card."""
    wanted = set(urls)
    with reading_despite_lock(database, migrated=True) as connection:
        pages = _pages_of_cards(Lookup.on(connection), site)
        rows = connection.execute(
            f"""SELECT key, [(f.name, f.text, f.cell) FOR f IN fields] {_CARDS}
                AND site = ? AND list_contains(?, key) ORDER BY length(url) DESC, url DESC, row_index DESC""",
            [site, [link for link, url in pages.items() if url in wanted] or [""]],
        ).fetchall()
    return {pages[link]: list_record(values) for link, values in rows}


def _pages_of_cards(lookup: Lookup[str], site: str) -> dict[str, str]:
    keys = lookup.rows(site, f"SELECT DISTINCT site, key {_CARDS} AND site IN $keys")
    return pages_of_links(lookup, site, (key for (key,) in keys))


def pages_of_links(lookup: Lookup[str], site: str, links: Iterable[str]) -> dict[str, str]:
    """The stored page that each link leads to, if it leads to one, whatever its spelling and redirects."""
    if not (links := list(links)):
        return {}
    known = lookup.rows(
        site,
        """SELECT site, url, url FROM _melva.pages WHERE site IN $keys UNION ALL
           SELECT site, url, page_url FROM _melva.addresses WHERE site IN $keys AND page_url IS NOT NULL""",
    )
    pages = dict(known)
    return {link: page for link in links if (page := pages.get(link) or pages.get(page_url(link)))}
