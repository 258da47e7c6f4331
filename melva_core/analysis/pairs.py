"""Finds the label-value pairs of one page by its markup alone, and how far each value reaches."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from melva_core.analysis.anchors import (
    branch,
    cell_around,
    grown,
    has_colon,
    is_like_label,
    neighbour,
    rows_beside,
)
from melva_core.analysis.regions import in_boilerplate
from melva_core.analysis.spans import LINE, TEXT, Found, Span, text_at, tightest
from melva_core.analysis.text_keys import could_be_label, inline_label, is_separator, label_key
from melva_core.document.text_index import BLOCKS, TextIndex, cached_per_page
from melva_core.values.words import COLONS

_MOST_TEXT_NODES = 8  # Of one value.
_MOST_ITEMS = 60
_LONGEST_JOINT = 5  # Of the words between a list's links, such as `and`.
How = Literal["after", "before", "column", "inline"]
_CONTROLS = ("input", "select", "textarea")
_HEADINGS = frozenset({"h2", "h3", "h4", "h5", "h6"})
_LONGEST_VALUE = 600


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
            and not any(text_node.text[-1] in COLONS for text_node in doc.text_nodes[item.start : item.end])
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
    if len(text_nodes) > _MOST_TEXT_NODES or any(doc.text_nodes[at].text[-1] in COLONS for at in text_nodes):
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


class Pair(NamedTuple):
    name: str  # The label as it is written.
    text_node: int
    how: How
    values: list[Found]
    marked: bool  # By a colon, or as a term or a header cell.
    style: tuple[str, ...]  # Alike for the labels of one block of facts.
    is_list: bool = False
    ending: str = ""  # A "more" link that was taken off the value.

    @property
    def key(self) -> str:
        return label_key(self.name)


PairsByPage = dict[int, list[Pair]]  # One label's pairs, by page.


def pairs_of(doc: TextIndex) -> list[Pair]:
    """The page's labels with their values, in its order."""
    return pairs_within(doc, 0, len(doc.text_nodes))


@cached_per_page
def pairs_within(doc: TextIndex, start: int, end: int) -> list[Pair]:
    """Those whose labels are in a range of text nodes."""
    found = {each.text_node: each for each in _column_pairs(doc) if start <= each.text_node < end}
    used = {value.span.start for each in found.values() for value in each.values}
    for at, text_node in enumerate(doc.text_nodes[start:end], start):
        if text_node.is_alt or in_boilerplate(doc, text_node.node):
            continue
        if at in found or (at in used and not has_colon(doc, at)):
            continue
        if each := _inline(doc, at) or _after(doc, at) or _before(doc, at):
            found[at] = each
            if each.marked:
                used.update(value.span.start for value in each.values)
    return [
        each
        for at, each in sorted(found.items())
        if not in_boilerplate(doc, doc.text_nodes[at].node)
        and all(len(value.text) <= _LONGEST_VALUE for value in each.values)
    ]


def _could_name_relation(text: str) -> bool:
    """Whether a text could be a label, and is not punctuated as a sentence or a remark."""
    return could_be_label(text) and text[-1] not in "!?…," and text[0] not in "(,.["


@cached_per_page
def _after_controls(doc: TextIndex) -> frozenset[int]:
    """The first text node in or after each control of a form."""
    nodes = (doc.nodes[index] for tag in _CONTROLS for index in doc.by_tag.get(tag, ()))
    return frozenset(node.start for node in nodes if node.attributes.get("type") != "hidden")


def _pair(doc: TextIndex, at: int, how: How, spans: list[Span], marked: bool) -> Pair:
    values = [Found(text_at(doc, span), span) for span in spans]
    return Pair(doc.text_nodes[at].text.rstrip(" :："), at, how, values, marked, _style(doc, at, how))


def _style(doc: TextIndex, at: int, how: How) -> tuple[str, ...]:
    return how, *(doc.nodes[node].tag for node in doc.ancestors(doc.text_nodes[at].node)[:3])


def _inline(doc: TextIndex, at: int) -> Pair | None:
    """A label and its value in one text, which is a line of its own."""
    text_node = doc.text_nodes[at]
    label = inline_label(text_node.text)
    name = label.rstrip(" :：")
    # With no space after it, a colon belongs to a time, a ratio or a code.
    if not label.endswith((" ", "：")) or text_node.text[-1] in COLONS:
        return None
    if not name[0].isalpha() or name.count(" ") > 3 or any(sign in name for sign in ",;!?("):
        return None
    tags = doc.tags(text_node.node, 2)
    is_line = text_node.starts_line and (at + 1 == len(doc.text_nodes) or doc.text_nodes[at + 1].starts_line)
    if not is_line or tags & {"a", "h1", *_HEADINGS}:  # Titles have colons too.
        return None
    value = Found(text_node.text.removeprefix(label), Span(TEXT, text_node.node, at, at + 1))
    return Pair(name, at, "inline", [value], False, _style(doc, at, "inline"))


def _after(doc: TextIndex, at: int) -> Pair | None:
    """A label with the value or list that follows it."""
    if not _could_name_relation(doc.text_nodes[at].text) or (first := neighbour(doc, at, 1)) is None:
        return None
    own, colon = branch(doc, at, first), has_colon(doc, at)
    if (own is None and not colon) or (own is not None and not _holds_only(doc, own, at)):
        return None
    ancestors = doc.ancestors(doc.text_nodes[at].node)
    tags = {doc.nodes[node].tag for node in ancestors[: 0 if own is None else ancestors.index(own) + 1]}
    marked = colon or bool(tags & {"th", "dt"})
    if "h1" in tags or has_colon(doc, first):
        return None
    if not marked and ("a" in tags or doc.text_nodes[at].text[0].isdigit()):
        return None
    extent = extent_after(doc, at, first, colon)
    if extent is None or not _after_controls(doc).isdisjoint(range(at + 1, extent.end)):
        return None
    spans, is_list = values_in(doc, extent)
    if not spans or ("th" in tags and is_like_label(doc, first, at)):
        return None
    if not marked and not _is_plain_pair(doc, at, extent, spans, is_list, bool(tags & _HEADINGS)):
        return None
    return _pair(doc, at, "after", spans, marked)._replace(is_list=is_list)


def _is_plain_pair(
    doc: TextIndex, at: int, extent: Extent, spans: list[Span], is_list: bool, heads: bool
) -> bool:
    """Whether label and value make up an element, or the label heads a list that is no menu."""
    scope = doc.nodes[doc.around(doc.text_nodes[at].node, extent.start)]
    linked = all("a" in doc.tags(doc.text_nodes[span.start].node, 3) for span in spans)
    if linked and (heads or extent.is_bulleted):
        return False
    if heads and is_list:
        return extent.is_bulleted
    if scope.tag == "tr":
        return scope.start == at or (
            _could_name_relation(doc.text_nodes[scope.start].text)
            and all(doc.holder(text_node).tag in ("b", "strong") for text_node in (scope.start, at))
        )
    is_all = scope.start == at and (neighbour(doc, extent.end - 1, 1) or scope.end) >= scope.end
    return is_all and (is_list or extent.end - extent.start <= 3)


def _before(doc: TextIndex, at: int) -> Pair | None:
    """A tile with a figure above its caption."""
    if not at or not _could_name_relation(doc.text_nodes[at].text) or has_colon(doc, at):
        return None
    figure, node = doc.text_nodes[at - 1], doc.holder(at)
    scope = doc.nodes[doc.around(figure.node, at)]
    if (scope.start, scope.end) != (at - 1, at + 1) or not doc.text_nodes[at].starts_line or node.tag == "a":
        return None
    if scope.tag == "tr" or node.start != at or len(figure.text) > 12 or _could_name_relation(figure.text):
        return None
    spans = [Span(TEXT, figure.node, at - 1, at)]
    return _pair(doc, at, "before", spans, False) if any(map(str.isdigit, figure.text)) else None


@cached_per_page
def _column_pairs(doc: TextIndex) -> list[Pair]:
    return list(_columns(doc))


def _columns(doc: TextIndex) -> Iterator[Pair]:
    for top, row in one_row_tables(doc):
        pairs = [(doc.nodes[h], doc.nodes[c]) for h, c in zip(top, row, strict=True)]
        pairs = [(head, cell) for head, cell in pairs if head.end > head.start]
        marked = all(head.tag == "th" and cell.tag == "td" for head, cell in pairs)
        if len(pairs) < (2 if marked else 3) or not all(
            head.end - head.start == 1 and _could_name_relation(doc.text_nodes[head.start].text)
            for head, _ in pairs
        ):
            continue
        if not marked and any(head.tag == "th" or has_colon(doc, head.start) for head, _ in pairs):
            continue  # Its labels stand beside their values.
        for head, cell in pairs:
            if 0 < cell.end - cell.start <= 3:
                yield _pair(doc, head.start, "column", [tightest(doc, cell.start, cell.end)], marked)


def _holds_only(doc: TextIndex, node: int, at: int) -> bool:
    held = range(doc.nodes[node].start, doc.nodes[node].end)
    return all(other == at or is_separator(doc.text_nodes[other].text) for other in held)
