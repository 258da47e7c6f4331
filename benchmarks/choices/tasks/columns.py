"""Which field of a list's cards is its title, its author, and so on."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.choices.fitting import Case, Task
from benchmarks.corpus import address_key, texts_agree
from benchmarks.lists.corpus import Record, load
from benchmarks.lists.invented import invented_examples
from benchmarks.lists.labelled_fields import LabelledList, labelled_lists, model_labelled_lists
from melva_core.extract.lists.cards.pieces import OLD_PRICE, SALE_PRICE
from melva_core.extract.lists.columns.features import FieldFeatures
from melva_core.extract.lists.columns.fields import CardField
from melva_core.extract.lists.columns.roles import FITTED, may_be
from melva_core.scoring.scorer import Features
from melva_core.values.fields import USUAL_FIELDS

# The features that can only speak for each field, and those that can only speak against it.
_FOR = {
    "title": """heading alt variety own_pages echoed in_link first_usual title_length opens_link pictured
        named_name shown_twice""",
    "link": "variety own_pages echoed of_text",
    "price": "named_price named_as_current first_of_kind unit_sign",
    "date": "is_date first_of_kind year fullest spelt_out has_day",
    "author": "after_by opens_with_by to_person name_length list_has_date shown_twice",
    "text": "whole of_longest sentence lead_in_length list_has_person",
    "review_count": "after_rating bracketed list_has_price",
    "category": "before_title leads_elsewhere name_length",
    "location": "town commas",
}
_AGAINST = dict.fromkeys(FITTED, "") | {
    "title": """constant wording is_date to_person after_by opens_with_by named_credit after_heading fragment
        code list_has_person""",
    "link": "constant does_something to_file to_person",
    "price": "letters bracketed heading",
    "date": "other_date clock wording age",
    "author": "list_has_price length named_credit after_a_person before_title",
    "text": "constant heading wording",
    "category": "named_credit named_date wording",
}
# Their place alone does not tell these from a badge or a note, though on made-up cards it would seem to.
_BY_NAME_ONLY = ("category", "location")
_LINEAR = ("link", "review_count", "category", "location")  # Trees add nothing for these.
_PLAIN = ("price", "text")  # A few signs tell these, and further ones only add noise.
_ENGLISH = ("says:", "after:", "before:")
_NAMES = ("own:", "near:", "named_", "near_")


def tasks(corpus: Path) -> Iterator[Task]:
    lists = [*labelled_lists(load(corpus, listings_only=True)), *labelled_lists(invented_examples())]
    return tasks_of([*lists, *model_labelled_lists(corpus)])


def tasks_of(lists: Sequence[LabelledList], describe: type[FieldFeatures] = FieldFeatures) -> Iterator[Task]:
    for each in lists:  # The title is chosen before the other fields.
        scores = {field: agreement("title", field, each.answers) for field in each.fields}
        if scores[title := max(scores, key=scores.get)] > 0.5:
            title.column = replace(title.column, role="title")
    described = [(each, describe(each.fields, each.count)) for each in lists]
    pages = Counter(each.example.site for each in lists)
    for name in FITTED:
        cases = [
            case
            for each, features in described
            for case in _cases(name, each, features, pages[each.example.site])
        ]
        directions = dict.fromkeys(
            (
                "share",
                "commonest",
                f"named_{name}",
                f"near_{name}",
                f"says_{name}",
                f"folder_{name}",
                *_FOR[name].split(),
            ),
            1,
        )
        directions |= dict.fromkeys(
            ("aside", "rivals", "said_again", "second_showing", *_AGAINST[name].split()), -1
        )
        directions |= {f"named_{other}": -1 for other in USUAL_FIELDS if other != name}
        yield Task(
            f"lists.{name}",
            cases,
            directions,
            caution={"title": 0.5, "link": 0.7, "category": 2.5, "location": 2.5}.get(name, 1.2),
            trees=0 if name in _LINEAR else 60,
            penalty=3.0 if name in _PLAIN else 1.0,
            word_penalty=3.0 if name in _PLAIN else 1.5,
            ranking=2.0,
        )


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
    example, fields, _, answers, judged = labelled
    if name == "price":  # A sale's two prices are told as the card is read, and need no scorer.
        sales = [field for field in fields if field.column.slots[0] in (SALE_PRICE, OLD_PRICE)]
        fields = [field for field in fields if field not in sales]
        answers = {
            at: record for at, record in answers.items() if all(at not in each.cells for each in sales)
        }
    has_answer = any(name in record for record in answers.values())
    if name not in judged:
        return
    scores = {field: agreement(name, field, answers) for field in fields if may_be(name, field)}
    if name == "date" and has_answer and max(scores.values(), default=0) < 0.5:
        return  # A card's date is as the markup states it, where the answer has "2 years ago".
    least = max(0.5, 0.85 * max(scores.values(), default=0))
    # One that is right on some cards, as on a featured one, is neither right nor wrong.
    candidates = [
        ((features.of if name == "title" else features.beside_title)(field), score >= least)
        for field, score in scores.items()
        if not 0 < score < least
    ]
    is_real = example.set != "invented"
    if not is_real and name in _BY_NAME_ONLY:
        telling = (f"named_{name}", f"folder_{name}", "town", "in_title")
        candidates = [each for each in candidates if not each[1] or any(map(each[0].get, telling))]
    if (
        example.set not in ("invented", "model") and not has_answer
    ):  # The answers may have left out what is plainly there.
        plain = (f"named_{name}", f"is_{name}", *["bracketed"] * (name == "review_count"))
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
