"""Whether an address is like those of the pages that gave triples."""

import re
from collections import Counter
from os.path import commonprefix
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from melva_core import limits
from melva_core.document.urls import is_web

_INDEX = re.compile(r"/((index|default)\.\w+)?$", re.IGNORECASE)
_NUMBER = re.compile(r"\d+")
_LEAST_PAGES = 2
_LEAST_SHARE = 1 / 3  # Of the pages of one shape, so many gave triples.


def is_home(url: str) -> bool:
    path, query = _parts(url)
    return not (path or query)


class AddressShapes:
    """Counts a site's addresses by shape, such as `/teas/*.html`, `/item-0.html` or `/show.php?id`."""

    def __init__(self) -> None:
        self._all: Counter[str] = Counter()
        self._gave: Counter[str] = Counter()
        self._common: str | None = None  # What the paths of all its files begin with.

    def add(self, url: str, *, gave: bool, is_blank: bool) -> None:
        if not is_web(url):
            self._common = commonprefix([self._common or url, url])  # noqa: RUF071
        for shape in filter(None, (_by_name(url), _by_folder(url)) if gave or is_blank else ()):
            if shape in self._all or len(self._all) < limits.MAX_ADDRESS_SHAPES:
                self._all[shape] += 1
                self._gave[shape] += gave

    def is_usual(self, url: str) -> bool:
        # At the top of a site, "about us" stands beside the products.
        top = 1 if is_web(url) else (self._common or "").count("/")
        shapes = [_by_name(url), _by_folder(url) if _parts(url)[0].count("/") > top else ""]
        return any(self._gave[each] >= max(_LEAST_PAGES, _LEAST_SHARE * self._all[each]) for each in shapes)


def _parts(url: str) -> tuple[str, str]:
    """The path without a last slash or `index.html`, and the query."""
    path, query = urlsplit(url)[2:4] if is_web(url) else (url, "")
    return _INDEX.sub("", path), query


def _by_name(url: str) -> str:
    """The shape of an address that differs from others only in its numbers, or in its query's values."""
    path, query = _parts(url)
    if not (query or _NUMBER.search(path.rpartition("/")[2])):
        return ""
    keys = sorted({pair.partition("=")[0] for pair in query.split("&")})
    return f"{_NUMBER.sub('0', path)}?{'&'.join(keys)}"


def _by_folder(url: str) -> str:
    folder, _, name = _parts(url)[0].rpartition("/")
    return f"{_NUMBER.sub('0', folder)}/*{PurePosixPath(name).suffix}"
