"""The pages that finding lists is fitted and measured on, and the pairing of cards with gold records."""

import gzip
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.choices.folds import site_of
from benchmarks.corpus import address_key, letters, pages_of
from melva_core.analysis.groups.find import Card
from melva_core.document.page import Page
from melva_core.document.text_index import TextIndex
from melva_core.document.urls import resolve

Record = dict[str, str]


@dataclass(frozen=True)
class Example:
    set: str
    name: str
    site: str
    doc: TextIndex
    # Those of the main list: empty if there is none, and None if there is one whose records are not known.
    records: Sequence[Record] | None


def load(corpus: Path, *, listings_only: bool = False) -> Iterator[Example]:
    """The labelled pages. A page with a next page is taken for a listing, and a detail page for none."""
    for name in ("open", "subjects"):
        for gold, page in pages_of(corpus, name):
            is_known = gold["is"] not in ("unclear", "table") or gold["kind"] in ("service", "documentation")
            if gold["is"] == "list" or (is_known and not listings_only):
                own, doc = "unclear" if gold["is"] == "unclear" else name, page.document.text_index
                yield Example(own, gold["page"], site_of(page.url), doc, gold.get("records", []))
    for name in ("lists", "pagination", "products", "articles")[: 1 if listings_only else None]:
        for gold, page in pages_of(corpus, name):
            if name != "pagination" or gold["next"]:
                records = None if name == "pagination" else gold["records"] if name == "lists" else []
                yield Example(name, gold["page"], site_of(page.url), page.document.text_index, records)
    if listings_only:
        return
    for folder in sorted([*corpus.glob("triples/*/*/"), *corpus.glob("oneshot/*/*/")]):
        yield _detail_page("details", folder.name, min(folder.iterdir()))
    for path in sorted(corpus.glob("tables/wiki/pages/*")):
        yield _detail_page("wiki", "wikipedia.org", path)


def _detail_page(name: str, site: str, path: Path) -> Example:
    body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return Example(name, f"{site}/{path.name}", site, Page(site, str(path), body).document.text_index, [])


def records_f1(doc: TextIndex, cards: Sequence[Card], records: Sequence[Record]) -> float:
    return 2 * len(paired_records(doc, cards, records)) / (len(cards) + len(records))


def paired_records(doc: TextIndex, cards: Sequence[Card], records: Sequence[Record]) -> dict[int, Record]:
    """For each card whose text and links hold more than half of a gold record's fields, that record."""
    pairs = {}
    free = dict(enumerate(_content(doc, card) for card in cards))
    for record in records:
        texts = [letters(value) for field, value in record.items() if not is_address(field)]
        links = [address_key(value) for field, value in record.items() if is_address(field)]
        held = {
            place: sum(each in text for each in texts) + sum(each in addresses for each in links)
            for place, (text, addresses) in free.items()
        }
        if held and 2 * held[best := max(held, key=held.__getitem__)] > len(record):
            del free[best]
            pairs[best] = record
    return pairs


def _content(doc: TextIndex, card: Card) -> tuple[str, set[object]]:
    nodes, end = doc.nodes, card[-1] + 1
    while end < len(nodes) and nodes[end].parent >= card[-1]:
        end += 1
    texts = doc.text_nodes[nodes[card[0]].start : nodes[card[-1]].end]
    hrefs = (node.attributes["href"] for node in nodes[card[0] : end] if "href" in node.attributes)
    return letters("".join(each.text for each in texts)), {
        address_key(resolve(doc.base, each)) for each in hrefs
    }


def is_address(field: str) -> bool:
    return field == "link" or field.endswith("_url")
