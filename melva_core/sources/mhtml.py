"""A page that a browser saved as one MHTML file."""

import email
import re

from melva_core.document.page import Page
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
    sheets = tuple(
        (str(part["Content-Location"]), data)
        for part, data in parts
        if part.get_content_type() == "text/css" and part["Content-Location"]
    )
    for part, data in parts:
        if part.get_content_type() == "text/html":
            return Page(site, path, data, str(part["Content-Type"]), sheets)
    raise PageError("the MHTML file holds no page")
