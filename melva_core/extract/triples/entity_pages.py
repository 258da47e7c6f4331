"""Which pages a person has said are entities."""

from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from melva_core.crawl.scope import Glob
from melva_core.document.urls import is_web
from melva_core.errors import Problem
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.seeds_file import page_key
from melva_core.settings import TripleCorrections

STAGE = "corrections"


class EntityPages:
    def __init__(self, corrections: TripleCorrections, seeds: Sequence[Seed] = ()) -> None:
        self._folders = corrections.folders
        self._wanted = {pattern: Glob(pattern) for pattern in corrections.entities}
        self._unwanted = [Glob(pattern) for pattern in corrections.not_entities]
        self._seeded = {seed.page for seed in seeds}

    def __contains__(self, url: str) -> bool:
        if not (self._wanted or self._unwanted):
            return True
        address = self._address(url)
        if any(glob.matches(address) for glob in self._unwanted):
            return False
        return not self._wanted or any(glob.matches(address) for glob in self._wanted.values())

    def teaches(self, url: str) -> bool:
        """Whether a page may be learnt from. One that may hold a seed is, since it may be a listing."""
        return url in self or None in self._seeded or page_key(url) in self._seeded

    def unmatched(self, site: str, urls: Iterable[str]) -> Iterator[Problem]:
        """A failure for each pattern of `entities` that matches none of the site's pages."""
        left, example = dict(self._wanted), None
        for url in urls if left else ():
            address, example = self._address(url), self._from_folder(url)
            left = {pattern: glob for pattern, glob in left.items() if not glob.matches(address)}
        for pattern in left if example else ():
            yield Problem(site, site, STAGE, f"entities: {pattern!r} matches no page. One is {example}")

    def _address(self, url: str) -> str:
        """A file is matched as if its site's folder were a host."""
        return url if is_web(url) else f"file://{quote(self._from_folder(url), errors='replace')}"

    def _from_folder(self, url: str) -> str:
        return next((url[len(folder) - 1 :] for folder in self._folders if url.startswith(folder)), url)
