"""Whether a page is about one thing, and about what kind of thing."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.choices.fitting import Case, Task
from benchmarks.choices.subjects import LabelledPage, labelled_pages
from benchmarks.items.written_subjects import written_pages
from melva_core.extract.items.choose import choose, described
from melva_core.extract.items.naming import Naming
from melva_core.extract.items.page_kind import PAGE_KINDS, page_features
from melva_core.extract.items.products import complete_product

_DIRECTIONS = {
    "article": {"close_by": 1, "close_day": 1, "prose": 1, "stated_date": 1, "shows_product": -1},
    "product": {"shows_product": 1, "close_buy": 1, "close_money": 1},
    "thing": {f"close_{sign}": 1 for sign in ("label", "field", "respond", "telephone", "postcode", "hour")},
    "other": {"shows_product": -1, "close_field": -1, "close_by": -1},
}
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
        {"shows_product": 1, "close_field": 1, "linked_headings": -1, "repeat_share": -1},
        caution=0.7,
        trees=100,
    )
    for wanted in PAGE_KINDS:
        own = [
            _labelled(case, kind == wanted, _WEIGHT_OF_OTHER if kind == "other" else 1)
            for kind, case in cases
            if kind in PAGE_KINDS
        ]
        yield Task(f"items.kind.{wanted}", own, _DIRECTIONS[wanted], trees=60, word_penalty=0.3)


def _cases(page: LabelledPage) -> Iterator[Case]:
    """The page as it is, and as a file with no metadata. Only one with no stated subject is scored."""
    nodes = described(page.document)
    naming = Naming(page.document, nodes)
    features = page_features(naming, nodes, complete_product(page.document, {}, None) is not None)
    is_open = choose(naming, nodes, 0) is None
    yield Case(page.site, [(features, False)], False, 0.8 if is_open else 0.3, is_open)
    shown = {name: value for name, value in features.items() if not name.startswith("stated_")}
    yield Case(page.site, [(shown, False)], False, 0.3, False)


def _labelled(case: Case, is_right: bool, weight: float = 1) -> Case:
    candidates = [(case.candidates[0][0], is_right)]
    return case._replace(candidates=candidates, has_answer=is_right, weight=case.weight * weight)
