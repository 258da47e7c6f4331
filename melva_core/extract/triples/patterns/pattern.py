"""A readable rule for where a value stands. It applies to a page with no model."""

from typing import Annotated, NamedTuple

from pydantic import Field

from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.patterns.anchors import Anchor, in_column, next_to, stretches
from melva_core.extract.triples.patterns.delimiters import Delimiters
from melva_core.extract.triples.patterns.paths import Path, is_on, nodes_on
from melva_core.extract.triples.patterns.spans import ELEMENT, JSON, Span, spans_in, text_at
from melva_core.extract.triples.text_keys import is_separator, value_key


class Found(NamedTuple):
    text: str
    span: Span


class Pattern(NamedTuple):
    kind: str  # Of span.
    path: Path = Path()  # For JSON, one step whose tag is the path of the data.
    anchor: Anchor | None = None
    ordinal: int = 0  # Which of the element's texts or lines, from 1; 0 for all.
    delimiters: Annotated[Delimiters | None, Field(validation_alias="cut")] = None
    first: bool = False  # Only the first value of the page.

    def find(self, doc: TextIndex) -> list[Found]:
        """The page's values in document order, each once."""
        found: dict[str, Found] = {}
        for span in self._spans(doc):
            whole = text_at(doc, span)
            for text in self.delimiters.apply(whole) if self.delimiters else [whole]:
                if not is_separator(text):
                    found.setdefault(value_key(text), Found(text, span))
            if self.first and found:
                return list(found.values())[:1]
        return list(found.values())

    def _spans(self, doc: TextIndex) -> list[Span]:
        anchor, path = self.anchor, self.path
        if self.kind == JSON:
            wanted = path.steps[0].tag
            return [
                Span(JSON, datum.node, at, at) for at, datum in enumerate(doc.data) if datum.path == wanted
            ]
        if anchor and anchor.how != "under":
            beside = in_column(doc, anchor) if anchor.how == "column" else next_to(doc, anchor, self.kind)
            return [span for span in beside if is_on(doc, span.node, path)]
        headed = stretches(doc, anchor) if anchor else None
        if headed == []:
            return []
        chosen = slice(self.ordinal - 1, self.ordinal) if self.ordinal else slice(None)
        spans = [span for node in nodes_on(doc, path) for span in spans_in(doc, node, self.kind)[chosen]]
        return [span for span in spans if not headed or any(span.start in stretch for stretch in headed)]

    def describe(self) -> str:
        what = "JSON-LD" if self.kind == JSON else "" if self.kind == ELEMENT else self.kind
        if self.ordinal:
            what += f" {self.ordinal}"
        where = self.path.describe()
        if what and where and self.kind != JSON:
            what += " of"
        parts = ["first" if self.first else "", what, where, self.anchor.describe() if self.anchor else ""]
        return " ".join(filter(None, parts)) + (f", {self.delimiters.describe()}" if self.delimiters else "")
