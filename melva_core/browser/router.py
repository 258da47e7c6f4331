"""Serves a page's requests from its stored sheets, the files beside it or the crawler."""

import asyncio
import json
import mimetypes
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from playwright.async_api import Request, Route

from melva_core.browser.cookies import PageCookies
from melva_core.browser.scripts import MAY_LEAVE
from melva_core.browser.subrequests import Exchange, Fetch, Reply, Subrequest, end_to_end
from melva_core.document.decode import decode_sheet, page_encoding
from melva_core.document.json_data import arrays_in, parse_json, stated_error, value_at
from melva_core.document.page import Page
from melva_core.document.urls import is_path, is_web
from melva_core.errors import PageError
from melva_core.limits import MAX_PAGE_BYTES

_HTML = "text/html; charset=utf-8"
_DATA = ("xhr", "fetch")
_WANTED = ("script", "stylesheet", *_DATA)
_ALLOW_ORIGIN = "access-control-allow-origin"
_MODULE_SYNTAX = re.compile(
    rb"""(?:^|[;}]|\*/)[ \t]*+(?:import(?:\s+\w|\s*[{*"'])|export(?:\s+\w|\s*[{*]))|\bimport\.meta\b""", re.M
)


class Router:
    def __init__(self, page: Page, html: str, fetch: Fetch, cookies: PageCookies) -> None:
        self._page, self._fetch, self._cookies = page, fetch, cookies
        self._html, self._moved = html, list[Reply]()
        self.is_live = page.live
        self.may_leave = False
        self.is_leaving = False  # It waits for the next document.
        self.is_blocked = False  # A block page came in place of a document or of its site's data.
        self.admits: Callable[[Subrequest], bool] | None = None  # With none, any request is made.
        self.documents = 0  # Those that the tab has been given.
        self.started = self._unanswered = 0
        self.failed_requests: list[str] = []  # Scripts and data that could not be loaded.
        self.refused: list[str] = []  # Those of them that were not admitted.
        self.exchanges: list[Exchange] = []  # Those that gave JSON, while there is room.
        self._room = MAX_PAGE_BYTES

    @property
    def pending(self) -> bool:
        return bool(self._unanswered or self._moved)

    def failure_since(self, known: int, *, is_harmless: bool = False) -> str | None:
        """A request that has failed after so many others. One that failed before without harm is a tracker's.

        So is any other host's, if the page has shown that it `is_harmless`.
        """
        harmless = {urlsplit(url)[:3] for url in self.failed_requests[:known]}
        for url in self.failed_requests[known:]:
            parts = urlsplit(url)
            is_own = parts.netloc == urlsplit(browser_url(self._page.url)).netloc
            if parts[:3] not in harmless and (is_own or not is_harmless):
                return parts._replace(query="", fragment="").geturl()  # A query may hold a secret.
        return None

    async def handle(self, route: Route) -> None:
        self._unanswered += 1
        try:
            await self._fulfill(route, route.request)
        finally:
            self._unanswered -= 1

    async def _fulfill(self, route: Route, request: Request) -> None:
        if request.is_navigation_request():
            await self._navigate(route, request)
            return
        if request.resource_type not in _WANTED:
            await route.abort()
            return
        self.started += 1
        reply = await self._reply(request)
        if request.resource_type != "stylesheet" and (reply is None or _has_failed(reply)):
            self.failed_requests.append(request.url)
        if reply is None:
            await route.abort()
            return
        # Playwright would otherwise let the page read any other origin's reply.
        headers = {_ALLOW_ORIGIN: "https://nobody.invalid"} | end_to_end(reply.headers)
        body = reply.body
        if request.resource_type == "stylesheet" and (origin := request.headers.get("origin")):
            # A stored sheet has lost its headers, and one that is `crossorigin` needs these.
            headers |= {_ALLOW_ORIGIN: origin, "access-control-allow-credentials": "true"}
        elif request.resource_type == "script":
            body = _forwarding_module(request, reply) or self._script_in_utf8(reply)
        await route.fulfill(status=reply.status, headers=headers, body=body)

    async def _navigate(self, route: Route, request: Request) -> None:
        if not self.documents:
            self.documents = 1
            await route.fulfill(content_type=_HTML, body=self._html)
            return
        is_wanted = self.may_leave and request.frame.parent_frame is None
        if not (is_wanted and (reply := await self._next_document(request))):
            await route.fulfill(status=204)  # "No Content" leaves the browser where it is.
            return
        kind, body = reply.headers.get("content-type", "text/html"), reply.body
        if unquote(reply.url) != unquote(request.url):  # Playwright routes no redirect.
            self._moved, target = [reply], json.dumps(reply.url).replace("<", "\\u003c")
            kind, body = _HTML, f"<script>{MAY_LEAVE} = true; location.replace({target})</script>".encode()
        async with request.frame.page.expect_event("framenavigated", timeout=0):
            await route.fulfill(content_type=kind, body=body)
        self.documents += 1

    async def _next_document(self, request: Request) -> Reply | None:
        self.started += 1
        if self._moved:
            return self._moved.pop()
        self.is_leaving = True
        reply = await self._reply(request)
        self.is_leaving = False
        if reply is None or reply.status >= 400:
            self.failed_requests.append(request.url)
        return reply if reply and reply.status < 400 and reply.body else None

    @cached_property
    def encoding(self) -> str:
        return page_encoding(self._page.body, self._page.content_type, self._page.url)

    def _script_in_utf8(self, reply: Reply) -> bytes:
        """A script that names no encoding has that of its page, which the browser is given in UTF-8."""
        is_declared = "charset" in reply.headers.get("content-type", "").lower()
        if is_declared or reply.body.startswith((b"\xff\xfe", b"\xfe\xff")) or _is_utf8(reply.body):
            return reply.body
        if self.encoding != "utf-8":
            return reply.body.decode(self.encoding, errors="replace").encode()
        # Saving a page can change its encoding and leave that of its scripts.
        return reply.body if self._page.live else decode_sheet(reply.body).encode()

    async def _reply(self, request: Request) -> Reply | None:
        saved = saved_reply(self._page, request.url, request.resource_type == "stylesheet")
        if saved or not self._page.live or not is_web(request.url):
            return saved
        subrequest = Subrequest(
            request.url,
            request.method,
            request.headers,
            request.post_data_buffer,
            request.is_navigation_request(),
        )
        if self.admits and not self.admits(subrequest):
            self.refused.append(request.url)
            return None
        await self._cookies.synchronise()
        reply = await asyncio.to_thread(self._fetch, subrequest)
        await self._cookies.synchronise()
        if reply and reply.is_block and urlsplit(request.url).netloc == urlsplit(self._page.url).netloc:
            self.is_blocked |= request.resource_type in _DATA
        if reply and reply.is_block and subrequest.is_navigation:
            self.is_blocked = True
            return None
        # The browser sees no redirects, so it cannot tell that data came from another origin.
        moved = reply is not None and urlsplit(reply.url)[:2] != urlsplit(request.url)[:2]
        if reply and moved and request.resource_type in _DATA and _ALLOW_ORIGIN not in reply.headers:
            return None
        is_json = reply and request.resource_type in _DATA and reply.body.lstrip()[:1] in (b"{", b"[")
        if reply and is_json and reply.status == 200 and len(reply.body) <= self._room:
            self._room -= len(reply.body)
            self.exchanges.append(Exchange(subrequest, reply))
        return reply


def _has_failed(reply: Reply) -> bool:
    """Also with the status 200, if its JSON is malformed or only states an error."""
    if reply.status >= 400 or "json" not in reply.headers.get("content-type", "") or not reply.body:
        return reply.status >= 400
    try:
        data = parse_json(reply.body)
    except PageError:
        return True
    return stated_error(data) is not None and next(arrays_in(value_at(data, ("data",))), None) is None


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def _forwarding_module(request: Request, reply: Reply) -> bytes | None:
    """Stands for a module that was redirected, so that its imports are relative to where it really is."""
    is_moved = unquote(reply.url) != unquote(request.url)
    # Only its syntax tells a module from a classic script that is `crossorigin`.
    if not (is_moved and "origin" in request.headers and _MODULE_SYNTAX.search(reply.body)):
        return None
    url = json.dumps(reply.url)
    return f"import * as all from {url}; export * from {url}; export default all.default;".encode()


# No such host can exist (RFC 2606). Under a file: URL, a page could read any file.
_ORIGIN = "https://saved.invalid"


def browser_url(address: str) -> str:
    """The URL under which the browser loads a page or file."""
    if is_web(address):
        return address.partition("#")[0]
    return _ORIGIN + quote("/" + Path(address).absolute().as_posix().lstrip("/"), errors="surrogateescape")


def saved_reply(page: Page, url: str, is_sheet: bool) -> Reply | None:
    is_local = url.startswith(f"{_ORIGIN}/")
    if is_sheet:
        wanted = unquote(url.partition("?")[0] if is_local else url)
        for address, data in page.stylesheets:
            if data and unquote(browser_url(address)) == wanted:
                return _reply(url, "text/css", data)
    if not is_local or not is_path(page.url):
        return None
    try:
        return _file_reply(Path(page.url).absolute().parent, url)
    except (OSError, ValueError):
        return None  # To the page, a file that cannot be read is a file that is not there.


def _file_reply(folder: Path, url: str) -> Reply | None:
    path = unquote(urlsplit(url).path, errors="surrogateescape")
    # The second is for references from the site's root, as in "/app.js".
    for candidate in (Path(path), folder / path.lstrip("/")):
        file = candidate.resolve()
        if file.is_relative_to(folder.resolve()) and file.is_file() and file.stat().st_size <= MAX_PAGE_BYTES:
            return _reply(url, mimetypes.guess_type(candidate.name)[0] or "text/plain", file.read_bytes())
    return None


def _reply(url: str, media_type: str, data: bytes) -> Reply:
    if media_type.endswith("css"):  # It would take the page's encoding, which is now UTF-8.
        media_type, data = f"{media_type}; charset=utf-8", decode_sheet(data).encode()
    return Reply(url, 200, {"content-type": media_type}, data)
