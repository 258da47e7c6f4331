"""Tells which data files in a folder of saved pages are sources of their own."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from urllib.parse import unquote

from melva_core.document.page import Page
from melva_core.errors import PageError

# Where a browser saves a page's parts, in several languages, and where a site's tools keep theirs.
_ASSETS = re.compile(
    r".+[-_.](?:files|dateien|fichiers|archivos|arquivos|ficheiros|bestanden|file|filer|pliki|soubory)"
    r"|node_modules|_next|_nuxt|page-data|wp-json",
    re.I,
)
_MANIFEST = re.compile(r"(?:.*(?:manifest|config)|package|composer|bower|.*[-.]lock)\.json", re.I)
_DATA_SUFFIX = re.compile(rb"\.(?:(?:geo|nd)?jsonl?|[ct]sv|xls[xmb]?|ods)\b", re.I)
_NAME_END = re.compile(r"""[^/\\"'`=<>(]*$""")
_OWN_COLUMNS = ({"relation", "value"}, {"_source", "_table"}, {"source", "layout"}, {"url", "table_index"})
_MOST_TITLES = 5  # Rows above a header.
_LONGEST_NAME = 255


def is_asset(path: PurePath) -> bool:
    """Whether a data file, by its path below the folder, is a part of a saved page or a manifest."""
    return bool(_MANIFEST.fullmatch(path.name)) or any(map(_ASSETS.fullmatch, path.parts[:-1]))


class PagesRead:
    """What the pages that were read say of the data files beside them."""

    def __init__(self) -> None:
        self._named: set[str] = set()
        self._stems: set[PurePath] = set()

    def add(self, page: Page) -> None:
        self._stems.add(_stem(page.url))
        for suffix in _DATA_SUFFIX.finditer(page.body):
            before = page.body[max(suffix.start() - _LONGEST_NAME, 0) : suffix.end()].decode(errors="replace")
            self._named.update(map(unquote, _NAME_END.findall(before)))

    def has_shown(self, path: str) -> bool:
        """Whether it is a page's data or download, whose records would then be read twice."""
        return PurePath(path).name.removesuffix(".gz") in self._named or _stem(path) in self._stems


def flaw_of(page: Page) -> str | None:
    """Why a data file that nobody has named is no source, if it is none."""
    try:
        if page.format != "JSON":
            return None if page.is_data and page.spreadsheet else "it holds no table"
        is_lone = page.answer.records == [page.answer.data]
    except PageError as error:
        return str(error)
    return "it holds no array of records" if is_lone else None


def is_of_melva(page: Page) -> bool:
    """Whether a data file with no flaw holds seeds, or tables that Melva has written."""
    rows: Sequence[Iterable[str]] = (
        page.answer.records[:1] if page.format == "JSON" else page.spreadsheet[0].rows[:_MOST_TITLES]
    )
    return any(own <= {name.strip().lower() for name in row} for row in rows for own in _OWN_COLUMNS)


def _stem(path: str) -> PurePath:
    return PurePath(re.sub(r"\.\w+(?:\.gz)?$", "", path))
