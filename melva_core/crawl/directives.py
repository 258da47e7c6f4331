"""What a response tells a visitor to do: to go on to another address, or to leave its links alone."""

import re
from collections.abc import Iterator
from contextlib import suppress
from html import escape

import httpx
from w3lib.html import get_meta_refresh

from melva_core import limits
from melva_core.crawl.http.readers import content_type_of
from melva_core.crawl.http.robots import PRODUCT
from melva_core.crawl.links import is_download
from melva_core.document.decode import page_encoding
from melva_core.document.page import Page
from melva_core.document.urls import is_web
from melva_core.errors import PageError

# Most pages have neither tag, and need not be decoded or parsed to see that.
_REFRESH_TAG = re.compile(rb"""http-equiv\s*=\s*["']?refresh""", re.I)
_ROBOTS_TAG = re.compile(rb"<meta\s[^<>]*\b(?:nofollow|none)\b", re.I)
_AGENT = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:")
_OWN_NAMES = ("robots", PRODUCT.lower())


def refresh_target(head: httpx.Response, body: bytes) -> str | None:
    """The page that a Refresh header or tag soon leads to. It may be the same one."""
    url, found = str(head.url), None
    if header := head.headers.get("refresh"):
        found = get_meta_refresh(f'<meta http-equiv="refresh" content="{escape(header)}">', url)
    elif _REFRESH_TAG.search(body):
        found = get_meta_refresh(body, url, page_encoding(body, content_type_of(head), url))
    if found is None or found[1] is None or found[0] > limits.MAX_REFRESH_SECONDS:
        return None
    return found[1] if is_web(found[1]) and not is_download(found[1]) else None


def forbids_following(head: httpx.Response, page: Page) -> bool:
    """Whether X-Robots-Tag or a meta tag tells all robots, or this one, not to follow the page's links."""
    rules = [*_header_rules(head), *_meta_rules(page)]
    return any(word in ("nofollow", "none") for rule in rules if ":" not in rule for word in rule.split())


def _header_rules(head: httpx.Response) -> Iterator[str]:
    for header in head.headers.get_list("x-robots-tag"):
        agent = _OWN_NAMES[0]
        for rule in header.lower().split(","):
            if named := _AGENT.match(rule):
                agent, rule = named[1], rule[named.end() :]
            if agent in _OWN_NAMES:
                yield rule


def _meta_rules(page: Page) -> Iterator[str]:
    if _ROBOTS_TAG.search(page.body):
        with suppress(PageError):  # Extraction meets the same error, and reports it.
            for meta in page.tree.root.iter("meta"):
                if meta.get("name", "").strip().lower() in _OWN_NAMES:
                    yield from meta.get("content", "").lower().split(",")
