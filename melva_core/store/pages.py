"""Stored pages, read back so that extraction can be repeated without fetching."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core import limits
from melva_core.document.page import Page
from melva_core.store.connection import reading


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
    with reading(database) as connection:
        rows = connection.execute(
            """SELECT url FROM _melva.pages
               ANTI JOIN (FROM _melva.extractions WHERE extractor = ? AND version = ?)
                   USING (site, url, content_hash)
               WHERE site = ? ORDER BY url""",
            [extractor, version, site],
        ).fetchall()
    return [url for (url,) in rows]


def stored_pages(database: Path, site: str, urls: Sequence[str] | None = None) -> Iterator[Page]:
    """A site's pages, or those at `urls`. The database is closed between batches, so the caller may write."""
    urls = stored_urls(database, site) if urls is None else urls
    for start in range(0, len(urls), limits.MAX_BATCH_PAGES):
        with reading(database) as connection:
            batch = _pages_at(connection, site, urls[start : start + limits.MAX_BATCH_PAGES])
        yield from batch


def _pages_at(connection: DuckDBPyConnection, site: str, urls: Sequence[str]) -> Iterator[Page]:
    """The pages, each decompressed only when it is taken."""
    rows = connection.execute(
        """SELECT url, content_type, content_language, body_hash, snapshot_hash, stylesheets
           FROM _melva.pages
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
    packed = {name: (zstd, size) for name, zstd, size in blobs}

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
        )
        for url, content_type, language, body, snapshot, sheets in rows
    )
