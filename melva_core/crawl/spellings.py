"""One name for each address, however its links spell it and whatever session id they carry."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from melva_core.crawl.urls import address_key, page_url
from melva_core.document.urls import suspected_ids, without_session


class Spellings:
    """An address is named by the spelling that the database knows, or else by the first that is seen."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = set(known)
        self._names: dict[str, str] = {}  # By key.
        self._links: dict[str, str] = {}  # By name, where a request needs more than the name.
        self._telling: set[str] = set()  # Parameters that look like session ids, but tell pages apart.
        alike = defaultdict(list)
        for url in sorted(self._known):
            self._names.setdefault(address_key(url), url)
            if suspects := suspected_ids([url]):
                alike[address_key(without_session(url, suspects))].append(url)
        for key, urls in alike.items():
            if self._sessions_in(urls):
                self._names.setdefault(key, urls[0])

    def name(self, url: str, sessions: Iterable[str] = ()) -> str:
        """The name of a URL that is in the form of `page_url`."""
        if url in self._known:
            return url
        bare = without_session(url, set(sessions))
        name = bare if bare in self._known else self._names.setdefault(address_key(bare), bare)
        self._known.add(name)
        return name

    def name_start(self, url: str) -> str:
        """The name of a start URL, which is requested as it was written."""
        name = self.name(page_url(url))
        self._links.setdefault(name, url)
        return name

    def name_links(self, urls: Sequence[str]) -> tuple[list[str], bool]:
        """The names of one page's links, and whether any carries a session id."""
        sessions, names, has_session = self._sessions_in(urls), [], False
        for url in urls:
            names.append(name := self.name(url, sessions))
            if without_session(url, sessions) != url:
                self._links[name], has_session = url, True
        return names, has_session

    def link(self, name: str) -> str | None:
        """What to request for an address, if more than its name: the site may insist on its session id."""
        return self._links.get(name)

    def _sessions_in(self, urls: Sequence[str]) -> set[str]:
        suspects = suspected_ids(urls)
        self._telling.update(name for name, values in suspects.items() if len(values) > 1)
        return suspects.keys() - self._telling
