"""Attaching a page's linked style sheets, so that it can be read again without its origin."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from melva_core import limits
from melva_core.document.links import stylesheet_urls
from melva_core.document.page import Page
from melva_core.errors import PageError
from melva_core.sources.sites import is_url


def with_stylesheets(page: Page, load: Callable[[str], bytes | None]) -> Page:
    """The page with each sheet that `load` can give, and with those that they import."""
    tried: set[str] = set()
    while True:
        try:
            wanted = [url for url in dict.fromkeys(stylesheet_urls(page)) if url not in tried]
        except PageError:
            return page  # Extraction meets the same fault, and reports it.
        wanted = wanted[: limits.MAX_STYLESHEETS - len(tried)]
        tried.update(wanted)
        found = tuple((url, sheet) for url in wanted if (sheet := load(url)) is not None)
        if not found:
            return page
        page = replace(page, stylesheets=page.stylesheets + found)


def load_saved_stylesheet(location: str) -> bytes | None:
    """A sheet saved beside a page. Pages are often saved without theirs, so a missing one is no fault."""
    path = Path(location)
    # Sheets are stored with the page, so a page must not be able to pull in any file that it likes.
    if is_url(location) or ".css" not in path.name.lower():
        return None
    try:
        if path.is_file() and path.stat().st_size <= limits.MAX_STYLESHEET_BYTES:
            return path.read_bytes()
    except OSError:
        pass
    return None
