"""Bytes to text, in a browser's order: byte-order mark, header, meta, detection (HTML 13.2.3)."""

import re

from turbohtml import detect
from w3lib import encoding

from melva_core.errors import PageError
from melva_core.limits import MAX_PAGE_BYTES

# A rule that can be read as ASCII cannot truly mean UTF-16 (CSS Syntax 3, 3.2).
_SHEET_CHARSET = re.compile(rb'@charset "(?!utf-16|unicode|ucs-2)([\w-]+)"', re.I)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_SIGNATURES = (b"%PDF-", b"\x89PNG", b"GIF87a", b"GIF89a", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b")
_OTHER_LATIN = {"windows-1250", "windows-1254", "windows-1257", "windows-1258"} | {
    f"iso-8859-{part}" for part in (2, 4, 13)
}
# A sign such as £ or ½ inside a word shows that the byte is a letter of another alphabet.
_SIGN_IN_WORD = re.compile(r"[^\W\d_][£¥¦©¬®¯±³¶¹»¼¾¿][^\W\d_]|[\x80-\x9f]")
_SNIFFED_CHARS = 2048


def decode_page(body: bytes, content_type: str | None) -> str:
    """The text of a page. Raises `PageError` if it is empty, binary or too large."""
    if len(body) > MAX_PAGE_BYTES:
        raise PageError(f"the page is larger than {MAX_PAGE_BYTES // 2**20} MiB")
    if body.startswith(_SIGNATURES) or _is_binary(text := _decode(body, content_type, is_html=True)):
        raise PageError("the content is binary, not HTML")
    if not text or text.isspace():
        raise PageError("the page is empty")
    return text


def decode_sheet(data: bytes) -> str:
    """The text of a linked style sheet."""
    rule = _SHEET_CHARSET.match(data)
    return _decode(data, f"text/css; charset={rule[1].decode()}" if rule else None, is_html=False)


def _is_binary(text: str) -> bool:
    # A stray control character is common in real pages; a tenth of random bytes are.
    start = text[:_SNIFFED_CHARS]
    return len(_CONTROLS.findall(start)) > len(start) // (4 if start.lstrip().startswith("<") else 25)


def _decode(data: bytes, content_type: str | None, *, is_html: bool) -> str:
    is_declared = (
        encoding.read_bom(data)[0]
        or encoding.http_content_type_encoding(content_type)
        or (is_html and encoding.html_body_declared_encoding(data))
    )
    return encoding.html_to_unicode(content_type, data)[1] if is_declared else _decode_undeclared(data)


def _decode_undeclared(data: bytes) -> str:
    """Decodes by detection, guarding against its two common mistakes: damaged UTF-8, and £4 as Ł4."""
    if b"\x1b$" not in data:  # ISO-2022-JP is also valid UTF-8.
        text = data.decode("utf-8", "replace")
        errors = text.count("\ufffd") - data.count("\ufffd".encode())
        # A download cut short, or one stray byte, does not make a page of UTF-8 something else.
        if not errors or len(text) - len(text.encode("ascii", "ignore")) > 10 * errors:
            return text
    guesses = {each.encoding.lower(): each.confidence for each in detect.detect_all(data) if each.encoding}
    best, western = next(iter(guesses), None), encoding.to_unicode(data, "windows-1252")
    if best is None or (best in _OTHER_LATIN and _reads_as_western(western, guesses)):
        return western
    return encoding.to_unicode(data, best)


def _reads_as_western(text: str, confidences: dict[str, float]) -> bool:
    # Detection takes a lone £ or ± for a Polish or Czech letter, so it needs letters in words to win.
    if _SIGN_IN_WORD.search(text):
        return False
    has_letters = re.search("[À-ÖØ-öø-ÿŠšŽžŒœŸ]", text) is not None
    return not has_letters or confidences.get("windows-1252", 0) >= 0.8 * max(confidences.values())
