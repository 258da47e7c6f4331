"""Articles with their metadata and without, items claimed on listings, and the cost of reading an item."""

import re
import sys
from collections import Counter
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any
from unicodedata import normalize

from bs4 import BeautifulSoup

from benchmarks.corpus import pages_of
from benchmarks.timing import cpu_seconds
from melva_core.analysis.groups.find import find_groups
from melva_core.document.page import Page
from melva_core.extract.facts import Facts
from melva_core.extract.items.read import read_item

_METADATA = re.compile(
    r"""<script\b.*?</script>|<meta\b[^>]*>|\sitem(?:prop|scope|type)(?:=(?:"[^"]*"|'[^']*'|[^\s>]+))?""",
    re.I | re.S,
)


def without_metadata(page: Page) -> Page:
    return replace(page, body=_METADATA.sub("", page.html).encode(), content_type="text/html; charset=utf-8")


def print_accuracy(corpus: Path, is_bare: bool) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for gold, page in pages_of(corpus, "articles"):
        facts = _item(without_metadata(page) if is_bare else page) or {}
        for key in filter(gold.get, ("title", "author", "date")):
            is_right = key in facts and _agrees(key, gold[key], facts[key].value)
            counts[key, "right" if is_right else "other" if key in facts else "left out"] += 1
    print("Without metadata" if is_bare else "As published")
    for key in ("title", "author", "date"):
        print(
            f"  {key:7}", ", ".join(f"{counts[key, each]} {each}" for each in ("right", "other", "left out"))
        )


def print_listings(corpus: Path) -> None:
    claimed = [bool(_item(page)) for gold, page in pages_of(corpus, "lists") if gold["records"]]
    print(f"Listings with an item: {sum(claimed)} of {len(claimed)}")


def print_cost(corpus: Path) -> None:
    for name in ("articles", "products", "lists"):
        parsing = reading = 0.0
        for _, page in pages_of(corpus, name):
            parsing += cpu_seconds(partial(BeautifulSoup, page.html, "lxml"), repeats=2)
            # A document keeps what was read of it, so each turn has a new one.
            copies = (replace(page) for _ in range(2))
            reading += min(
                cpu_seconds(partial(read_item, each.document, _listing(each)), 1) for each in copies
            )
        print(f"Reading the item against BeautifulSoup's parse, {name:9} {reading / parsing:.3f}")


def _listing(page: Page) -> float:
    return next((group.confidence for group in find_groups(page.document.text_index) if group.main), 0.0)


def _item(page: Page) -> Facts | None:
    return read_item(page.document, _listing(page))


def _agrees(key: str, wanted: Any, given: Any) -> bool:
    """Texts of which one is at least half of the other, or days that a time zone can set apart."""
    if key == "date":
        return len(given) > 9 and abs((date.fromisoformat(given[:10]) - date.fromisoformat(wanted)).days) <= 1
    texts = (normalize("NFKC", "".join(each)).casefold() for each in (wanted, given))
    short, long = sorted(("".join(filter(str.isalnum, each)) for each in texts), key=len)
    return short in long and 2 * len(short) >= len(long)


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    print_accuracy(corpus, is_bare=False)
    print_accuracy(corpus, is_bare=True)
    print_listings(corpus)
    print_cost(corpus)
