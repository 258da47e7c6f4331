"""Finds the label of a value, and the labels of a site."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Literal, NamedTuple

from melva_core.analysis.anchors import (
    Anchor,
    branch,
    cell_around,
    distance,
    has_colon,
    is_like_label,
    label_nodes,
    neighbour,
    rows_beside,
    stretches,
)
from melva_core.analysis.spans import Span
from melva_core.analysis.text_keys import LONGEST_LABEL, could_be_label, is_separator, label_key
from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.values.words import COLONS

_LABEL_TAGS = frozenset({"th", "dt", "label"})
_EMPHASIS = frozenset({"b", "strong", "h2", "h3", "h4", "h5", "h6", "legend", "caption", "summary", "em"})
_LABEL_CLASS = re.compile(r"label|key\b|term\b|head|title|caption", re.IGNORECASE)
_LOOK_BACK = 120  # Text nodes, in search of the heading of a list.


class Label(NamedTuple):
    anchor: Anchor
    text_node: int
    firm: bool  # Plainly this value's label, so a page without it lacks the value.


def label_of(sample: SiteSample, doc: TextIndex, span: Span) -> Label | None:
    """The label next to the value, or above it in a table."""
    if not span.is_text:
        return None
    found = [
        _beside(sample, doc, span, "after"),
        _above(sample, doc, span),
        _beside(sample, doc, span, "before"),
    ]
    return max(filter(None, found), key=lambda label: label.firm, default=None)


def headings_of(sample: SiteSample, doc: TextIndex, span: Span, most: int = 3) -> Iterator[Label]:
    """Labels further back that head the value, the nearest first."""
    for at in range(span.start - 1, max(span.start - _LOOK_BACK, 0) - 1, -1):
        text = doc.text_nodes[at].text
        if not (could_be_label(text) and sample.recurs(label_key(text))):
            continue
        tags = {doc.nodes[node].tag for node in _own_elements(doc, at, span.start)}
        if not (
            has_colon(doc, at) or tags & (_LABEL_TAGS | _EMPHASIS) or _is_named_label(doc, at, span.start)
        ):
            continue
        anchor = anchor_for(doc, "under", at, span)._replace(skip=0)
        if any(span.start in stretch and stretch.start == at + 1 for stretch in stretches(doc, anchor)):
            yield Label(anchor, at, has_colon(doc, at) or bool(tags & _LABEL_TAGS))
            if not (most := most - 1):
                return


def _beside(sample: SiteSample, doc: TextIndex, span: Span, how: Literal["after", "before"]) -> Label | None:
    edge = span.start if how == "after" else span.end - 1
    at = neighbour(doc, edge, -1 if how == "after" else 1)
    if at is None or not could_be_label(doc.text_nodes[at].text):
        return None
    own = _own_elements(doc, at, edge)
    tags = {doc.nodes[node].tag for node in own}
    scope = doc.nodes[doc.around(span.node, at)]
    recurs = sample.recurs(label_key(doc.text_nodes[at].text))
    alone = not own or doc.nodes[own[-1]].end - doc.nodes[own[-1]].start <= (4 if tags & _EMPHASIS else 2)
    value = branch(doc, edge, at)
    outer = (span.start, span.end) if value is None else (doc.nodes[value].start, doc.nodes[value].end)
    # The two make up an element of their own, as in a table row or a tile.
    rest = chain(range(scope.start, outer[0]), range(outer[1], scope.end))
    around = {
        branch(doc, text_node, edge)
        for text_node in islice(rest, 8)
        if not is_separator(doc.text_nodes[text_node].text)
    }
    paired = alone and len(around) == 1 and scope.end - scope.start <= min(outer[1] - outer[0] + 4, 16)
    is_heading = any(doc.nodes[node].tag in ("h1", "title") for node in doc.ancestors(span.node, 3))
    if how == "before":
        if not (recurs and paired and own and not has_colon(doc, at) and "a" not in tags) or is_heading:
            return None
        return Label(anchor_for(doc, how, at, span), at, _is_named_label(doc, at, edge))
    marked = has_colon(doc, at) or (alone and bool(tags & _LABEL_TAGS) and doc.nodes[span.node].tag != "th")
    if not marked and not (recurs and (alone or paired)):
        return None
    hinted = _is_named_label(doc, at, edge) or bool(tags & (_EMPHASIS | {"td"}))
    plain = "a" not in tags and "h1" not in tags
    in_pair = paired and plain and (len(sample.docs) > 1 or hinted)
    in_cells = "td" in tags and plain and alone
    opens_text = value is None and bool(tags & _EMPHASIS) and doc.nodes[own[-1]].start == scope.start
    firm = not is_heading and distance(doc, at, edge) <= 3 and (marked or in_pair or in_cells or opens_text)
    return Label(anchor_for(doc, how, at, span), at, firm)


def _above(sample: SiteSample, doc: TextIndex, span: Span) -> Label | None:
    cell = cell_around(doc, span.start)
    if cell is None or (doc.nodes[cell].start, doc.nodes[cell].end) != (span.start, span.end):
        return None
    rows = rows_beside(doc, doc.nodes[cell].parent)
    place = doc.nodes[cell].place - 1
    own = (
        next(row for row in rows if row[-1] >= cell and row[0] <= cell and cell in row)
        if len(rows) < 200
        else []
    )
    top = next((row for row in rows[:3] if len(row) == len(own)), own)
    if top is own or len(top) < 2 or place >= len(top):
        return None
    heads = [doc.nodes[head] for head in top if doc.nodes[head].end > doc.nodes[head].start]
    texts = [doc.text_nodes[head.start].text for head in heads]
    head = doc.nodes[top[place]]
    all_th = all(head.tag == "th" for head in heads)
    if head not in heads or len(heads) < 2 or not all(len(text) <= LONGEST_LABEL for text in texts):
        return None
    if not all_th and (
        len(top) < 3 or not all(could_be_label(t) and sample.recurs(label_key(t)) for t in texts)
    ):
        return None
    return Label(Anchor("column", label_key(doc.text_nodes[head.start].text)), head.start, True)


def anchor_for(doc: TextIndex, how: Literal["after", "before", "under"], at: int, span: Span) -> Anchor:
    """The anchor that leads from the label at this text node to the span."""
    edge = span.end - 1 if how == "before" else span.start
    return Anchor(
        how,
        label_key(doc.text_nodes[at].text),
        reach=len(_own_elements(doc, at, edge)),
        skip=distance(doc, at, edge),
        distinct=not is_like_label(doc, edge, at),
    )


def _own_elements(doc: TextIndex, at: int, other: int) -> list[int]:
    """The elements around the one text node that do not hold the other, upwards."""
    ancestors = doc.ancestors(doc.text_nodes[at].node)
    return ancestors[: ancestors.index(doc.around(ancestors[0], other))]


def _is_named_label(doc: TextIndex, at: int, other: int) -> bool:
    own = _own_elements(doc, at, other)[:2]
    return any(_LABEL_CLASS.search(doc.nodes[node].attributes.get("class", "")) for node in own)


def site_labels(sample: SiteSample) -> frozenset[str]:
    """The texts that several pages end with a colon, or set as a term."""
    counts = Counter(
        key
        for doc in sample.docs
        for key, text_nodes in label_nodes(doc).items()
        if sample.recurs(key)
        and all(doc.text_nodes[at].text[-1] in COLONS or doc.holder(at).tag == "dt" for at in text_nodes)
    )
    return frozenset(
        key for key, count in counts.items() if 2 * count > sample.texts[key] and could_be_label(key)
    )
