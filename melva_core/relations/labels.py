"""Which label, if any, a value has."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Literal, NamedTuple

from melva_core.relations.anchors import (
    LONGEST_LABEL,
    Anchor,
    branch,
    cell_around,
    distance,
    has_colon,
    is_like_label,
    label_runs,
    neighbour,
    rows_beside,
    stretches,
)
from melva_core.relations.spots import Spot
from melva_core.relations.survey import Survey
from melva_core.relations.view import View
from melva_core.relations.wording import is_separator, label_key

_LABEL_TAGS = frozenset({"th", "dt", "label"})
_EMPHASIS = frozenset({"b", "strong", "h2", "h3", "h4", "h5", "h6", "legend", "caption", "summary", "em"})
_LABEL_CLASS = re.compile(r"label|key\b|term\b|head|title|caption", re.IGNORECASE)
_LOOK_BACK = 120  # Runs of text, in search of the heading of a list.


class Label(NamedTuple):
    anchor: Anchor
    run: int
    firm: bool  # Plainly this value's label, so a page without it lacks the value.


def label_of(survey: Survey, view: View, spot: Spot) -> Label | None:
    """The label next to the value, or above it in a table."""
    if not spot.is_text:
        return None
    found = [
        _beside(survey, view, spot, "after"),
        _above(survey, view, spot),
        _beside(survey, view, spot, "before"),
    ]
    return max(filter(None, found), key=lambda label: label.firm, default=None)


def headings_of(survey: Survey, view: View, spot: Spot, most: int = 3) -> Iterator[Label]:
    """Labels further back that head the value, the nearest first."""
    for at in range(spot.start - 1, max(spot.start - _LOOK_BACK, 0) - 1, -1):
        text = view.runs[at].text
        if not (_is_wording(text) and survey.recurs(label_key(text))):
            continue
        tags = {view.nodes[node].tag for node in _own_elements(view, at, spot.start)}
        if not (
            has_colon(view, at) or tags & (_LABEL_TAGS | _EMPHASIS) or _is_named_label(view, at, spot.start)
        ):
            continue
        anchor = _anchor(view, "under", at, spot)._replace(skip=0)
        if any(spot.start in stretch and stretch.start == at + 1 for stretch in stretches(view, anchor)):
            yield Label(anchor, at, has_colon(view, at) or bool(tags & _LABEL_TAGS))
            if not (most := most - 1):
                return


def _beside(survey: Survey, view: View, spot: Spot, how: Literal["after", "before"]) -> Label | None:
    edge = spot.start if how == "after" else spot.end - 1
    at = neighbour(view, edge, -1 if how == "after" else 1)
    if at is None or not _is_wording(view.runs[at].text):
        return None
    own = _own_elements(view, at, edge)
    tags = {view.nodes[node].tag for node in own}
    scope = view.nodes[view.around(spot.node, at)]
    recurs = survey.recurs(label_key(view.runs[at].text))
    alone = not own or view.nodes[own[-1]].end - view.nodes[own[-1]].start <= (4 if tags & _EMPHASIS else 2)
    value = branch(view, edge, at)
    outer = (spot.start, spot.end) if value is None else (view.nodes[value].start, view.nodes[value].end)
    # The two make up an element of their own, as in a table row or a tile.
    rest = chain(range(scope.start, outer[0]), range(outer[1], scope.end))
    around = {branch(view, run, edge) for run in islice(rest, 8) if not is_separator(view.runs[run].text)}
    paired = alone and len(around) == 1 and scope.end - scope.start <= min(outer[1] - outer[0] + 4, 16)
    is_heading = any(view.nodes[node].tag in ("h1", "title") for node in view.lineage(spot.node)[:3])
    if how == "before":
        if not (recurs and paired and own and not has_colon(view, at) and "a" not in tags) or is_heading:
            return None
        return Label(_anchor(view, how, at, spot), at, _is_named_label(view, at, edge))
    marked = has_colon(view, at) or (alone and bool(tags & _LABEL_TAGS) and view.nodes[spot.node].tag != "th")
    if not marked and not (recurs and (alone or paired)):
        return None
    hinted = _is_named_label(view, at, edge) or bool(tags & (_EMPHASIS | {"td"}))
    plain = "a" not in tags and "h1" not in tags
    in_pair = paired and plain and (len(survey.views) > 1 or hinted)
    in_cells = "td" in tags and plain and alone
    opens_text = value is None and bool(tags & _EMPHASIS) and view.nodes[own[-1]].start == scope.start
    firm = not is_heading and distance(view, at, edge) <= 3 and (marked or in_pair or in_cells or opens_text)
    return Label(_anchor(view, how, at, spot), at, firm)


def _above(survey: Survey, view: View, spot: Spot) -> Label | None:
    cell = cell_around(view, spot.start)
    if cell is None or (view.nodes[cell].start, view.nodes[cell].end) != (spot.start, spot.end):
        return None
    rows = rows_beside(view, view.nodes[cell].parent)
    place = view.nodes[cell].place - 1
    own = (
        next(row for row in rows if row[-1] >= cell and row[0] <= cell and cell in row)
        if len(rows) < 200
        else []
    )
    top = next((row for row in rows[:3] if len(row) == len(own)), own)
    if top is own or len(top) < 2 or place >= len(top):
        return None
    heads = [view.nodes[head] for head in top if view.nodes[head].end > view.nodes[head].start]
    texts = [view.runs[head.start].text for head in heads]
    head = view.nodes[top[place]]
    all_th = all(head.tag == "th" for head in heads)
    if head not in heads or len(heads) < 2 or not all(len(text) <= LONGEST_LABEL for text in texts):
        return None
    if not all_th and (
        len(top) < 3 or not all(_is_wording(t) and survey.recurs(label_key(t)) for t in texts)
    ):
        return None
    return Label(Anchor("column", label_key(view.runs[head.start].text)), head.start, True)


def _anchor(view: View, how: Literal["after", "before", "under"], at: int, spot: Spot) -> Anchor:
    edge = spot.end - 1 if how == "before" else spot.start
    return Anchor(
        how,
        label_key(view.runs[at].text),
        reach=len(_own_elements(view, at, edge)),
        skip=distance(view, at, edge),
        distinct=not is_like_label(view, edge, at),
    )


def _own_elements(view: View, at: int, other: int) -> list[int]:
    """The elements around the one run that do not hold the other, upwards."""
    lineage = view.lineage(view.runs[at].node)
    return lineage[: lineage.index(view.around(lineage[0], other))]


def _is_named_label(view: View, at: int, other: int) -> bool:
    own = _own_elements(view, at, other)[:2]
    return any(_LABEL_CLASS.search(view.nodes[node].attributes.get("class", "")) for node in own)


def _is_wording(text: str) -> bool:
    letters = sum(map(str.isalpha, text)) if len(text) <= LONGEST_LABEL else 0
    return letters > 0 and text.count(" ") < 7 and 2 * sum(map(str.isdigit, text)) <= letters + 1


def site_labels(survey: Survey) -> frozenset[str]:
    """The texts that several pages end with a colon, or set as a term."""
    counts = Counter(
        key
        for view in survey.views
        for key, runs in label_runs(view).items()
        if survey.recurs(key)
        and all(view.runs[at].text[-1] in ":：" or view.nodes[view.runs[at].node].tag == "dt" for at in runs)
    )
    return frozenset(
        key for key, count in counts.items() if 2 * count > survey.texts[key] and _is_wording(key)
    )
