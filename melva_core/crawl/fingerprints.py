"""Our own validator, for servers that send a page whole although it has not changed.

It names the page's style sheets, each with a checksum, so that they can be checked without the page, and the
next page of its Link header.
"""

from collections.abc import Mapping
from hashlib import sha256

import httpx

from melva_core.document.page import Page


def fingerprint_of(
    head: httpx.Response, page: Page, sheets: Mapping[str, str], *, must_be_parsed: bool = False
) -> str:
    """`sheets` has the checksums of those tried, in order. With `must_be_parsed`, nothing matches."""
    first = _first_line("-" if must_be_parsed else _digest(head, page), page)
    return "\n".join([first, *(f"{url}\t{checksum}" for url, checksum in sheets.items())])


def is_same_response(fingerprint: str | None, head: httpx.Response, page: Page) -> bool:
    """Whether the response is the one that gave the fingerprint."""
    first = (fingerprint or "").partition("\n")[0]
    return bool(first) and first == _first_line(_digest(head, page), page)


def known_sheets(fingerprint: str | None) -> dict[str, str]:
    """By URL, the checksum of each sheet as the stored copy had it."""
    lines = (line.partition("\t") for line in (fingerprint or "").split("\n")[1:])
    return {url: checksum for url, _, checksum in lines}


def names_other_next(fingerprint: str | None, next_link: str | None) -> bool:
    """Whether a 304 names a next page, and not that of the stored copy. It need not repeat the header."""
    return next_link is not None and next_link != (fingerprint or "").partition("\n")[0].partition(" ")[2]


def _first_line(digest: str, page: Page) -> str:
    return " ".join(filter(None, (digest, page.next_link)))


def _digest(head: httpx.Response, page: Page) -> str:
    """Of all that decides where the page's links lead, and whether they are followed."""
    about = (page.url, page.location, page.content_type, head.headers.get("x-robots-tag"))
    return sha256((ascii(about) + (page.paging_headers or "")).encode() + page.body).hexdigest()[:32]
