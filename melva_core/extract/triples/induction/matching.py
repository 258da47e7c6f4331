"""Seed matching: finds where a value that a person copied stands on its page."""

import difflib
import html
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.extract.triples.patterns.anchors import grown, neighbour
from melva_core.extract.triples.patterns.spans import (
    ADDRESS,
    ATTRIBUTE,
    ELEMENT,
    JSON,
    LINE,
    TEXT,
    Span,
    line_spans,
    text_at,
    text_spans,
)
from melva_core.extract.triples.text_keys import bare_key, value_key

_LINKS = ("href", "src", "data-src", "poster")
_NOT_VALUES = frozenset(
    {"class", "id", "style", "type", "rel", "width", "height", "colspan", "rowspan", "name"}
)
_MOST_TEXT_NODES = 60
_MOST_PARTS = 12
_EITHER = {"'": "['‘’´`]", '"': '["“”„]', "-": "[-‐‑‒–—−]", "/": "[/⁄]"}


class Occurrence(NamedTuple):
    span: Span
    part: tuple[int, int] | None = None  # Where in the span's text, if not all of it.


def occurrences(doc: TextIndex, value: str) -> list[Occurrence]:
    """Where a value stands, as a whole span or part of one. Failing both, with any punctuation."""
    for written in dict.fromkeys((value, html.unescape(value))):
        whole = [Occurrence(span) for span in _by_key(doc).get(value_key(written), ())]
        if found := whole + list(_parts(doc, written)):
            return found
    bare = bare_key(value)
    return [
        Occurrence(span)
        for key, spans in _by_key(doc).items()
        if bare and bare_key(key) == bare
        for span in spans
    ]


def nearest_text(doc: TextIndex, value: str) -> str | None:
    texts = {text_at(doc, spans[0]) for spans in _by_key(doc).values() if spans[0].is_text}
    by_folded = {text.casefold(): text for text in sorted(texts) if len(text) <= 3 * len(value) + 40}
    return next(
        (by_folded[text] for text in difflib.get_close_matches(value.casefold(), by_folded, 1, 0)), None
    )


@cached_per_page
def _by_key(doc: TextIndex) -> dict[str, list[Span]]:
    found: dict[str, list[Span]] = {}
    for span in _all_spans(doc):
        found.setdefault(value_key(text_at(doc, span)), []).append(span)
    found.pop("", None)
    return found


def _all_spans(doc: TextIndex) -> Iterator[Span]:
    for index, node in enumerate(doc.nodes):
        if 0 < node.end - node.start <= _MOST_TEXT_NODES:
            yield Span(ELEMENT, index, node.start, node.end)
        for name, value in node.attributes.items():
            if name not in _NOT_VALUES and not name.startswith("on") and value.strip() and len(value) < 2000:
                yield Span(ATTRIBUTE + name, index, node.start, node.end)
                if name in _LINKS:
                    yield Span(ADDRESS + name, index, node.start, node.end)
    for spans in (*text_spans(doc).values(), *line_spans(doc).values()):
        yield from spans
    for spans in text_spans(doc).values():  # The rest of a line, after what may be its label.
        for span in spans:
            label = neighbour(doc, span.start, -1)
            if label is not None and not doc.text_nodes[span.start].starts_line:
                rest = grown(doc, span.start, label, LINE)
                if rest and rest.end > span.end:
                    yield rest
    for at, datum in enumerate(doc.data):
        yield Span(JSON, datum.node, at, at)


def _parts(doc: TextIndex, value: str) -> Iterator[Occurrence]:
    key, search = value_key(value), _searcher(value)
    holders = sorted((other for other in _by_key(doc) if key and key in other and other != key), key=len)
    count = 0
    for other in holders:
        for span in _by_key(doc)[other]:
            is_least = span.kind in (TEXT, JSON, ATTRIBUTE + "content") or (
                span.is_text and _spreads(doc, span, key)
            )
            if is_least and (match := search(text_at(doc, span))):
                yield Occurrence(span, match.span())
                if (count := count + 1) == _MOST_PARTS:
                    return


def _spreads(doc: TextIndex, span: Span, key: str) -> bool:
    text_nodes = doc.text_nodes[span.start : span.end]
    return len(text_nodes) <= 8 and not any(key in value_key(text_node.text) for text_node in text_nodes)


def _searcher(value: str) -> Callable[[str], re.Match[str] | None]:
    """A search for the value as whole words and numbers: 205 is no part of 1,205 or of 205.5."""
    letters = [_EITHER.get(value_key(c), re.escape(c)) for c in value.strip(" :|,;") if not c.isspace()]
    first, last = value.strip()[:1], value.strip()[-1:]
    start = r"(?<!\d)(?<!\d[.,])" if first.isdigit() else r"(?<![A-Za-zÀ-ɏЀ-ӿ])" if first.isalpha() else ""
    end = r"(?!\d|[.,]\d)" if last.isdigit() else r"(?![A-Za-zÀ-ɏЀ-ӿ])" if last.isalpha() else ""
    return re.compile(start + r"\s*".join(letters) + end, re.IGNORECASE).search
