"""The patterns that could explain one occurrence of a value, each with a score."""

from collections.abc import Iterator

from melva_core.document.boilerplate import in_boilerplate
from melva_core.document.text import words
from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.induction.matching import Occurrence
from melva_core.extract.triples.patterns.anchors import Anchor, grown
from melva_core.extract.triples.patterns.labels import headings_of, label_of
from melva_core.extract.triples.patterns.paths import Path, Step
from melva_core.extract.triples.patterns.pattern import Delimiters, Pattern, delimiters_around
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.patterns.spans import (
    ELEMENT,
    JSON,
    LINE,
    TEXT,
    Span,
    sibling_count,
    spans_in,
    text_at,
)
from melva_core.extract.triples.text_keys import phrase_similarity

Proposal = tuple[Pattern, float]
_LEVELS = 4


def proposals(sample: SiteSample, doc: TextIndex, found: Occurrence, relation: str) -> Iterator[Proposal]:
    span = found.span
    choices = list(delimiters_around(text_at(doc, span), *found.part)) if found.part else []
    base = _span_score(doc, span)
    for pattern, score in _places(sample, doc, span, relation):
        if not found.part:
            yield pattern, base + score
        for delimiters in choices:
            yield (
                pattern._replace(delimiters=delimiters),
                base + score + _delimiters_score(delimiters, relation),
            )


def _places(sample: SiteSample, doc: TextIndex, span: Span, relation: str) -> Iterator[Proposal]:
    if span.kind == JSON:
        key = doc.data[span.start].path
        meaning = _name_score(relation, key.partition(".")[2])
        yield Pattern(JSON, Path((Step(key),))), 0.3 + meaning - 0.1 * key.count(".")
        return
    paths = list(_paths(sample, doc, span.node, relation))
    loose = [(path, score) for path, score in paths if not any(step.nth for step in path.steps)]
    label = label_of(sample, doc, span)
    if label and (
        label.anchor.how == "column"
        or grown(doc, _edge(span, label.anchor), label.text_node, span.kind) == span
    ):
        # A text that only some pages have before the value may be another value, and no label.
        doubtful = 0.1 - 3 * (1 - sample.texts[label.anchor.label] / len(sample.docs))
        score = (1.2 if label.firm else doubtful) + _name_score(relation, label.anchor.label)
        for path, extra in [(Path(), 0.2), *loose]:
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
        if is_firm and not is_own:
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


def _edge(span: Span, anchor: Anchor) -> int:
    return span.end - 1 if anchor.how == "before" else span.start


def _paths(sample: SiteSample, doc: TextIndex, node: int, relation: str) -> Iterator[tuple[Path, float]]:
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
                yield Path(steps, within), _path_score(steps, within, relation)
    yield Path(tuple(bare)), -0.1
    for level, index in enumerate(ancestors[: _LEVELS + 2]):
        count, nth = sibling_count(doc, index), doc.nodes[index].nth
        if count == 1:
            continue
        for place, of, cost in [(nth, count, 0.7), (nth, 0, 1.9), (nth - count - 1, 0, 2.0)]:
            within = next((name for at, name in scopes if at > level + 1), "")
            steps = (*named[:level], bare[level]._replace(nth=place, of=of), *named[level + 1 : level + 2])
            yield Path(steps, within), 0.5 * _path_score(steps, within, relation) - cost
    exact = tuple(
        step._replace(nth=doc.nodes[index].nth) for step, index in zip(bare, ancestors, strict=True)
    )
    yield Path(exact), -2.5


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
    name = name.partition("=")[2] or name
    return 0.6 * phrase_similarity(words(relation), words(name))


def _span_score(doc: TextIndex, span: Span) -> float:
    in_heading = "h1" in doc.tags(span.node, 3)
    whole = {ELEMENT: 0.1, LINE: 0.05, TEXT: 0.0, JSON: 0.0}.get(span.kind, -0.3)
    is_peripheral = span.kind != JSON and (doc.nodes[span.node].hidden or in_boilerplate(doc, span.node))
    return whole + 0.6 * in_heading - 0.4 * is_peripheral


def _delimiters_score(delimiters: Delimiters, relation: str) -> float:
    left, right, from_end, split = delimiters
    if delimiters.label:
        return 2.2 * (not right.isspace()) + _name_score(relation, left) - 0.05 * from_end
    context = min(len(left.strip()) + len(right.strip()), 10)
    return -0.7 + 0.02 * context + 0.4 * bool(split) - 0.05 * from_end
