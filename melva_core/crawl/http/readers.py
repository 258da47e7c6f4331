"""Reads the body of a page, style sheet or other resource, checking its type and size."""

import re
from collections.abc import Iterable

import httpx

from melva_core import limits
from melva_core.crawl.http.retries import TransientError
from melva_core.crawl.http.robots import Skipped
from melva_core.errors import PageError
from melva_core.sources.bodies import HTML_TYPES, looks_like_html, media_type, read_bounded

_UNDECLARED_TYPES = ("", "application/octet-stream", "text/plain")
_NEXT_TYPE = re.compile(r",\s*(?=[\w*+.-]+/)")


def content_type_of(head: httpx.Response) -> str | None:
    """Of several, the last counts, but it keeps the charset of an earlier one like it (Fetch, 3.5)."""
    chosen = None
    for stated in _NEXT_TYPE.split(head.headers.get("content-type", "").strip(", ")):
        kind = media_type(stated)
        if kind not in ("", "*/*") and (kind != media_type(chosen) or "charset" in stated.lower()):
            chosen = stated
    return chosen


def read_page(head: httpx.Response, chunks: Iterable[bytes]) -> bytes:
    kind = _declared(head, HTML_TYPES)
    if head.status_code == 206:
        raise TransientError("the response is only a part of the page")
    body = read_bounded(chunks, limits.MAX_PAGE_BYTES)
    if not body or body.isspace():
        raise PageError("the response is empty")
    if kind not in HTML_TYPES and not looks_like_html(body):
        raise Skipped(f"the response is {kind or 'of no stated type'}, not text/html")
    # With no stated length, a broken connection looks like the end. Only the page itself can tell.
    if not any(name in head.headers for name in ("content-length", "transfer-encoding", "content-encoding")):
        html = body.lower()
        if html.rfind(b"<table") > max(html.rfind(end) for end in (b"</table", b"</body", b"</html")):
            raise TransientError("the transfer failed: the page ends in the middle of a table")
    return body


def read_sheet(head: httpx.Response, chunks: Iterable[bytes]) -> bytes:
    _declared(head, ("text/css",))
    return read_bounded(chunks, limits.MAX_STYLESHEET_BYTES)


def read_anything(_: httpx.Response, chunks: Iterable[bytes]) -> bytes:
    return read_bounded(chunks, limits.MAX_PAGE_BYTES)


def _declared(head: httpx.Response, types: tuple[str, ...]) -> str:
    kind = media_type(content_type_of(head))
    if kind not in types + _UNDECLARED_TYPES:
        raise Skipped(f"the response is {kind}, not {types[0]}")
    return kind
