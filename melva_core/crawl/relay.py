"""Between Chromium and the HTTP client: a page's requests, their replies, and what its scripts may know."""

from collections.abc import Iterable

import httpx

from melva_core.browser.subrequests import Reply, ScriptCookie, StoredItem, Subrequest, end_to_end
from melva_core.crawl.blocks import is_block_page
from melva_core.crawl.http.client import HttpRequest, HttpResponse
from melva_core.crawl.http.readers import read_anything
from melva_core.crawl.http.visitor import Visitor
from melva_core.crawl.session import Session

ACCEPT_PAGE = {"accept": "text/html,application/xhtml+xml,*/*;q=0.1"}


def relayed(request: Subrequest) -> HttpRequest:
    return HttpRequest(request.url, read_anything, end_to_end(request.headers), request.method, request.body)


def reply_of(response: HttpResponse) -> Reply:
    head, body, _ = response
    # The jar has taken the cookies, and decides which of them scripts may see.
    headers = {name: value for name, value in head.headers.items() if name != "set-cookie"}
    is_page = "html" in headers.get("content-type", "") or not head.is_success
    is_json = body.lstrip()[:1] in (b"{", b"[")
    is_block = is_page and not is_json and is_block_page(head, body)
    return Reply(str(head.url), head.status_code, headers, body, is_block)


class BrowserJar:
    """A visitor as Chromium uses it. Its cookies and storage may hold secrets, which scripts can show."""

    def __init__(self, visitor: Visitor) -> None:
        self._visitor = visitor
        self._session = visitor if isinstance(visitor, Session) else None

    def shown_to(self, url: str) -> list[ScriptCookie]:
        return self._visitor.cookies.shown_to(url)

    def set_by(self, url: str, cookies: Iterable[ScriptCookie]) -> None:
        self._visitor.cookies.set_by(url, cookies)

    def masked(self, text: str) -> str:
        return self._visitor.secrets.masked(text)

    def storage(self) -> tuple[StoredItem, ...]:
        return self._session.storage if self._session else ()

    def is_login_page(self, url: str) -> bool:
        return self._session is not None and self._session.is_login_page(url)

    def is_block_page(self, html: str) -> bool:
        return is_block_page(httpx.Response(200), html.encode(errors="replace"))
