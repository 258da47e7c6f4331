"""A readable rule for where a value stands, and how it is cut from a longer text. It needs no model."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import product
from typing import Annotated, NamedTuple

from pydantic import Field

from melva_core.analysis.anchors import Anchor, in_column, next_to, stretches
from melva_core.analysis.spans import (
    CLASS,
    ELEMENT,
    JSON,
    SCRIPT,
    Found,
    Span,
    script_spans,
    spans_in,
    text_at,
)
from melva_core.analysis.text_keys import inline_label, is_separator, label_key, trimmed, value_key
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.extract.triples.patterns.items import unnested
from melva_core.extract.triples.patterns.paths import TagPath, is_on, nodes_on

_LIST_SEPARATORS = (", ", "; ", " | ", " / ", " · ", " • ", "、", "，", "|", "/", ";", ",")
_LAST_TOKEN = re.compile(r"(?:[^\W\d]+\W*|[^\w\s]\s*)$")
_FIRST_TOKEN = re.compile(r"\s*(?:[^\w\s]\s?|[^\W\d]+)")
_LONGEST_CONTEXT = 60


class Delimiters(NamedTuple):
    left: str = ""  # Must precede the value; empty for the start of the text.
    right: str = ""
    from_end: bool = False  # Look for both from the end of the text.
    split: str = ""  # What parts the values of a list.

    def apply(self, text: str) -> list[str]:
        if self.from_end:
            text, found, _ = text.rpartition(self.right) if self.right else (text, " ", "")
            _, also, text = text.rpartition(self.left) if self.left else ("", " ", text)
        else:
            _, found, text = text.partition(self.left) if self.left else ("", " ", text)
            text, also, _ = text.partition(self.right) if self.right else (text, " ", "")
        if not (found and also):
            return []
        parts = text.split(self.split) if self.split else [text]
        return [value for part in parts if (value := trimmed(part.strip()))]

    @property
    def label(self) -> str:
        """The label that `left` is, as in `Height: 41 m`; empty if it is none."""
        return label_key(self.left.strip()) if inline_label(self.left) == self.left else ""

    def describe(self) -> str:
        parts = []
        if self.left or self.right:
            parts.append(f'as in "{self.left}…{self.right}"' + (" from the end" if self.from_end else ""))
        if self.split:
            parts.append(f'split at "{self.split}"')
        return ", ".join(parts)


def delimiters_around(text: str, start: int, end: int) -> Iterator[Delimiters]:
    """The delimiters that give `text[start:end]`, perhaps among others."""
    before, value, after = text[:start], text[start:end], text[end:]
    lefts = _contexts(before, _LAST_TOKEN.search(before[-30:]), before[-1:])
    rights = _contexts(after, _FIRST_TOKEN.match(after), after[:1])
    choices = [Delimiters(*choice) for choice in product(lefts, rights, (False, True))]
    head, colon, _ = before.partition(":")
    for separator in _LIST_SEPARATORS:
        if "://" not in text and (before.endswith(separator) or after.startswith(separator)):
            choices.append(Delimiters(split=separator))
            if colon:
                choices.append(Delimiters(head + colon, split=separator))
            break
    return (choice for choice in choices if trimmed(value) in choice.apply(text))


def _contexts(whole: str, token: re.Match[str] | None, character: str) -> list[str]:
    if not whole:
        return [""]
    found = [whole] if len(whole) <= _LONGEST_CONTEXT else []
    if token:
        found.append(token[0])
    if character.isspace():
        found.append(character)
    return list(dict.fromkeys(found))


class Pattern(NamedTuple):
    kind: str  # Of span.
    path: TagPath = TagPath()  # For JSON and scripts, one step whose tag is the path of the data.
    anchor: Anchor | None = None
    ordinal: int = 0  # Which of the element's texts or lines, from 1; 0 for all.
    delimiters: Annotated[Delimiters | None, Field(validation_alias="cut")] = None
    first: bool = False  # Only the first value of the page.

    @property
    def label(self) -> str:
        """The one within its text, or else beside it; empty if it has none."""
        return (self.delimiters.label if self.delimiters else "") or (
            self.anchor.label if self.anchor else ""
        )

    def find(self, doc: TextIndex) -> list[Found]:
        """The page's values in document order, each once."""
        found = distinct(self.find_all(doc))
        return found[:1] if self.first else found

    def find_all(self, doc: TextIndex) -> list[Found]:
        """Also those that repeat a value or, for a pattern of the first value, follow it."""
        return _find_all(doc, self._replace(first=False) if self.first else self)

    def spans(self, doc: TextIndex) -> list[Span]:
        anchor, path = self.anchor, self.path
        if self.kind == JSON:
            wanted = path.steps[0].tag
            return [
                Span(JSON, datum.node, at, at) for at, datum in enumerate(doc.data) if datum.path == wanted
            ]
        if self.kind == SCRIPT:
            return script_spans(doc, path.steps[0].tag)
        if anchor and anchor.how != "under":
            beside = in_column(doc, anchor) if anchor.how == "column" else next_to(doc, anchor, self.kind)
            return [span for span in beside if is_on(doc, span.node, path)]
        headed = stretches(doc, anchor) if anchor else None
        if headed == []:
            return []
        chosen = slice(self.ordinal - 1, self.ordinal) if self.ordinal else slice(None)
        nodes = nodes_on(doc, path)
        if headed:
            first, last = headed[0].start, max(stretch.stop for stretch in headed)
            before = nodes[: bisect_left(nodes, last, key=lambda at: doc.nodes[at].start)]
            nodes = [at for at in before if first <= doc.nodes[at].end]
        spans = [span for node in nodes for span in spans_in(doc, node, self.kind)[chosen]]
        return [span for span in spans if not headed or any(span.start in stretch for stretch in headed)]

    def describe(self) -> str:
        what = "JSON-LD" if self.kind == JSON else "" if self.kind == ELEMENT else self.kind
        if self.ordinal:
            what += f" {self.ordinal}"
        where = self.path.describe()
        if what and where and self.kind not in (JSON, SCRIPT):
            what += " of"
        parts = ["first" if self.first else "", what, where, self.anchor.describe() if self.anchor else ""]
        return " ".join(filter(None, parts)) + (f", {self.delimiters.describe()}" if self.delimiters else "")


def distinct(values: list[Found]) -> list[Found]:
    if len(values) < 2:
        return list(values)
    found: dict[str, Found] = {}
    for value in values:
        found.setdefault(value_key(value.text), value)
    return list(found.values())


@cached_per_page
def _find_all(doc: TextIndex, pattern: Pattern) -> list[Found]:
    if not (delimiters := pattern.delimiters):
        spans = unnested(doc, pattern.spans(doc))
        return [Found(text, span) for span in spans if not is_separator(text := text_at(doc, span))]
    return [
        Found(text.partition(" ")[0] if span.kind == CLASS else text, span)
        for whole, span in _find_all(doc, pattern._replace(delimiters=None))
        if delimiters.left in whole and delimiters.right in whole
        for text in delimiters.apply(whole)
        if not is_separator(text)
    ]
