"""Tells the items of a list apart, and whether some values are such items."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from melva_core.document.text import words
from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.patterns.spans import ELEMENT, LINE, Span
from melva_core.extract.triples.text_keys import is_separator

_LONGEST_JOINT = 5  # Characters between two items, as in ", and".
_MOST_CHECKED = 40
_HEADING_TAGS = frozenset({"h2", "h3", "h4", "h5", "h6", "th", "b", "strong"})
_HEADING_NAMES = frozenset(
    {"heading", "header", "headline", "subheading", "subheader", "subhead", "subtitle"}
)


def unnested(doc: TextIndex, spans: list[Span]) -> Iterator[Span]:
    """The spans, where a list item that holds a list gives its own words and then each inner item."""
    for span in spans:
        if span.kind == ELEMENT and span.end - span.start > 1 and doc.nodes[span.node].tag == "li":
            yield from _with_inner_items(doc, span)
        else:
            yield span


def items_of(doc: TextIndex, span: Span, tag: str) -> list[Span]:
    """The elements of this tag that make up a span, if it has several and nothing else. Else the span."""
    if not span.is_text or span.end - span.start < 2:
        return [span]
    items = [each for each in _outermost(doc, span.node, tag) if span.start <= each.start < span.end]
    edges = [span.start, *(edge for each in items for edge in (each.start, each.end)), span.end]
    gaps = list(zip(edges[::2], edges[1::2], strict=True))
    is_framed = not all(is_separator(doc.text(*gap)) for gap in (gaps[0], gaps[-1]))
    if len(items) < 2 or is_framed or not all(_is_joint(doc, *gap) for gap in gaps):
        return [span]
    return list(unnested(doc, items))


def are_items(doc: TextIndex, spans: Sequence[Span]) -> bool:
    """Whether they are items or links, side by side in one element."""
    items = []
    for span in spans[:_MOST_CHECKED]:
        own = [doc.nodes[n] for n in doc.ancestors(span.node)]
        items.append([own[0], *(node for node in own[1:] if node.end - node.start <= span.end - span.start)])
    listed = all(any(node.tag in ("li", "dd", "a") for node in item) for item in items)
    return len(spans) < 2 or (listed and len({item[-1].parent for item in items}) == 1)


def in_a_row(doc: TextIndex, spans: Sequence[Span]) -> bool:
    """Whether nothing but punctuation or a conjunction stands between them."""
    return all(_is_joint(doc, one.end, other.start) for one, other in pairwise(spans))


def is_subheading(doc: TextIndex, span: Span) -> bool:
    """Whether an item of a list ends with a colon, or is set as a heading."""
    if not span.is_text or span.end - span.start > 2:
        return False
    if doc.text_nodes[span.end - 1].text.endswith((":", "：")):
        return True
    own = (doc.nodes[at] for at in doc.ancestors(doc.text_nodes[span.start].node))
    for node in takewhile(lambda node: node.end - node.start <= span.end - span.start, own):
        is_named = not _HEADING_NAMES.isdisjoint(words(node.attributes.get("class", "")))
        if node.end == span.end and (node.tag in _HEADING_TAGS or is_named):
            return True
    return False


def _is_joint(doc: TextIndex, start: int, end: int) -> bool:
    return end - start < 4 and len(doc.text(start, end)) <= _LONGEST_JOINT


def _with_inner_items(doc: TextIndex, span: Span) -> Iterator[Span]:
    pending = [span]
    while pending:
        item = pending.pop()
        if not (inner := _outermost(doc, item.node, "li")):
            yield item
            continue
        own = Span(LINE, item.node, item.start, inner[0].start)
        if own.end > own.start and not doc.text(own.start, own.end).endswith((":", "：")):
            yield own
        pending += reversed(inner)


def _outermost(doc: TextIndex, holder: int, tag: str) -> list[Span]:
    """The elements with this tag and some text in an element, but not those within them."""
    tagged, found = doc.by_tag.get(tag, []), []
    at = bisect_right(tagged, holder)
    while at < len(tagged) and tagged[at] < doc.nodes[holder].after:
        node = doc.nodes[tagged[at]]
        if node.end > node.start:
            found.append(Span(ELEMENT, tagged[at], node.start, node.end))
        at = bisect_right(tagged, node.after - 1)
    return found
