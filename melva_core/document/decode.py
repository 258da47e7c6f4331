"""Bytes to text, in a browser's order: byte-order mark, header, meta, detection (HTML 13.2.3)."""

import re

from w3lib.encoding import html_to_unicode

from melva_core.errors import PageError
from melva_core.limits import MAX_PAGE_BYTES

# A rule that can be read as ASCII cannot truly mean UTF-16 (CSS Syntax 3, 3.2).
_SHEET_CHARSET = re.compile(rb'@charset "(?!utf-16|unicode|ucs-2)([\w-]+)"', re.I)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_SIGNATURES = (b"%PDF-", b"\x89PNG", b"GIF87a", b"GIF89a", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b")
_COUNTRY = re.compile(r"https?://[^/]+\.[a-z]{2}(?::\d+)?/")
_SNIFFED_CHARS = 2048
_VOID = "area|base|br|col|embed|frame|hr|img|input|link|meta|param|source|track|wbr"
_SELF_CLOSED = re.compile(rf"""<(?!(?:{_VOID})[\s/])([a-z][\w:.-]*+)((?:[^<>"'/]|"[^<"]*+"|'[^<']*+')*+)/>""")


def decode_page(body: bytes, content_type: str | None, url: str = "") -> str:
    """The text of a page. Raises `PageError` if it is empty, binary or too large."""
    if len(body) > MAX_PAGE_BYTES:
        raise PageError(f"the page is larger than {MAX_PAGE_BYTES // 2**20} MiB")
    if body.startswith(_SIGNATURES) or _is_binary(text := _decode(body, content_type, url)[1]):
        raise PageError("the content is binary, not HTML")
    if not text or text.isspace():
        raise PageError("the page is empty")
    # To an HTML parser `<script/>` is only a start tag, and all that follows is its code.
    return _SELF_CLOSED.sub(r"<\1\2></\1>", text) if _is_xhtml(text, content_type, url) else text


def page_encoding(body: bytes, content_type: str | None, url: str = "") -> str:
    """The codec of a page's queries and scripts: its own, but UTF-8 in place of UTF-16."""
    encoding = _decode(body, content_type, url)[0]
    return "utf-8" if encoding.startswith("utf") else encoding


def decode_sheet(data: bytes) -> str:
    """The text of a linked style sheet."""
    rule = _SHEET_CHARSET.match(data)
    return _decode(data, f"text/css; charset={rule[1].decode()}" if rule else None)[1]


def _is_xhtml(text: str, content_type: str | None, url: str) -> bool:
    if content_type:
        return content_type.lstrip().lower().startswith("application/xhtml+xml")
    return url.lower().endswith(".xhtml") or text.startswith("<?xml")


def _is_binary(text: str) -> bool:
    # A stray control character is common in real pages; a tenth of random bytes are.
    start = text[:_SNIFFED_CHARS]
    return len(_CONTROLS.findall(start)) > len(start) // (4 if start.lstrip().startswith("<") else 25)


def _decode(data: bytes, content_type: str | None, url: str = "") -> tuple[str, str]:
    """The codec and the text."""
    # Browsers take a country's domain as a hint. With none, Western: else a lone £ is read as the Polish Ł.
    return html_to_unicode(content_type, data, url=url if _COUNTRY.match(url) else "https://example.uk/")
