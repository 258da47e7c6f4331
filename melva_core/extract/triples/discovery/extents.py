"""How far a label's value reaches, and whether it is one value or several."""

from collections.abc import Iterator
from typing import NamedTuple

from melva_core.document.text_index import BLOCKS, TextIndex
from melva_core.extract.triples.patterns.anchors import branch, cell_around, grown, rows_beside
from melva_core.extract.triples.patterns.spans import LINE, TEXT, Span, tightest
from melva_core.extract.triples.text_keys import is_separator

_MOST_TEXT_NODES = 8  # Of one value.
_MOST_ITEMS = 60
_LONGEST_JOINT = 5  # Of the words between a list's links, such as `and`.


class Extent(NamedTuple):
    start: int
    end: int
    whole: Span  # Read as one value.
    is_bulleted: bool = False


def extent_after(doc: TextIndex, label: int, first: int, colon: bool) -> Extent | None:
    """The block after the label, or else the rest of its line."""
    top = branch(doc, first, label)
    if top is None or doc.nodes[top].tag not in BLOCKS:
        line = grown(doc, first, label, LINE)
        return line and Extent(line.start, line.end, line)
    node = doc.nodes[top]
    end, parent = node.end, doc.nodes[node.parent]
    while node.tag == "dd" and end < parent.end and _block_at(doc, end, label) == "dd":
        end = doc.nodes[branch(doc, end, label) or top].end
    if node.tag == "td" and not colon and end < parent.end and _is_plain_cell(doc, end, label):
        return None  # A row of a listing.
    if node.tag == "tr" and not colon and doc.nodes[cell_around(doc, first) or top].end < end:
        return None  # A row of several cells under a section's heading.
    items = (_item_around(doc, at, label) for at in range(first, min(end, first + _MOST_TEXT_NODES)))
    return Extent(first, end, tightest(doc, node.start, node.end), all(item is not None for item in items))


def values_in(doc: TextIndex, extent: Extent) -> tuple[list[Span], bool]:
    """The values, and whether they are set as a list. Mixed content has none."""
    if extent.end - extent.start > _MOST_TEXT_NODES * _MOST_ITEMS:
        return [], False
    text_nodes = [at for at in range(extent.start, extent.end) if not is_separator(doc.text_nodes[at].text)]
    if extent.is_bulleted:
        found = dict.fromkeys(_item_around(doc, at, extent.start - 1) for at in text_nodes)
        items = [doc.nodes[item] for item in found if item is not None]
        is_plain = len(items) <= _MOST_ITEMS and all(
            item.end - item.start <= _MOST_TEXT_NODES
            and not any(text_node.text[-1] in ":：" for text_node in doc.text_nodes[item.start : item.end])
            for item in items
        )
        spans = [tightest(doc, item.start, item.end) for item in items]
        return spans if is_plain else [], True
    links = [at for at in text_nodes if doc.holder(at).tag == "a"]
    joints = [doc.text_nodes[at].text for at in text_nodes if at not in links]
    is_linked = len(joints) < len(links) <= _MOST_ITEMS and (links[0], links[-1]) == (
        text_nodes[0],
        text_nodes[-1],
    )
    if is_linked and all(len(joint) <= _LONGEST_JOINT for joint in joints):
        return [Span(TEXT, doc.text_nodes[at].node, at, at + 1) for at in links], True
    if len(text_nodes) > _MOST_TEXT_NODES or any(doc.text_nodes[at].text[-1] in ":：" for at in text_nodes):
        return [], False
    if len(text_nodes) == 2 and links == text_nodes[1:] and doc.text_nodes[text_nodes[1]].starts_line:
        # A link on a line of its own leads to more, and is no part of the value.
        return [Span(TEXT, doc.text_nodes[text_nodes[0]].node, text_nodes[0], text_nodes[0] + 1)], False
    return [extent.whole], False


def one_row_tables(doc: TextIndex) -> Iterator[tuple[list[int], list[int]]]:
    """The cells of two rows that are all there is to a table, but for its title."""
    cells = doc.by_tag.get("td", [])
    rows = {doc.nodes[cell].parent for cell in cells}
    for row in {doc.nodes[doc.nodes[row].parent].parent: row for row in sorted(rows)}.values():
        wide = [each for each in rows_beside(doc, row) if len(each) > 1]
        if len(wide) == 2 and len(wide[0]) == len(wide[1]):
            yield wide[0], wide[1]


def _block_at(doc: TextIndex, at: int, label: int) -> str:
    top = branch(doc, at, label)
    return "" if top is None else doc.nodes[top].tag


def _is_plain_cell(doc: TextIndex, at: int, label: int) -> bool:
    tags = [doc.holder(text_node).tag for text_node in (at, label)]
    return tags[0] != tags[1] or tags[0] not in ("th", "b", "strong")


def _item_around(doc: TextIndex, at: int, outside: int) -> int | None:
    for index in doc.ancestors(doc.text_nodes[at].node):
        node = doc.nodes[index]
        if node.start <= outside:
            break
        if node.tag in ("li", "dd"):
            return index
    return None
