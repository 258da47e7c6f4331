"""Finds values by the label that they belong to."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from melva_core.analysis.spans import ELEMENT, LINE, TEXT, Span, tightest
from melva_core.analysis.text_keys import LONGEST_LABEL, is_separator, label_key, other_numbers
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.values.words import COLONS

_TERMS = frozenset({"dt", "th", "td", "b", "strong", "h2", "h3", "h4", "h5", "h6"})


class Anchor(NamedTuple):
    """A label, for the one value `after` or `before` it, or all `under` it or in its `column`."""

    how: Literal["after", "before", "under", "column"]
    label: str
    reach: int = 0  # Steps up from the label to the element that holds both it and its values.
    skip: int = 0  # How far apart the two may be. An empty field must not reach its neighbour's value.
    distinct: bool = True  # Labels are marked up unlike their values, so the next label ends this one.

    def describe(self) -> str:
        return f'{"in column" if self.how == "column" else self.how} "{self.label}"'


@cached_per_page
def label_nodes(doc: TextIndex) -> dict[str, list[int]]:
    """The page's short text nodes, by their label key."""
    found: dict[str, list[int]] = {}
    for at, text_node in enumerate(doc.text_nodes):
        if len(text_node.text) <= LONGEST_LABEL and not text_node.is_alt:
            found.setdefault(label_key(text_node.text), []).append(at)
    return found


def next_to(doc: TextIndex, anchor: Anchor, kind: str) -> Iterator[Span]:
    for label, scope in _occurrences(doc, anchor):
        direction, within = 1 if anchor.how == "after" else -1, doc.nodes[scope]
        # An image between a label and a text is an ornament, and the value only where no text is.
        for at in dict.fromkeys(neighbour(doc, label, direction, alts) for alts in (False, True)):
            if at is None or not within.start <= at < within.end or distance(doc, label, at) > anchor.skip:
                continue
            if not (anchor.distinct and is_like_label(doc, at, label)):
                if span := grown(doc, at, label, kind):
                    yield span
                break


def further_definitions(doc: TextIndex, span: Span) -> Iterator[Span]:
    """If the span is all of a `dd`, the others of the same term."""
    own = (at for at in doc.ancestors(span.node) if (doc.nodes[at].start, doc.nodes[at].end) == span[2:4])
    if not span.is_text or (first := next((at for at in own if doc.nodes[at].tag == "dd"), None)) is None:
        return
    at = doc.nodes[first].after
    while (
        at < len(doc.nodes) and (node := doc.nodes[at]).tag == "dd" and node.parent == doc.nodes[first].parent
    ):
        if node.end > node.start and not node.hidden:
            yield tightest(doc, node.start, node.end)
        at = node.after


@cached_per_page
def stretches(doc: TextIndex, anchor: Anchor) -> list[range]:
    """The text nodes that each occurrence of the label heads."""
    found = []
    for label, scope in _occurrences(doc, anchor):
        following = range(label + 1, doc.nodes[scope].end)
        ends = (at for at in following if anchor.distinct and is_like_label(doc, at, label))
        found.append(range(label + 1, next(ends, following.stop)))
    return found


def in_column(doc: TextIndex, anchor: Anchor) -> Iterator[Span]:
    for label in label_nodes(doc).get(anchor.label, ()):
        if (head := cell_around(doc, label)) is None:
            continue
        rows = rows_beside(doc, doc.nodes[head].parent)
        top = next(row for row in rows if head in row)
        for row in rows[rows.index(top) + 1 :]:
            cell = doc.nodes[row[top.index(head)]] if len(row) == len(top) else None
            if cell and cell.end > cell.start and cell.start not in label_nodes(doc)[anchor.label]:
                yield tightest(doc, cell.start, cell.end)


def grown(doc: TextIndex, at: int, label: int, kind: str) -> Span | None:
    """The value of this kind that has the text node `at` next to the label."""
    text_node = doc.text_nodes[at]
    if kind == TEXT:
        return Span(TEXT, text_node.node, at, at + 1)
    if kind == LINE and at > label:
        end, limit = at + 1, doc.nodes[doc.around(text_node.node, label)].end
        while end < limit and not doc.text_nodes[end].starts_line and not _starts_field(doc, end, label):
            end += 1
        return Span(LINE, doc.around(text_node.node, end - 1), at, end)
    if kind == ELEMENT and (top := branch(doc, at, label)) is not None:
        return tightest(doc, doc.nodes[top].start, doc.nodes[top].end)
    return None


def neighbour(doc: TextIndex, at: int, direction: int, alts: bool = False) -> int | None:
    """The next text node in a direction that is not punctuation, nor alt text unless `alts`."""
    at += direction
    while 0 <= at < len(doc.text_nodes):
        if not is_separator(doc.text_nodes[at].text) and (alts or not doc.text_nodes[at].is_alt):
            return at
        at += direction
    return None


def branch(doc: TextIndex, at: int, other: int) -> int | None:
    """The highest element that holds the one text node and not the other."""
    found, node = None, doc.text_nodes[at].node
    while not doc.nodes[node].start <= other < doc.nodes[node].end:
        found, node = node, doc.nodes[node].parent
    return found


def distance(doc: TextIndex, label: int, at: int) -> int:
    """The number of sibling elements between a label and a text node, and one more for a line break."""
    one, other = branch(doc, label, at), branch(doc, at, label)
    between = 0 if one is None or other is None else abs(doc.nodes[one].place - doc.nodes[other].place) - 1
    return between + any(
        text_node.starts_line for text_node in doc.text_nodes[min(label, at) + 1 : max(label, at) + 1]
    )


def has_colon(doc: TextIndex, at: int) -> bool:
    following = doc.text_nodes[at + 1].text[0] if at + 1 < len(doc.text_nodes) else ""
    return doc.text_nodes[at].text[-1] in COLONS or following in COLONS


def is_like_label(doc: TextIndex, at: int, label: int) -> bool:
    """Whether a text node is marked up as this label is."""
    one, other = doc.holder(at), doc.holder(label)
    if one.tag != other.tag or doc.text_nodes[at].is_alt or is_separator(doc.text_nodes[at].text):
        return False
    if has_colon(doc, label):
        return has_colon(doc, at)
    same_class = one.attributes.get("class") == other.attributes.get("class")
    return one.start == at and (same_class or one.tag in ("dt", "th", "h2", "h3", "h4"))


def cell_around(doc: TextIndex, at: int) -> int | None:
    cell = next(
        (node for node in doc.ancestors(doc.text_nodes[at].node) if doc.nodes[node].tag in ("td", "th")), None
    )
    return cell if cell is not None and doc.nodes[doc.nodes[cell].parent].tag == "tr" else None


def rows_beside(doc: TextIndex, row: int) -> list[list[int]]:
    """The cells of each row of this row's table."""
    return _tables(doc)[doc.nodes[doc.nodes[row].parent].parent]


@cached_per_page
def _tables(doc: TextIndex) -> dict[int, list[list[int]]]:
    rows: dict[int, list[int]] = {}
    for cell in sorted(doc.by_tag.get("td", []) + doc.by_tag.get("th", [])):
        rows.setdefault(doc.nodes[cell].parent, []).append(cell)
    tables: dict[int, list[list[int]]] = {}
    for row, cells in rows.items():
        tables.setdefault(doc.nodes[doc.nodes[row].parent].parent, []).append(cells)
    return tables


def _starts_field(doc: TextIndex, at: int, label: int) -> bool:
    in_own_element = branch(doc, label, at) is not None
    return has_colon(doc, at) or (in_own_element and is_like_label(doc, at, label))


def _occurrences(doc: TextIndex, anchor: Anchor) -> Iterator[tuple[int, int]]:
    for label in label_nodes(doc).get(anchor.label) or _in_other_number(doc, anchor.label):
        ancestors = doc.ancestors(doc.text_nodes[label].node)
        if anchor.reach < len(ancestors):
            yield label, ancestors[anchor.reach]


@cached_per_page
def _in_other_number(doc: TextIndex, label: str) -> list[int]:
    """Where the label stands in the plural, or in the singular, and is plainly marked as one."""
    return [
        at
        for form in other_numbers(label)
        for at in label_nodes(doc).get(form, ())
        if has_colon(doc, at) or doc.holder(at).tag in _TERMS
    ]
