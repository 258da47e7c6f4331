"""The corpus's whole pages, each with what it is about."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.choices.folds import site_of
from benchmarks.corpus import pages_of
from melva_core.document.document import Document
from melva_core.document.page import Page
from melva_core.document.text_index import TextIndex

_OF_KIND = {"product": "product", "service": "other", "documentation": "manual"}
_OF_LISTS = {"detail": "", "article": "article", "documentation": "manual"}


class LabelledPage(NamedTuple):
    site: str
    document: Document
    # `article`, `product` or `thing`; `several`, as a listing or a thread; `manual`; `other`; or empty.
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
    yield from _older_pages(corpus)


def with_site_title(doc: TextIndex) -> TextIndex:
    """The page as it would be on a site that gives all its pages one title, and has no `meta` tags."""
    own = {doc.nodes[at].start for at in doc.by_tag.get("title", ())[:1]}
    texts = [
        each._replace(text="Visitor portal") if at in own else each for at, each in enumerate(doc.text_nodes)
    ]
    return replace(doc.without_metadata(), text_nodes=texts, url="https://portal.example/view?id=7")


def _older_pages(corpus: Path) -> Iterator[LabelledPage]:
    """A few pages of each site of SWDE, which has no metadata and few headings."""
    for path in sorted(corpus.glob("triples/*/*.gold.json")):
        topic, site = path.parent.name, path.name.removesuffix(".gold.json")
        pages = list(json.loads(path.read_bytes())["values"].items())[:2] if topic != "recipe" else []
        for name, values in pages:
            document = Page(site, name, (path.parent / site / name).read_bytes()).document
            titles = values.get("title") or values.get("name") or values.get("model") or []
            kind = "product" if topic in ("book", "camera") else "thing"
            yield LabelledPage(site, document, kind, titles, {})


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
