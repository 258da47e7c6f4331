"""The links that a crawl follows: to other pages of the site, and to a page's canonical address."""

import hashlib
import re
from urllib.parse import urlsplit

from melva_core.browser.detection import needs_browser
from melva_core.crawl.urls import page_url, site_of
from melva_core.document.content import read_content
from melva_core.document.links import canonical_link, page_links
from melva_core.document.page import Page
from melva_core.errors import PageError

_DOWNLOADS = (
    *(".pdf", ".doc", ".docx", ".xls", ".xlsx", ".ppt", ".pptx", ".csv", ".ics", ".rss"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico", ".mp3", ".mp4", ".webm"),
    *(".zip", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".exe", ".dmg", ".css"),
)

_CANONICAL_TAG = re.compile(rb"<(?:link|LINK)\s[^<>]*(?i:canonical)[^<>]*")


def same_site_links(page: Page) -> list[str]:
    """The other pages of its site that a page links to, each once, in document order."""
    home = site_of(page.url)
    if home is None:
        return []
    try:
        urls = dict.fromkeys(page_url(link.url) for link in page_links(page.document))
    except PageError:
        return []  # Extraction meets the same error, and reports it.
    return [url for url in urls if url != page.url and site_of(url) == home and not is_download(url)]


def is_download(url: str) -> bool:
    return urlsplit(url).path.lower().endswith(_DOWNLOADS)


def canonical_url(page: Page) -> str | None:
    """The page's rel=canonical, if that is another address of the same site."""
    tag = _CANONICAL_TAG.search(page.body)
    if tag is None or f'"{page.url}"'.encode() in tag[0]:
        return None  # Without parsing, which an unchanged page may never need.
    try:
        # The shells of an application are all alike, whatever each will show.
        link = None if needs_browser(page) else canonical_link(page.document)
    except PageError:
        return None  # Extraction meets the same error, and reports it.
    url = page_url(link.url) if link else page.url
    return url if url != page.url and site_of(url) == site_of(page.url) else None


def text_digest(page: Page) -> bytes | None:
    """A digest of the page's title and visible text; None if it shows no text to compare."""
    root = page.document.root
    text = read_content(page.document, root).text
    return hashlib.sha256(f"{root.findtext('head/title')}\n{text}".encode()).digest() if text else None
