"""What each label of one page says, going by the page's markup alone."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from melva_core.relations.anchors import LONGEST_LABEL, branch, has_colon, is_like_label, neighbour
from melva_core.relations.discovery.extents import Extent, extent_after, one_row_tables, values_in
from melva_core.relations.discovery.furniture import controls, furniture
from melva_core.relations.pattern import Found
from melva_core.relations.spots import TEXT, Spot, text_at, tightest
from melva_core.relations.view import BREAK, View
from melva_core.relations.wording import is_separator, label_key

How = Literal["after", "before", "column", "inline"]

_INLINE_LABEL = re.compile(r"([^\W\d][^:：,;!?(]{1,30})(?::\s+|：\s*)(?=\S)")
_HEADINGS = frozenset({"h2", "h3", "h4", "h5", "h6"})
_LONGEST_VALUE = 600


class Statement(NamedTuple):
    name: str  # The label as it is written.
    run: int
    how: How
    values: list[Found]
    marked: bool  # By a colon, or as a term or a header cell.
    style: tuple[str, ...]  # Alike for the labels of one block of facts.
    is_list: bool = False
    ending: str = ""  # What was cut off the value.

    @property
    def key(self) -> str:
        return label_key(self.name)


Stated = dict[int, list[Statement]]  # One label's statements, by page.


def statements_of(view: View) -> list[Statement]:
    aside = furniture(view)
    found = {each.run: each for each in _columns(view)}
    spoken = {value.spot.start for each in found.values() for value in each.values}
    for at, run in enumerate(view.runs):
        if aside[run.node] or at in found or (at in spoken and not has_colon(view, at)):
            continue
        if each := _inline(view, at) or _after(view, at) or _before(view, at):
            found[at] = each
            if each.marked:
                spoken.update(value.spot.start for value in each.values)
    return [
        each
        for at, each in sorted(found.items())
        if not aside[view.runs[at].node] and all(len(value.text) <= _LONGEST_VALUE for value in each.values)
    ]


def _is_wording(text: str) -> bool:
    if len(text) > LONGEST_LABEL or text.count(" ") > 5 or text[-1] in "!?…," or text[0] in "(,.[":
        return False
    letters = sum(map(str.isalpha, text))
    return letters > 0 and 2 * sum(map(str.isdigit, text)) <= letters + 1


def _statement(view: View, at: int, how: How, spots: list[Spot], marked: bool) -> Statement:
    values = [Found(text_at(view, spot), spot) for spot in spots]
    return Statement(view.runs[at].text.rstrip(" :："), at, how, values, marked, _style(view, at, how))


def _style(view: View, at: int, how: How) -> tuple[str, ...]:
    return how, *(view.nodes[node].tag for node in view.lineage(view.runs[at].node)[:3])


def _inline(view: View, at: int) -> Statement | None:
    """A label and its value in one text, which is a line of its own."""
    run = view.runs[at]
    match = _INLINE_LABEL.match(run.text)
    if not match or not _is_wording(match[1]) or match[1].count(" ") > 3 or run.text[-1] in ":：":
        return None
    tags = {view.nodes[node].tag for node in view.lineage(run.node)[:2]}
    is_line = run.gap == BREAK and (at + 1 == len(view.runs) or view.runs[at + 1].gap == BREAK)
    if not is_line or tags & {"a", "h1", *_HEADINGS}:  # Titles have colons too.
        return None
    value = Found(run.text[match.end() :], Spot(TEXT, run.node, at, at + 1))
    return Statement(match[1].strip(), at, "inline", [value], False, _style(view, at, "inline"))


def _after(view: View, at: int) -> Statement | None:
    if not _is_wording(view.runs[at].text) or (first := neighbour(view, at, 1)) is None:
        return None
    own, colon = branch(view, at, first), has_colon(view, at)
    if (own is None and not colon) or (own is not None and not _holds_only(view, own, at)):
        return None
    lineage = view.lineage(view.runs[at].node)
    tags = {view.nodes[node].tag for node in lineage[: 0 if own is None else lineage.index(own) + 1]}
    marked = colon or bool(tags & {"th", "dt"})
    if "h1" in tags or has_colon(view, first):
        return None
    if not marked and ("a" in tags or view.runs[at].text[0].isdigit()):
        return None
    extent = extent_after(view, at, first, colon)
    if extent is None or not controls(view).isdisjoint(range(at + 1, extent.end)):
        return None
    spots, is_list = values_in(view, extent)
    if not spots or ("th" in tags and is_like_label(view, first, at)):
        return None
    if not marked and not _is_plain_pair(view, at, extent, spots, is_list, bool(tags & _HEADINGS)):
        return None
    return _statement(view, at, "after", spots, marked)._replace(is_list=is_list)


def _is_plain_pair(
    view: View, at: int, extent: Extent, spots: list[Spot], is_list: bool, heads: bool
) -> bool:
    """With no colon to go by, the two make up an element, or the label heads a list that is no menu."""
    scope = view.nodes[view.around(view.runs[at].node, extent.start)]
    linked = all(
        any(view.nodes[node].tag == "a" for node in view.lineage(view.runs[spot.start].node)[:3])
        for spot in spots
    )
    if linked and (heads or extent.is_bulleted):
        return False
    if heads and is_list:
        return extent.is_bulleted
    if scope.tag == "tr":
        return scope.start == at or (
            _is_wording(view.runs[scope.start].text)
            and all(view.nodes[view.runs[run].node].tag in ("b", "strong") for run in (scope.start, at))
        )
    is_all = scope.start == at and (neighbour(view, extent.end - 1, 1) or scope.end) >= scope.end
    return is_all and (is_list or extent.end - extent.start <= 3)


def _before(view: View, at: int) -> Statement | None:
    """A tile with a figure above its caption."""
    if not at or not _is_wording(view.runs[at].text) or has_colon(view, at):
        return None
    figure, node = view.runs[at - 1], view.nodes[view.runs[at].node]
    scope = view.nodes[view.around(figure.node, at)]
    if (scope.start, scope.end) != (at - 1, at + 1) or view.runs[at].gap != BREAK or node.tag == "a":
        return None
    if scope.tag == "tr" or node.start != at or len(figure.text) > 12 or _is_wording(figure.text):
        return None
    spots = [Spot(TEXT, figure.node, at - 1, at)]
    return _statement(view, at, "before", spots, False) if any(map(str.isdigit, figure.text)) else None


def _columns(view: View) -> Iterator[Statement]:
    for top, row in one_row_tables(view):
        pairs = [(view.nodes[h], view.nodes[c]) for h, c in zip(top, row, strict=True)]
        pairs = [(head, cell) for head, cell in pairs if head.end > head.start]
        marked = all(head.tag == "th" and cell.tag == "td" for head, cell in pairs)
        if len(pairs) < (2 if marked else 3) or not all(
            head.end - head.start == 1 and _is_wording(view.runs[head.start].text) for head, _ in pairs
        ):
            continue
        if not marked and any(head.tag == "th" or has_colon(view, head.start) for head, _ in pairs):
            continue  # Its labels stand beside their values.
        for head, cell in pairs:
            if 0 < cell.end - cell.start <= 3:
                yield _statement(view, head.start, "column", [tightest(view, cell.start, cell.end)], marked)


def _holds_only(view: View, node: int, at: int) -> bool:
    held = range(view.nodes[node].start, view.nodes[node].end)
    return all(other == at or is_separator(view.runs[other].text) for other in held)
