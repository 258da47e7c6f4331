"""Answers every request that one page makes."""

import asyncio
from urllib.parse import urlsplit

from playwright.async_api import Request, Route

from melva_core.browser.saved_files import saved_reply
from melva_core.browser.subrequests import Fetch, Reply, Subrequest, end_to_end
from melva_core.document.page import Page
from melva_core.document.urls import is_web

_DATA = ("xhr", "fetch")
_WANTED = ("script", "stylesheet", *_DATA)
_ALLOW_ORIGIN = "access-control-allow-origin"


class Router:
    def __init__(self, page: Page, html: str, fetch: Fetch) -> None:
        self._page, self._fetch = page, fetch
        self._html: str | None = html
        self.pending = 0
        self.started = 0
        self.unanswered: list[str] = []  # Scripts and data that the page asked for in vain.

    async def handle(self, route: Route) -> None:
        self.pending += 1
        try:
            await self._answer(route, route.request)
        finally:
            self.pending -= 1

    async def _answer(self, route: Route, request: Request) -> None:
        if request.is_navigation_request():
            html, self._html = self._html, None
            # After the page itself, "No Content" leaves the browser where it is.
            await route.fulfill(
                status=200 if html else 204, content_type="text/html; charset=utf-8", body=html
            )
            return
        if request.resource_type not in _WANTED:
            await route.abort()
            return
        self.started += 1
        reply = await self._reply(request)
        if request.resource_type != "stylesheet" and (reply is None or reply.status >= 400):
            self.unanswered.append(request.url)
        if reply is None:
            await route.abort()
            return
        # Playwright would otherwise let the page read any other origin's reply.
        headers = {_ALLOW_ORIGIN: "https://nobody.invalid"} | end_to_end(reply.headers)
        await route.fulfill(status=reply.status, headers=headers, body=reply.body)

    async def _reply(self, request: Request) -> Reply | None:
        saved = saved_reply(self._page, request.url, request.resource_type == "stylesheet")
        if saved or not self._page.live or not is_web(request.url):
            return saved
        subrequest = Subrequest(request.url, request.method, request.headers, request.post_data_buffer)
        reply = await asyncio.to_thread(self._fetch, subrequest)
        # The browser sees no redirects, so it cannot tell that data came from another origin.
        moved = reply is not None and urlsplit(reply.url)[:2] != urlsplit(request.url)[:2]
        if reply and moved and request.resource_type in _DATA and _ALLOW_ORIGIN not in reply.headers:
            return None
        return reply
