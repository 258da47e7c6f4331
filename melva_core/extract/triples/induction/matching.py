"""Seed matching: finds where a value that a person copied stands on its page."""

import difflib
import html
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from melva_core.analysis.spans import (
    ADDRESS,
    ATTRIBUTE,
    CLASS,
    ELEMENT,
    IMAGE,
    IMAGE_ADDRESS,
    JSON,
    RATING,
    TEXT,
    Span,
    line_spans,
    script_spans,
    spans_in,
    text_at,
    text_spans,
)
from melva_core.analysis.text_keys import bare_key, number_forms, value_key
from melva_core.document.text_index import BLOCKS, TextIndex, cached_per_page
from melva_core.values.words import collapse

_LINKS = ("href", "src", "data-src", "poster")
_NOT_VALUES = frozenset(
    {"class", "id", "style", "type", "rel", "width", "height", "colspan", "rowspan", "name"}
)
_MOST_TEXT_NODES = 60
_MOST_PARTS = 12
_MOST_STARS = 10
_LEAST_START = 20  # Characters, as is the next.
_LONG_TEXT = 60
_ELLIPSIS = re.compile(r"\s*[\[(]?(?:…|\.{3})[\])]?$")
_NEXT_FIELD = re.compile(r"\s*[|:·•(\[]|\s[-–—/]")
_EITHER = {"'": "['‘’´`]", '"': '["“”„]', "-": "[-‐‑‒–—−]", "/": "[/⁄]"}


class Occurrence(NamedTuple):
    span: Span
    part: tuple[int, int] | None = None  # Where in the span's text, if not all of it.


@cached_per_page
def occurrences(doc: TextIndex, value: str) -> list[Occurrence]:
    """Where a value stands, as a whole span or part of one. Looser readings count if no span is just it."""
    for written in dict.fromkeys((value, html.unescape(value))):
        if whole := _wholes(doc, written):
            return whole + list(_parts(doc, written))
    value = html.unescape(value)
    if begun := list(_begun(doc, value)):
        return begun
    forms = number_forms(value)
    found = [each for form in forms for each in _wholes(doc, form)]
    found += (each for form in (value, *forms) for each in _parts(doc, form))
    if not found and (bare := bare_key(value)):
        found = [Occurrence(s) for key, spans in _by_key(doc).items() if bare_key(key) == bare for s in spans]
    # A short figure is part of some text or other by chance.
    if not found or len(value) <= 2:
        found += _in_classes(doc, value)
    return found or [
        Occurrence(s) for s in script_spans(doc) if value_key(text_at(doc, s)) == value_key(value)
    ]


def _wholes(doc: TextIndex, value: str) -> list[Occurrence]:
    return [Occurrence(span) for span in _by_key(doc).get(value_key(value), ())]


def _begun(doc: TextIndex, value: str) -> Iterator[Occurrence]:
    """The long texts that start with the value, which a person did not care to copy to the end."""
    start = _ELLIPSIS.sub("", value)
    is_cut = start != value
    if len(start) < (_LEAST_START // 2 if is_cut else _LEAST_START) or (" " not in start and start.isascii()):
        return
    key, search = value_key(start), _searcher(start)
    for span in (span for other, spans in _by_key(doc).items() if other.startswith(key) for span in spans):
        text = text_at(doc, span)
        rest = text[match.end() :] if (match := search(text)) else text[len(start) :]
        is_long = len(text) >= _LONG_TEXT and len(rest) >= _LEAST_START and not _NEXT_FIELD.match(rest)
        if (is_cut or is_long) and _is_prose(doc, span, key):
            yield Occurrence(span)


def _is_prose(doc: TextIndex, span: Span, key: str) -> bool:
    """Whether a span is a whole paragraph, or several in one element of which the key is not the title."""
    if not span.is_text:
        return span.kind == JSON
    texts = doc.text_nodes
    if doc.holder(span.start).tag == "title" or (span.end < len(texts) and not texts[span.end].starts_line):
        return False
    lines = [at for at in range(span.start + 1, span.end) if texts[at].starts_line]
    if not lines:
        return True
    first = value_key(doc.text(span.start, lines[0]))
    blocks = {
        (node.tag, node.attributes.get("class"))
        for node in doc.nodes[span.node + 1 : doc.nodes[span.node].after]
        if node.tag in BLOCKS
    }
    return (
        len(blocks) <= 1 and {tag for tag, _ in blocks} <= {"p"} and (first != key or len(key) > _LONG_TEXT)
    )


def _in_classes(doc: TextIndex, value: str) -> Iterator[Occurrence]:
    """Where a word is a class or the end of one, as in `stars Four` and `grade-b`, of a small element."""
    search = re.compile(rf"(?<=[ _-]){re.escape(value)}(?!\S)", re.IGNORECASE).search
    for at, node in enumerate(doc.nodes if " " not in value else ()):
        if node.end - node.start <= 2 and (match := search(collapse(node.attributes.get("class", "")))):
            yield Occurrence(Span(CLASS, at, node.start, node.end), match.span())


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
        if node.tag == "img" or "style" in node.attributes or "data-bg" in node.attributes:
            yield from (*spans_in(doc, index, IMAGE), *spans_in(doc, index, IMAGE_ADDRESS))
        if node.attributes and node.end - node.start <= _MOST_STARS:
            yield from spans_in(doc, index, RATING)
    for spans in (*text_spans(doc).values(), *line_spans(doc).values()):
        yield from spans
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
