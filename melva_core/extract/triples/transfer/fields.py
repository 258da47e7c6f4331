"""Lines up like values across the pages of a template, with no example to go by."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import cast

from melva_core.analysis.anchors import grown
from melva_core.analysis.spans import (
    ATTRIBUTE,
    ELEMENT,
    JSON,
    LINE,
    TEXT,
    Found,
    Span,
    line_spans,
    sibling_count,
    text_at,
    text_spans,
    tightest,
)
from melva_core.analysis.text_keys import inline_label, label_key, value_key
from melva_core.document.text_index import Node, TextIndex
from melva_core.extract.triples.patterns.labels import Label, headings_of, label_of
from melva_core.extract.triples.patterns.paths import Step, TagPath
from melva_core.extract.triples.patterns.pattern import Delimiters, Pattern
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.values.words import COLONS, words

FieldCandidate = tuple[Pattern, Found, tuple[str, bool]]  # With its label, and whether that is firm.

_PAGES = 12
_LONGEST = 400
_MOST_TEXT_NODES = 6
_ITEMS = frozenset({"li", "dd", "h1", "h2", "h3", "p", "td", "div"})


@dataclass(frozen=True, slots=True)
class SiteField:
    """A pattern with what it finds on some pages of one template."""

    pattern: Pattern
    label: str  # Empty where it has none.
    firm: bool
    found: dict[int, list[Found]]  # By page; only pages with a value.
    pages: int  # How many were looked at.

    @property
    def values(self) -> list[str]:
        return [found.text for each in self.found.values() for found in each]

    @property
    def has_several(self) -> bool:
        return any(len(each) > 1 for each in self.found.values())

    @property
    def wording(self) -> frozenset[str]:
        """The words of what is plainly its label, within its text or beside it."""
        opening = self.pattern.delimiters.left if self.pattern.delimiters else inline_label(self.values[0])
        return frozenset(words(opening) or words(self.label if self.firm else ""))


def fields_of(sample: SiteSample, pages: list[int]) -> list[SiteField]:
    pages = pages[:_PAGES]
    gathered: dict[Pattern, dict[int, dict[str, Found]]] = defaultdict(dict)
    labels: dict[Pattern, tuple[str, bool]] = {}
    for page in pages:
        for pattern, found, label in _page_fields(sample, page):
            gathered[pattern].setdefault(page, {}).setdefault(value_key(found.text), found)
            labels.setdefault(pattern, label)
    return [
        SiteField(
            pattern, *labels[pattern], {page: [*each.values()] for page, each in by_page.items()}, len(pages)
        )
        for pattern, by_page in gathered.items()
    ]


def recurring(fields: list[SiteField]) -> list[SiteField]:
    """The fields that enough pages have: most, for one known only by its place among its siblings."""

    def least(field: SiteField) -> float:
        return 0.7 if any(step.nth for step in field.pattern.path.steps) else 0.25

    return [
        field for field in fields if len(field.found) >= min(field.pages, max(2, least(field) * field.pages))
    ]


def _page_fields(sample: SiteSample, page: int) -> list[FieldCandidate]:
    doc = sample.docs[page]
    # Kept for later rounds, with the sample's counts: another sample has other labels and stable names.
    counts, candidates = cast(tuple[object, list[FieldCandidate]], doc.cache.get(_page_fields, (None, [])))
    if counts is not sample.texts:
        candidates = [
            (pattern, Found(text, span), label)
            for span in _spans(doc)
            if 0 < len(whole := text_at(doc, span)) <= _LONGEST and whole[-1] not in COLONS
            for pattern, label in _patterns(sample, doc, span, whole)
            for text in (pattern.delimiters.apply(whole) if pattern.delimiters else [whole])
        ]
        doc.cache[_page_fields] = sample.texts, candidates
    return candidates


def _spans(doc: TextIndex) -> Iterator[Span]:
    for holder, spans in text_spans(doc).items():
        alone = doc.nodes[holder].end - doc.nodes[holder].start == 1
        yield from [spans[0]._replace(kind=ELEMENT)] if alone else spans
    for block, lines in line_spans(doc).items():
        yield from lines if len(lines) > 2 and doc.nodes[block].tag == "p" else ()
    for index, node in enumerate(doc.nodes):
        if 1 < node.end - node.start <= _MOST_TEXT_NODES and node.tag in _ITEMS:
            inner = doc.text_nodes[node.start + 1 : node.end]
            is_small = (
                all(len(text_node.text) < 25 for text_node in doc.text_nodes[node.start : node.end - 1])
                and len(inner) < 3
            )
            if (
                not is_list_of_links(doc, node)
                and tightest(doc, node.start, node.end).node == index
                and (is_small or all(not each.starts_line for each in inner))
            ):
                yield Span(ELEMENT, index, node.start, node.end)
        if node.attributes.get("content", "").strip():
            yield Span(ATTRIBUTE + "content", index, node.start, node.end)
    yield from (Span(JSON, datum.node, at, at) for at, datum in enumerate(doc.data))


def is_list_of_links(doc: TextIndex, node: Node) -> bool:
    text_nodes = doc.text_nodes[node.start : node.end]
    links = [text_node for text_node in text_nodes if doc.nodes[text_node.node].tag == "a"]
    return len(links) > 1 and all(text_node in links or len(text_node.text) <= 3 for text_node in text_nodes)


def refreshed(sample: SiteSample, field: SiteField) -> SiteField:
    """The field with all that its pattern finds, which may be more than what suggested the pattern."""
    found = {page: field.pattern.find(sample.docs[page]) for page in field.found}
    return replace(field, found={page: each for page, each in found.items() if each})


def _patterns(
    sample: SiteSample, doc: TextIndex, span: Span, text: str
) -> Iterator[tuple[Pattern, tuple[str, bool]]]:
    if span.kind == JSON:
        yield Pattern(JSON, TagPath((Step(doc.data[span.start].path),))), ("", False)
        return
    path = _path(sample, doc, span.node)
    if span.is_text and span.end - span.start == 1 and (inline := inline_label(text).rstrip()):
        yield (
            Pattern(TEXT, TagPath((Step(path.steps[0].tag),)), delimiters=Delimiters(inline)),
            (label_key(inline), True),
        )
    label = label_of(sample, doc, span)
    if label and label.firm and (beside := _beside(doc, span, label)):
        yield beside, (label.anchor.label, True)
    if span.is_text and (item := _list_item(doc, span)):
        heading = next(headings_of(sample, doc, span, 1), None)
        if heading and (not (label and label.firm) or label.text_node == heading.text_node):
            yield Pattern(span.kind, item, heading.anchor), (heading.anchor.label, heading.firm)
    if label and label.firm:
        return
    hint = (label.anchor.label if label else "", False)
    texts = text_spans(doc)[span.node] if span.kind == TEXT else []
    yield Pattern(span.kind, path, ordinal=texts.index(span) + 1 if 0 < len(texts) < 6 else 0), hint
    count = sibling_count(doc, span.node)
    if span.kind == ELEMENT and 1 < count <= 6 and not path.steps[0].names:
        own = path.steps[0]._replace(nth=doc.nodes[span.node].nth, of=count)
        yield Pattern(ELEMENT, path._replace(steps=(own, *path.steps[1:]))), hint


def _beside(doc: TextIndex, span: Span, label: Label) -> Pattern | None:
    if label.anchor.how == "column":
        return Pattern(ELEMENT, anchor=label.anchor)
    edge = span.end - 1 if label.anchor.how == "before" else span.start
    kind = span.kind if grown(doc, edge, label.text_node, span.kind) == span else TEXT
    return Pattern(kind, anchor=label.anchor) if kind == span.kind or span.end - span.start == 1 else None


def _list_item(doc: TextIndex, span: Span) -> TagPath | None:
    """The steps up to the element that is repeated, if the value is all of its text."""
    if span.kind == LINE:
        return TagPath((Step("p"),))
    steps = []
    for index in doc.ancestors(span.node)[:3] if span.kind == ELEMENT else ():
        node = doc.nodes[index]
        if (node.start, node.end) != (span.start, span.end):
            break
        steps.append(Step(node.tag))
        if node.tag in ("li", "dd") or (node.tag == "a" and doc.nodes[node.parent].tag != "li"):
            return TagPath(tuple(steps))
    return None


def _path(sample: SiteSample, doc: TextIndex, node: int) -> TagPath:
    ancestors = doc.ancestors(node)
    steps = [Step(doc.nodes[index].tag, sample.stable_names(doc.nodes[index])) for index in ancestors[:8]]
    length = 1 if doc.nodes[node].tag == "meta" else 2 if steps[0].names else 3
    within = next((step.names[0] for step in steps[length:] if step.names), "") if length > 1 else ""
    return TagPath(tuple(steps[:length]), within)
