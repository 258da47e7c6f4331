"""Reads the body of a page, style sheet or other resource, checking its type and size."""

import re
from collections.abc import Iterable

import httpx

from melva_core import limits
from melva_core.crawl.http.retries import TransientError
from melva_core.crawl.http.robots import Skipped
from melva_core.document.formats import format_of, stated_format
from melva_core.errors import PageError
from melva_core.sources.bodies import (
    GZIP_MAGIC,
    HTML_TYPES,
    decompressed,
    looks_like_html,
    media_type,
    read_bounded,
)

_UNDECLARED_TYPES = ("", "application/octet-stream", "text/plain")
_OF_DOWNLOADS = re.compile("octet-stream|download|zip|binary")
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
    _declared(head, HTML_TYPES)
    if head.status_code == 206:
        raise TransientError("the response is only a part of the page")
    body = _as_html(head, _whole(chunks))
    if (found := format_of(body, None, "page.html")) != "HTML":
        raise Skipped(f"the response is {found}, not text/html")
    return body


def read_source(head: httpx.Response, chunks: Iterable[bytes]) -> bytes:
    """A page, or JSON, CSV or Excel."""
    content_type, url = content_type_of(head), str(head.url)
    if head.status_code == 204:
        return b""
    if not (stated_format(content_type, url) or _OF_DOWNLOADS.search(content_type or "")):
        _declared(head, (*HTML_TYPES, "application/javascript", "text/javascript"))
    body = _whole(chunks)
    if body.startswith(GZIP_MAGIC):  # A file such as data.json.gz.
        body = _whole(decompressed([body], "gzip"))
    found = format_of(body, content_type, url)
    # Some APIs give a page of records the status 206. A part of JSON's bytes would not parse.
    if head.status_code == 206 and found != "JSON":
        raise TransientError("the response is only a part of the page")
    if found != "HTML":
        return body
    if stated_format(content_type, url) == "JSON":
        raise PageError("an HTML page came in the place of JSON")
    return _as_html(head, body)


def _whole(chunks: Iterable[bytes]) -> bytes:
    body = read_bounded(chunks, limits.MAX_PAGE_BYTES)
    if not body or body.isspace():
        raise PageError("the response is empty")
    return body


def _as_html(head: httpx.Response, body: bytes) -> bytes:
    kind = media_type(content_type_of(head))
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


def _declared(head: httpx.Response, types: tuple[str, ...]) -> None:
    kind = media_type(content_type_of(head))
    if kind not in types + _UNDECLARED_TYPES:
        raise Skipped(f"the response is {kind}, not {types[0]}")
