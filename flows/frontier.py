"""Which URLs of a site come next. Breadth first, so that a limit always cuts at the same place."""

from collections.abc import Iterable, Mapping

from melva_core.crawl.urls import origin, page_url


class Frontier:
    def __init__(self, start: Iterable[str], max_pages: int) -> None:
        self._waiting = list(dict.fromkeys(start))  # URLs that were asked for by name are never cut.
        self._seen = {page_url(url) for url in self._waiting}
        self._room = max_pages - len(self._waiting)
        self._hosts: set[object] = set()
        self._depth = -1
        self.cut_short = False

    def next_level(self) -> list[str]:
        """The URLs one link further out than the last level."""
        level = self._waiting
        if self._depth >= 0:
            level = [url for url in dict.fromkeys(level) if page_url(url) not in self._seen]
            room = max(self._room, 0)
            self.cut_short |= len(level) > room
            level = level[:room]
            self._room -= len(level)
        self._seen.update(map(page_url, level))
        self._waiting = []
        self._depth += 1
        return level

    def add(self, links: Mapping[str, Iterable[str]]) -> None:
        """Take the links of fetched pages, by the final URL of each."""
        for url, targets in links.items():
            self._seen.add(page_url(url))
            host = origin(url)
            # The site is wherever its start pages led. A later redirect elsewhere leads no further.
            if self._depth == 0:
                self._hosts.add(host)
            if host in self._hosts:
                self._waiting.extend(target for target in targets if page_url(target) not in self._seen)
