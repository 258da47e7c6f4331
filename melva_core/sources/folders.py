"""Finding the pages in a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from melva_core.sources.bodies import SNIFFED_BYTES, looks_like_html

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml", ".warc")


def page_files(folder: str) -> Iterator[str | OSError]:
    """The paths of the pages and archives below a folder, sorted, and the errors met on the way."""
    errors: list[OSError] = []
    visited = set()
    for parent, folders, files in os.walk(folder, onerror=errors.append, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()  # A link led back here.
            continue
        visited.add(real)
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
