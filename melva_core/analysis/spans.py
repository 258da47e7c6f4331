"""Spans: the places on a page that can hold a value."""

from typing import NamedTuple

from melva_core.analysis.images import image_reference
from melva_core.analysis.script_data import script_data
from melva_core.analysis.text_keys import is_separator, trimmed
from melva_core.document.text_index import BLOCKS, TextIndex, cached_per_page
from melva_core.document.urls import resolve
from melva_core.values.ratings import drawn_rating
from melva_core.values.words import COLONS, collapse

ELEMENT = "element"  # All the text of an element.
LINE = "line"  # Text up to a line break, over any inline elements.
TEXT = "text"  # One text node.
JSON = "json"  # A value of the page's JSON-LD.
SCRIPT = "script"  # A value of the JSON that the page carries for its scripts.
IMAGE = "image"  # What an element shows, also if it is loaded lazily.
IMAGE_ADDRESS = "address of image"  # The same, made absolute.
RATING = "rating"  # What a row of stars draws.
ATTRIBUTE = "@"  # With the attribute's name after it.
ADDRESS = "->"  # Likewise, for a reference made absolute.
CLASS = ATTRIBUTE + "class"


class Span(NamedTuple):
    kind: str
    node: int
    start: int  # The range of its text nodes; for JSON, its position in the page's data.
    end: int
    datum: int = 0  # For a script, the position among the values of the page's scripts.

    @property
    def is_text(self) -> bool:
        return self.kind in (ELEMENT, LINE, TEXT)


def text_at(doc: TextIndex, span: Span) -> str:
    if span.is_text:
        text = doc.text_nodes[span.start].text if span.end - span.start == 1 else _text(doc, *span[2:4])
        return text if span.kind == ELEMENT and text[0] not in COLONS else trimmed(text)
    if span.kind == JSON:
        return doc.data[span.start].text
    if span.kind == SCRIPT:
        return script_data(doc)[span.datum].text
    value = _in_markup(doc, span.node, span.kind)
    return resolve(doc.base, value) if span.kind.startswith((ADDRESS, IMAGE_ADDRESS)) else collapse(value)


_text = cached_per_page(TextIndex.text)


def _in_markup(doc: TextIndex, at: int, kind: str) -> str:
    node = doc.nodes[at]
    if kind in (IMAGE, IMAGE_ADDRESS):
        return image_reference(doc, at) or ""
    if kind == RATING:
        return drawn_rating(node.attributes, doc.nodes[node.parent].attributes.get("class", "")) or ""
    return node.attributes.get(attribute_of(kind), "")


def attribute_of(kind: str) -> str:
    return kind.removeprefix(ADDRESS).removeprefix(ATTRIBUTE)


def spans_in(doc: TextIndex, node: int, kind: str) -> list[Span]:
    holder = doc.nodes[node]
    if kind == ELEMENT:
        return [Span(kind, node, holder.start, holder.end)] if holder.end > holder.start else []
    if kind in (TEXT, LINE):
        return (text_spans if kind == TEXT else line_spans)(doc).get(node, [])
    return [Span(kind, node, holder.start, holder.end)] if _in_markup(doc, node, kind).strip() else []


def script_spans(doc: TextIndex, path: str | None = None) -> list[Span]:
    """The values of the page's scripts, or those at one path."""
    return [
        Span(SCRIPT, datum.node, doc.nodes[datum.node].start, doc.nodes[datum.node].start, at)
        for at, datum in enumerate(script_data(doc))
        if path in (None, datum.path)
    ]


def is_struck(doc: TextIndex, at: int) -> bool:
    """Whether a text node is struck out."""
    text_node = doc.text_nodes[at]
    return bool(text_node.hidden) and any(doc.nodes[n].style.struck for n in doc.ancestors(text_node.node))


def is_hidden(doc: TextIndex, span: Span) -> bool:
    """Whether it is a text of which nothing is shown, or all is struck out."""
    return span.is_text and all(each.hidden for each in doc.text_nodes[span.start : span.end])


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
    if span.kind.startswith((ATTRIBUTE, ADDRESS)):
        steps.append(ATTRIBUTE + attribute_of(span.kind))
    return "/" + "/".join(steps)


def sibling_count(doc: TextIndex, node: int) -> int:
    """How many of its parent's children have its tag."""
    return _last_of_kind(doc, doc.nodes[node].tag)[doc.nodes[node].parent]


@cached_per_page
def _last_of_kind(doc: TextIndex, tag: str) -> dict[int, int]:
    return {doc.nodes[node].parent: doc.nodes[node].nth for node in doc.by_tag[tag]}


class Found(NamedTuple):
    text: str
    span: Span
