"""The labelled whole pages of the corpus, and when two of their values count as equal."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unicodedata import normalize
from urllib.parse import parse_qsl, unquote, urlsplit

from melva_core.document.page import Page


def pages_of(corpus: Path, name: str) -> Iterator[tuple[dict[str, Any], Page]]:
    """Each page of a set, with its answers."""
    for line in (corpus / name / "gold.jsonl").read_bytes().splitlines():
        gold = json.loads(line)
        body = gzip.decompress((corpus / name / "pages" / gold["page"]).read_bytes())
        yield gold, Page(gold["site"], gold["url"], body, f"text/html; charset={gold['encoding']}")


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, normalize("NFKC", text).casefold()))


def texts_agree(one: str, other: str) -> bool:
    """Whether, by letters and digits, one is at least half of the other."""
    short, long = sorted((letters(one), letters(other)), key=len)
    return bool(short) and short in long and 2 * len(short) >= len(long)


def address_key(url: str) -> object:
    """Equal for two spellings of one address."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    query = (pair for pair in parse_qsl(parts.query, errors="replace") if not pair[0].startswith("utm_"))
    return parts.hostname, unquote(parts.path).rstrip("/"), tuple(sorted(query))
