"""Pages from files, folders and standard input. Nothing here touches the network."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from hashlib import sha256
from itertools import chain, filterfalse
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import TYPE_CHECKING

from melva_core import limits
from melva_core.document.formats import is_named_as_data, is_workbook
from melva_core.document.page import Page
from melva_core.errors import PageError, Problem
from melva_core.sources.beside_pages import PagesRead, flaw_of, is_asset, is_of_melva
from melva_core.sources.bodies import (
    GZIP_MAGIC,
    SNIFFED_BYTES,
    ZIP_MAGIC,
    chunks_of,
    decompressed,
    looks_like_html,
    read_bounded,
)
from melva_core.sources.mhtml import is_mhtml, read_mhtml
from melva_core.sources.sites import STDIN, Site, storable
from melva_core.sources.stylesheets import load_saved_stylesheet, with_stylesheets

if TYPE_CHECKING:
    from melva_core.sources.archives import Archives

STAGE = "read"
_START_BYTES = 4096  # Enough for a gzip header and the first bytes after it.
_WARC_MAGIC = b"WARC/"


class _BesidePages(str):
    """The path of a data file in a folder that also holds pages."""

    __slots__ = ()


def read_local(site: Site, *, absolute: bool = False) -> Iterator[Page | Problem]:
    """Each page of the site's paths once, lazily. Its `url` is its path as given, or the absolute one."""
    digests: dict[str, bytes] = {}
    sources = list(_distinct_files(site, absolute))
    files = {path for path in sources if isinstance(path, str)}  # Only archives can repeat a page.
    for item in _read_sources(site.name, sources):
        if isinstance(item, Problem) or item.url in files:
            yield item
        elif item.url not in digests:
            digests[item.url] = sha256(item.body).digest()
            yield item
        elif digests[item.url] != sha256(item.body).digest():  # A pipe is read apart from other archives.
            message = "another capture of this page came later, and is left out"
            yield Problem(site.name, item.url, STAGE, message, failure=False)


def read_linked_file(site: str, path: str) -> Page | Problem:
    """The page in a file that another links to."""
    if _is_archive_file(path):
        return Problem(site, storable(path), STAGE, "a link to an archive is not followed", failure=False)
    return next(_read_file(site, path, load_saved_stylesheet))


def _read_sources(site: str, paths: list[str | Problem]) -> Iterator[Page | Problem]:
    """Data files beside pages come last. They were not asked for by name, so none of them is a failure."""
    beside, read = [path for path in paths if isinstance(path, _BesidePages)], PagesRead()
    for item in _read_paths(site, [path for path in paths if not isinstance(path, _BesidePages)]):
        if beside and isinstance(item, Page) and not item.is_data:
            read.add(item)
        yield item
    for path in filterfalse(read.has_shown, beside):
        item = read_linked_file(site, str(path))
        if flaw := item.message if isinstance(item, Problem) else flaw_of(item):
            yield Problem(site, item.url, STAGE, f"it is left out: {flaw}", failure=False)
        elif isinstance(item, Page) and not is_of_melva(item):
            yield item
    if shown := list(filter(read.has_shown, beside)):
        which = f"this and {len(shown) - 1:,} more data files are" if shown[1:] else "this data file is"
        message = f"{which} left out, as a page's own data or download. Name such a file to have it read"
        yield Problem(site, storable(str(shown[0])), STAGE, message, failure=False)


def _read_paths(site: str, paths: list[str | Problem]) -> Iterator[Page | Problem]:
    load_stylesheet = lru_cache(maxsize=limits.MAX_STYLESHEETS)(load_saved_stylesheet)
    archives = None
    with ExitStack() as stack:
        for path in paths:
            if isinstance(path, Problem):
                yield path
            elif _is_archive_file(path):
                if archives is None:  # Any of them may hold the newest capture of a page.
                    files = {p: Path(p) for p in paths if isinstance(p, str) and _is_archive_file(p)}
                    archives = stack.enter_context(_opened_archives(site, files))
                yield from archives.read(path)
            else:
                yield from _read_file(site, path, load_stylesheet)


def _distinct_files(site: Site, absolute: bool) -> Iterator[str | Problem]:
    seen: set[str] = set()
    paths = chain.from_iterable(_files(site.name, source, absolute) for source in site.paths)
    for path in sorted(paths, key=lambda path: isinstance(path, _BesidePages)):  # One may be named, too.
        if isinstance(path, Problem):
            yield path
        elif (real := os.path.realpath(path)) not in seen:
            seen.add(real)
            yield path


def _files(site: str, source: str, absolute: bool) -> Iterator[str | Problem]:
    if source == STDIN:
        yield source
    elif not os.path.isdir(source):  # noqa: PTH112 (Path.is_dir can raise)
        path = Path(source)
        yield str(Path(os.path.realpath(path.parent), path.name)) if absolute else source
    else:
        folder = os.path.realpath(source) if absolute else source
        found = None
        for found in page_files(folder):
            yield found if isinstance(found, str) else _problem(site, found.filename, found)
        if found is None:
            yield Problem(
                site, storable(folder), STAGE, "the folder holds no HTML, WARC, JSON, CSV or Excel file"
            )


def _read_file(site: str, path: str, load: Callable[[str], bytes | None]) -> Iterator[Page | Problem]:
    try:
        with ExitStack() as stack:
            file = sys.stdin.buffer if path == STDIN else stack.enter_context(Path(path).open("rb"))
            start = file.read(_START_BYTES)
            if _starts_archive(start):  # From a pipe, which cannot be read twice.
                copy = stack.enter_context(NamedTemporaryFile())
                copy.write(start)
                shutil.copyfileobj(file, copy)
                copy.flush()
                yield from stack.enter_context(_opened_archives(site, {path: Path(copy.name)})).read(path)
                return
            chunks = decompressed(chain([start], chunks_of(file.read)), _coding(start))
            body = read_bounded(chunks, limits.MAX_PAGE_BYTES)
        if not body:
            raise PageError("standard input is empty" if path == STDIN else "the file is empty")
        page = read_mhtml(site, path, body) if is_mhtml(body) else Page(site, path, body)
    except (OSError, PageError) as error:
        yield _problem(site, path, error)
    else:
        page = with_stylesheets(page, load)
        yield page if page.url == storable(path) else page.changed(url=storable(path))


def _coding(start: bytes) -> str | None:
    return "gzip" if start.startswith(GZIP_MAGIC) else None


def _starts_archive(start: bytes) -> bool:
    plain = next(iter(decompressed([start], _coding(start))), b"")
    return plain.startswith(_WARC_MAGIC) or (start.startswith(ZIP_MAGIC) and not is_workbook(start))


def _is_archive_file(path: str) -> bool:
    try:
        if path == STDIN or not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            return _starts_archive(file.read(_START_BYTES))
    except (OSError, PageError):
        return False  # Reading it gives the cause.


@contextmanager
def _opened_archives(site: str, files: Mapping[str, Path]) -> Iterator["Archives"]:
    from melva_core.sources.archives import Archives  # Most runs do without warcio.

    with TemporaryFile() as spool:
        yield Archives(site, files, spool)


def _problem(site: str, path: str, error: OSError | PageError) -> Problem:
    message = error.strerror.lower() if isinstance(error, OSError) and error.strerror else str(error)
    if isinstance(error, FileNotFoundError) and ("://" in path or path.startswith("www.")):
        message += " (a URL must start with http:// or https://)"
    return Problem(site, storable(path), STAGE, message)


_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml", ".mhtml", ".mht", ".warc", ".wacz")


def page_files(folder: str) -> Iterator[str | OSError]:
    """The paths of the pages and archives below a folder, sorted, and the errors met on the way.

    Data files come last. Beside pages, their assets and manifests are left out.
    """
    data: list[str] = []
    has_pages = False
    errors: list[OSError] = []
    seen = set()
    for parent, folders, files in os.walk(folder, onerror=errors.append, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()  # A link led back here.
            continue
        seen.add(real)
        folders[:] = _visible(folders)
        # Path would tidy the spelling, and the paths are shown as they were given.
        paths = (os.path.join(parent, name) for name in _visible(files))  # noqa: PTH118
        for path in paths:
            if is_named_as_data(path):
                # Excel keeps a lock beside an open workbook.
                data += [path] if os.path.isfile(path) and "/~$" not in path else []  # noqa: PTH113
            elif holds_pages(Path(path)):
                has_pages = True
                yield path
    if has_pages:
        data = [_BesidePages(path) for path in data if not is_asset(Path(path).relative_to(folder))]
    yield from data
    yield from errors


def _visible(names: list[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith("."))


def holds_pages(path: Path) -> bool:
    named_as_page = path.name.lower().removesuffix(".gz").endswith(_PAGE_SUFFIXES)
    try:
        if not path.is_file():
            return named_as_page and not path.exists()  # A dead link is reported; a pipe would hang.
        if named_as_page:
            return True
        with path.open("rb") as file:  # Mirrors keep names such as `item.php?id=7`.
            return looks_like_html(file.read(SNIFFED_BYTES))
    except OSError:
        return named_as_page  # Reading it gives the cause.
