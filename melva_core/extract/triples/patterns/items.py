"""Tells the items of a list apart, and whether some values are such items."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from melva_core.analysis.class_names import stable_classes
from melva_core.analysis.spans import ELEMENT, LINE, Span, text_at
from melva_core.analysis.text_keys import is_separator
from melva_core.document.text_index import TextIndex
from melva_core.values.words import COLONS, words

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


def subheadings(doc: TextIndex, spans: Sequence[Span]) -> set[Span]:
    """The items of a list that head the next ones.

    They end with a colon or are set as headings. Among amounts, capitals or a class of their own suffice.
    """
    texts = {span: text_at(doc, span) for span in spans}
    wordy = [span for span, text in texts.items() if not any(map(str.isdigit, text))]
    found = {span for span in spans if texts[span].endswith(COLONS) or _is_set_as_heading(doc, span)}
    if 2 * len(wordy) < len(texts):
        classes = {span: stable_classes(doc.nodes[span.node].attributes.get("class", "")) for span in spans}
        amounts = texts.keys() - wordy
        usual = {name for span in amounts for name in classes[span]}
        is_cased = not any(texts[span].isupper() for span in amounts)
        # An amount in bold is an item that the author stresses.
        found -= {s for s in amounts if texts[s][0].isdigit() and not texts[s].endswith(COLONS)}
        found |= {s for s in wordy if not usual.issuperset(classes[s]) or (is_cased and texts[s].isupper())}
    # Each heads at least one item that is no heading.
    return {span for span, following in pairwise(spans) if span in found and following not in found}


def _is_set_as_heading(doc: TextIndex, span: Span) -> bool:
    if not span.is_text or span.end - span.start > 2:
        return False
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
        if own.end > own.start and not doc.text(own.start, own.end).endswith(COLONS):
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
