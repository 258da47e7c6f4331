"""Which template a page is made from. Lists, logins and other pages about nothing match none."""

from collections import Counter
from collections.abc import Iterable

from melva_core.relations.anchors import label_runs
from melva_core.relations.rules import Marks
from melva_core.relations.spots import JSON, Spot
from melva_core.relations.survey import Survey
from melva_core.relations.view import View, remembered
from melva_core.relations.wording import label_key

_BEFORE, _AFTER = 3, 20  # Runs of text around a value that make its neighbourhood.
_CHROME = frozenset({"nav", "footer", "head"})
_SAME_TEMPLATE = 0.4
_SAME_FAMILY = 0.45
MOST_EXEMPLARS = 4


def marks_around(survey: Survey, view: View, spots: Iterable[Spot]) -> Marks:
    """The markup and the template's words near these values. The frame that all pages share is no mark."""
    marks = set()
    near: set[int] = set()
    for spot in spots:
        if spot.kind == JSON:
            marks.add(_data_mark(view.data[spot.start].path))
        elif not in_chrome(view, spot.node):
            near.update(range(max(spot.start - _BEFORE, 0), min(spot.start + _AFTER, len(view.runs))))
    for at in near:
        run = view.runs[at]
        if not in_chrome(view, run.node):
            marks.add(_markup_mark(view, run.node))
            if (
                survey.recurs(key := label_key(run.text))
                and len(survey.views) > 1
                and any(map(str.isalpha, key))
            ):
                marks.add(key)
    return frozenset(marks)


def exemplars(marked: list[Marks]) -> tuple[Marks, ...]:
    """Of the marks of some pages of one template, those that are not one page's own."""
    counts = Counter(mark for marks in marked for mark in marks)
    shared = [frozenset(mark for mark in marks if 2 * counts[mark] > len(marked)) for marks in marked]
    kept = [
        common if 3 * len(common) >= len(marks) else marks
        for common, marks in zip(shared, marked, strict=True)
    ]
    return tuple(dict.fromkeys(kept))[:MOST_EXEMPLARS]


def template_of(view: View, templates: tuple[tuple[Marks, ...], ...]) -> int | None:
    present, words = _marks_present(view), label_runs(view)
    shares = [
        max(
            sum(mark in present or mark in words for mark in marks) / len(marks) if marks else 1.0
            for marks in each
        )
        for each in templates
    ]
    return shares.index(max(shares)) if shares and max(shares) >= _SAME_TEMPLATE else None


def families(survey: Survey, pages: list[int]) -> list[list[int]]:
    """These pages in groups of like markup, the largest first."""
    groups: list[list[int]] = []
    for page in pages:
        own = _marks_present(survey.views[page])
        for group in groups:
            others = (_marks_present(survey.views[other]) for other in group[:4])
            if any(len(own & other) >= _SAME_FAMILY * len(own | other) for other in others):
                group.append(page)
                break
        else:
            groups.append([page])
    return sorted(groups, key=len, reverse=True)


def in_chrome(view: View, node: int) -> bool:
    return _chrome(view)[node]


@remembered
def _chrome(view: View) -> list[bool]:
    inside: list[bool] = []
    for node in view.nodes:
        inside.append(node.tag in _CHROME or (node.parent >= 0 and inside[node.parent]))
    return inside


@remembered
def _marks_present(view: View) -> Marks:
    markup = {
        _markup_mark(view, node) for node in {run.node for run in view.runs} if not in_chrome(view, node)
    }
    return frozenset(markup | {_data_mark(datum.path) for datum in view.data})


def _markup_mark(view: View, index: int) -> str:
    node = view.nodes[index]
    parent = view.nodes[node.parent]
    return f"<{parent.tag}.{_first_class(parent.attributes)}>{node.tag}.{_first_class(node.attributes)}"


def _first_class(attributes: dict[str, str]) -> str:
    return attributes["class"].strip().partition(" ")[0].rstrip("0123456789") if "class" in attributes else ""


def _data_mark(path: str) -> str:
    return "<" + path.partition(".")[0]
