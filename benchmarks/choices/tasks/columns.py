"""Which field of a list's cards is its title, its author, and so on."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from benchmarks.choices.fitting import Case, Task
from benchmarks.corpus import address_key, texts_agree
from benchmarks.lists.corpus import Example, Record, load, paired_records, records_f1
from benchmarks.lists.invented import invented_examples
from melva_core.analysis.groups.find import Group, survey
from melva_core.extract.lists.cards.read import read_cards
from melva_core.extract.lists.columns.choose import fields_of
from melva_core.extract.lists.columns.features import FieldFeatures
from melva_core.extract.lists.columns.fields import CardField
from melva_core.extract.lists.columns.roles import FITTED, may_be
from melva_core.limits import MAX_LIST_FIELDS
from melva_core.scoring.scorer import Features
from melva_core.values.fields import USUAL_FIELDS

# What the set `lists` calls the usual fields.
_USUAL_NAMES = {"item_url": "link", "product_url": "link", "news_url": "link", "page_url": "link"}
_USUAL_NAMES |= dict.fromkeys(("name", "product_name"), "title")
_USUAL_NAMES |= dict.fromkeys(("description", "summary", "excerpt", "lead"), "text")
_USUAL_NAMES |= dict.fromkeys(("authors", "author_1", "submitter", "user"), "author")
_USUAL_NAMES |= dict.fromkeys(("reviews", "reviews_count"), "review_count")
_USUAL_NAMES |= dict.fromkeys(("published_date", "post_time", "submitted_time"), "date")
# A field that the answers lack is unknown. But the cards of these sets seldom have it then.
_SELDOM_LEFT_OUT = {
    "open": {"title", "link", "price", "date", "author", "text", "review_count"},
    "subjects": {"author", "review_count"},
    "lists": set(),
    "invented": set(FITTED),
}
# The features that can only speak for each field, and those that can only speak against it.
_FOR = {
    "title": "heading large alt variety own_pages echoed in_link first_usual title_length",
    "link": "variety own_pages echoed of_title of_heading of_text",
    "price": "named_price named_as_current first_of_kind",
    "date": "is_date dated machine_date first_of_kind",
    "author": "after_by opens_with_by to_person name_length list_of_posts list_has_date",
    "text": "whole cut_short of_longest sentence",
    "review_count": "after_rating bracketed list_has_price",
}
_AGAINST = dict.fromkeys(FITTED, "") | {
    "title": "constant wording is_date to_person after_by",
    "link": "constant does_something to_file fragment",
    "date": "other_date",
    "author": "list_has_price length dated named_credit",
    "text": "constant heading wording",
}
_BY_MARKUP = ("author",)
_MOST_CARDS = 60
_ENGLISH = ("says:", "after:", "before:")
_NAMES = ("own:", "near:", "named_", "near_")


class LabelledList(NamedTuple):
    example: Example
    fields: list[CardField]
    count: int
    answers: dict[int, Record]  # By the number of the card.


def tasks(corpus: Path) -> Iterator[Task]:
    lists = [*labelled_lists(load(corpus, listings_only=True)), *labelled_lists(invented_examples())]
    return tasks_of(lists, labelled_by_markup(load(corpus)))


def tasks_of(
    lists: Sequence[LabelledList],
    by_markup: Mapping[str, list[Case]],
    describe: type[FieldFeatures] = FieldFeatures,
) -> Iterator[Task]:
    described = [(each, describe(each.fields, each.count)) for each in lists]
    pages = Counter(each.example.site for each in lists)
    for name in FITTED:
        cases = [
            case
            for each, features in described
            for case in _cases(name, each, features, pages[each.example.site])
        ]
        cases += by_markup.get(name, [])
        directions = dict.fromkeys(
            ("share", f"named_{name}", f"near_{name}", f"says_{name}", *_FOR[name].split()), 1
        )
        directions |= dict.fromkeys(("aside", "rivals", *_AGAINST[name].split()), -1)
        directions |= {f"named_{other}": -1 for other in USUAL_FIELDS if other != name}
        yield Task(
            f"lists.{name}",
            cases,
            directions,
            caution=0.5 if name == "title" else 1.2,
            trees=80,
            penalty=1.0,
            word_penalty=1.5,
        )


def labelled_lists(examples: Iterable[Example]) -> Iterator[LabelledList]:
    """The list of each page that has its records, if one has."""
    for example in filter(lambda each: each.records, examples):
        doc, records = example.doc, example.records
        rated = [(records_f1(doc, each.candidate.cards, records), each) for each in survey(doc)[1]]
        score, best = max(rated, key=lambda each: each[0], default=(0, None))
        if score > 0.5:
            cards = tuple(best.candidate.cards[:_MOST_CARDS])
            read = read_cards(doc, Group(cards, None, True, 1.0, header=best.header))
            answers = {
                at: {_USUAL_NAMES.get(name, name): value for name, value in record.items()}
                for at, record in paired_records(doc, cards, records).items()
            }
            fields = [each for each in fields_of(read)[1] if each.cells]
            title = max(fields, key=lambda each: agreement("title", each, answers))
            if agreement("title", title, answers) > 0.5:  # It is chosen before the link.
                title.column = replace(title.column, role="title")
            yield LabelledList(example, fields, len(cards), answers)


def labelled_by_markup(examples: Iterable[Example]) -> dict[str, list[Case]]:
    """Cases from any list in which a class names a field, as in an article's comments. Names are hidden."""
    cases, seen = defaultdict(list), set()
    for example in examples:
        for listing in survey(example.doc)[1]:
            if len(cards := tuple(listing.candidate.cards[:12])) < 3 or not 1 < listing.candidate.texts < 30:
                continue
            read = read_cards(example.doc, Group(cards, None, True, 1.0, header=listing.header))
            if sum(map(len, read)) > MAX_LIST_FIELDS:
                continue
            fields = [each for each in fields_of(read)[1] if 2 * len(each.cells) > len(cards)]
            features = FieldFeatures(fields, len(cards))
            for name in _BY_MARKUP:
                own = [features.of(each) for each in fields if may_be(name, each) and len(each.texts) > 1]
                named = [each for each in own if each.get(f"named_{name}") and each["name_length"]]
                if len(named) == 1 and (example.site, name) not in seen:
                    seen.add((example.site, name))
                    candidates = [(_without(_NAMES, each), each is named[0]) for each in own]
                    cases[name].append(Case(example.site, candidates, True, 0.5, is_scored=False))
    return cases


def _without(unknown: tuple[str, ...], features: Features) -> Features:
    return {name: value for name, value in features.items() if not name.startswith(unknown)}


def agreement(name: str, field: CardField, answers: dict[int, Record]) -> float:
    """The F1 of a field's values, on the cards that have an answer."""
    wanted = {at: record[name] for at, record in answers.items() if name in record}
    given = {at: " ".join(piece.text for piece in cell) for at, cell in field.cells.items() if at in wanted}
    return (
        2
        * sum(_is_same(name, wanted[at], text) for at, text in given.items())
        / (len(wanted) + len(given) or 1)
    )


def _is_same(name: str, wanted: str, given: str) -> bool:
    if name == "link":
        return address_key(wanted) == address_key(given)
    if name in ("price", "review_count"):
        return _digits(wanted) == _digits(given)
    return texts_agree(wanted, given)


def _digits(text: str) -> list[str]:
    return [re.sub(r"[.,] ?00$|\D", "", each) for each in re.findall(r"\d+(?: ?[.,] ?\d+)*", text)[:1]]


def _cases(name: str, labelled: LabelledList, features: FieldFeatures, pages: int) -> Iterator[Case]:
    example, fields, _, answers = labelled
    has_answer = any(name in record for record in answers.values())
    if not (has_answer or name in _SELDOM_LEFT_OUT[example.set]):
        return
    scores = {field: agreement(name, field, answers) for field in fields if may_be(name, field)}
    if name == "date" and has_answer and max(scores.values(), default=0) < 0.5:
        return  # A card's date is as the markup states it, where the answer has "2 years ago".
    least = max(0.5, 0.85 * max(scores.values(), default=0))
    # One that is right on some cards, as on a featured one, is neither right nor wrong.
    candidates = [
        (features.of(field), score >= least) for field, score in scores.items() if not 0 < score < least
    ]
    is_real = example.set != "invented"
    if is_real and not has_answer:  # The answers may have left out what is plainly there.
        plain = (f"named_{name}", *([f"is_{name}"] if name in ("date", "price") else []))
        candidates = [
            each for each in candidates if each[0]["share"] < 0.5 or not any(map(each[0].get, plain))
        ]
        if name == "link":  # Posts have links of their own, but their authors' are none.
            candidates = [each for each in candidates if each[0]["variety"] < 1]
    case = Case(
        example.site,
        candidates,
        has_answer,
        (1.0 if has_answer else 0.7) * (pages**-0.7 if is_real else 0.25),
        is_real,
    )
    yield case
    # Once more as if in another language, and with class names that say nothing.
    for unknown in (_ENGLISH, _ENGLISH + _NAMES):
        bare = [(_without(unknown, each), is_right) for each, is_right in candidates]
        yield case._replace(candidates=bare, weight=case.weight / 4, is_scored=False)
