"""The style sheets of fetched pages, each fetched once."""

from functools import partial

from melva_core.crawl.http.cache import FetchCache
from melva_core.crawl.http.client import HttpClient, HttpRequest
from melva_core.crawl.http.readers import read_sheet
from melva_core.crawl.http.retries import TransientError
from melva_core.document.page import Page
from melva_core.errors import PageError
from melva_core.sources.stylesheets import missing_stylesheets, with_stylesheets

_ACCEPT = {"accept": "text/css,*/*;q=0.1"}


class StylesheetLoader:
    def __init__(self, client: HttpClient, cache: FetchCache) -> None:
        self._client, self._cache = client, cache

    def attach(self, page: Page) -> tuple[Page, tuple[str, str] | None]:
        """The page with its sheets and, if it is the first to miss a sheet, that URL and a message."""
        missing: dict[str, str] = {}

        def load(url: str) -> bytes | None:
            try:
                response = self._client.send(HttpRequest(url, read_sheet, _ACCEPT))
                if response.head.is_success:
                    return response.body
                missing[url] = response.status_line
            except PageError as error:
                missing[url] = str(error)
                if isinstance(error, TransientError):
                    self._cache.delayed_sheets.add(url)
            return None

        page = with_stylesheets(page, lambda url: self._cache.sheets.get(url, partial(load, url)))
        if not missing:
            return page, None
        url, cause = next(iter(missing.items()))
        others = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
        return page, (url, f"pages are read without this style sheet{others}: {cause}")

    def may_get_more(self, page: Page) -> bool:
        """Whether the page lacks a sheet that may load next time."""
        delayed = self._cache.delayed_sheets
        return bool(delayed) and not delayed.isdisjoint(missing_stylesheets(page))
