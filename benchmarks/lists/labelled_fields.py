"""Lists of the corpus with the values that their cards have for the usual fields.

The corpus's answers cover some hundred main lists. `field_labels.jsonl` adds lists that it leaves unlabelled,
such as comments and related items, and fields that it seldom names. Those are model-labelled. A line has a
page, the path of one card, a selector for each usual field that the cards have, and the fields not judged.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.choices.folds import site_of
from benchmarks.corpus import pages_of
from benchmarks.lists.corpus import Example, Record, paired_records, records_f1
from melva_core.analysis.groups.find import Group, survey
from melva_core.analysis.groups.listings import CardList
from melva_core.document.text_index import TextIndex
from melva_core.extract.lists.cards.read import CardPieces, read_cards
from melva_core.extract.lists.columns.choose import fields_of
from melva_core.extract.lists.columns.fields import CardField
from melva_core.extract.lists.columns.roles import FITTED

LABELS = Path(__file__).with_name("field_labels.jsonl")
# What the set `lists` calls the usual fields.
_USUAL_NAMES = {"item_url": "link", "product_url": "link", "news_url": "link", "page_url": "link"}
_USUAL_NAMES |= dict.fromkeys(("name", "product_name"), "title")
_USUAL_NAMES |= dict.fromkeys(("description", "summary", "excerpt", "lead"), "text")
_USUAL_NAMES |= dict.fromkeys(("authors", "author_1", "submitter", "user"), "author")
_USUAL_NAMES |= dict.fromkeys(("reviews", "reviews_count"), "review_count")
_USUAL_NAMES |= dict.fromkeys(("published_date", "post_time", "submitted_time"), "date")
# A field that the answers lack is unknown. But the cards of these sets seldom have it then.
_SELDOM_LEFT_OUT = {
    "open": {"title", "link", "price", "date", "text", "review_count"},
    "subjects": {"review_count"},
    "lists": set(),
    "invented": set(FITTED),
}
_MOST_CARDS = 60


class LabelledList(NamedTuple):
    example: Example
    fields: list[CardField]
    count: int
    answers: dict[int, Record]  # By the number of the card.
    judged: Collection[str]  # The fields that are learnt from it. The cards lack one if the answers do.


def labelled_lists(examples: Iterable[Example]) -> Iterator[LabelledList]:
    """The list of each page that has its records, if one has."""
    for example in filter(lambda each: each.records, examples):
        doc, records = example.doc, example.records
        rated = [(records_f1(doc, each.candidate.cards, records), each) for each in survey(doc)[1]]
        score, best = max(rated, key=lambda each: each[0], default=(0, None))
        if score > 0.5:
            pairs = paired_records(doc, best.candidate.cards[:_MOST_CARDS], records)
            yield by_answers(example, _read(doc, best), pairs)


def by_answers(example: Example, cards: Sequence[CardPieces], records: Mapping[int, Record]) -> LabelledList:
    answers = {
        at: {_USUAL_NAMES.get(name, name): value for name, value in record.items()}
        for at, record in records.items()
    }
    judged = _SELDOM_LEFT_OUT[example.set].union(*answers.values())
    return LabelledList(example, _fields(cards), len(cards), answers, judged)


def model_labelled_lists(corpus: Path) -> Iterator[LabelledList]:
    """A label is passed over if today's rules no longer find its list or one of its fields."""
    labels = defaultdict(list)
    for label in map(json.loads, LABELS.read_bytes().splitlines()):
        labels[label["page"]].append(label)
    for name in sorted({page.partition("/")[0] for page in labels}):
        for gold, page in pages_of(corpus, name):
            for label in labels.get(f"{name}/{gold['page']}", ()):
                doc = page.document.text_index
                example = Example("model", gold["page"], site_of(page.url), doc, None)
                listings = [each for each in survey(doc)[1] if _has_card(doc, each, label["card"])]
                if listings and (found := by_label(example, _read(doc, listings[0]), label)):
                    yield found


def by_label(example: Example, cards: Sequence[CardPieces], label: Mapping[str, Any]) -> LabelledList | None:
    fields, answers = _fields(cards), defaultdict[int, Record](dict)
    selected = selectors(fields)
    if not selected.keys() >= set(label["fields"].values()):
        return None
    for name, selector in label["fields"].items():
        for at, cell in selected[selector].cells.items():
            answers[at][name] = " ".join(piece.text for piece in cell)
    return LabelledList(example, fields, len(cards), answers, FITTED.keys() - label["unknown"].split())


def selectors(fields: Sequence[CardField]) -> dict[str, CardField]:
    """The fields by the last step of their slots, and their number among those that share it."""
    alike = defaultdict(list)
    for field in fields:
        alike[field.column.slots[0].partition("=")[0].rpartition(">")[2]].append(field)
    return {f"{step}[{n}]": field for step, own in alike.items() for n, field in enumerate(own, 1)}


def _has_card(doc: TextIndex, listing: CardList, path: str) -> bool:
    return any(_path(doc, card[0]) == path for card in listing.candidate.cards[:3])


def _path(doc: TextIndex, at: int) -> str:
    node = doc.nodes[at]
    step = node.tag if node.nth == 1 else f"{node.tag}[{node.nth}]"
    return f"{_path(doc, node.parent)}/{step}" if node.parent > 0 else step


def _read(doc: TextIndex, listing: CardList) -> list[CardPieces]:
    cards = tuple(listing.candidate.cards[:_MOST_CARDS])
    return read_cards(doc, Group(cards, None, True, 1.0, header=listing.header))


def _fields(cards: Sequence[CardPieces]) -> list[CardField]:
    return [each for each in fields_of(cards)[1] if each.cells]
