"""Tells JSON, CSV and workbooks from HTML, by a page's first bytes, its type and its name."""

import re
from typing import Literal

from melva_core.document.urls import is_web

Format = Literal["HTML", "JSON", "CSV", "Excel"]

_SUFFIXES: dict[Format, tuple[str, ...]] = {
    "JSON": (".json", ".jsonl", ".ndjson", ".geojson"),
    "CSV": (".csv", ".tsv"),
    "Excel": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    "HTML": (".html", ".htm", ".xhtml", ".shtml"),
}
_TYPES: dict[Format, re.Pattern[str]] = {
    "JSON": re.compile(r"json(?:l|-?lines)?$"),
    "CSV": re.compile(r"[/-]csv$|-separated-values$"),
    "Excel": re.compile(r"excel|spreadsheet"),
    "HTML": re.compile("html"),
}
_SNIFFED_BYTES = 4096
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
# The name of a ZIP file's first member stands at byte 30.
_WORKBOOK = re.compile(rb"PK\x03\x04.{26}(?:\[Content_Types]\.xml|_rels/|docProps/|xl/|mimetype)", re.S)
_MARKUP = re.compile(r"<(?:[!?]|[a-z][a-z\d]*[\s>])", re.I)
_JSON = re.compile(r'\{\s*["}]|\[\s*(?:\{\s*["}]|\[\s*["\d-]|]\s*$)')


def format_of(body: bytes, content_type: str | None, url: str) -> Format:
    """The bytes come first, since servers call anything text/html, and many an `.xls` file is HTML or CSV."""
    if is_workbook(body):
        return "Excel"
    start = _start_of(body)
    if _MARKUP.match(start):
        return "HTML"
    stated = stated_format(content_type, url)
    if stated in ("CSV", "Excel"):
        return "JSON" if start.startswith('{"') else "CSV"
    if stated == "JSON" or _JSON.match(start):
        return "JSON"
    return "CSV" if stated is None and _has_columns(start) else "HTML"


def stated_format(content_type: str | None, url: str) -> Format | None:
    """What the type or the name promises. One that promises data outranks one that says HTML."""
    kind = (content_type or "").partition(";")[0].strip().lower()
    name = (url.partition("?")[0] if is_web(url) else url).lower().removesuffix(".gz")
    stated = [each for each, pattern in _TYPES.items() if pattern.search(kind)]
    stated += (each for each, suffixes in _SUFFIXES.items() if name.endswith(suffixes))
    return min(stated, key=lambda each: each == "HTML", default=None)


def is_named_as_data(url: str) -> bool:
    return stated_format(None, url) not in (None, "HTML")


def is_workbook(start: bytes) -> bool:
    return start.startswith(_OLD_WORKBOOK) or _WORKBOOK.match(start) is not None


def unicode_codec(body: bytes) -> str:
    """UTF-8, unless its byte order mark says otherwise."""
    return "utf-16" if body.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"


def _start_of(body: bytes) -> str:
    return body[:_SNIFFED_BYTES].decode(unicode_codec(body), errors="replace").lstrip()


def _has_columns(start: str) -> bool:
    """Whether most lines have one separator equally often, as a CSV file with no name does."""
    if "\0" in start or _MARKUP.search(start):
        return False
    lines = [line for line in re.sub(r'"[^"]*"', "", start).splitlines() if line]
    for separator in ",;\t|":
        counts = [line.count(separator) for line in lines]
        if any(count and counts.count(count) > max(len(counts) / 2, 1) for count in set(counts)):
            return True
    return False
