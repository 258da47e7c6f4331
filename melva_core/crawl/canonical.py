"""The address that a page claims for itself, and the means to check the claim."""

import hashlib
import re

from melva_core.browser.detection import needs_browser
from melva_core.crawl.blocks import visible_text
from melva_core.crawl.urls import page_url, site_of
from melva_core.document.page import Page
from melva_core.document.tree import outline
from melva_core.document.urls import base_address, resolve
from melva_core.errors import PageError

_HINT = re.compile(rb"<(?:link|LINK)\s[^<>]*(?i:canonical)[^<>]*")


def claimed_url(page: Page) -> str | None:
    """Its rel=canonical, if that is another address of the same site."""
    hint = _HINT.search(page.body)
    if hint is None or f'"{page.url}"'.encode() in hint[0]:
        return None
    try:
        if needs_browser(page):
            return None  # The shells of an application are all alike, whatever each will show.
        root = outline(page.html, "base, link")
    except PageError:
        return None  # Extraction meets the same fault, and reports it.
    for link in root.iter("link"):
        if "canonical" in link.get("rel", "").lower().split() and (href := link.get("href")):
            url = page_url(resolve(base_address(page.url, root), href))
            return url if url != page.url and site_of(url) == site_of(page.url) else None
    return None


def text_digest(body: bytes) -> bytes:
    return hashlib.sha256(visible_text(body)).digest()
