"""The crawler: what became of each page that was asked for."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Literal, Self

import httpcore

from melva_core import limits
from melva_core.browser.subrequests import Reply, Subrequest, end_to_end
from melva_core.crawl.blocks import is_block_page
from melva_core.crawl.canonical import claimed_url, text_digest
from melva_core.crawl.http.access import Access
from melva_core.crawl.http.cache import cache_of
from melva_core.crawl.http.client import HttpClient, HttpRequest, HttpResponse
from melva_core.crawl.http.readers import read_anything, read_page
from melva_core.crawl.http.retries import Transient
from melva_core.crawl.http.robots import Unwanted
from melva_core.crawl.http.transport import Transport
from melva_core.crawl.request import RateLimiter, Request, Response
from melva_core.crawl.scope import Scope
from melva_core.crawl.sitemaps import listed_urls
from melva_core.crawl.stylesheets import Sheets
from melva_core.crawl.urls import page_url, site_of
from melva_core.document.page import Page
from melva_core.errors import PageError, Problem
from melva_core.sources.bodies import media_type

STAGE = "fetch"
_ACCEPT_PAGE = {"accept": "text/html,application/xhtml+xml,*/*;q=0.1"}


class Crawler:
    """Crawlers of one process with the same `cache_key` share robots.txt, style sheets and scripts."""

    def __init__(
        self,
        site_name: str,
        access: Access,
        limiter: RateLimiter,
        cache_key: str,
        *,
        network: httpcore.NetworkBackend | None = None,
    ) -> None:
        self._site, self._access = site_name, access
        self._scope = Scope(access.start_urls, access.settings)
        self._memory = cache_of(site_name, cache_key)
        self._session = HttpClient(access, limiter, self._memory, Transport(access, network))
        self._sheets = Sheets(self._session, self._memory)
        self._threads = ThreadPoolExecutor(limits.FETCH_THREADS, thread_name_prefix="melva-fetch")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._session.close()

    def fetch(self, visits: Sequence[Request]) -> list[Response]:
        """In order. A page's `problem`, if it has one, is a notice of style sheets that it lacks."""
        if len(visits) == 1:  # In the caller's thread, Ctrl-C can interrupt it.
            return [self._visit(visits[0])]
        return list(self._threads.map(self._visit, visits))

    def subrequest(self, request: Subrequest) -> Reply | None:
        """The `fetch` of `render_pages`."""
        if request.method != "GET":
            return self._relay(request)
        if sheet := self._memory.sheets.get(request.url, lambda: None, keep=lambda _: False):
            return Reply(request.url, 200, {"content-type": "text/css"}, sheet)
        return self._memory.scripts.get(request.url, partial(self._relay, request), keep=_is_static)

    def sitemap_urls(self, start_urls: Sequence[str]) -> tuple[list[str], list[Problem]]:
        """Pages of the same site, before include and exclude. The problems are notices."""
        urls, faults = listed_urls(self._session, start_urls)
        return urls, [self._problem(url, cause, failure=False) for url, cause in faults]

    def _visit(self, visit: Request) -> Response:
        validators = {"if-none-match": visit.etag, "if-modified-since": visit.last_modified}
        conditions = {name: value for name, value in validators.items() if value and value.isascii()}
        try:
            return self._outcome(
                visit, self._session.send(HttpRequest(visit.url, read_page, _ACCEPT_PAGE | conditions))
            )
        except Unwanted as error:
            return self._without_page(visit, "skipped", str(error))
        except PageError as error:
            status = error.status if isinstance(error, Transient) else None
            return self._without_page(visit, "failed", str(error), status)

    def _outcome(self, visit: Request, answer: HttpResponse) -> Response:
        head, status = answer.head, answer.head.status_code
        asked, url = page_url(visit.url), page_url(str(head.url))
        etag, modified = head.headers.get("etag"), head.headers.get("last-modified")
        if status == 304 and any(name.startswith("if-") for name in head.request.headers):
            return Response(
                visit.url, "unchanged", status, None, etag or visit.etag, modified or visit.last_modified
            )
        if is_block_page(head, answer.body):
            cause = f"{answer.status_line}: a block or challenge page came instead of the content"
            return self._without_page(visit, "failed", cause, status)
        is_away = site_of(url) != site_of(asked) and not self._scope.allows(url)
        if is_away and asked not in self._access.start_urls:
            return self._without_page(visit, "skipped", f"it redirects to another site: {url}", status)
        if not head.is_success:
            return self._without_page(
                visit, "gone" if status in (404, 410) else "failed", answer.status_line, status
            )
        page, missing = self._sheets.attach(
            Page(self._site, url, answer.body, head.headers.get("content-type"), live=True)
        )
        if self._sheets.are_delayed_for(page):
            etag = modified = None  # Else a 304 would keep it without its styles for ever.
        notice = self._problem(*missing, failure=False) if missing else None
        return Response(visit.url, "page", status, self._under_canonical(page), etag, modified, notice)

    def _under_canonical(self, page: Page) -> Page:
        """Many sites name the wrong page, so the claim holds only if that page has the same text."""
        url = claimed_url(page)
        if url is None or not self._scope.allows(url):
            return page
        if self._memory.texts.get(url, partial(self._text_at, url)) != text_digest(page.body):
            return page
        # Relative links to style sheets must still find them from the new address.
        return self._sheets.attach(replace(page, url=url, stylesheets=()))[0]

    def _text_at(self, url: str) -> bytes | None:
        try:
            head, body = self._session.send(HttpRequest(url, read_page, _ACCEPT_PAGE))
        except PageError:
            return None  # The page keeps its own address.
        return text_digest(body) if head.is_success and page_url(str(head.url)) == url else None

    def _relay(self, request: Subrequest) -> Reply | None:
        ask = HttpRequest(
            request.url, read_anything, end_to_end(request.headers), request.method, request.body
        )
        try:
            head, body = self._session.send(ask)
        except PageError:
            return None  # The page sees a failed request, and the renderer reports it.
        # Cookies stay with the session, where no script can read them and send them elsewhere.
        headers = {name: value for name, value in head.headers.items() if name != "set-cookie"}
        return Reply(str(head.url), head.status_code, headers, body)

    def _without_page(
        self,
        visit: Request,
        kind: Literal["gone", "failed", "skipped"],
        cause: str,
        status: int | None = None,
    ) -> Response:
        return Response(
            visit.url, kind, status, problem=self._problem(visit.url, cause, failure=kind != "skipped")
        )

    def _problem(self, url: str, message: str, *, failure: bool) -> Problem:
        return Problem(self._site, page_url(url), STAGE, self._access.redacted(message), failure)


def _is_static(reply: Reply | None) -> bool:
    """Scripts and sheets are the same for every page. Data may not be."""
    if reply is None or reply.status != 200:
        return False
    return media_type(reply.headers.get("content-type")).endswith(("javascript", "css"))
