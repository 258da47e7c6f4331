"""The requests of a live page, which the crawler makes: the browser has no network."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, Protocol

# These describe one transfer, and the client makes its own.
_TRANSFER_HEADERS = {"accept-encoding", "content-encoding", "content-length", "transfer-encoding", "host"}
_PAGING = re.compile(
    rb"""(?:page|offset|cursor|start|skip|limit|after|\bquery)\w{0,12}(?:%5D|\])?["=]""", re.I
)


class Subrequest(NamedTuple):
    url: str
    method: str
    headers: Mapping[str, str]
    body: bytes | None
    is_navigation: bool = False  # It would lead the tab to another document.


class Reply(NamedTuple):
    url: str  # After redirects, which the fetcher follows.
    status: int
    headers: Mapping[str, str]  # With names in lower case.
    body: bytes  # Decompressed.
    is_block: bool = False  # A block page or a CAPTCHA.


class Exchange(NamedTuple):
    request: Subrequest
    reply: Reply


class ScriptCookie(NamedTuple):
    name: str
    value: str | None  # None deletes it.
    domain: str  # With a dot in front if it is for subdomains too.
    path: str
    secure: bool


class StoredItem(NamedTuple):
    origin: str
    area: str  # "localStorage" or "sessionStorage".
    key: str
    value: str


class Jar(Protocol):
    """The crawler's cookies and session, as far as the scripts of a page may read and change them."""

    def shown_to(self, url: str) -> list[ScriptCookie]: ...

    def set_by(self, url: str, cookies: Iterable[ScriptCookie]) -> None: ...

    def masked(self, text: str) -> str:
        """What scripts have made, without the site's secrets."""

    def storage(self) -> tuple[StoredItem, ...]:
        """What signing in has left in the browser."""

    def is_login_page(self, url: str) -> bool: ...

    def is_block_page(self, html: str) -> bool: ...


Fetch = Callable[[Subrequest], Reply | None]  # None refuses. Called from several threads at once.


def refuse(request: Subrequest) -> Reply | None:
    return None


def only_reads(request: Subrequest) -> bool:
    """Whether it is a GET, or a POST that asks for a page of something, as a grid's or GraphQL's does."""
    body = request.body or b""
    is_query = _PAGING.search(body) is not None and b"mutation" not in body
    return request.method == "GET" or (request.method == "POST" and is_query)


def end_to_end(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name not in _TRANSFER_HEADERS}
