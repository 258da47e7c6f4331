"""Our own validator, for servers that send a page whole although it has not changed.

It names the page's style sheets, so that they can be checked without parsing the page again, and the
next page of its Link header.
"""

from collections.abc import Sequence
from hashlib import sha256

import httpx

from melva_core.document.page import Page


def fingerprint_of(head: httpx.Response, page: Page, sheets: Sequence[str]) -> str:
    """`sheets` are the URLs that were tried, in order, with those that failed."""
    return "\n".join([_first_line(head, page), *sheets])


def known_sheets(fingerprint: str, head: httpx.Response, page: Page) -> list[str] | None:
    """The sheets to try, if the response is the one that gave the fingerprint."""
    first, *sheets = fingerprint.split("\n")
    return sheets if first == _first_line(head, page) else None


def names_other_next(fingerprint: str | None, next_link: str | None) -> bool:
    """Whether a 304 names a next page, and not that of the stored copy. It need not repeat the header."""
    return next_link is not None and next_link != (fingerprint or "").partition("\n")[0].partition(" ")[2]


def _first_line(head: httpx.Response, page: Page) -> str:
    return " ".join(filter(None, (_digest(head, page), page.next_link)))


def _digest(head: httpx.Response, page: Page) -> str:
    """Of all that decides where the page's links lead, and whether they are followed."""
    about = (page.url, page.location, page.content_type, head.headers.get("x-robots-tag"))
    return sha256(ascii(about).encode() + page.body).hexdigest()[:32]
