"""Finding values by the label that they belong to."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from melva_core.relations.spots import ELEMENT, LINE, TEXT, Spot, tightest
from melva_core.relations.view import BREAK, View, remembered
from melva_core.relations.wording import is_separator, label_key

LONGEST_LABEL = 60


class Anchor(NamedTuple):
    """`after` and `before` give the one value next to the label; `under` and `column` all that it heads."""

    how: Literal["after", "before", "under", "column"]
    label: str
    reach: int = 0  # Steps up from the label to the element that holds both it and its values.
    skip: int = 0  # How far apart the two may be. An empty field must not reach its neighbour's value.
    distinct: bool = True  # Labels are marked up unlike their values, so the next label ends this one.

    def describe(self) -> str:
        return f'{"in column" if self.how == "column" else self.how} "{self.label}"'


@remembered
def label_runs(view: View) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for at, run in enumerate(view.runs):
        if len(run.text) <= LONGEST_LABEL:
            found.setdefault(label_key(run.text), []).append(at)
    return found


def next_to(view: View, anchor: Anchor, kind: str) -> Iterator[Spot]:
    for label, scope in _occurrences(view, anchor):
        at = neighbour(view, label, 1 if anchor.how == "after" else -1)
        if at is None or not view.nodes[scope].start <= at < view.nodes[scope].end:
            continue
        if distance(view, label, at) > anchor.skip or (anchor.distinct and is_like_label(view, at, label)):
            continue
        if spot := grown(view, at, label, kind):
            yield spot


@remembered
def stretches(view: View, anchor: Anchor) -> list[range]:
    """The runs that each occurrence of the label heads."""
    found = []
    for label, scope in _occurrences(view, anchor):
        following = range(label + 1, view.nodes[scope].end)
        ends = (at for at in following if anchor.distinct and is_like_label(view, at, label))
        found.append(range(label + 1, next(ends, following.stop)))
    return found


def in_column(view: View, anchor: Anchor) -> Iterator[Spot]:
    for label in label_runs(view).get(anchor.label, ()):
        if (head := cell_around(view, label)) is None:
            continue
        rows = rows_beside(view, view.nodes[head].parent)
        top = next(row for row in rows if head in row)
        for row in rows[rows.index(top) + 1 :]:
            cell = view.nodes[row[top.index(head)]] if len(row) == len(top) else None
            if cell and cell.end > cell.start and cell.start not in label_runs(view)[anchor.label]:
                yield tightest(view, cell.start, cell.end)


def grown(view: View, at: int, label: int, kind: str) -> Spot | None:
    """The value of this kind that has the run `at` next to the label."""
    run = view.runs[at]
    if kind == TEXT:
        return Spot(TEXT, run.node, at, at + 1)
    if kind == LINE and at > label:
        end, limit = at + 1, view.nodes[view.around(run.node, label)].end
        while end < limit and view.runs[end].gap != BREAK and not _starts_field(view, end, label):
            end += 1
        return Spot(LINE, view.around(run.node, end - 1), at, end)
    if kind == ELEMENT and (top := branch(view, at, label)) is not None:
        return tightest(view, view.nodes[top].start, view.nodes[top].end)
    return None


def neighbour(view: View, at: int, direction: int) -> int | None:
    at += direction
    while 0 <= at < len(view.runs):
        if not is_separator(view.runs[at].text):
            return at
        at += direction
    return None


def branch(view: View, at: int, other: int) -> int | None:
    """The highest element that holds the one run and not the other."""
    found, node = None, view.runs[at].node
    while not view.nodes[node].start <= other < view.nodes[node].end:
        found, node = node, view.nodes[node].parent
    return found


def distance(view: View, label: int, at: int) -> int:
    """Sibling elements between a label and a run, and one more for a line break."""
    one, other = branch(view, label, at), branch(view, at, label)
    between = 0 if one is None or other is None else abs(view.nodes[one].place - view.nodes[other].place) - 1
    return between + any(run.gap == BREAK for run in view.runs[min(label, at) + 1 : max(label, at) + 1])


def has_colon(view: View, at: int) -> bool:
    following = view.runs[at + 1].text[0] if at + 1 < len(view.runs) else ""
    return view.runs[at].text[-1] in ":：" or following in (":", "：")


def is_like_label(view: View, at: int, label: int) -> bool:
    one, other = view.nodes[view.runs[at].node], view.nodes[view.runs[label].node]
    if one.tag != other.tag or is_separator(view.runs[at].text):
        return False
    if has_colon(view, label):
        return has_colon(view, at)
    same_class = one.tag in ("dt", "th", "h2", "h3", "h4") or one.attributes.get(
        "class"
    ) == other.attributes.get("class")
    return one.start == at and same_class


def cell_around(view: View, at: int) -> int | None:
    cell = next(
        (node for node in view.lineage(view.runs[at].node) if view.nodes[node].tag in ("td", "th")), None
    )
    return cell if cell is not None and view.nodes[view.nodes[cell].parent].tag == "tr" else None


def rows_beside(view: View, row: int) -> list[list[int]]:
    """The cells of each row of this row's table."""
    return _tables(view)[view.nodes[view.nodes[row].parent].parent]


@remembered
def _tables(view: View) -> dict[int, list[list[int]]]:
    rows: dict[int, list[int]] = {}
    for cell in sorted(view.by_tag.get("td", []) + view.by_tag.get("th", [])):
        rows.setdefault(view.nodes[cell].parent, []).append(cell)
    tables: dict[int, list[list[int]]] = {}
    for row, cells in rows.items():
        tables.setdefault(view.nodes[view.nodes[row].parent].parent, []).append(cells)
    return tables


def _starts_field(view: View, at: int, label: int) -> bool:
    in_own_element = branch(view, label, at) is not None
    return has_colon(view, at) or (in_own_element and is_like_label(view, at, label))


def _occurrences(view: View, anchor: Anchor) -> Iterator[tuple[int, int]]:
    for label in label_runs(view).get(anchor.label, ()):
        lineage = view.lineage(view.runs[label].node)
        if anchor.reach < len(lineage):
            yield label, lineage[anchor.reach]
