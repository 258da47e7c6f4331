"""Fetches pages with their style sheets, and classifies each response."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal, Self

import httpcore

from melva_core import limits
from melva_core.browser.subrequests import Reply, Subrequest, end_to_end
from melva_core.crawl.blocks import is_block_page
from melva_core.crawl.http.access import Access
from melva_core.crawl.http.cache import cache_of
from melva_core.crawl.http.client import HttpClient, HttpRequest, HttpResponse
from melva_core.crawl.http.readers import read_anything, read_page
from melva_core.crawl.http.retries import TransientError
from melva_core.crawl.http.robots import Skipped
from melva_core.crawl.http.transport import Transport
from melva_core.crawl.links import canonical_url, text_digest
from melva_core.crawl.request import RateLimiter, Request, Response
from melva_core.crawl.scope import Scope
from melva_core.crawl.sitemaps import listed_urls
from melva_core.crawl.stylesheets import StylesheetLoader
from melva_core.crawl.urls import page_url, site_of
from melva_core.document.page import Page
from melva_core.errors import PageError, Problem, problem_of

STAGE = "fetch"
_ACCEPT_PAGE = {"accept": "text/html,application/xhtml+xml,*/*;q=0.1"}


class Crawler:
    """Fetches one site's pages.

    Crawlers of one process with the same `cache_key` share robots.txt, style sheets and scripts.
    """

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
        self._cache = cache_of(site_name, cache_key)
        self._client = HttpClient(access, limiter, self._cache, Transport(access, network))
        self._sheets = StylesheetLoader(self._client, self._cache)
        self._threads = ThreadPoolExecutor(limits.FETCH_THREADS, thread_name_prefix="melva-fetch")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._client.close()

    def fetch(self, requests: Sequence[Request]) -> Iterator[Response]:
        """The responses, in order. Take them all before the crawler is closed.

        Threads download ahead, but a page is parsed only when its response is taken, so a caller that
        releases each page holds one tree at a time.
        """
        if len(requests) == 1:  # In the caller's thread, Ctrl-C can interrupt it.
            return map(self._response, requests, [partial(self._download, requests[0])])
        downloads = [self._threads.submit(self._download, request).result for request in requests]
        return map(self._response, requests, downloads)

    def subrequest(self, request: Subrequest) -> Reply | None:
        """Makes a request for a page in the browser. Pass it as the `fetch` of a `Renderer`."""
        if request.method != "GET":
            return self._relay(request)
        if sheet := self._cache.sheets.peek(request.url):
            return Reply(request.url, 200, {"content-type": "text/css"}, sheet)
        return self._cache.scripts.get(request.url, partial(self._relay, request))

    def sitemap_urls(self, start_urls: Sequence[str]) -> tuple[list[str], list[Problem]]:
        """The site's URLs in its sitemaps, before include and exclude, and notices of unread sitemaps."""
        urls, errors = listed_urls(self._client, start_urls)
        return urls, [self._problem(url, cause, failure=False) for url, cause in errors]

    def _download(self, request: Request) -> HttpResponse:
        validators = {"if-none-match": request.etag, "if-modified-since": request.last_modified}
        conditions = {name: value for name, value in validators.items() if value and value.isascii()}
        return self._client.send(HttpRequest(request.url, read_page, _ACCEPT_PAGE | conditions))

    def _response(self, request: Request, download: Callable[[], HttpResponse]) -> Response:
        try:
            return self._interpret(request, download())
        except Skipped as error:
            return self._without_page(request, "skipped", str(error))
        except PageError as error:
            status = error.status if isinstance(error, TransientError) else None
            return self._without_page(request, "failed", str(error), status)
        except Exception as error:  # noqa: BLE001 (a bug must cost this page, not the rest of the batch)
            problem, hide = problem_of(self._site, page_url(request.url), STAGE, error), self._access.redacted
            problem = replace(problem, message=hide(problem.message), traceback=hide(problem.traceback))
            return Response(request.url, "failed", problem=problem)

    def _interpret(self, request: Request, response: HttpResponse) -> Response:
        head, status = response.head, response.head.status_code
        requested, url = page_url(request.url), page_url(str(head.url))
        etag, modified = head.headers.get("etag"), head.headers.get("last-modified")
        if status == 304 and any(name.startswith("if-") for name in head.request.headers):
            etag, modified = etag or request.etag, modified or request.last_modified
            return Response(request.url, "unchanged", status, None, etag, modified)
        if is_block_page(head, response.body):
            cause = f"{response.status_line}: a block or challenge page came instead of the content"
            return self._without_page(request, "failed", cause, status)
        is_away = site_of(url) != site_of(requested) and not self._scope.allows(url)
        if is_away and requested not in self._access.start_urls:
            return self._without_page(request, "skipped", f"it redirects to another site: {url}", status)
        if not head.is_success:
            return self._without_page(
                request, "gone" if status in (404, 410) else "failed", response.status_line, status
            )
        content_type, language = head.headers.get("content-type"), head.headers.get("content-language")
        page, missing = self._sheets.attach(
            Page(self._site, url, response.body, content_type, live=True, content_language=language)
        )
        if self._sheets.may_get_more(page):
            etag = modified = None  # Else a 304 would keep it without its styles for ever.
        notice = self._problem(*missing, failure=False) if missing else None
        return Response(request.url, "page", status, self._under_canonical(page), etag, modified, notice)

    def _under_canonical(self, page: Page) -> Page:
        """The page under its canonical URL, if that has the same text. Many sites name the wrong page."""
        url = canonical_url(page)
        if url is None or not self._scope.allows(url):
            return page
        digest = self._cache.digests.get(url, partial(self._digest_at, url))
        if digest is None or digest != text_digest(page):
            return page
        # Relative links to style sheets must still find them from the new address.
        return self._sheets.attach(page.changed(url=url, stylesheets=()))[0]

    def _digest_at(self, url: str) -> bytes | None:
        with suppress(PageError):  # The page then keeps its own address.
            head, body = self._client.send(HttpRequest(url, read_page, _ACCEPT_PAGE))
            if head.is_success and page_url(str(head.url)) == url:
                page = Page(self._site, url, body, head.headers.get("content-type"))
                return text_digest(self._sheets.attach(page)[0])  # Sheets decide what is visible.
        return None

    def _relay(self, request: Subrequest) -> Reply | None:
        url, method, request_headers, payload = request
        relayed = HttpRequest(url, read_anything, end_to_end(request_headers), method, payload)
        try:
            head, body = self._client.send(relayed)
        except PageError:
            return None  # The page sees a failed request, and the renderer reports it.
        # Cookies stay with the client, where no script can read them and send them elsewhere.
        headers = {name: value for name, value in head.headers.items() if name != "set-cookie"}
        return Reply(str(head.url), head.status_code, headers, body)

    def _without_page(
        self,
        request: Request,
        kind: Literal["gone", "failed", "skipped"],
        cause: str,
        status: int | None = None,
    ) -> Response:
        return Response(
            request.url, kind, status, problem=self._problem(request.url, cause, failure=kind != "skipped")
        )

    def _problem(self, url: str, message: str, *, failure: bool) -> Problem:
        return Problem(self._site, page_url(url), STAGE, self._access.redacted(message), failure)
