"""The style sheets of fetched pages, each fetched once."""

from collections.abc import Iterable, Mapping
from functools import partial
from zlib import crc32

from melva_core.crawl.http.cache import FetchCache
from melva_core.crawl.http.client import HttpClient, HttpRequest
from melva_core.crawl.http.readers import read_sheet
from melva_core.crawl.http.retries import TransientError
from melva_core.document.page import Page
from melva_core.errors import PageError
from melva_core.sources.stylesheets import with_stylesheets

_ACCEPT = {"accept": "text/css,*/*;q=0.1"}


class StylesheetLoader:
    """For one page."""

    def __init__(self, client: HttpClient, cache: FetchCache) -> None:
        self._client, self._cache = client, cache
        self._missing: dict[str, str] = {}  # Each with the cause, if this page is the first to miss it.
        self.tried: dict[str, str] = {}  # By the last `attach`, in order. Each has its checksum.

    def attach(self, page: Page, urls: Iterable[str] | None = None) -> Page:
        """The page with its sheets. Without their `urls`, it is parsed to find them."""
        self.tried = {}
        if urls is None:
            return with_stylesheets(page, self._sheet)
        sheets = tuple((url, sheet) for url in urls if (sheet := self._sheet(url)) is not None)
        return page.changed(stylesheets=sheets)

    def have_changed(self, known: Mapping[str, str]) -> bool:
        """Whether any differs from its checksum in an earlier `tried`. One that is down says nothing."""
        return any(
            _checksum(self._sheet(url)) != checksum and url not in self._cache.delayed_sheets
            for url, checksum in known.items()
        )

    @property
    def lack(self) -> tuple[str, str] | None:
        """If the page is the first to miss a sheet, that URL and a message."""
        if not self._missing:
            return None
        url, cause = next(iter(self._missing.items()))
        others = f" and {len(self._missing) - 1} more" if len(self._missing) > 1 else ""
        return url, f"pages are read without this style sheet{others}: {cause}"

    @property
    def may_get_more(self) -> bool:
        """Whether the page lacks a sheet that may load next time."""
        return not self._cache.delayed_sheets.isdisjoint(self.tried)

    def _sheet(self, url: str) -> bytes | None:
        sheet = self._cache.sheets.get(url, partial(self._download, url))
        self.tried[url] = _checksum(sheet)
        return sheet

    def _download(self, url: str) -> bytes | None:
        try:
            response = self._client.send(HttpRequest(url, read_sheet, _ACCEPT))
            if response.head.is_success:
                return response.body
            self._missing[url] = response.status_line
        except PageError as error:
            self._missing[url] = str(error)
            if isinstance(error, TransientError):
                self._cache.delayed_sheets.add(url)
        return None


def _checksum(sheet: bytes | None) -> str:
    """It is worked out for every sheet of every page, so it must be fast."""
    return "missing" if sheet is None else f"{len(sheet)}-{crc32(sheet):x}"
