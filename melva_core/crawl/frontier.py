"""Which URLs of a site come next. Breadth first, so that a limit always cuts at the same place."""

from collections.abc import Iterable

from melva_core.crawl.scope import Scope
from melva_core.crawl.urls import page_url
from melva_core.settings import CrawlSettings


class Frontier:
    """All that lies beyond the start URLs. Those are always read, and count against the limit."""

    def __init__(self, start_urls: Iterable[str], reached: Iterable[str], settings: CrawlSettings) -> None:
        """`reached` is where the start URLs led: the site is there too."""
        starts = list(dict.fromkeys(map(page_url, start_urls)))
        self._scope, self._settings = Scope([*starts, *reached], settings), settings
        self._seen = set(starts)
        self._waiting: dict[str, int] = {}
        self._room = settings.max_pages - len(starts)
        self._left_out = 0

    def allows(self, url: str) -> bool:
        return self._scope.allows(url)

    def remember(self, url: str, depth: int, *, counts: bool) -> None:
        """An address that an earlier run has visited is checked whatever the limits, linked to or not."""
        if url not in self._seen and self._scope.allows(url):
            self._scope.admit(url)
            self._seen.add(url)
            self._waiting[url] = min(depth, self._settings.depth)
            self._room -= counts

    def offer(self, urls: Iterable[str], depth: int) -> list[str]:
        """Gives those worth keeping for a later run: all that are taken, and a few beyond the limit."""
        kept = []
        for url in urls:
            if url in self._waiting:
                self._waiting[url] = min(self._waiting[url], depth)
            elif (
                url in self._seen or depth > self._settings.depth or self._left_out > self._settings.max_pages
            ):
                continue
            elif self._scope.allows(url) and self._scope.admit(url):
                self._seen.add(url)
                kept.append(url)
                if self._room > 0:
                    self._room -= 1
                    self._waiting[url] = depth
                else:
                    self._left_out += 1
        return kept

    def mark_read(self, url: str) -> None:
        """For a page that was reached under another address."""
        self._seen.add(url)

    def next_level(self) -> tuple[int, list[str]]:
        """The nearest of the waiting URLs, with their depth."""
        depth = min(self._waiting.values(), default=0)
        level = [url for url, own in self._waiting.items() if own == depth]
        for url in level:
            del self._waiting[url]
        return depth, level

    def notices(self) -> list[str]:
        limit = f"stopped following links at {self._settings.max_pages:,} pages. Raise max_pages to read more"
        return [limit] * bool(self._left_out) + self._scope.capped
