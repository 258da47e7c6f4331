"""Which address a link of a listing means, and whether that may be read."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote

from melva_core.crawl.scope import Scope
from melva_core.crawl.spellings import Spellings
from melva_core.crawl.urls import address_key, page_url
from melva_core.document.urls import is_path, is_web
from melva_core.sources.local import holds_pages
from melva_core.sources.sites import STDIN, Site


class Reach(Protocol):
    beyond: str  # Says where the addresses are that it does not allow.

    def addresses(self, links: Sequence[str]) -> list[str]:
        """One name for all spellings of each. Give a page's links together, so that session ids show."""

    def allows(self, address: str) -> bool: ...


class WebReach:
    beyond = "off the site, or kept out by include or exclude"

    def __init__(self, scope: Scope, spellings: Spellings) -> None:
        self._scope, self.spellings = scope, spellings

    def addresses(self, links: Sequence[str]) -> list[str]:
        return self.spellings.name_links(list(map(page_url, links)))[0]

    def allows(self, address: str) -> bool:
        return self._scope.allows(address)


class SavedReach:
    """The files in and below the folders of a site's sources. An archive's pages are only recognised."""

    beyond = "not among the saved pages"

    def __init__(self, site: Site) -> None:
        folders = (path if os.path.isdir(path) else Path(path).parent for path in site.paths if path != STDIN)  # noqa: PTH112
        self._roots = set(map(os.path.realpath, folders))
        self._names: dict[str, str] = {}  # The first spelling of each real path, or of each URL.

    def addresses(self, links: Sequence[str]) -> list[str]:
        return list(map(self._address, links))

    def allows(self, address: str) -> bool:
        if not _is_file_name(address):
            return False
        real = Path(os.path.realpath(address))
        return not self._roots.isdisjoint(map(str, real.parents)) and holds_pages(real)

    def _address(self, link: str) -> str:
        if is_web(link):
            return self._names.setdefault(address_key(page_url(link)), link)
        if not _is_file_name(link):
            return link
        path = link.partition("#")[0]
        # A mirror keeps a query in the file's name, and saves a folder's address as its index.
        spellings = (link, path, unquote(path), f"{path}.html", f"{path.rstrip('/')}/index.html")
        file = next(filter(os.path.isfile, spellings), path)
        return self._names.setdefault(os.path.realpath(file), file)


def _is_file_name(link: str) -> bool:
    return is_path(link) and "\0" not in link
