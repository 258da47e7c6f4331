"""Which of a page's lists is its main one, if any."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.choices.fitting import Case, Task
from benchmarks.lists.corpus import Example, load, records_f1
from benchmarks.lists.invented import invented_examples
from melva_core.analysis.groups.find import survey
from melva_core.analysis.groups.rating import MAIN_LIST
from melva_core.analysis.groups.signs import Signs, list_features, read_signs
from melva_core.analysis.regions import Region

_INVENTED = 2000
_RIGHT = 0.75  # F1 of records.
_SCORED = ("open", "subjects", "lists")
# The labels of `pagination` are only inferred, and those of `unclear` arguable.
_WEIGHTS = {"invented": 0.6, "pagination": 0.5, "unclear": 0.3}
_OF_LISTING = 2.5  # Users point Melva at listings more often than the corpus has them.
_ENGLISH = ("title:", "heading:", "fixed:", "stated_path:")
_LAST_FOR = Signs._fields.index("pager")
_DIRECTIONS = {name: 1 if at <= _LAST_FOR else -1 for at, name in enumerate(Signs._fields)}
_DIRECTIONS |= {
    "next_link": 1,
    "to_files": 1,
    "linked_heading": 1,
    "within_site": 1,
    "rank": -1,
    "in_menu": -1,
}
_DIRECTIONS |= {
    "holds_list": -1,
    "terms": -1,
    "strip_below_price": -1,
    "among_prose": -1,
    "numbered": -1,
    "off_site": -1,
    "stated_date": -1,
}
_DIRECTIONS |= {f"small_{name}": direction for name, direction in _DIRECTIONS.items()}


def tasks(corpus: Path) -> Iterator[Task]:
    yield task_of([case for each in (load(corpus), invented_examples(_INVENTED)) for case in cases_of(each)])


def task_of(cases: list[Case]) -> Task:
    return Task(MAIN_LIST, cases, _DIRECTIONS, caution=0.6, trees=60, penalty=2.5)


def cases_of(examples: Iterable[Example]) -> Iterator[Case]:
    for example in examples:
        around, listings = survey(example.doc)
        candidates = []
        for place, listing in enumerate(listings):
            if example.records is not None:
                is_main = records_f1(example.doc, listing.candidate.cards, example.records) > _RIGHT
            elif listing.candidate.region is Region.COMMENTS or listing.inner:
                break  # The next page may be that of an article's comments.
            else:
                is_main = place == 0 and listing.share > 0.3
            candidates.append((list_features(around, listing, read_signs(around, listing)), is_main))
        weight = _WEIGHTS.get(example.set, _OF_LISTING if example.records else 1)
        case = Case(example.site, candidates, example.records != [], weight, example.set in _SCORED)
        yield case
        # Once more as if in another language.
        wordless = [
            ({k: v for k, v in each.items() if not k.startswith(_ENGLISH)}, is_main)
            for each, is_main in candidates
        ]
        yield case._replace(candidates=wordless, weight=weight / 3, is_scored=False)
