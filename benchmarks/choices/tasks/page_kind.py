"""Whether a page is about one thing, and about what kind of thing."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.choices.fitting import Case, Task
from benchmarks.choices.subjects import LabelledPage, labelled_pages
from benchmarks.items.written_subjects import written_pages
from melva_core.extract.items.choose import choose, described
from melva_core.extract.items.naming import Naming
from melva_core.extract.items.page_kind import PAGE_KINDS, page_features

_DIRECTIONS = {
    "article": {"close_by": 1, "close_day": 1, "prose": 1, "stated_date": 1, "buys": -1},
    "product": {"buys": 1, "close_buy": 1, "close_money": 1},
    "thing": {f"close_{sign}": 1 for sign in ("label", "field", "respond", "telephone", "postcode", "hour")},
    "other": {"close_field": -1, "close_by": -1},
}
_OF_SEVERAL = ("linked_headings", "repeat_share", "like_figures", "like_links")
# The line between an article and a page about a service is arguable, and an item too many costs little.
_WEIGHT_OF_OTHER = 0.4


def tasks(corpus: Path) -> Iterator[Task]:
    cases = [(page.kind, case) for page in labelled_pages(corpus) if page.kind for case in _cases(page)]
    cases += [
        (page.kind, case._replace(weight=case.weight / 2, is_scored=False))
        for page in written_pages()
        for case in _cases(page)
    ]
    singles = [_labelled(case, kind != "several") for kind, case in cases]
    yield Task(
        "items.single",
        singles,
        {"close_field": 1} | dict.fromkeys(_OF_SEVERAL, -1),
        caution=0.45,
        trees=100,
    )
    for wanted in PAGE_KINDS:
        own = [
            _labelled(case, kind == wanted, _WEIGHT_OF_OTHER if kind == "other" else 1)
            for kind, case in cases
            if kind in (*PAGE_KINDS, "several")
        ]
        yield Task(f"items.kind.{wanted}", own, _DIRECTIONS[wanted], trees=50, word_penalty=0.5)


def _cases(page: LabelledPage) -> Iterator[Case]:
    """The page as it is, and as a file with no metadata. Only one with no stated subject is scored."""
    naming = Naming(page.document, described(page.document))
    features, is_open = page_features(naming), choose(naming, 0) is None
    yield Case(page.site, [(features, False)], False, 0.8 if is_open else 0.3, is_open)
    shown = {name: value for name, value in features.items() if not name.startswith("stated_")}
    yield Case(page.site, [(shown, False)], False, 0.3, False)


def _labelled(case: Case, is_right: bool, weight: float = 1) -> Case:
    candidates = [(case.candidates[0][0], is_right)]
    return case._replace(candidates=candidates, has_answer=is_right, weight=case.weight * weight)
