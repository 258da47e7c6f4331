"""Tells which page template a page is made from. Lists, logins and other pages about nothing match none."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache

from melva_core.analysis.anchors import label_nodes
from melva_core.analysis.class_names import stable_classes
from melva_core.analysis.spans import JSON, Span
from melva_core.analysis.text_keys import label_key
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.extract.triples.patterns.rules import TemplateSignature
from melva_core.extract.triples.patterns.site_sample import SiteSample

Markup = tuple[str, str, str, str]  # The tag and classes of an element's parent, and its own.
ClassOf = Callable[[str], str]

_BEFORE, _AFTER = 3, 20  # Text nodes around a value that make its neighbourhood.
_SAME_TEMPLATE = 0.4
_SAME_GROUP = 0.45
_MOST_EXEMPLARS = 4


def signature_around(sample: SiteSample, doc: TextIndex, spans: Iterable[Span]) -> TemplateSignature:
    """A template signature: the markup and the recurring words near these values, outside menus."""
    signature = set()
    near: set[int] = set()
    for span in spans:
        if span.kind == JSON:
            signature.add(_data_token(doc.data[span.start].path))
        elif not _left_out(doc)[span.node]:
            near.update(range(max(span.start - _BEFORE, 0), min(span.start + _AFTER, len(doc.text_nodes))))
    for at in near:
        text_node = doc.text_nodes[at]
        if not _left_out(doc)[text_node.node]:
            signature.add(_token(*_markup_of(doc, text_node.node), _chosen_class))
            key = label_key(text_node.text)
            if sample.recurs(key) and len(sample.docs) > 1 and any(map(str.isalpha, key)):
                signature.add(key)
    return frozenset(signature)


def exemplars(signatures: list[TemplateSignature]) -> tuple[TemplateSignature, ...]:
    """The signatures to store for a template: those of some pages, less what few of them share."""
    counts = Counter(token for signature in signatures for token in signature)
    common = {token for token, count in counts.items() if 2 * count > len(signatures)}
    kept = [each & common if 3 * len(each & common) >= len(each) else each for each in signatures]
    return tuple(dict.fromkeys(kept))[:_MOST_EXEMPLARS]


def template_of(doc: TextIndex, templates: tuple[tuple[TemplateSignature, ...], ...]) -> int | None:
    """The number of the template with a signature that the page fits best, if it fits any."""
    # Signatures that the first release stored have each element's first class, even a generated one.
    present = _page_signature(doc, _chosen_class).union(_page_signature(doc, _first_class), label_nodes(doc))
    shares = [
        max(len(each & present) / len(each) if each else 1.0 for each in stored) for stored in templates
    ]
    return shares.index(max(shares)) if shares and max(shares) >= _SAME_TEMPLATE else None


def group_by_template(sample: SiteSample, pages: list[int]) -> list[list[int]]:
    """These pages in groups of like markup, the largest first."""
    groups: list[list[int]] = []
    for page in pages:
        own = _page_signature(sample.docs[page], _chosen_class)
        for group in groups:
            others = (_page_signature(sample.docs[other], _chosen_class) for other in group[:4])
            if any(len(own & other) >= _SAME_GROUP * len(own | other) for other in others):
                group.append(page)
                break
        else:
            groups.append([page])
    return sorted(groups, key=len, reverse=True)


@cached_per_page
def _page_signature(doc: TextIndex, class_of: ClassOf) -> TemplateSignature:
    markup = {_token(*each, class_of) for each in _markup(doc)}
    return frozenset(markup | {_data_token(datum.path) for datum in doc.data})


@cached_per_page
def _markup(doc: TextIndex) -> set[Markup]:
    holders = {text_node.node for text_node in doc.text_nodes}
    return {_markup_of(doc, node) for node in holders if not _left_out(doc)[node]}


@cached_per_page
def _left_out(doc: TextIndex) -> list[bool]:
    """The elements in these three tags. Stored signatures rest on them, so they never change."""
    found = [False] * len(doc.nodes)
    for at in (at for tag in ("nav", "footer", "head") for at in doc.by_tag.get(tag, ()) if not found[at]):
        found[at : doc.nodes[at].after] = [True] * (doc.nodes[at].after - at)
    return found


def _markup_of(doc: TextIndex, index: int) -> Markup:
    node = doc.nodes[index]
    parent = doc.nodes[node.parent]
    return parent.tag, parent.attributes.get("class", ""), node.tag, node.attributes.get("class", "")


@lru_cache(maxsize=2**13)
def _token(parent: str, parent_classes: str, tag: str, classes: str, class_of: ClassOf) -> str:
    return f"<{parent}.{class_of(parent_classes)}>{tag}.{class_of(classes)}"


def _first_class(classes: str) -> str:
    return classes.strip().partition(" ")[0].rstrip("0123456789")


def _chosen_class(classes: str) -> str:
    return next(iter(stable_classes(classes)), "")


def _data_token(path: str) -> str:
    return "<" + path.partition(".")[0]
