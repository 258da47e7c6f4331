"""The HTTP client. Every request and redirect passes robots.txt, the rate limit and the address guard.

No response leaves it with a secret of the site in it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from typing import NamedTuple

import httpx
from protego import Protego

from melva_core import limits
from melva_core.crawl.http import robots
from melva_core.crawl.http.cache import FetchCache
from melva_core.crawl.http.guard import Refused
from melva_core.crawl.http.readers import content_type_of
from melva_core.crawl.http.retries import TransientError, retry_after, with_retries
from melva_core.crawl.http.secrets import in_json, in_url
from melva_core.crawl.http.transport import Transport
from melva_core.crawl.http.visitor import Visitor
from melva_core.crawl.request import RateLimiter
from melva_core.crawl.urls import is_same_address, page_url, root_of
from melva_core.document.urls import resolve
from melva_core.errors import PageError
from melva_core.sources.bodies import decompressed, read_bounded

USER_AGENT = f"{robots.PRODUCT}/{version('melva')}"
_OWN_HEADERS = {"user-agent": USER_AGENT, "accept-encoding": "gzip, deflate, br, zstd"}
_PORTABLE_HEADERS = ("accept", "accept-language", "content-type", "origin")
_TRANSIENT_STATUSES = (408, 425, 429, 500, 502, 503, 504, *range(520, 525))
_SHORT_BODY_BYTES = 2**16

BodyReader = Callable[[httpx.Response, Iterable[bytes]], bytes]


class RedirectLoop(PageError):
    """Redirects that repeat, or too many of them."""


class HttpRequest(NamedTuple):
    url: str
    read: BodyReader  # Reads a successful response's decompressed body.
    headers: Mapping[str, str] = {}  # With names in lower case.
    method: str = "GET"
    body: bytes | None = None
    is_for_robots: bool = False
    conditions: Mapping[str, str] = {}  # The headers that make it conditional.
    stored_url: str | None = None  # Where redirects ended when the validators of `conditions` were given.
    may_repeat: bool = True  # Even a GET may hold a password.


class HttpResponse(NamedTuple):
    head: httpx.Response
    body: bytes
    sets_cookies: bool = False  # It, or a redirect on the way, gave a cookie a new value.

    @property
    def status_line(self) -> str:
        return f"HTTP {self.head.status_code} {self.head.reason_phrase}".strip()


class HttpClient:
    def __init__(
        self, visitor: Visitor, limiter: RateLimiter, cache: FetchCache, transport: Transport
    ) -> None:
        self._visitor, self._limiter, self._cache, self._transport = visitor, limiter, cache, transport
        self._access = visitor.access

    def close(self) -> None:
        self._transport.close()

    def send(self, request: HttpRequest) -> HttpResponse:
        """The response at the end of the redirects. Raises `PageError` if there is none."""
        try:
            return self._follow(request)
        except (httpx.InvalidURL, UnicodeError) as error:
            # After a password with a slash in it, the parser would quote a part of it as the port.
            detail = "" if "@" in request.url else f": {error}"
            raise PageError(f"not a valid http(s) URL{detail}") from None

    def rules(self, url: httpx.URL) -> Protego | str:
        """The robots.txt that governs a URL, or why it could not be read."""
        return self._cache.robots.get(root_of(url), partial(self._load_rules, root_of(url)))

    def _load_rules(self, root: str) -> Protego | str:
        try:
            response = self.send(HttpRequest(f"{root}/robots.txt", robots.read, is_for_robots=True))
        except RedirectLoop:
            return robots.parse(b"")  # RFC 9309, 2.3.1.2.
        except PageError as error:
            return str(error)
        if response.head.is_server_error:
            return response.status_line
        return robots.parse(response.body if response.head.is_success else b"")

    def _follow(self, request: HttpRequest) -> HttpResponse:
        url = httpx.URL(request.url)
        requested: Counter[httpx.URL] = Counter()
        conditions, sets_cookies = request.conditions, False
        for _ in range(limits.MAX_REDIRECTS + 1):
            if url.scheme not in ("http", "https") or not url.raw_host or (url.port or 0) not in range(2**16):
                raise Refused(f"refused: {page_url(str(url))[:200]} is not a valid http(s) URL")
            url = url.copy_with(userinfo=b"", fragment=None)
            requested[url] += 1
            if requested[url] > 2:  # Once more is allowed: some sites set a cookie and send the client back.
                hops = " -> ".join(page_url(str(hop)) for hop in (*requested, url))
                raise RedirectLoop(f"redirect loop: {hops}")
            response = self._hop(url, request._replace(conditions=conditions))
            sets_cookies |= response.sets_cookies
            if not response.head.has_redirect_location:
                return response._replace(sets_cookies=sets_cookies)
            target = httpx.URL(resolve(str(url), response.head.headers["location"]))
            request = _redirected(request, response.head.status_code, root_of(target) == root_of(url))
            # A 304 from any other address would hide that the page has moved.
            is_stored = request.stored_url and is_same_address(str(target), request.stored_url)
            url, conditions = target, request.conditions if is_stored else {}
        raise RedirectLoop(f"more than {limits.MAX_REDIRECTS} redirects")

    def _hop(self, url: httpx.URL, request: HttpRequest) -> HttpResponse:
        settings, host = self._access.settings, url.netloc.decode("ascii")
        interval = 1 / settings.rate
        if not request.is_for_robots:
            self._visitor.admit(request.method, url, request.body)
        if settings.robots and not request.is_for_robots:
            interval = max(interval, robots.delay_before(str(url), self.rules(url)))
        retries = settings.retries if request.method == "GET" and request.may_repeat else 0
        attempt = partial(self._attempt, url, request, host, interval)
        return with_retries(attempt, host, retries, self._cache.health, self._limiter)

    def _attempt(self, url: httpx.URL, request: HttpRequest, host: str, interval: float) -> HttpResponse:
        self._limiter.wait(host, interval, self._transport.closed)
        if self._transport.closed.is_set():
            raise PageError("the crawl was stopped")
        self._cache.health.check(host)
        take_cookies = self._visitor.cookie_taker()
        with self._transport.exchange(self._request(url, request)) as (received, raw):
            lines = [value for name, value in received.headers.raw if name.lower() == b"set-cookie"]
            sets_cookies = bool(lines) and take_cookies(
                str(url), [line.decode(errors="surrogateescape") for line in lines]
            )
            mask = self._visitor.secrets.masked_bytes
            head = httpx.Response(
                received.status_code,
                headers=[(name, mask(value)) for name, value in received.headers.raw],
                request=httpx.Request(request.method, url, headers=request.conditions),
            )
            if head.status_code in _TRANSIENT_STATUSES:
                raise _transient_error(head)
            chunks, body = partial(decompressed, raw, head.headers.get("content-encoding")), b""
            if head.is_success:
                body = request.read(head, chunks())
            else:
                with suppress(PageError):  # The status is what counts. Reading on keeps the connection open.
                    body = read_bounded(chunks(), _SHORT_BODY_BYTES)
        return HttpResponse(head, mask(body, content_type_of(head), str(url)), sets_cookies)

    def _request(self, url: httpx.URL, request: HttpRequest) -> httpx.Request:
        configured, usual = self._access.headers_for(url), self._visitor.usual_headers(url)
        headers = {**usual, **request.headers, **request.conditions, **_OWN_HEADERS, **(configured or {})}
        # A jar ignores ports and shares a domain, so a renewed secret could leave the site through it.
        may_have_cookies = configured or not any(self._access.headers.values())
        if self._access.account:
            may_have_cookies = configured is not None
        if may_have_cookies and (received := self._visitor.cookies.header(str(url))):
            headers["cookie"] = _merged((configured or {}).get("cookie", ""), received)

        def sent(data: bytes, spell: Callable[[str], str] = str) -> bytes:
            return self._visitor.outgoing(url, data, spell)

        if (target := sent(url.raw_path, in_url)) != url.raw_path:
            url = url.copy_with(raw_path=target)
        encoded = [
            (name.encode(), sent(text.encode(errors="surrogateescape"))) for name, text in headers.items()
        ]
        is_form = "urlencoded" in headers.get("content-type", "")
        body = request.body and sent(request.body, in_url if is_form else in_json)
        return httpx.Request(request.method, url, headers=encoded, content=body)


def _merged(configured: str, received: str) -> str:
    """The server's newer value of a cookie replaces the configured one."""
    renewed = {cookie.partition("=")[0] for cookie in received.split("; ")}
    own = (cookie.strip() for cookie in configured.split(";"))
    return "; ".join([*(each for each in own if each and each.partition("=")[0] not in renewed), received])


def _transient_error(head: httpx.Response) -> TransientError:
    message = HttpResponse(head, b"").status_line
    pause = retry_after(head.headers.get("retry-after"))
    if pause:
        message += f", with Retry-After of {pause:.0f} s"
    elif head.status_code == 429:
        pause = 0.0
    return TransientError(message, status=head.status_code, pause=pause)


def _redirected(request: HttpRequest, status: int, is_same_origin: bool) -> HttpRequest:
    headers = {
        name: value for name, value in request.headers.items() if is_same_origin or name in _PORTABLE_HEADERS
    }
    if status == 303 or (status in (301, 302) and request.method == "POST"):
        return request._replace(headers=headers, method="GET", body=None)
    return request._replace(headers=headers)
