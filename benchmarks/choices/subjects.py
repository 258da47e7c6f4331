"""The corpus's whole pages, each with what it is about."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.choices.folds import site_of
from benchmarks.corpus import pages_of
from melva_core.document.document import Document
from melva_core.document.page import Page
from melva_core.document.text_index import TextIndex

_OF_KIND = {"product": "product", "service": "other", "documentation": "manual"}
_OF_TOPIC = {"book": "product", "camera": "product", "recipe": "recipe"}
_OF_LISTS = {"detail": "", "article": "article", "documentation": "manual"}


class LabelledPage(NamedTuple):
    site: str
    document: Document
    # `article`, `product` or `thing`; `several`, as a listing or a thread; another word; or empty.
    kind: str
    titles: list[str]  # Any of them is right. Empty if unknown.
    gold: dict[str, Any]


def labelled_pages(corpus: Path) -> Iterator[LabelledPage]:
    for name in ("open", "subjects", "products", "articles", "lists"):
        for gold, page in pages_of(corpus, name):
            title = gold.get("item", gold).get("title") or []
            titles = [title] if isinstance(title, str) else title
            yield LabelledPage(site_of(gold["url"]), page.document, _kind(name, gold), titles, gold)
            page.release()
    yield from _further_pages(corpus)


def with_site_title(doc: TextIndex) -> TextIndex:
    """The page as it would be on a site that gives all its pages one title, and has no `meta` tags."""
    own = {doc.nodes[at].start for at in doc.by_tag.get("title", ())[:1]}
    texts = [
        replace(each, text="Visitor portal") if at in own else each for at, each in enumerate(doc.text_nodes)
    ]
    return replace(doc.without_metadata(), text_nodes=texts, url="https://portal.example/view?id=7")


def seeded_pages(corpus: Path, topic: str, most: int) -> Iterator[tuple[str, Page, dict[str, list[str]]]]:
    """The first pages of each seeded site, with their topic and their values. `topic` is a pattern."""
    for path in sorted(corpus.glob(f"*/{topic}/*.gold.json")):
        site = path.name.removesuffix(".gold.json")
        for name, values in islice(json.loads(path.read_bytes())["values"].items(), most):
            body = (path.parent / site / name).read_bytes()
            page = Page(site, name, gzip.decompress(body) if name.endswith(".gz") else body)
            yield path.parent.name, page, values


def _further_pages(corpus: Path) -> Iterator[LabelledPage]:
    """SWDE has no metadata and few headings. Many of the recipes and of the listings are not in English."""
    for topic, page, values in seeded_pages(corpus, "*", 2):
        titles = values.get("title") or values.get("name") or values.get("model") or []
        yield LabelledPage(page.site, page.document, _OF_TOPIC.get(topic, "thing"), titles, {})
    for gold, page in pages_of(corpus, "pagination"):
        if gold["next"]:
            yield LabelledPage(site_of(gold["url"]), page.document, "several", [], {})


def _kind(name: str, gold: dict[str, Any]) -> str:
    if name in ("products", "articles"):
        return name.removesuffix("s")
    if name == "lists":
        return "several" if gold.get("records") else _OF_LISTS.get(gold["kind"], "")
    if gold["is"] in ("empty", "none"):
        return ""
    if gold["is"] == "detail":
        return "product" if gold["kind"] == "product" else "thing"
    return "article" if gold["is"] == "article" else _OF_KIND.get(gold["kind"], "several")
