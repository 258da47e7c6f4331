"""The corpus's whole pages, each with what it is about."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.choices.folds import site_of
from benchmarks.corpus import pages_of
from melva_core.document.document import Document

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
