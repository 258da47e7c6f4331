"""Spans: the places on a page that can hold a value."""

from typing import NamedTuple

from melva_core.document.text import collapse
from melva_core.document.text_index import BLOCKS, TextIndex, cached_per_page
from melva_core.document.urls import resolve
from melva_core.extract.triples.text_keys import is_separator, trimmed

ELEMENT = "element"  # All the text of an element.
LINE = "line"  # Text up to a line break, over any inline elements.
TEXT = "text"  # One text node.
JSON = "json"  # A value of the page's JSON-LD.
ATTRIBUTE = "@"  # With the attribute's name after it.
ADDRESS = "->"  # Likewise, for a reference made absolute.


class Span(NamedTuple):
    kind: str
    node: int
    start: int  # The range of its text nodes; for JSON, its position in the page's data.
    end: int

    @property
    def is_text(self) -> bool:
        return self.kind in (ELEMENT, LINE, TEXT)


def text_at(doc: TextIndex, span: Span) -> str:
    if span.is_text:
        text = doc.text(span.start, span.end)
        return text if span.kind == ELEMENT and text[0] not in ":：" else trimmed(text)
    if span.kind == JSON:
        return doc.data[span.start].text
    value = doc.nodes[span.node].attributes[attribute_of(span.kind)]
    return resolve(doc.base, value) if span.kind.startswith(ADDRESS) else collapse(value)


def attribute_of(kind: str) -> str:
    return kind.removeprefix(ADDRESS).removeprefix(ATTRIBUTE)


def spans_in(doc: TextIndex, node: int, kind: str) -> list[Span]:
    holder = doc.nodes[node]
    if kind == ELEMENT:
        return [Span(kind, node, holder.start, holder.end)] if holder.end > holder.start else []
    if kind in (TEXT, LINE):
        return (text_spans if kind == TEXT else line_spans)(doc).get(node, [])
    present = holder.attributes.get(attribute_of(kind), "").strip()
    return [Span(kind, node, holder.start, holder.end)] if present else []


@cached_per_page
def text_spans(doc: TextIndex) -> dict[int, list[Span]]:
    """The page's text nodes that are more than punctuation, by their element."""
    found: dict[int, list[Span]] = {}
    for at, text_node in enumerate(doc.text_nodes):
        if not is_separator(text_node.text):
            found.setdefault(text_node.node, []).append(Span(TEXT, text_node.node, at, at + 1))
    return found


@cached_per_page
def line_spans(doc: TextIndex) -> dict[int, list[Span]]:
    """The page's lines, by the block that each is in."""
    found: dict[int, list[Span]] = {}
    starts = [at for at, text_node in enumerate(doc.text_nodes) if text_node.starts_line]
    for start, end in zip(starts, [*starts[1:], len(doc.text_nodes)], strict=False):
        block = doc.text_nodes[start].node
        while doc.nodes[block].tag not in BLOCKS:
            block = doc.nodes[block].parent
        found.setdefault(block, []).append(Span(LINE, block, start, end))
    return found


def tightest(doc: TextIndex, start: int, end: int) -> Span:
    """The lowest element around these text nodes."""
    node = doc.around(doc.text_nodes[start].node, end - 1)
    return Span(ELEMENT, node, doc.nodes[node].start, doc.nodes[node].end)


def xpath_of(doc: TextIndex, span: Span) -> str:
    steps = []
    for index in reversed(doc.ancestors(span.node)):
        node = doc.nodes[index]
        name = node.tag if node.tag.isalnum() else f"*[name()='{node.tag}']"
        steps.append(f"{name}[{node.nth}]" if sibling_count(doc, index) > 1 else name)
    if not span.is_text and span.kind != JSON:
        steps.append(ATTRIBUTE + attribute_of(span.kind))
    return "/" + "/".join(steps)


def sibling_count(doc: TextIndex, node: int) -> int:
    """How many of its parent's children have its tag."""
    return _last_of_kind(doc, doc.nodes[node].tag)[doc.nodes[node].parent]


@cached_per_page
def _last_of_kind(doc: TextIndex, tag: str) -> dict[int, int]:
    return {doc.nodes[node].parent: doc.nodes[node].nth for node in doc.by_tag[tag]}
