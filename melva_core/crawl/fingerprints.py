"""Our own validator, for servers that send a page whole although it has not changed.

It names the page's style sheets, so that they can be checked without parsing the page again.
"""

from collections.abc import Sequence
from hashlib import sha256

import httpx

from melva_core.document.page import Page


def fingerprint_of(head: httpx.Response, page: Page, sheets: Sequence[str]) -> str:
    """`sheets` are the URLs that were tried, in order, with those that failed."""
    return "\n".join([_digest(head, page), *sheets])


def known_sheets(fingerprint: str, head: httpx.Response, page: Page) -> list[str] | None:
    """The sheets to try, if the response is the one that gave the fingerprint."""
    digest, *sheets = fingerprint.split("\n")
    return sheets if digest == _digest(head, page) else None


def _digest(head: httpx.Response, page: Page) -> str:
    """Of all that decides where the page's links lead, and whether they are followed."""
    about = (page.url, page.location, page.content_type, head.headers.get("x-robots-tag"))
    return sha256(ascii(about).encode() + page.body).hexdigest()[:32]
