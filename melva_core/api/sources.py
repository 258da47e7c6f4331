"""Checks what a call is asked to read."""

import os
from collections.abc import Sequence

from melva_core.document.page import Page
from melva_core.errors import UsageError

TEXT_SOURCE = "<html>"  # The site and the address of a page that is passed as text.


def source_names(sources: Sequence[object], html: object = None) -> list[str]:
    if not isinstance(html, str | bytes | None):
        raise UsageError(f"html= is a page as text or bytes, not a {type(html).__name__}")
    if any(isinstance(source, list | tuple | set) for source in sources):
        raise UsageError("each source is an argument of its own, so put * before a list of them")
    expected = "a source is a path or a URL"
    if any(isinstance(s, bytes) or (isinstance(s, str) and s.lstrip().startswith("<")) for s in sources):
        raise UsageError(f"{expected}; pass a page's text as html=")
    if not sources and html is None:
        raise UsageError("give at least one source, or html=")
    return [path_of(source, expected) for source in sources]


def seeds_path(seeds: object) -> str | None:
    return None if seeds is None else path_of(seeds, "seeds is the path of a CSV file")


def path_of(given: object, expected: str) -> str:
    """With `~` expanded, as a shell would have it for a command."""
    if not isinstance(given, str | os.PathLike):
        raise UsageError(f"{expected}, not a {type(given).__name__}")
    return os.path.expanduser(os.fspath(given))  # noqa: PTH111 - a Path would bend a URL.


def page_of(html: str | bytes, site: str = TEXT_SOURCE, url: str = TEXT_SOURCE) -> Page:
    if isinstance(html, bytes):
        return Page(site, url, html)
    # The header outranks a `meta` charset, which no longer describes text that is already decoded.
    return Page(site, url, html.encode(errors="replace"), "text/html; charset=utf-8")
