"""What a page refers to: style sheets to fetch with it, and pages to visit after it."""

import re

from melva_core.document.css.sources import PageSheets
from melva_core.document.page import Page
from melva_core.document.tree import outline
from melva_core.document.urls import base_address, is_path, is_web, resolve

_SHEET_LINK = re.compile(rb"<[lL][iI][nN][kK]\s[^<>]*(?i:stylesheet)")
_MENTION = re.compile(r"<(?i:link|base)\s|@(?i:import)")
_END_OF_MENTION = re.compile(r"</(?i:style|head)>")
_IMPORT = re.compile(rb"@(?i:import)")


def stylesheet_urls(page: Page) -> list[str]:
    """The URLs or paths of the linked and imported sheets that the page does not hold yet.

    Call it until it gives nothing, adding each sheet to `page.stylesheets`, empty if it could not be had.
    Raises `PageError` for a page that cannot be read.
    """
    is_utf16 = b"\0" in page.body[:8]
    if not (is_utf16 or _SHEET_LINK.search(page.body) or _IMPORT.search(page.body)):
        return []
    text = page.html
    # Sheets are nearly always in the head, and nothing after the last mention of one can add another.
    last = max((match.end() for match in _MENTION.finditer(text)), default=0)
    end = _END_OF_MENTION.search(text, last)
    root = outline(text[: end.end()] if end else text, "base, link, style")
    missing = PageSheets(dict(page.stylesheets), root, base_address(page.url, root)).missing
    return [url for url in dict.fromkeys(missing) if is_web(url) or (is_path(url) and is_path(page.url))]


def link_urls(page: Page) -> list[str]:
    """The distinct http(s) addresses that the page links to, without fragments."""
    root = page.document.root
    base = base_address(page.url, root)
    hrefs = dict.fromkeys(element.get("href") for element in root.iter("a", "area"))
    urls = (resolve(base, href).partition("#")[0] for href in hrefs if href is not None)
    return list(dict.fromkeys(filter(is_web, urls)))
