"""The cookies of one site in one run. They are only ever held in memory."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from http.client import HTTPResponse
from http.cookiejar import Cookie, DefaultCookiePolicy
from http.cookiejar import CookieJar as StandardJar
from typing import NamedTuple, Self, cast
from urllib.parse import urlsplit
from urllib.request import Request

from melva_core.browser.subrequests import ScriptCookie
from melva_core.crawl.http.set_cookie import normalised

CookieKey = tuple[str, str, str]  # Domain, path and name.
Changes = Mapping[CookieKey, Cookie | None]  # None for a cookie that was deleted.
Exchange = Callable[[Changes], Changes]  # Tells other processes of changes, and gives all that are new.

_FRESH_SECONDS = 0.1  # Asking the other processes before each request would cost more than a fast request.
_POLICY = DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)


class CookieJar:
    """A jar for several threads. With an `exchange`, it is one with the jars of other processes.

    Header values are text in which `surrogateescape` keeps the bytes that are not UTF-8.
    """

    def __init__(self, exchange: Exchange | None = None) -> None:
        self._jar, self._exchange = StandardJar(_POLICY), exchange
        self._lock = threading.RLock()
        self._fresh_until = 0.0

    def header(self, url: str) -> str | None:
        """The Cookie header of a request."""
        request = Request(url)
        with self._lock:
            self._share({})
            self._jar.add_cookie_header(request)
        return request.get_header("Cookie")

    def receive(self, url: str, lines: Sequence[str]) -> bool:
        """Takes in a response's Set-Cookie headers. Returns whether they gave a cookie a new value."""
        host = urlsplit(url).hostname or ""
        lines = [each for line in lines if (each := normalised(line, host))]
        with self._lock:
            before = self.contents()
            self._jar.extract_cookies(cast(HTTPResponse, _SetCookies(lines)), Request(url))
            after = self.contents()
            changes = {key: after.get(key) for key in before | after if after.get(key) is not before.get(key)}
            self._share(changes)
        return any(
            new and (key not in before or new.value != before[key].value) for key, new in changes.items()
        )

    def shown_to(self, url: str) -> list[ScriptCookie]:
        """The cookies of a page's host that its scripts may read."""
        return [_for_script(cookie, url) for cookie in self._of_host(url) if not _is_http_only(cookie)]

    def set_by(self, url: str, cookies: Iterable[ScriptCookie]) -> None:
        """Takes in what a page's scripts have set or deleted. They cannot replace an HttpOnly cookie."""
        guarded = {(cookie.name, cookie.path) for cookie in self._of_host(url) if _is_http_only(cookie)}
        self.receive(url, [_line(each) for each in cookies if (each.name, each.path) not in guarded])

    def update(self, changes: Changes) -> None:
        """Takes in the cookies of another jar, and at once all that other processes have."""
        with self._lock:
            self._apply(changes)
            self._fresh_until = 0.0
            self._share(changes)

    def _of_host(self, url: str) -> list[Cookie]:
        request = Request(url)
        with self._lock:
            self._share({})
            return [cookie for cookie in self._jar if _POLICY.return_ok(cookie, request)]

    def contents(self) -> dict[CookieKey, Cookie]:
        with self._lock:
            return {(cookie.domain, cookie.path, cookie.name): cookie for cookie in self._jar}

    def _share(self, changes: Changes) -> None:
        if self._exchange is None or not (changes or time.monotonic() > self._fresh_until):
            return
        self._apply(self._exchange(changes))
        self._fresh_until = time.monotonic() + _FRESH_SECONDS

    def _apply(self, changes: Changes) -> None:
        for key, cookie in changes.items():
            if cookie:
                self._jar.set_cookie(cookie)
            else:
                with suppress(KeyError):
                    self._jar.clear(*key)


class _SetCookies(NamedTuple):
    """As much of a response as the standard jar reads. A real one would mangle what is not ASCII."""

    lines: Sequence[str]

    def info(self) -> Self:
        return self

    def get_all(self, name: str, default: Sequence[str]) -> Sequence[str]:
        return self.lines if name == "Set-Cookie" else default


def _is_http_only(cookie: Cookie) -> bool:
    return cookie.has_nonstandard_attr("httponly")


def _for_script(cookie: Cookie, url: str) -> ScriptCookie:
    domain = cookie.domain if cookie.domain_specified else urlsplit(url).hostname or ""
    value = (cookie.value or "").encode(errors="surrogateescape").decode(errors="replace")
    return ScriptCookie(cookie.name, value, domain, cookie.path, cookie.secure)


def _line(cookie: ScriptCookie) -> str:
    line = f"{cookie.name}={cookie.value or ''}; Path={cookie.path}"
    line += f"; Domain={cookie.domain}" * cookie.domain.startswith(".")
    return line + "; Secure" * cookie.secure + "; Max-Age=0" * (cookie.value is None)
