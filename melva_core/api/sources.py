"""Checks what a call is asked to read."""

import os
from collections.abc import Sequence

from melva_core.document.page import Page
from melva_core.errors import UsageError

TEXT_SOURCE = "<html>"  # The site and the address of a page that is passed as text.


def source_names(sources: Sequence[str | os.PathLike[str]], html: str | bytes | None) -> list[str]:
    names = [os.fspath(source) for source in sources]
    if not names and html is None:
        raise UsageError("give at least one source, or html=")
    if any(name.lstrip().startswith("<") for name in names):
        raise UsageError("a source is a path or a URL; pass a page's text as html=")
    return names


def seeds_path(seeds: object) -> str | None:
    if not isinstance(seeds, str | os.PathLike | None):
        raise UsageError(f"seeds is the path of a CSV file, not a {type(seeds).__name__}")
    return None if seeds is None else os.fspath(seeds)


def page_of(html: str | bytes, site: str = TEXT_SOURCE, url: str = TEXT_SOURCE) -> Page:
    if isinstance(html, bytes):
        return Page(site, url, html)
    # The header outranks a `meta` charset, which no longer describes text that is already decoded.
    return Page(site, url, html.encode(errors="replace"), "text/html; charset=utf-8")
