"""Fetches pages with their style sheets, and classifies each response."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Literal, NamedTuple, Self

import httpcore
import httpx

from melva_core import limits
from melva_core.browser.subrequests import Reply, Subrequest
from melva_core.crawl.blocks import is_block_page
from melva_core.crawl.directives import forbids_following, refresh_target
from melva_core.crawl.fingerprints import fingerprint_of, is_same_response, known_sheets, names_other_next
from melva_core.crawl.http.access import Access, Account
from melva_core.crawl.http.cache import cache_of
from melva_core.crawl.http.client import HttpClient, HttpRequest, HttpResponse
from melva_core.crawl.http.cookies import Changes, CookieJar
from melva_core.crawl.http.readers import content_type_of, read_page, read_source
from melva_core.crawl.http.retries import TransientError
from melva_core.crawl.http.robots import Skipped
from melva_core.crawl.http.transport import Transport
from melva_core.crawl.http.visitor import Visitor
from melva_core.crawl.links import canonical_url, frame_urls, text_digest
from melva_core.crawl.relay import ACCEPT_PAGE, BrowserJar, relayed, reply_of
from melva_core.crawl.request import RateLimiter, Request, Response
from melva_core.crawl.scope import Scope
from melva_core.crawl.session import Grant, Session, SharedStanding, Swap
from melva_core.crawl.sitemaps import Dated, listed_urls
from melva_core.crawl.stylesheets import StylesheetLoader
from melva_core.crawl.urls import address_key, is_same_address, page_url, site_of
from melva_core.document.content_hash import content_hash
from melva_core.document.formats import format_of
from melva_core.document.page import Page
from melva_core.document.urls import without_session
from melva_core.errors import LoginError, MelvaError, PageError, Problem, problem_of
from melva_core.pagination.json_pages import is_paging_header
from melva_core.sources.link_header import next_link

STAGE = "fetch"
# Some APIs answer a browser with a page about themselves.
_ACCEPT_JSON = {"accept": "application/json,text/html;q=0.9,*/*;q=0.1"}
_OF_AN_API = re.compile(r"//api\.|/api/")
_PAST_THE_END = (204, 400, 404, 416, 422)  # How an API answers a page number that is too high.


class _Download(NamedTuple):
    response: HttpResponse
    sheets: StylesheetLoader  # It knows which sheets this page was the first to miss.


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
        cookies: CookieJar | None = None,
        standing: Swap | None = None,
        network: httpcore.NetworkBackend | None = None,
    ) -> None:
        self._site, self._access = site_name, access
        self._scope = Scope(access.start_urls, access.settings)
        self._cache = cache_of(site_name, cache_key)
        self._starts = frozenset(map(address_key, access.start_urls))
        self._client_for = partial(
            HttpClient, limiter=limiter, cache=self._cache, transport=Transport(access, network)
        )
        jar, self.session = cookies or CookieJar(), None
        if account := access.account:
            self.session = Session(
                access, account, jar, standing or SharedStanding(), partial(self._sign_in, account)
            )
        self._visitor = self.session or Visitor(access, jar)
        self.cookies = BrowserJar(self._visitor)
        self._client = self._client_for(self._visitor)
        self._threads = ThreadPoolExecutor(limits.FETCH_THREADS, thread_name_prefix="melva-fetch")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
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
        if request.is_navigation:
            return self._navigation(request)
        if request.method != "GET":
            return self._relay(request)
        if sheet := self._cache.sheets.peek(request.url):
            return Reply(request.url, 200, {"content-type": "text/css"}, sheet)
        return self._cache.scripts.get(request.url, partial(self._relay, request))

    def sitemap_urls(self, start_urls: Sequence[str]) -> tuple[Dated, list[Problem]]:
        """The site's URLs in its sitemaps, before include and exclude, and notices of unread sitemaps."""
        if self.session:
            self.session.current()
        urls, errors = listed_urls(self._client, start_urls)
        return urls, [self._problem(url, cause, failure=False) for url, cause in errors]

    def _sign_in(self, account: Account) -> tuple[Grant, Changes]:
        from melva_core.crawl.sign_in import SignIn  # Playwright is slow to import.

        return SignIn(self._access, account, self._client_for).run()

    def _send(self, request: HttpRequest) -> HttpResponse:
        send = partial(self._client.send, request)
        if self.session and site_of(request.url) in map(site_of, self._access.headers):
            return self.session.send(request.url, send)
        return send()

    def _download(self, request: Request) -> _Download:
        validators = {"if-none-match": request.etag, "if-modified-since": request.last_modified}
        conditions = {name: value for name, value in validators.items() if value and value.isascii()}
        first = HttpRequest(request.link or request.url, read_page, ACCEPT_PAGE)
        if request.wanted != "page" or page_url(request.url) in self._access.start_urls:
            first = HttpRequest(
                first.url, read_source, _ACCEPT_JSON if _OF_AN_API.search(first.url) else ACCEPT_PAGE
            )
        response = self._send(first._replace(conditions=conditions, stored_url=request.page_url))
        sheets = self._sheets()
        # A validator speaks for the body alone, which stays the same when a listing gains a page or a
        # style sheet changes.
        if response.head.status_code == 304 and (
            names_other_next(request.fingerprint, _next(response.head))
            or sheets.have_changed(known_sheets(request.fingerprint))
        ):
            response = self._send(first)
        is_as_it_came = request.wanted != "page" or _is_data(response)
        return _Download(response if is_as_it_came else self._past_refreshes(response), sheets)

    def _past_refreshes(self, first: HttpResponse) -> HttpResponse:
        """The response at the end of the refreshes. Pages that lead on in a circle are each themselves."""
        chain = [first]
        while (last := chain[-1]).head.is_success and (target := refresh_target(last.head, last.body)):
            if is_same_address(target, str(last.head.url)):
                break
            if len(chain) > limits.MAX_REFRESHES:
                return first
            chain.append(self._send(HttpRequest(target, read_page, ACCEPT_PAGE)))
        if last is not first:
            # They would be sent to the first address, whose 304 says nothing of this page.
            for validator in ("etag", "last-modified"):
                last.head.headers.pop(validator, None)
        return last._replace(sets_cookies=any(each.sets_cookies for each in chain))

    def _response(self, request: Request, download: Callable[[], _Download]) -> Response:
        try:
            response, sheets = download()
            return replace(self._interpret(request, response, sheets), sets_cookies=response.sets_cookies)
        except Skipped as error:
            return self._without_page(request, "skipped", str(error))
        except LoginError as error:
            return Response(
                request.url, "failed", problem=problem_of(self._site, page_url(request.url), STAGE, error)
            )
        except PageError as error:
            status = error.status if isinstance(error, TransientError) else None
            return self._without_page(request, "failed", str(error), status)
        except Exception as error:  # noqa: BLE001 (a bug must cost this page, not the rest of the batch)
            problem = problem_of(self._site, page_url(request.url), STAGE, error)
            hide = self._visitor.secrets.masked
            problem = replace(problem, message=hide(problem.message), traceback=hide(problem.traceback))
            return Response(request.url, "failed", problem=problem)

    def _interpret(self, request: Request, response: HttpResponse, sheets: StylesheetLoader) -> Response:
        head, status = response.head, response.head.status_code
        requested, url = page_url(request.link or request.url), page_url(str(head.url))
        etag, modified = head.headers.get("etag"), head.headers.get("last-modified")
        if status == 304 and any(name.startswith("if-") for name in head.request.headers):
            etag, modified = etag or request.etag, modified or request.last_modified
            found = Response(
                request.url, "unchanged", status, None, etag, modified, fingerprint=request.fingerprint
            )
            return self._with_notice(found, sheets.lack)
        is_data = _is_data(response)
        if is_block_page(head, b"" if is_data else response.body):
            cause = f"{response.status_line}: a block or challenge page came instead of the content"
            return self._without_page(request, "failed", cause, status)
        is_away = site_of(url) != site_of(requested) and not self._scope.allows(url)
        if is_away and requested not in self._access.start_urls:
            return self._without_page(request, "skipped", f"it redirects to another site: {url}", status)
        if request.wanted == "guessed data" and status in _PAST_THE_END:
            return Response(request.url, "gone", status)
        if not head.is_success:
            return self._without_page(
                request, "gone" if status in (404, 410) else "failed", response.status_line, status
            )
        if not response.body:
            return self._without_page(request, "failed", "the response is empty", status)
        if request.wanted != "page" and not is_data:
            return self._without_page(request, "failed", "an HTML page came in the place of data", status)
        page = self._page(request, response)
        found = self._read(request, head, page, sheets)
        # Else a 304 would keep it without its styles for ever, or with the count and cursor of another day.
        if not (sheets.may_get_more or page.paging_headers):
            found = replace(found, etag=etag, last_modified=modified)
        return self._with_notice(found, self._lost_routes(requested) or sheets.lack)

    def _with_notice(self, found: Response, lack: tuple[str, str] | None) -> Response:
        return replace(found, problem=self._problem(*lack, failure=False)) if lack else found

    def _read(self, request: Request, head: httpx.Response, page: Page, sheets: StylesheetLoader) -> Response:
        """Parses the page only if it or one of its sheets differs from the stored copy."""
        if page.url == request.page_url and is_same_response(request.fingerprint, head, page):
            known = known_sheets(request.fingerprint)
            is_same = content_hash(sheets.attach(page, known)) == request.content_hash
            # The stored copy is better than one without a sheet that is down.
            if is_same or (request.content_hash and sheets.may_get_more and not sheets.have_changed(known)):
                return Response(request.url, "unchanged", head.status_code, fingerprint=request.fingerprint)
        page = sheets.attach(page)
        nofollow = self._access.settings.robots and forbids_following(head, page)
        return Response(
            request.url,
            "page",
            head.status_code,
            self._under_canonical(page, request),
            frames=tuple(frame_urls(page)),
            nofollow=nofollow,
            # Each run says that such links were left alone.
            fingerprint=fingerprint_of(head, page, sheets.tried, must_be_parsed=nofollow),
        )

    def _sheets(self) -> StylesheetLoader:
        return StylesheetLoader(self._client, self._cache)

    def _page(self, request: Request, response: HttpResponse) -> Page:
        head, body = response.head, response.body
        requested, location = page_url(request.link or request.url), page_url(str(head.url))
        return Page(
            self._site,
            _name(location, request),
            body,
            content_type_of(head),
            live=True,
            content_language=head.headers.get("content-language"),
            next_link=_next(head),
            location=location + self._access.fragments.get(requested, ("",))[0],
            served_at=datetime.now(UTC).replace(tzinfo=None),
            is_start=not self._starts.isdisjoint(map(address_key, (requested, location))),
            paging_headers=_paging_headers(head) if _is_data(response) else None,
        )

    def _lost_routes(self, url: str) -> tuple[str, str] | None:
        """A notice for start URLs that differ only in the route of an application."""
        first, *others = self._access.fragments.get(url, ("",))
        if not any(each.startswith(("#/", "#!")) for each in (first, *others)) or not others:
            return None
        names = ", ".join(each or "#" for each in others)
        return url, f"an address is one page, so {names} was not read. Make each route a site of its own"

    def _under_canonical(self, page: Page, request: Request) -> Page:
        """The page under its canonical URL, if that has the same text. Many sites name the wrong page."""
        url = canonical_url(page)
        if url is None or _name(url, request) == page.url or not self._scope.allows(url):
            return page
        digest = self._cache.digests.get(url, partial(self._digest_at, url))
        if digest is None or digest != text_digest(page):
            return page
        # Relative links to style sheets must still find them from the new address.
        return self._sheets().attach(page.changed(url=_name(url, request), stylesheets=()))

    def _digest_at(self, url: str) -> bytes | None:
        with suppress(PageError):  # The page then keeps its own address.
            head, body, _ = self._client.send(HttpRequest(url, read_page, ACCEPT_PAGE))
            if head.is_success and is_same_address(str(head.url), url):
                page = Page(self._site, url, body, content_type_of(head))
                return text_digest(self._sheets().attach(page))  # Sheets decide what is visible.
        return None

    def _navigation(self, request: Subrequest) -> Reply | None:
        """A form or a pager may not lead off the site, nor post anything to another."""
        sites = set(map(site_of, self._access.start_urls))
        reply = self._relay(request) if site_of(request.url) in sites else None
        return reply if reply and site_of(reply.url) in sites else None

    def _relay(self, request: Subrequest) -> Reply | None:
        try:
            return reply_of(self._send(relayed(request)))
        except MelvaError:
            return None  # The page sees a failed request, and the renderer reports it.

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
        return Problem(self._site, page_url(url), STAGE, self._visitor.secrets.masked(message), failure)


def _is_data(response: HttpResponse) -> bool:
    head = response.head
    return head.is_success and format_of(response.body, content_type_of(head), str(head.url)) != "HTML"


def _paging_headers(head: httpx.Response) -> str | None:
    return (
        "\n".join(f"{name}: {value}" for name, value in head.headers.items() if is_paging_header(name))
        or None
    )


def _next(head: httpx.Response) -> str | None:
    return next_link(head.headers.get_list("link"), str(head.url))


def _name(url: str, request: Request) -> str:
    """The address to store a page under: as it is known, if that is only another spelling."""
    known = (each for each in (request.page_url, page_url(request.url)) if each)
    name = next((each for each in known if each == url or is_same_address(each, url)), url)
    return name if name == request.page_url else without_session(name)
