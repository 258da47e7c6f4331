"""Stored pages, read back so that extraction can be repeated without fetching."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core import limits
from melva_core.document.page import Page
from melva_core.store.connection import looking_up, reading, reading_despite_lock
from melva_core.store.package import Tables

_CONTENT = (
    "url",
    "content_type",
    "content_language",
    "next_link",
    "served_at",
    "paging_headers",
    "body_hash",
    "snapshot_hash",
    "stylesheets",
)


class StoredRow(NamedTuple):
    record_set: tuple[str, int]  # Its extractor and index.
    caption: str | None
    label: str | None
    columns: list[str]  # Of the values that it has, each as `extractor:column`.
    texts: list[str]


def stored_sites(database: Path) -> list[str]:
    """The sites that have a page."""
    with reading(database) as connection:
        return [
            site for (site,) in connection.execute("SELECT DISTINCT site FROM pages ORDER BY 1").fetchall()
        ]


def stored_urls(database: Path, site: str) -> list[str]:
    with reading(database) as connection:
        rows = connection.execute("SELECT url FROM pages WHERE site = ? ORDER BY url", [site]).fetchall()
    return [url for (url,) in rows]


def due_urls(database: Path, site: str, extractor: str, version: str) -> list[str]:
    """The pages that this version of an extractor has not read as they now are."""
    with looking_up(database) as lookup:
        rows = lookup.rows(
            site,
            """SELECT site, url FROM _melva.pages
               ANTI JOIN (FROM _melva.extractions WHERE extractor = $extractor AND version = $version)
                   USING (site, url, content_hash)
               WHERE site IN $keys ORDER BY url""",
            extractor=extractor,
            version=version,
        )
    return [url for (url,) in rows]


def stored_pages(database: Path, site: str, urls: Sequence[str] | None = None) -> Iterator[Page]:
    """A site's pages, or those at `urls`. The database is closed between batches, so the caller may write."""
    urls = stored_urls(database, site) if urls is None else urls
    for start in range(0, len(urls), limits.MAX_BATCH_PAGES):
        with reading(database) as connection:
            batch = pages_at(connection, site, urls[start : start + limits.MAX_BATCH_PAGES])
        yield from batch


def urls_with_triples(database: Path, site: str, objects: Sequence[str], most: int) -> list[str]:
    """Some of the pages that have triples. Those that have ever had one of `objects` come first."""
    with reading(database) as connection:
        rows = connection.execute(
            """SELECT url FROM triples_history SEMI JOIN pages USING (site, url) WHERE site = ? GROUP BY url
               ORDER BY bool_or(list_contains(?::VARCHAR[], object)) DESC, url LIMIT ?""",
            [site, list(objects), most],
        ).fetchall()
    return [url for (url,) in rows]


def pages_with_rows(database: Path, site: str, urls: Sequence[str]) -> Iterator[tuple[Page, list[StoredRow]]]:
    """The pages at `urls`, each with its current rows, even while another program has the database open."""
    for start in range(0, len(urls), limits.MAX_BATCH_PAGES):
        batch = list(urls[start : start + limits.MAX_BATCH_PAGES])
        with reading_despite_lock(database, migrated=True) as connection:
            pages = pages_at(connection, site, batch)
            found = connection.execute(
                """SELECT url, extractor, set_index, caption, label,
                          [extractor || ':' || f.name FOR f IN fields IF f.text IS NOT NULL],
                          [f.text FOR f IN fields IF f.text IS NOT NULL]
                   FROM _melva.rows LEFT JOIN _melva.record_sets USING (site, url, extractor, set_index)
                   WHERE site = ? AND url IN (SELECT unnest(?::VARCHAR[])) AND valid_to IS NULL""",
                [site, batch],
            ).fetchall()
        rows = defaultdict(list)
        for url, extractor, index, *rest in found:
            rows[url].append(StoredRow((extractor, index), *rest))
        yield from ((page, rows[page.url]) for page in pages)


def packed_pages(tables: Tables) -> Iterator[Page]:
    """The pages of a load package."""
    if "pages" not in tables:
        return iter(())
    rows = [tuple(row.values()) for row in tables["pages"].select(_CONTENT).to_pylist()]
    blobs = {blob["hash"]: (blob["zstd"], blob["size"]) for blob in tables["blobs"].to_pylist()}
    return _unpacked(tables["pages"]["site"][0].as_py(), rows, blobs)


def pages_at(connection: DuckDBPyConnection, site: str, urls: Sequence[str]) -> Iterator[Page]:
    rows = connection.execute(
        f"""SELECT {", ".join(_CONTENT)} FROM _melva.pages
            WHERE site = ? AND url IN (SELECT unnest(?::VARCHAR[])) ORDER BY url""",
        [site, list(urls)],
    ).fetchall()
    hashes = {
        name
        for *_, body, snapshot, sheets in rows
        for name in (body, snapshot, *(sheet["hash"] for sheet in sheets))
        if name is not None
    }
    blobs = connection.execute(
        "SELECT hash, zstd, size FROM _melva.blobs WHERE hash IN (SELECT unnest(?::VARCHAR[]))",
        [list(hashes)],
    ).fetchall()
    return _unpacked(site, rows, {name: (zstd, size) for name, zstd, size in blobs})


def _unpacked(
    site: str, rows: list[tuple[Any, ...]], packed: Mapping[str, tuple[bytes, int]]
) -> Iterator[Page]:
    """The pages, each decompressed only when it is taken."""

    def content(name: str) -> bytes:
        data: bytes = pa.decompress(*packed[name], codec="zstd", asbytes=True)
        return data

    stylesheet = cache(content)  # Pages share these, in memory and on their way to a worker.
    return (
        Page(
            site,
            url,
            content(body),
            content_type,
            stylesheets=tuple((sheet["url"], stylesheet(sheet["hash"])) for sheet in sheets),
            snapshot=None if snapshot is None else content(snapshot).decode(errors="surrogatepass"),
            content_language=language,
            next_link=next_link,
            served_at=served_at,
            paging_headers=paging,
        )
        for url, content_type, language, next_link, served_at, paging, body, snapshot, sheets in rows
    )
