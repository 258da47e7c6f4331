"""A page that a browser saved as one MHTML file."""

import email
import re
from collections.abc import Iterator
from email.message import Message

from melva_core.document.page import Page
from melva_core.document.urls import base_address, resolve_sheet
from melva_core.errors import PageError

_HEADERS = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type:\s*multipart/related", re.I)


def is_mhtml(body: bytes) -> bool:
    return _HEADERS.match(body[:4096]) is not None


def read_mhtml(site: str, path: str, body: bytes) -> Page:
    """The first HTML part, with the style sheets that were saved with it."""
    parts = [
        (part, data)
        for part in email.message_from_bytes(body).walk()
        if isinstance(data := part.get_payload(decode=True), bytes)
    ]
    sheets = {
        address: data
        for part, data in parts
        if part.get_content_type() == "text/css"
        for address in _addresses(part)
    }
    for part, data in parts:
        if part.get_content_type() == "text/html":
            page = Page(site, path, data, str(part["Content-Type"]))
            linked = _linked_sheets(page, next(_addresses(part), path), sheets)
            return page.changed(stylesheets=tuple((sheets | linked).items()))
    raise PageError("the MHTML file holds no page")


def _addresses(part: Message) -> Iterator[str]:
    """Yields what other parts may call this one (RFC 2557): its location, and its `cid:` address."""
    if location := "".join(str(part.get("Content-Location", "")).split()):
        yield location
    if identifier := str(part.get("Content-ID", "")).strip().strip("<>"):
        yield f"cid:{identifier}"


def _linked_sheets(page: Page, origin: str, sheets: dict[str, bytes]) -> dict[str, bytes]:
    """The sheets that the page links relative to its origin, by the addresses that they get from the file."""
    root = page.tree.root
    here, there = base_address(page.url, root), base_address(origin, root)
    hrefs = (link.get("href", "") for link in root.iter("link"))
    saved = {resolve_sheet(here, href): sheets.get(resolve_sheet(there, href)) for href in hrefs}
    return {address: data for address, data in saved.items() if data is not None}
