"""Which URLs of a site come next. Breadth first, so that a limit always cuts at the same place.

The pages of a listing come before all that wait: they are claimed as they are found.
"""

from collections.abc import Iterable

from melva_core.crawl.scope import Scope
from melva_core.crawl.urls import page_url
from melva_core.settings import CrawlSettings


class Frontier:
    """All that lies beyond the start URLs. Those are always read, and count against the limit."""

    def __init__(self, start_urls: Iterable[str], reached: Iterable[str], settings: CrawlSettings) -> None:
        """`reached` is where the start URLs led: the site is there too."""
        starts = list(dict.fromkeys(map(page_url, start_urls)))
        self.scope, self._settings = Scope([*starts, *reached], settings), settings
        self._seen = set(starts)
        self._waiting: dict[str, int] = {}
        self._new: dict[str, None] = {}  # Those of the waiting that no earlier run has visited.
        self._reserved = 0
        self._room = settings.max_pages - len(starts)
        self._left_out = 0

    def allows(self, url: str) -> bool:
        return self.scope.allows(url)

    def remember(self, url: str, depth: int, *, counts: bool) -> None:
        """An address that an earlier run has visited is checked whatever the limits, linked to or not."""
        if url not in self._seen and self.scope.allows(url):
            self.scope.admit(url)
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
            elif self.scope.allows(url) and self.scope.admit(url):
                self._seen.add(url)
                kept.append(url)
                if self._room > self._reserved:
                    self._room -= 1
                    self._waiting[url], self._new[url] = depth, None
                else:
                    self._left_out += 1
        return kept

    def reserve(self, count: int) -> None:
        """Keeps room for so many claims, which new links cannot take."""
        self._reserved = count

    @property
    def room(self) -> int:
        """How many more URLs can be claimed."""
        return max(self._room, 0) + len(self._new)

    def claim(self, url: str) -> None:
        """Counts a URL that is read out of turn. At the limit, the newest link that waits gives way to it."""
        self._seen.add(url)
        self._reserved = max(self._reserved - 1, 0)
        if self._waiting.pop(url, None) is not None:
            self._new.pop(url, None)
        elif self._room <= 0 and self._new:
            del self._waiting[self._new.popitem()[0]]
            self._left_out += 1
        else:
            self._room -= 1

    def mark_read(self, url: str) -> None:
        """For a page that was reached under another address."""
        self._seen.add(url)

    def next_level(self) -> tuple[int, list[str]]:
        """The nearest of the waiting URLs, with their depth."""
        depth = min(self._waiting.values(), default=0)
        level = [url for url, own in self._waiting.items() if own == depth]
        for url in level:
            del self._waiting[url]
            self._new.pop(url, None)
        return depth, level

    def notices(self) -> list[str]:
        limit = f"stopped following links at {self._settings.max_pages:,} pages. Raise max_pages to read more"
        return [limit] * bool(self._left_out) + self.scope.capped
