"""The pages that finding lists is fitted and measured on, and the pairing of cards with gold records."""

import gzip
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.choices.folds import site_of
from benchmarks.corpus import address_key, letters, pages_of
from melva_core.analysis.groups.find import Card
from melva_core.analysis.groups.outline import elements_of
from melva_core.document.page import Page
from melva_core.document.text_index import TextIndex
from melva_core.document.urls import resolve

Record = dict[str, str]

_WITH_RECORDS = ("open", "subjects", "lists")
_PROSE_KINDS = ("service", "documentation")
_SELECTORS = Path(__file__).with_name("main_lists.toml")


@dataclass(frozen=True)
class Example:
    set: str
    name: str
    site: str
    doc: TextIndex
    # Those of the main list: empty if there is none, and None if they are not known.
    records: Sequence[Record] | None
    selected: frozenset[int] = frozenset()  # An element in each of its cards, where only those are labelled.


def load(corpus: Path, *, listings_only: bool = False) -> Iterator[Example]:
    """The labelled pages. A detail page is taken to have no main list."""
    selectors = tomllib.loads(_SELECTORS.read_text("utf-8"))
    for name in _WITH_RECORDS if listings_only else (*_WITH_RECORDS, "pagination", "products", "articles"):
        for gold, page in pages_of(corpus, name):
            selector = selectors.get(name, {}).get(gold["page"].partition(".")[0])
            is_unclear = name == "pagination" or gold.get("is") in ("unclear", "table")
            is_known = not is_unclear or selector is not None or gold.get("kind") in _PROSE_KINDS
            if gold.get("is") == "list" or name == "lists" or (is_known and not listings_only):
                doc, records = page.document.text_index, None if selector else gold.get("records", [])
                own = "selected" if selector else "unclear" if is_unclear else name
                yield Example(own, gold["page"], site_of(page.url), doc, records, select(doc, selector or ""))
    if listings_only:
        return
    for folder in sorted([*corpus.glob("triples/*/*/"), *corpus.glob("oneshot/*/*/")]):
        yield _detail_page("details", folder.name, min(folder.iterdir()))
    for path in sorted(corpus.glob("tables/wiki/pages/*")):
        yield _detail_page("wiki", "wikipedia.org", path)


def _detail_page(name: str, site: str, path: Path) -> Example:
    body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return Example(name, f"{site}/{path.name}", site, Page(site, str(path), body).document.text_index, [])


def select(doc: TextIndex, selector: str) -> frozenset[int]:
    """The elements that a selector such as `div.results > ul > li.hit` names."""
    steps = [step.partition(".")[::2] for step in reversed(selector.split(" > "))]

    def fits(at: int, step: tuple[str, str]) -> bool:
        node = doc.nodes[at]
        return node.tag == step[0] and step[1] in ("", *node.attributes.get("class", "").split())

    own = doc.by_tag.get(steps[0][0], ())
    return frozenset(at for at in own if all(map(fits, doc.ancestors(at, len(steps)), steps)))


def cards_f1(example: Example, cards: Sequence[Card]) -> float:
    """How well the cards agree with the page's labelled main list."""
    if example.records is not None:
        return records_f1(example.doc, cards, example.records)
    held = sum(not example.selected.isdisjoint(elements_of(example.doc, card)) for card in cards)
    return 2 * held / (len(cards) + len(example.selected))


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
