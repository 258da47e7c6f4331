"""Stored pages, read back so that extraction can be repeated without fetching."""

from collections.abc import Iterator
from pathlib import Path

from duckdb import DuckDBPyConnection

from melva_core import limits
from melva_core.page.model import Page
from melva_core.store.blobs import decompress
from melva_core.store.connection import reading


def stored_pages(database: Path, site: str, batch_size: int = limits.MAX_BATCH_PAGES) -> Iterator[list[Page]]:
    """A site's pages in order of address. The database is closed between batches, so the caller may land."""
    after = ""
    while True:
        with reading(database) as connection:
            batch = _pages_after(connection, site, after, batch_size)
        if not batch:
            return
        yield batch
        after = batch[-1].url


def _pages_after(connection: DuckDBPyConnection, site: str, after: str, count: int) -> list[Page]:
    rows = connection.execute(
        """SELECT url, content_type, body_hash, snapshot_hash, stylesheets FROM _melva.pages
           WHERE site = ? AND url > ? ORDER BY url LIMIT ?""",
        [site, after, count],
    ).fetchall()
    hashes = {
        name
        for _, _, body, snapshot, sheets in rows
        for name in (body, snapshot, *(sheet["hash"] for sheet in sheets))
        if name is not None
    }
    blobs = connection.execute(
        "SELECT hash, zstd, size FROM _melva.blobs WHERE hash IN (SELECT unnest(?::VARCHAR[]))",
        [list(hashes)],
    ).fetchall()
    contents = {name: decompress(zstd, size) for name, zstd, size in blobs}
    return [
        Page(
            site,
            url,
            contents[body],
            content_type,
            stylesheets=tuple((sheet["url"], contents[sheet["hash"]]) for sheet in sheets),
            snapshot=None if snapshot is None else contents[snapshot].decode(errors="surrogatepass"),
        )
        for url, content_type, body, snapshot, sheets in rows
    ]
