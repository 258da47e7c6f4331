"""Which template a page is made from. Lists, logins and other pages about nothing match none."""

from collections import Counter
from collections.abc import Iterable

from melva_core.document.boilerplate import Boilerplate, in_boilerplate
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.extract.triples.patterns.anchors import label_nodes
from melva_core.extract.triples.patterns.rules import TemplateSignature
from melva_core.extract.triples.patterns.spans import JSON, Span
from melva_core.extract.triples.site_sample import SiteSample
from melva_core.extract.triples.text_keys import label_key

_BEFORE, _AFTER = 3, 20  # Runs of text around a value that make its neighbourhood.
_SAME_TEMPLATE = 0.4
_SAME_FAMILY = 0.45
MOST_EXEMPLARS = 4


def signature_around(sample: SiteSample, doc: TextIndex, spans: Iterable[Span]) -> TemplateSignature:
    """The markup and the template's words near these values. The frame that all pages share is no mark."""
    marks = set()
    near: set[int] = set()
    for span in spans:
        if span.kind == JSON:
            marks.add(_data_mark(doc.data[span.start].path))
        elif not in_boilerplate(doc, span.node, Boilerplate.CERTAIN):
            near.update(range(max(span.start - _BEFORE, 0), min(span.start + _AFTER, len(doc.text_nodes))))
    for at in near:
        text_node = doc.text_nodes[at]
        if not in_boilerplate(doc, text_node.node, Boilerplate.CERTAIN):
            marks.add(_markup_mark(doc, text_node.node))
            if (
                sample.recurs(key := label_key(text_node.text))
                and len(sample.docs) > 1
                and any(map(str.isalpha, key))
            ):
                marks.add(key)
    return frozenset(marks)


def exemplars(marked: list[TemplateSignature]) -> tuple[TemplateSignature, ...]:
    """Of the marks of some pages of one template, those that are not one page's own."""
    counts = Counter(mark for marks in marked for mark in marks)
    shared = [frozenset(mark for mark in marks if 2 * counts[mark] > len(marked)) for marks in marked]
    kept = [
        common if 3 * len(common) >= len(marks) else marks
        for common, marks in zip(shared, marked, strict=True)
    ]
    return tuple(dict.fromkeys(kept))[:MOST_EXEMPLARS]


def template_of(doc: TextIndex, templates: tuple[tuple[TemplateSignature, ...], ...]) -> int | None:
    present, words = _marks_present(doc), label_nodes(doc)
    shares = [
        max(
            sum(mark in present or mark in words for mark in marks) / len(marks) if marks else 1.0
            for marks in each
        )
        for each in templates
    ]
    return shares.index(max(shares)) if shares and max(shares) >= _SAME_TEMPLATE else None


def group_by_template(sample: SiteSample, pages: list[int]) -> list[list[int]]:
    """These pages in groups of like markup, the largest first."""
    groups: list[list[int]] = []
    for page in pages:
        own = _marks_present(sample.docs[page])
        for group in groups:
            others = (_marks_present(sample.docs[other]) for other in group[:4])
            if any(len(own & other) >= _SAME_FAMILY * len(own | other) for other in others):
                group.append(page)
                break
        else:
            groups.append([page])
    return sorted(groups, key=len, reverse=True)


@cached_per_page
def _marks_present(doc: TextIndex) -> TemplateSignature:
    markup = {
        _markup_mark(doc, node)
        for node in {text_node.node for text_node in doc.text_nodes}
        if not in_boilerplate(doc, node, Boilerplate.CERTAIN)
    }
    return frozenset(markup | {_data_mark(datum.path) for datum in doc.data})


def _markup_mark(doc: TextIndex, index: int) -> str:
    node = doc.nodes[index]
    parent = doc.nodes[node.parent]
    return f"<{parent.tag}.{_first_class(parent.attributes)}>{node.tag}.{_first_class(node.attributes)}"


def _first_class(attributes: dict[str, str]) -> str:
    return attributes["class"].strip().partition(" ")[0].rstrip("0123456789") if "class" in attributes else ""


def _data_mark(path: str) -> str:
    return "<" + path.partition(".")[0]
