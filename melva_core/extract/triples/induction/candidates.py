"""The patterns that could explain one occurrence of a value, each with a score."""

from collections.abc import Iterator

from melva_core.analysis.anchors import Anchor, grown
from melva_core.analysis.regions import in_boilerplate
from melva_core.analysis.script_data import script_data
from melva_core.analysis.spans import (
    ELEMENT,
    IMAGE,
    IMAGE_ADDRESS,
    JSON,
    LINE,
    RATING,
    SCRIPT,
    TEXT,
    Span,
    sibling_count,
    spans_in,
    text_at,
)
from melva_core.analysis.teasers import card_around, in_card
from melva_core.analysis.text_keys import name_similarity
from melva_core.document.text_index import TextIndex
from melva_core.document.urls import stays_on_page
from melva_core.extract.triples.induction.matching import Occurrence
from melva_core.extract.triples.patterns.labels import Label, headings_of, label_of
from melva_core.extract.triples.patterns.paths import Step, TagPath
from melva_core.extract.triples.patterns.pattern import Delimiters, Pattern, delimiters_around
from melva_core.extract.triples.patterns.site_sample import SiteSample

Proposal = tuple[Pattern, float]
_LEVELS = 4
_GENERATED = 0.8
_KIND_SCORES = {ELEMENT: 0.1, LINE: 0.05, TEXT: 0.0, JSON: 0.0, IMAGE: 0.1, IMAGE_ADDRESS: 0.1, RATING: 0.0}


def proposals(
    sample: SiteSample, doc: TextIndex, found: Occurrence, relation: str, cost: float
) -> Iterator[tuple[Delimiters | None, Iterator[Proposal]]]:
    """For each way to cut the value from its span, the patterns by falling score, each less the `cost`."""
    span = found.span
    base = _span_score(doc, span) - cost
    places = sorted(_places(sample, doc, span, relation), key=lambda proposal: -proposal[1])

    def cut_by(delimiters: Delimiters | None) -> Iterator[Proposal]:
        own = base + (_delimiters_score(delimiters, relation) if delimiters else 0.0)
        return ((pattern._replace(delimiters=delimiters), own + score) for pattern, score in places)

    choices = delimiters_around(text_at(doc, span), *found.part) if found.part else [None]
    return ((delimiters, cut_by(delimiters)) for delimiters in choices)


def _places(sample: SiteSample, doc: TextIndex, span: Span, relation: str) -> Iterator[Proposal]:
    if span.kind in (JSON, SCRIPT):
        key = (doc.data[span.start] if span.kind == JSON else script_data(doc)[span.datum]).path
        meaning = _name_score(
            relation, key.partition(".")[2] if span.kind == JSON else key.rpartition(".")[2]
        )
        yield Pattern(span.kind, TagPath((Step(key),))), 0.3 + meaning - 0.1 * key.count(".")
        return
    paths = list(_paths(sample, doc, span.node, relation))
    loose = [(path, score) for path, score in paths if not any(step.nth for step in path.steps)]
    label = label_of(sample, doc, span)
    if label and _is_of_another_record(doc, label, span):
        label = None
    if label and (
        label.anchor.how == "column"
        or grown(doc, _edge(span, label.anchor), label.text_node, span.kind) == span
    ):
        # A text that only some pages have before the value may be another value, and no label.
        doubtful = 0.1 - 3 * (1 - sample.texts[label.anchor.label] / len(sample.docs))
        score = (1.2 if label.firm else doubtful) + _name_score(relation, label.anchor.label)
        for path, extra in [(TagPath(), 0.2), *loose]:
            yield Pattern(span.kind, path, label.anchor), score + 0.2 * extra
    siblings = spans_in(doc, span.node, span.kind)
    if span not in siblings:
        return
    ordinals = [(0, 0.0)]
    if span.kind in (TEXT, LINE):
        ordinals.append((siblings.index(span) + 1, -0.2 * siblings.index(span)))
    is_firm = bool(label and label.firm)
    for order, heading in enumerate(headings_of(sample, doc, span) if span.is_text else ()):
        is_own = bool(label and label.text_node == heading.text_node)
        if (is_firm and not is_own) or _is_of_another_record(doc, heading, span):
            continue
        score = 0.3 + 0.9 * (is_own and is_firm) + _name_score(relation, heading.anchor.label) - 0.1 * order
        for path, extra in paths:
            for ordinal, cost in ordinals:
                yield (
                    Pattern(span.kind, path, heading.anchor, ordinal),
                    score + min(extra, 0.3 * extra) + cost,
                )
    # Where a value has a label, its place alone would find the neighbour's value when it is missing.
    for path, score in loose if is_firm else paths:
        for ordinal, cost in ordinals:
            yield Pattern(span.kind, path, None, ordinal), score + cost - 2.0 * is_firm


def _is_of_another_record(doc: TextIndex, label: Label, span: Span) -> bool:
    """Whether what seems a label is in a link to another page, or in a card or menu without the value."""
    at = label.text_node
    own = Span(TEXT, doc.text_nodes[at].node, at, at + 1)
    links = (doc.nodes[n].attributes.get("href", "#") for n in doc.ancestors(own.node, 3))
    if not label.firm and not all(map(stays_on_page, links)):
        return True
    if not label.firm and in_boilerplate(doc, own.node) and not in_boilerplate(doc, span.node):
        return True
    return (card := card_around(doc, own)) is not None and span.node not in card


def _edge(span: Span, anchor: Anchor) -> int:
    return span.end - 1 if anchor.how == "before" else span.start


def _paths(sample: SiteSample, doc: TextIndex, node: int, relation: str) -> Iterator[tuple[TagPath, float]]:
    ancestors = doc.ancestors(node)
    bare = [Step(doc.nodes[index].tag) for index in ancestors]
    named = [Step(doc.nodes[index].tag, sample.stable_names(doc.nodes[index])) for index in ancestors]
    scopes = [(level, name) for level, step in enumerate(named) for name in _best_names(step, relation)[:2]]
    for length in range(1, min(_LEVELS, len(ancestors)) + 1):
        above = [name for level, name in scopes if level >= length][:5]
        choices = {tuple(bare[:length]), tuple(named[:length])}
        choices |= {
            (Step(bare[0].tag, (name,)), *bare[1:length]) for name in _best_names(named[0], relation)[:3]
        }
        for steps in sorted(choices):
            for within in ["", *above]:
                yield TagPath(steps, within), _path_score(steps, within, relation)
    yield TagPath(tuple(bare)), -0.1
    # Where nothing else tells the element from its neighbours, a generated class is the last resort.
    for level, index in enumerate(ancestors[:2]):
        for name in [n for n in sample.recurring_names(doc.nodes[index]) if n not in named[level].names][:3]:
            steps = (*named[:level], Step(bare[level].tag, (name,)), *named[level + 1 : level + 2])
            yield TagPath(steps), -_GENERATED
    for level, index in enumerate(ancestors[: _LEVELS + 2]):
        count, nth = sibling_count(doc, index), doc.nodes[index].nth
        if count == 1:
            continue
        for place, of, cost in [(nth, count, 0.7), (nth, 0, 1.9), (nth - count - 1, 0, 2.0)]:
            within = next((name for at, name in scopes if at > level + 1), "")
            steps = (*named[:level], bare[level]._replace(nth=place, of=of), *named[level + 1 : level + 2])
            yield TagPath(steps, within), 0.5 * _path_score(steps, within, relation) - cost
    exact = tuple(
        step._replace(nth=doc.nodes[index].nth) for step, index in zip(bare, ancestors, strict=True)
    )
    yield TagPath(exact), -2.5


def _best_names(step: Step, relation: str) -> list[str]:
    return sorted(step.names, key=lambda name: (-_name_score(relation, name), name[0] == "."))


def _path_score(steps: tuple[Step, ...], within: str, relation: str) -> float:
    """Scores a path: names that mean the relation first, then any names near the value, then short paths."""
    near = [name for step in steps[:2] for name in step.names]
    meaning = max((_name_score(relation, name) for name in near), default=0.0)
    meaning = max(meaning, 0.6 * _name_score(relation, within))
    heading = any(step.tag == "h1" for step in steps)
    is_named = (
        0.3 if steps[0].names or heading else 0.2 if any(step.names for step in steps) else 0.1 * bool(within)
    )
    count = sum(len(step.names) for step in steps)
    return meaning + is_named + 0.05 * bool(within) + 0.03 * min(len(steps), 2) - 0.01 * (len(steps) + count)


def _name_score(relation: str, name: str) -> float:
    return 0.6 * name_similarity(relation, name)


def _span_score(doc: TextIndex, span: Span) -> float:
    in_heading = "h1" in doc.tags(span.node, 3)
    whole = _KIND_SCORES.get(span.kind, -0.3)
    is_peripheral = span.kind != JSON and (doc.nodes[span.node].hidden or in_boilerplate(doc, span.node))
    return whole + 0.6 * in_heading - 0.4 * is_peripheral - 0.6 * in_card(doc, span)


def _delimiters_score(delimiters: Delimiters, relation: str) -> float:
    left, right, from_end, split = delimiters
    if delimiters.label:
        return 2.2 * (not right.isspace()) + _name_score(relation, left) - 0.05 * from_end
    context = min(len(left.strip()) + len(right.strip()), 10)
    return -0.7 + 0.02 * context + 0.4 * bool(split) - 0.05 * from_end
