"""Attaching a page's linked style sheets, so that it can be read again without its origin."""

import re
from collections.abc import Callable
from pathlib import Path

from melva_core import limits
from melva_core.document.page import Page
from melva_core.document.urls import is_path, is_web

_SHEET_LINK = re.compile(rb"<[lL][iI][nN][kK]\s[^<>]*(?i:stylesheet)")
_IMPORT = re.compile(rb"@(?i:import)")


def missing_stylesheets(page: Page) -> list[str]:
    """The URLs or paths of the linked and imported sheets that are not attached to the page yet."""
    is_utf16 = b"\0" in page.body[:8]
    if not (is_utf16 or _SHEET_LINK.search(page.body) or _IMPORT.search(page.body)):
        return []  # Without parsing, which an unchanged page may never need.
    try:
        missing = page.sheets.missing
    except Exception:  # noqa: BLE001
        return []  # Extraction meets the same error, and reports it.
    return [url for url in dict.fromkeys(missing) if is_web(url) or (is_path(url) and is_path(page.url))]


def with_stylesheets(page: Page, load: Callable[[str], bytes | None]) -> Page:
    """The page with each sheet that `load` can give, and with those that they import."""
    tried: set[str] = set()
    while True:
        wanted = [url for url in missing_stylesheets(page) if url not in tried]
        wanted = wanted[: limits.MAX_STYLESHEETS - len(tried)]
        tried.update(wanted)
        found = tuple((url, sheet) for url in wanted if (sheet := load(url)) is not None)
        if not found:
            return page
        page = page.changed(stylesheets=page.stylesheets + found)


def load_saved_stylesheet(location: str) -> bytes | None:
    """Reads a sheet saved beside a page. A missing one is no error: pages are often saved without."""
    path = Path(location)
    # Sheets are stored with the page, so a page must not be able to pull in any file that it likes.
    if is_web(location) or ".css" not in path.name.lower():
        return None
    try:
        if path.is_file() and path.stat().st_size <= limits.MAX_STYLESHEET_BYTES:
            return path.read_bytes()
    except OSError:
        pass
    return None
