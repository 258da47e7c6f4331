"""Pages from files, folders and standard input. Nothing here touches the network."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import lru_cache
from hashlib import sha256
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from melva_core import limits
from melva_core.document.page import Page
from melva_core.errors import PageError, Problem
from melva_core.sources.bodies import (
    GZIP_MAGIC,
    SNIFFED_BYTES,
    chunks_of,
    decompressed,
    looks_like_html,
    read_bounded,
)
from melva_core.sources.mhtml import is_mhtml, read_mhtml
from melva_core.sources.sites import STDIN, Site, storable
from melva_core.sources.stylesheets import load_saved_stylesheet, with_stylesheets

STAGE = "read"
_WARC_MAGIC = b"WARC/"


def read_local(site: Site, *, absolute: bool = False) -> Iterator[Page | Problem]:
    """Each page of the site's paths once, lazily. Its `url` is its path as given, or the absolute one."""
    load_stylesheet = lru_cache(maxsize=limits.MAX_STYLESHEETS)(load_saved_stylesheet)
    files: set[str] = set()
    digests: dict[str, bytes] = {}
    for path in chain.from_iterable(_files(site.name, source, absolute) for source in site.paths):
        if isinstance(path, Problem):
            yield path
            continue
        if (real := os.path.realpath(path)) in files:
            continue
        files.add(real)
        for item in _read_file(site.name, path, load_stylesheet):
            if isinstance(item, Problem):
                yield item
            elif item.url not in digests:
                digests[item.url] = sha256(item.body).digest()
                yield item
            elif digests[item.url] != sha256(item.body).digest():
                message = f"{storable(path)} holds another capture of this page, which is left out"
                yield Problem(site.name, item.url, STAGE, message, failure=False)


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
            yield Problem(site, storable(folder), STAGE, "the folder holds no HTML or WARC file")


def _read_file(site: str, path: str, load: Callable[[str], bytes | None]) -> Iterator[Page | Problem]:
    try:
        with ExitStack() as stack:
            file = sys.stdin.buffer if path == STDIN else stack.enter_context(Path(path).open("rb"))
            start = file.read(4096)  # Enough for a gzip header and the first bytes after it.
            coding = "gzip" if start.startswith(GZIP_MAGIC) else None
            if next(iter(decompressed([start], coding)), b"").startswith(_WARC_MAGIC):
                from melva_core.sources.warc import read_warc

                yield from read_warc(site, storable(path), _rewindable(start, file, stack), coding)
                return
            chunks = decompressed(chain([start], chunks_of(file.read)), coding)
            body = read_bounded(chunks, limits.MAX_PAGE_BYTES)
        if not body:
            raise PageError("standard input is empty" if path == STDIN else "the file is empty")
        page = read_mhtml(site, path, body) if is_mhtml(body) else Page(site, path, body)
    except (OSError, PageError) as error:
        yield _problem(site, path, error)
    else:
        yield with_stylesheets(page, load).changed(url=storable(path))


def _rewindable(start: bytes, file: BinaryIO, stack: ExitStack) -> BinaryIO:
    if file.seekable():
        return file
    copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
    copy.write(start)
    shutil.copyfileobj(file, copy)
    return copy


def _problem(site: str, path: str, error: OSError | PageError) -> Problem:
    message = error.strerror.lower() if isinstance(error, OSError) and error.strerror else str(error)
    if isinstance(error, FileNotFoundError) and ("://" in path or path.startswith("www.")):
        message += " (a URL must start with http:// or https://)"
    return Problem(site, storable(path), STAGE, message)


_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml", ".mhtml", ".mht", ".warc")


def page_files(folder: str) -> Iterator[str | OSError]:
    """The paths of the pages and archives below a folder, sorted, and the errors met on the way."""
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
        yield from (path for path in paths if _holds_pages(Path(path)))
    yield from errors


def _visible(names: list[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith("."))


def _holds_pages(path: Path) -> bool:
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
