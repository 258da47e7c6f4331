"""Which of a page's lists is its main one, if any."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.choices.fitting import Case, Task
from benchmarks.lists.corpus import Example, cards_f1, load
from benchmarks.lists.invented import invented_examples
from melva_core.analysis.groups.find import survey
from melva_core.analysis.groups.rating import MAIN_LIST
from melva_core.analysis.groups.signs import list_features, read_signs

_INVENTED = 2400
_RIGHT = 0.75  # F1 of records.
_SCORED = ("open", "subjects", "lists")
# The labels of `unclear` are arguable.
_WEIGHTS = {"invented": 0.45, "selected": 1.2, "unclear": 0.3}
_OF_LISTING = 2.5  # Users point Melva at listings more often than the corpus has them.
_ENGLISH = ("before:", "after:", "fixed:", "stated_path:", "title:")
_FOR = (
    *("cards", "many", "fields", "regularity", "linked", "to_files", "priced", "dated", "fixed_texts"),
    *("share_of_text", "share_of_weight", "counted", "pager", "has_next", "announced", "controls_before"),
    *("share_of_section", "many_priced", "share_to_files", "to_children", "like_title"),
)
_AGAINST = (
    *(
        "few",
        "bare",
        "terms",
        "essay",
        "spanning",
        "rank",
        "holds_list",
        "at_the_side",
        "related",
        "comments",
        "subheaded",
    ),
    *(
        "text_before",
        "texts_before",
        "images_before",
        "prose_around",
        "place",
        "page_size",
        "misplaced_title",
    ),
    *("own_price", "strip_below_price", "declared_item", "title_words", "numbered_address"),
    *("stated_date", "stated_author", "stated_article"),
    *("in_article", "outside_main", "prose_before", "sections_after", "to_siblings", "to_other_sites"),
    *("numbered", "title_counts", "names_thing"),
)
_DIRECTIONS = dict.fromkeys(_FOR, 1) | dict.fromkeys(_AGAINST, -1)
_DIRECTIONS |= {f"small_{name}": direction for name, direction in _DIRECTIONS.items()}


def tasks(corpus: Path) -> Iterator[Task]:
    yield task_of([case for each in (load(corpus), invented_examples(_INVENTED)) for case in cases_of(each)])


def task_of(cases: list[Case]) -> Task:
    return Task(MAIN_LIST, cases, _DIRECTIONS, caution=0.5, trees=50, penalty=1.5)


def cases_of(examples: Iterable[Example]) -> Iterator[Case]:
    for example in examples:
        around, listings = survey(example.doc)
        candidates = [
            (
                list_features(around, listing, read_signs(around, listing)),
                cards_f1(example, listing.candidate.cards) > _RIGHT,
            )
            for listing in listings
        ]
        weight = _WEIGHTS.get(example.set, _OF_LISTING if example.records else 1)
        case = Case(example.site, candidates, example.records != [], weight, example.set in _SCORED)
        yield case
        # Once more as if in another language.
        wordless = [
            ({k: v for k, v in each.items() if not k.startswith(_ENGLISH)}, is_main)
            for each, is_main in candidates
        ]
        yield case._replace(candidates=wordless, weight=weight / 3, is_scored=False)
