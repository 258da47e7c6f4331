"""Fetching pages and their style sheets, within limits of size and time."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from importlib.metadata import version

import httpx

from melva_core import limits
from melva_core.crawl.urls import page_url
from melva_core.errors import PageError, Problem
from melva_core.page.model import Page
from melva_core.sources.bodies import HTML_TYPES, decompressed, looks_like_html, media_type, read_bounded
from melva_core.sources.stylesheets import with_stylesheets

STAGE = "fetch"
USER_AGENT = f"Melva/{version('melva')}"
_UNDECLARED_TYPES = ("", "application/octet-stream", "text/plain")


def fetch_pages(site_name: str, urls: Iterable[str]) -> list[Page | Problem]:
    """Each URL's page, under the address that its redirects end at, or the reason why there is none."""
    return list(stream_pages(site_name, urls))


def stream_pages(site_name: str, urls: Iterable[str]) -> Iterator[Page | Problem]:
    """As `fetch_pages`, one page at a time."""
    headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "gzip, deflate"}
    notices: list[Problem] = []
    seen: set[str] = set()
    with httpx.Client(headers=headers, timeout=limits.MAX_SILENCE_SECONDS) as client:

        @lru_cache(maxsize=10 * limits.MAX_STYLESHEETS)
        def load_stylesheet(url: str) -> bytes | None:
            try:
                return _get(client, url, ("text/css",), limits.MAX_STYLESHEET_BYTES)[1]
            except PageError as error:
                message = f"pages are read without this style sheet: {error}"
                notices.append(Problem(site_name, page_url(url), STAGE, message, failure=False))
                return None

        for url in urls:
            if page_url(url) in seen:
                continue
            try:
                page = _get_page(client, site_name, url)
            except PageError as error:
                yield Problem(site_name, page_url(url), STAGE, str(error))
            else:
                if page.url not in seen:
                    seen.add(page.url)
                    yield with_stylesheets(page, load_stylesheet)
                    yield from notices
                    notices.clear()
            seen.add(page_url(url))


def _get_page(client: httpx.Client, site_name: str, url: str) -> Page:
    response, body = _get(client, url, HTML_TYPES, limits.MAX_PAGE_BYTES)
    content_type = response.headers.get("Content-Type")
    if not body:
        raise PageError("the response is empty")
    if media_type(content_type) not in HTML_TYPES and not looks_like_html(body):
        raise PageError(f"the response is {media_type(content_type) or 'of no stated type'}, not text/html")
    return Page(site_name, page_url(str(response.url)), body, content_type, live=True)


def _get(client: httpx.Client, url: str, types: tuple[str, ...], limit: int) -> tuple[httpx.Response, bytes]:
    try:
        with closing(_follow_redirects(client, url, types)) as response:
            if not response.is_success:
                raise PageError(f"HTTP {response.status_code} {response.reason_phrase}".strip())
            kind = media_type(response.headers.get("Content-Type"))
            if kind not in types + _UNDECLARED_TYPES:
                raise PageError(f"the response is {kind}, not {types[0]}")
            chunks = decompressed(_in_time(response.iter_raw()), response.headers.get("Content-Encoding"))
            return response, read_bounded(chunks, limit)
    except httpx.TimeoutException as error:
        raise PageError(f"no answer for {limits.MAX_SILENCE_SECONDS:g} s") from error
    except httpx.ConnectError as error:
        raise PageError(f"cannot connect: {error}") from error
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError) as error:
        raise PageError(f"not a valid http(s) URL: {error}") from error
    except httpx.HTTPError as error:
        raise PageError(f"the transfer failed: {str(error) or type(error).__name__}") from error


def _follow_redirects(client: httpx.Client, url: str, types: tuple[str, ...]) -> httpx.Response:
    # httpx could do this, but it would read the body of each redirect with no limit.
    request = client.build_request("GET", url, headers={"Accept": ",".join((*types, "*/*;q=0.1"))})
    for _ in range(limits.MAX_REDIRECTS + 1):
        response = client.send(request, stream=True)
        if response.next_request is None:
            return response
        response.close()
        request = response.next_request
    raise PageError(f"more than {limits.MAX_REDIRECTS} redirects")


def _in_time(chunks: Iterable[bytes]) -> Iterator[bytes]:
    deadline = time.monotonic() + limits.MAX_FETCH_SECONDS
    for chunk in chunks:
        if time.monotonic() > deadline:
            raise PageError(f"still arriving after {limits.MAX_FETCH_SECONDS:g} s")
        yield chunk
