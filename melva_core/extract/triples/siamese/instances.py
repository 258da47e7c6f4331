"""Values with their labels, as the paper's tag sequences."""

from random import Random

from melva_core.analysis.spans import JSON, Span, sibling_count, text_at, text_spans
from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.model import Instance
from melva_core.extract.triples.patterns.labels import label_of
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.values.words import words

_NAMED_LEVELS = 3


def instance_of(sample: SiteSample, page: int, span: Span) -> Instance:
    doc = sample.docs[page]
    text, path = text_at(doc, span), _tags(doc, span.node)
    if span.kind == JSON:
        key = doc.data[span.start].path
        return Instance((), key.partition(".")[2], path, text, words(key))
    nearest = doc.ancestors(span.node)[:_NAMED_LEVELS]
    names = tuple(
        word for node in nearest for name in sample.stable_names(doc.nodes[node]) for word in words(name)
    )
    label = label_of(sample, doc, span)
    if label is None or not label.firm:
        return Instance((), "", path, text, names)
    return Instance(_tags(doc, doc.text_nodes[label.text_node].node), label.anchor.label, path, text, names)


def sample_spans(sample: SiteSample, count: int) -> list[tuple[int, Span]]:
    """A seeded sample of the site's texts, each with the number of its page."""
    every = [
        (page, span)
        for page, doc in enumerate(sample.docs)
        for spans in text_spans(doc).values()
        for span in spans
    ]
    return Random(0).sample(every, min(count, len(every)))


def sample_instances(sample: SiteSample, count: int) -> list[Instance]:
    return [instance_of(sample, page, span) for page, span in sample_spans(sample, count)]


def _tags(doc: TextIndex, node: int) -> tuple[str, ...]:
    return tuple(
        doc.nodes[index].tag + (f"[{doc.nodes[index].nth}]" if sibling_count(doc, index) > 1 else "")
        for index in reversed(doc.ancestors(node))
    )
