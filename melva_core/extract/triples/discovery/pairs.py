"""Finds the label-value pairs of one page, by its markup alone."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from melva_core.document.boilerplate import in_boilerplate
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.extract.triples.discovery.extents import Extent, extent_after, one_row_tables, values_in
from melva_core.extract.triples.patterns.anchors import branch, has_colon, is_like_label, neighbour
from melva_core.extract.triples.patterns.pattern import Found
from melva_core.extract.triples.patterns.spans import TEXT, Span, text_at, tightest
from melva_core.extract.triples.text_keys import could_be_label, inline_label, is_separator, label_key

How = Literal["after", "before", "column", "inline"]

_CONTROLS = ("input", "select", "textarea")
_HEADINGS = frozenset({"h2", "h3", "h4", "h5", "h6"})
_LONGEST_VALUE = 600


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
    found = {each.text_node: each for each in _columns(doc)}
    used = {value.span.start for each in found.values() for value in each.values}
    for at, text_node in enumerate(doc.text_nodes):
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
    if not label.endswith((" ", "：")) or text_node.text[-1] in ":：":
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
