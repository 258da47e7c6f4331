"""How far a label's value reaches, and whether it is one value or several."""

from collections.abc import Iterator
from typing import NamedTuple

from melva_core.relations.anchors import branch, cell_around, grown, rows_beside
from melva_core.relations.spots import LINE, TEXT, Spot, tightest
from melva_core.relations.view import BLOCKS, BREAK, View
from melva_core.relations.wording import is_separator

_MOST_RUNS = 8  # Of one value.
_MOST_ITEMS = 60
_LONGEST_JOINT = 5  # Of the words between a list's links, such as `and`.


class Extent(NamedTuple):
    start: int
    end: int
    whole: Spot  # Read as one value.
    is_bulleted: bool = False


def extent_after(view: View, label: int, first: int, colon: bool) -> Extent | None:
    """The block after the label, or else the rest of its line."""
    top = branch(view, first, label)
    if top is None or view.nodes[top].tag not in BLOCKS:
        line = grown(view, first, label, LINE)
        return line and Extent(line.start, line.end, line)
    node = view.nodes[top]
    end, parent = node.end, view.nodes[node.parent]
    while node.tag == "dd" and end < parent.end and _block_at(view, end, label) == "dd":
        end = view.nodes[branch(view, end, label) or top].end
    if node.tag == "td" and not colon and end < parent.end and _is_plain_cell(view, end, label):
        return None  # A row of a listing.
    if node.tag == "tr" and not colon and view.nodes[cell_around(view, first) or top].end < end:
        return None  # A row of several cells under a section's heading.
    items = (_item_around(view, at, label) for at in range(first, min(end, first + _MOST_RUNS)))
    return Extent(first, end, tightest(view, node.start, node.end), all(item is not None for item in items))


def values_in(view: View, extent: Extent) -> tuple[list[Spot], bool]:
    """The values, and whether they are set as a list. There are none in a stretch of mixed content."""
    if extent.end - extent.start > _MOST_RUNS * _MOST_ITEMS:
        return [], False
    runs = [at for at in range(extent.start, extent.end) if not is_separator(view.runs[at].text)]
    if extent.is_bulleted:
        found = dict.fromkeys(_item_around(view, at, extent.start - 1) for at in runs)
        items = [view.nodes[item] for item in found if item is not None]
        is_plain = len(items) <= _MOST_ITEMS and all(
            item.end - item.start <= _MOST_RUNS
            and not any(run.text[-1] in ":：" for run in view.runs[item.start : item.end])
            for item in items
        )
        spots = [tightest(view, item.start, item.end) for item in items]
        return spots if is_plain else [], True
    links = [at for at in runs if view.nodes[view.runs[at].node].tag == "a"]
    joints = [view.runs[at].text for at in runs if at not in links]
    is_linked = len(joints) < len(links) <= _MOST_ITEMS and (links[0], links[-1]) == (runs[0], runs[-1])
    if is_linked and all(len(joint) <= _LONGEST_JOINT for joint in joints):
        return [Spot(TEXT, view.runs[at].node, at, at + 1) for at in links], True
    if len(runs) > _MOST_RUNS or any(view.runs[at].text[-1] in ":：" for at in runs):
        return [], False
    if len(runs) == 2 and links == runs[1:] and view.runs[runs[1]].gap == BREAK:
        # A link on a line of its own leads to more, and is no part of the value.
        return [Spot(TEXT, view.runs[runs[0]].node, runs[0], runs[0] + 1)], False
    return [extent.whole], False


def one_row_tables(view: View) -> Iterator[tuple[list[int], list[int]]]:
    """The cells of two rows that are all there is to a table, but for its title."""
    cells = view.by_tag.get("td", [])
    rows = {view.nodes[cell].parent for cell in cells}
    for row in {view.nodes[view.nodes[row].parent].parent: row for row in sorted(rows)}.values():
        wide = [each for each in rows_beside(view, row) if len(each) > 1]
        if len(wide) == 2 and len(wide[0]) == len(wide[1]):
            yield wide[0], wide[1]


def _block_at(view: View, at: int, label: int) -> str:
    top = branch(view, at, label)
    return "" if top is None else view.nodes[top].tag


def _is_plain_cell(view: View, at: int, label: int) -> bool:
    tags = [view.nodes[view.runs[run].node].tag for run in (at, label)]
    return tags[0] != tags[1] or tags[0] not in ("th", "b", "strong")


def _item_around(view: View, at: int, outside: int) -> int | None:
    for index in view.lineage(view.runs[at].node):
        node = view.nodes[index]
        if node.start <= outside:
            break
        if node.tag in ("li", "dd"):
            return index
    return None
