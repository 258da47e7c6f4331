"""How well products are read, with and without their metadata; how often other pages pass for one; the cost.

python -m benchmarks.items.products CORPUS [--misses]
"""

import argparse
import gzip
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

from benchmarks.corpus import pages_of
from benchmarks.timing import cpu_seconds
from melva_core.document.document import Document
from melva_core.document.page import Page
from melva_core.extract.facts import Facts
from melva_core.extract.items.products import complete_product
from melva_core.extract.items.products.stock import SOLD_OUT
from melva_core.extract.items.read import read_item

_GOODS = ("triples/book/*/*", "triples/camera/*/*")
_OTHERS = (
    "oneshot/*/*/*",
    "triples/job/*/*",
    "triples/movie/*/*",
    "triples/nbaplayer/*/*",
    "tables/wiki/pages/*",
)


def without_metadata(page: Page) -> Document:
    """The page with no script, `meta` tag or microdata, so that only what it shows is left."""
    document = Page(page.site, page.url, page.body, page.content_type).document
    for element in document.root.iter("script", "meta"):
        element.clear(keep_tail=True)
    for element in document.root.iterfind(".//*[@itemprop]"):
        del element.attrib["itemprop"]
    return document


def print_scores(name: str, results: Sequence[tuple[dict[str, Any], Facts | None]], misses: bool) -> None:
    """As scrapinghub/product-extraction-benchmark scores: what is not said to be sold out is in stock."""
    figures = [f"found {sum(bool(facts) for _, facts in results)} of {len(results)}"]
    for field, plain in (("price", Decimal), ("sku", str), ("availability", str)):
        right = given = wanted = 0
        for gold, facts in results:
            fact = (facts or {}).get(field)
            value = str(fact.value) if fact else None
            if field == "availability":
                value = "OutOfStock" if value in SOLD_OUT else "InStock"
            is_right = value is not None and plain(value) in map(plain, gold[field])
            right, given, wanted = right + is_right, given + bool(value), wanted + bool(gold[field])
            if misses and not is_right and (value or gold[field]):
                print(f"  {gold['page']} {field}: {fact if facts else 'no item'}, not {gold[field]}")
        figures.append(f"{field} F1 {2 * right / (given + wanted):.3f} precision {right / given:.3f}")
    print(f"{name}: {', '.join(figures)}")


def _files(corpus: Path, patterns: Sequence[str]) -> Iterator[tuple[str, Page]]:
    for pattern in patterns:
        for path in sorted(corpus.glob(pattern)):
            body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            yield pattern.partition("/*")[0], Page("site", str(path), body)


def print_claims(corpus: Path, misses: bool) -> None:
    """How many pages are taken for a product by what they show. Only those of books and cameras are."""
    pages = Counter[str]()
    claimed = Counter[str]()
    listings = (("lists", page) for gold, page in pages_of(corpus, "lists") if gold["records"])
    articles = (("articles", page) for _, page in pages_of(corpus, "articles"))
    for source in (listings, articles, _files(corpus, _OTHERS + _GOODS)):
        for name, page in source:
            facts = read_item(without_metadata(page))
            facts = facts if facts and facts["type"].value == "Product" else None
            pages[name] += 1
            claimed[name] += bool(facts)
            if misses and facts and f"{name}/*/*" not in _GOODS:
                print(f"  {page.url}: {facts}")
    print("Taken for a product:", ", ".join(f"{name} {claimed[name]} of {pages[name]}" for name in pages))


def print_cost(corpus: Path) -> None:
    for name in ("lists", "products"):
        parsing = reading = 0.0
        for _, page in pages_of(corpus, name):
            if page.document.text_index.nodes:
                parsing += cpu_seconds(partial(BeautifulSoup, page.html, "lxml"), repeats=1)
                reading += cpu_seconds(partial(complete_product, page.document, {}, None), repeats=1)
        print(f"Looking for a product on {name}, against BeautifulSoup's parse: {reading / parsing:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    whole, shown = [], []
    for gold, page in pages_of(options.corpus, "products"):
        whole.append((gold, read_item(page.document)))
        shown.append((gold, read_item(without_metadata(page))))
    print_scores("Whole pages", whole, options.misses)
    print_scores("Without metadata and scripts", shown, options.misses)
    print_claims(options.corpus, options.misses)
    print_cost(options.corpus)


if __name__ == "__main__":
    main()
