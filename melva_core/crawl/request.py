"""The crawler's requests and responses, and the rate limiter that it needs."""

from dataclasses import dataclass
from threading import Event
from typing import Literal, NamedTuple, Protocol

from melva_core.document.page import Page
from melva_core.errors import Problem

# Data are read only at a start URL, and where such a source leads. A guessed page may well not exist.
Wanted = Literal["page", "data", "guessed data"]


class Request(NamedTuple):
    """A URL to fetch, with the validators of the copy that is stored."""

    url: str
    etag: str | None = None
    last_modified: str | None = None
    page_url: str | None = None  # Of the stored copy. The page keeps that spelling.
    link: str | None = None  # What to ask for in place of `url`: the same address, with a session id.
    fingerprint: str | None = None  # Of the response that gave the stored copy.
    content_hash: str | None = None  # Of the stored copy, if its rows are current.
    wanted: Wanted = "page"


@dataclass(frozen=True, slots=True)
class Response:
    """The result of one request. For a page, `problem` is a notice of something that it lacks.

    `page` has a Page, under its final or canonical URL. `unchanged` is a 304, or the stored copy once more.
    `gone` is a 404 or 410. `failed` says nothing about the page: a timeout, a 5xx, a block page. `skipped`
    was not to be read.
    """

    url: str  # That of the request.
    kind: Literal["page", "unchanged", "gone", "failed", "skipped"]
    status: int | None = None
    page: Page | None = None
    etag: str | None = None
    last_modified: str | None = None
    problem: Problem | None = None
    sets_cookies: bool = False
    frames: tuple[str, ...] = ()
    nofollow: bool = False  # The page asks that none of its links be followed.
    fingerprint: str | None = None

    @property
    def is_download(self) -> bool:
        """Whether a page came, and not only word that it is unchanged."""
        return self.kind == "page" or (self.kind == "unchanged" and self.status != 304)


class RateLimiter(Protocol):
    """Keeps one rate for each host, among all who share it."""

    def wait(self, host: str, interval: float, stopped: Event) -> None:
        """Returns when a request may start, at least `interval` seconds after the last, or once `stopped`."""

    def hold(self, host: str, seconds: float) -> None:
        """Pauses all requests to this host."""
