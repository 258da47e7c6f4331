"""How a page is known to be the same as before."""

from hashlib import sha256

from melva_core.document.page import Page


def content_hash(page: Page) -> str:
    """A digest of all that extraction reads."""
    snapshot = (page.snapshot or "").encode(errors="surrogatepass")
    parts = [page.body, snapshot, (page.content_type or "").encode(), *(css for _, css in page.stylesheets)]
    # Only the headers that it has, so that the digests of stored pages stay valid.
    parts += (
        header.encode() for header in (page.content_language, page.next_link, page.paging_headers) if header
    )
    return sha256("".join(sha256(part).hexdigest() for part in parts).encode()).hexdigest()
