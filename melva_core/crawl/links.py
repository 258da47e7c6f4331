"""The links that a crawl follows: to other pages, to frames, and to a page's canonical address."""

import hashlib
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from melva_core.browser.detection import needs_browser
from melva_core.crawl.urls import page_url, site_of
from melva_core.document.content import read_content
from melva_core.document.decode import page_encoding
from melva_core.document.page import Page
from melva_core.document.tree import Element
from melva_core.document.urls import base_address, resolve, with_encoded_query
from melva_core.errors import PageError

_DOWNLOADS = (
    *(".pdf", ".doc", ".docx", ".xls", ".xlsx", ".ppt", ".pptx", ".csv", ".ics", ".rss"),
    *(".json", ".jsonl", ".ndjson", ".geojson", ".webmanifest", ".tsv", ".ods"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico", ".mp3", ".mp4", ".webm"),
    *(".zip", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".exe", ".dmg", ".css"),
)

_CANONICAL_TAG = re.compile(rb"<(?:link|LINK)\s[^<>]*(?i:canonical)[^<>]*")
_FRAME_TAG = re.compile(rb"<i?frame\s", re.I)


def followed_links(page: Page) -> list[str]:
    """The web pages that a page links to without `nofollow`, each once, in document order.

    Frames are among them, for the sake of those that scripts have added.
    """
    if site_of(page.url) is None:
        return []
    try:
        root = page.document.root
    except PageError:
        return []  # Extraction meets the same error, and reports it.
    references = (
        element.get("href" if element.tag in ("a", "area") else "src")
        for element in root.iter("a", "area", "frame", "iframe")
        if "nofollow" not in element.get("rel", "").lower().replace(",", " ").split()
    )
    return _pages_at(references, page, root)


def frame_urls(page: Page) -> list[str]:
    """The web pages in the frames of a page's markup."""
    if not _FRAME_TAG.search(page.body):
        return []  # Without parsing, which an unchanged page may never need.
    try:
        root = page.tree.root
    except PageError:
        return []
    return _pages_at((frame.get("src") for frame in root.iter("frame", "iframe")), page, root)


def _pages_at(references: Iterable[str | None], page: Page, root: Element) -> list[str]:
    here = page.location or page.url
    base = base_address(here, root)
    links = [resolve(base, reference) for reference in dict.fromkeys(references) if reference]
    if not all(link.partition("?")[2].isascii() for link in links):
        encoding = page_encoding(page.body, page.content_type, page.url)
        links = [with_encoded_query(link, encoding) for link in links]
    urls, own = dict.fromkeys(map(page_url, links)), (page.url, page_url(here))
    return [url for url in urls if url not in own and site_of(url) and not is_download(url)]


def is_download(url: str) -> bool:
    return urlsplit(url).path.lower().endswith(_DOWNLOADS)


def canonical_url(page: Page) -> str | None:
    """The page's rel=canonical, if that is another address of the same site."""
    tag = _CANONICAL_TAG.search(page.body)
    if tag is None or f'"{page.url}"'.encode() in tag[0]:
        return None  # Without parsing, which an unchanged page may never need.
    try:
        # The shells of an application are all alike, whatever each will show.
        link = None if needs_browser(page) else page.document.canonical_url()
    except PageError:
        return None  # Extraction meets the same error, and reports it.
    url = page_url(link) if link else page.url
    return url if url != page.url and site_of(url) == site_of(page.url) else None


def text_digest(page: Page) -> bytes | None:
    """A digest of the page's title and visible text; None if it shows no text to compare."""
    root = page.document.root
    text = read_content(page.document, root).text
    return hashlib.sha256(f"{root.findtext('head/title')}\n{text}".encode()).digest() if text else None
