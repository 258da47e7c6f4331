"""Bytes to text, in a browser's order: byte-order mark, header, meta, detection (HTML 13.2.3)."""

import codecs
import re

from melva_core.document.tree import decode_as, guess_encodings
from melva_core.errors import PageError
from melva_core.limits import MAX_PAGE_BYTES

_MARKS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))
_CHARSET = re.compile(r"""charset\s*=\s*["']?\s*([\w:.-]+)""", re.I)
_META = re.compile(rb"<(?:!--.*?(?:-->|\Z)|script\b.*?(?:</script|\Z)|(meta[\s/][^<>]*))", re.I | re.S)
_META_CHARSET = re.compile(
    r"""http-equiv\s*=\s*["']?content-type|^meta(?:[^"']|"[^"]*"|'[^']*')*?charset""", re.I
)
_XML_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w-]+)""")
_SHEET_CHARSET = re.compile(rb'@charset "([\w-]+)"')
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_SIGNATURES = (b"%PDF-", b"\x89PNG", b"GIF87a", b"GIF89a", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b")
_OTHER_LATIN = {"windows-1250", "windows-1254", "windows-1257", "windows-1258"} | {
    f"iso-8859-{part}" for part in (2, 4, 13)
}
# A sign such as £ or ½ inside a word shows that the byte is a letter of another alphabet.
_SIGN_IN_WORD = re.compile(r"[^\W\d_][£¥¦©¬®¯±³¶¹»¼¾¿][^\W\d_]|[\x80-\x9f]")
_SNIFFED = 2048
_META_WINDOW = 2**16  # Browsers also obey a meta that comes after the first 1,024 bytes.


def decode_page(body: bytes, content_type: str | None) -> str:
    """The text of a page. Refuses what is empty, binary or too large."""
    if len(body) > MAX_PAGE_BYTES:
        raise PageError(f"the page is larger than {MAX_PAGE_BYTES // 2**20} MiB")
    text = "" if body.startswith(_SIGNATURES) else _decode(body, content_type)
    start = text[:_SNIFFED]
    # A stray control character is common in real pages; a tenth of random bytes are.
    if body.startswith(_SIGNATURES) or len(_CONTROLS.findall(start)) > _allowed_controls(start):
        raise PageError("the content is binary, not HTML")
    if not text or text.isspace():
        raise PageError("the page is empty")
    return text


def decode_sheet(data: bytes) -> str:
    """The text of a linked style sheet."""
    declared = _SHEET_CHARSET.match(data)
    return _by_mark(data) or (declared and _by_own_label(data, declared[1].decode())) or _by_content(data)


def _allowed_controls(start: str) -> int:
    return len(start) // (4 if start.lstrip().startswith("<") else 25)


def _decode(data: bytes, content_type: str | None) -> str:
    if (text := _by_mark(data)) is not None:
        return text
    header = _CHARSET.search(content_type or "")
    return (header and decode_as(data, header[1])) or _by_meta(data) or _by_content(data)


def _by_mark(data: bytes) -> str | None:
    for mark, codec in _MARKS:
        if data.startswith(mark):
            return data[len(mark) :].decode(codec, "replace")
    return None


def _by_meta(data: bytes) -> str | None:
    for match in _META.finditer(data, 0, _META_WINDOW):
        tag = (match[1] or b"").decode("latin-1")
        label = _CHARSET.search(tag)
        if label and _META_CHARSET.search(tag) and (text := _by_own_label(data, label[1])):
            return text
    declared = _XML_ENCODING.match(data)
    return _by_own_label(data, declared[1].decode()) if declared else None


def _by_own_label(data: bytes, label: str) -> str | None:
    """A label that could be read as ASCII cannot truly mean UTF-16."""
    if label.lower().startswith(("utf-16", "unicode", "ucs-2")):
        label = "utf-8"
    return decode_as(data, "windows-1252" if label.lower() == "x-user-defined" else label)


def _by_content(data: bytes) -> str:
    if b"\x1b$" not in data:  # ISO-2022-JP is also valid UTF-8.
        text = data.decode("utf-8", "replace")
        faults = text.count("\ufffd") - data.count("\ufffd".encode())
        # A download cut short, or one stray byte, does not make a page of UTF-8 something else.
        if not faults or len(text) - len(text.encode("ascii", "ignore")) > 10 * faults:
            return text
    guesses = guess_encodings(data)
    western = decode_as(data, "windows-1252") or ""
    if not guesses or (guesses[0][0] in _OTHER_LATIN and _reads_as_western(western, dict(guesses))):
        return western
    return decode_as(data, guesses[0][0]) or western


def _reads_as_western(text: str, shares: dict[str, float]) -> bool:
    """Detection takes a lone £ or ± for a Polish or Czech letter, so it needs letters in words to win."""
    if _SIGN_IN_WORD.search(text):
        return False
    has_letters = re.search("[À-ÖØ-öø-ÿŠšŽžŒœŸ]", text) is not None
    return not has_letters or shares.get("windows-1252", 0) >= 0.8 * max(shares.values())
