"""A field's profile, which carries from one site to another, and the features that compare two of them."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from melva_core.analysis.anchors import label_nodes
from melva_core.analysis.regions import in_boilerplate
from melva_core.analysis.spans import JSON, Found, Span
from melva_core.analysis.text_keys import (
    bare_key,
    is_separator,
    label_key,
    phrase_similarity,
    value_key,
)
from melva_core.analysis.title import stated_titles
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.transfer.fields import SiteField, is_list_of_links
from melva_core.extract.triples.value_shapes import ValueShape, shape_of
from melva_core.scoring.scorer import Features
from melva_core.values.words import COLONS, words

Phrase = tuple[str, ...]

_HEADINGS = {"h1": 1.0, "h2": 0.5, "h3": 0.3}
# Paths of JSON-LD that describe the page, its site, or its pictures and reviews, and not what it is about.
_BESIDE_THE_SUBJECT = re.compile(
    r"BreadcrumbList|WebPage|WebSite|ImageObject|Organization|SiteNavigation"
    r"|.*\.(image|video|reviews?)\.(name|author)"
)
_CODE = re.compile(r"(\d[- ]?){9,}[\dX]")
_BRACKETED = re.compile(r"[(\[][^)\]]*[)\]]")
_FEW_VALUES = 0.4  # The variety below which values may be the template's words.
_PAGES = 6  # Enough to tell where a field stands.
_LIST_LENGTH = 2.5  # Values on a page, from which on their exact number says little.
_phrase_similarity = lru_cache(maxsize=2**14)(phrase_similarity)  # Neighbouring fields share their names.


@dataclass(frozen=True, slots=True)
class FieldProfile:
    label: Phrase
    firm: bool
    wording: frozenset[str]  # As in `SiteField`.
    keys: frozenset[str]
    shape: ValueShape
    code: int  # The number of digits, if it is a long code such as an ISBN. Else 0.
    per_page: float
    variety: float  # From 0, one value on all pages, to 1, each value once.
    # The rest is known only while its pages are at hand.
    names: tuple[tuple[Phrase, float], ...] = ()  # Classes, ids and properties, the nearer the weightier.
    coverage: float = 1.0
    names_page: float = 0.0  # How far it is the name of what its page is about.
    heading: float = 0.0
    echo: float = 0.0  # How often the page repeats it.
    mixed: float = 0.0  # It joins what belongs apart.
    peripheral: float = 0.0  # It is hidden, or in boilerplate.
    structured: bool = False  # JSON-LD or microdata.


def profile_of_values(label: str, firm: bool, by_page: Sequence[Sequence[str]]) -> FieldProfile:
    values = [value for each in by_page for value in each]
    keys = frozenset(map(bare_key, values))
    return FieldProfile(
        label=words(label),
        firm=firm,
        wording=frozenset(words(label)),
        keys=keys,
        shape=shape_of(values),
        code=_code_length(values),
        per_page=len(values) / len(by_page),
        variety=(len(keys) - 1) / (len(values) - 1) if len(by_page) > 1 else 0.7,
    )


def profile_of(sample: SiteSample, field: SiteField) -> FieldProfile:
    own = profile_of_values(
        field.label, field.firm, [[f.text for f in each] for each in field.found.values()]
    )
    firsts = [(sample.docs[page], each[0]) for page, each in field.found.items()][:_PAGES]
    doc, first = firsts[0]
    ancestors = [doc.nodes[node] for node in doc.ancestors(first.span.node)[:3]]
    heading = max(_HEADINGS.get(node.tag, 0.0) for node in ancestors)
    titled = _mean([min(3 * _share_of_title(found.text, doc), 1.0) for doc, found in firsts])
    # The name of the site is in every title too, but it never changes.
    names_page = max(titled, 0.8 * (heading == 1)) if own.variety else titled * (heading == 1)
    # Not the year or the remark that follows the name.
    names_page *= any(map(str.isalpha, first.text)) and not _BRACKETED.fullmatch(first.text)
    if not first.span.is_text:  # Metadata often has the site's name or a slogan for a title.
        names_page *= _mean([value_key(found.text) in _body_key(doc) for doc, found in firsts])
    return replace(
        own,
        wording=field.wording,
        names=_names(sample, doc, first.span),
        coverage=len(field.found) / field.pages,
        names_page=names_page,
        heading=heading,
        echo=_mean([min(_times_stated(doc)[value_key(found.text)] - 1, 3) / 3 for doc, found in firsts]),
        mixed=_mean([_is_mixed(sample, doc, found.span) for doc, found in firsts]),
        peripheral=_mean([_peripheral(doc, found) for doc, found in firsts]),
        structured=first.span.kind == JSON or any("itemprop" in node.attributes for node in ancestors[:2]),
    )


def _code_length(values: list[str]) -> int:
    lengths = {sum(map(str.isalnum, value)) if _CODE.fullmatch(value) else 0 for value in values}
    return lengths.pop() if len(lengths) == 1 else 0


def _peripheral(doc: TextIndex, found: Found) -> float:
    span = found.span
    if span.is_text:
        if in_boilerplate(doc, span.node):
            return 1.5
        return float(doc.nodes[span.node].hidden and not _is_shown_elsewhere(doc, span))
    # Metadata is trusted as far as the page shows the same.
    unseen = 0.2 if _is_in_body(doc, found.text) or len(found.text) > 60 else 0.8
    return unseen + (
        1.5 * bool(_BESIDE_THE_SUBJECT.match(doc.data[span.start].path)) if span.kind == JSON else 0.7
    )


def _is_in_body(doc: TextIndex, text: str) -> bool:
    holders = (doc.text_nodes[at].node for at in label_nodes(doc).get(label_key(text), ()))
    return any(doc.nodes[holder].tag != "title" for holder in holders)


@cached_per_page
def _body_key(doc: TextIndex) -> str:
    return value_key(" ".join(each.text for each in doc.text_nodes if doc.nodes[each.node].tag != "title"))


def _is_shown_elsewhere(doc: TextIndex, span: Span) -> bool:
    """Whether hidden text has a shown copy, as on a page with one layout for each width of screen."""
    return all(text_node.text in _shown_texts(doc) for text_node in doc.text_nodes[span.start : span.end])


@cached_per_page
def _shown_texts(doc: TextIndex) -> set[str]:
    return {text_node.text for text_node in doc.text_nodes if not text_node.hidden}


def _is_mixed(sample: SiteSample, doc: TextIndex, span: Span) -> bool:
    """Whether a span is a list of links, a label with its value, or a heading with fixed words added."""
    if not span.is_text or span.end - span.start < 2:
        return False
    texts = [
        text_node.text
        for text_node in doc.text_nodes[span.start : span.end]
        if not is_separator(text_node.text)
    ]
    fixed = [
        len(text) > 5 and sample.texts[label_key(text)] >= max(2, 0.8 * len(sample.docs)) for text in texts
    ]
    is_labelled = any(text[-1] in COLONS for text in texts)
    return is_labelled or (any(fixed) and not all(fixed)) or is_list_of_links(doc, doc.nodes[span.node])


@cached_per_page
def _times_stated(doc: TextIndex) -> Counter[str]:
    contents = (doc.nodes[node].attributes.get("content", "") for node in doc.by_tag.get("meta", ()))
    shown = Counter(value_key(text_node.text) for text_node in doc.text_nodes)
    return (
        shown
        + Counter({value_key(text) for text in contents})
        + Counter({value_key(d.text) for d in doc.data})
    )


def _names(sample: SiteSample, doc: TextIndex, span: Span) -> tuple[tuple[Phrase, float], ...]:
    if span.kind == JSON:
        parts = doc.data[span.start].path.split(".")[1:]
        # In `author.name` it is the author that is meant; in `author.url`, not quite.
        meant = parts[:-1] if len(parts) > 1 and parts[-1] in ("name", "value", "text") else parts
        last = words(meant[-1])
        return (words(" ".join(meant)), 1.0), (last, 0.7 ** (len(meant) - 1)), (last[-1:], 0.8 ** len(meant))
    return tuple(
        (words(name.partition("=")[2].rpartition(":")[2] or name), 0.85**level)
        for level, node in enumerate(doc.ancestors(span.node)[:5])
        for name in sample.stable_names(doc.nodes[node])
    )


def _share_of_title(text: str, doc: TextIndex) -> float:
    value, title = value_key(text), value_key("".join(stated_titles(doc)[-1:]))
    if len(value) < 3 or not title:
        return 0.0
    if value in title:
        return len(value) / len(title)
    # A heading often adds to the name what the title does not, such as a year.
    return 0.5 * len(value) / len(title) if len(value) >= 10 and value[: len(value) // 2] in title else 0.0


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)


def match_features(field: FieldProfile, relation: str, known: Sequence[FieldProfile]) -> Features:
    """Compares a field with the known ones, taking the most similar for each feature."""
    wordings = _wordings(relation, known)
    label = max(_phrase_similarity(field.label, wording) * trust for wording, trust in wordings)
    # A unit may stand in the label on one site and in the values on another.
    label = max(label, *(0.7 * _phrase_similarity(field.shape.usual_words, other.label) for other in known))
    names = max(
        (
            _phrase_similarity(name, wording) * near * trust
            for name, near in field.names
            for wording, trust in wordings
        ),
        default=0.0,
    )
    shape = max(field.shape.similarity(other.shape) for other in known)
    names_page = max(other.names_page for other in known)
    shared = max(len(field.keys & other.keys) / min(len(field.keys), len(other.keys)) for other in known)
    # Values such as 12 coincide by chance.
    brevity = min(sum(map(len, field.keys)) / len(field.keys) / 5, 1.0)
    most = max(other.per_page for other in known)
    both_lists = min(field.per_page, most) > _LIST_LENGTH
    count_gap = min(abs(math.log(field.per_page / other.per_page)) for other in known)
    variety = min(other.variety for other in known)
    lacks_digits = field.shape.digits < min(other.shape.digits for other in known) - 0.8
    return {
        # The very same wording beats one with a qualifier: a list price is not the price.
        "label": (0.85 * label + 0.15 * (label > 0.95)) * (1.0 if field.firm else 0.7),
        # Every page has something that is called its title.
        "names": names * (1 - label * field.firm) * (1 - 0.7 * field.names_page),
        "other_label": field.firm * (label < 0.5),
        "shared_values": math.sqrt(shared) * brevity / max(1.0, field.per_page / most),
        "shared_tokens": max(field.shape.shared_tokens(other.shape) for other in known) ** 1.5
        * (1 - 0.6 * names_page),
        "shape": shape,
        "unlike": max(0.0, 1 - shape / 0.08) + lacks_digits * (1 - min(field.names_page, names_page)),
        "other_code": bool(field.code) and all(other.code not in (0, field.code) for other in known),
        "titled": min(field.names_page, names_page),
        "untitled": max(0.0, names_page - field.names_page) + 0.5 * max(0.0, field.names_page - names_page),
        "heading": field.heading * names_page,
        "echo": max(field.echo, 0.0) * (0.2 + 0.8 * names_page),
        "listed": both_lists * shape * field.variety,
        "count_gap": count_gap * (0.5 if both_lists else 1.0),
        "variety_gap": max(0.0, variety - field.variety),
        "fixed": max(0.0, 1 - field.variety / _FEW_VALUES) * variety * (not field.structured),
        "coverage": field.coverage,
        "mixed": field.mixed,
        "peripheral": field.peripheral,
        "structured": float(field.structured),
    }


def _wordings(relation: str, known: Sequence[FieldProfile]) -> list[tuple[Phrase, float]]:
    """What the relation may be called, each with how far that is trusted."""
    name = words(relation)
    found = {name: 1.0}
    for other in known:
        trust = 1.0 if other.firm else 0.7
        both = tuple(dict.fromkeys(name + other.label))
        for wording, weight in ((other.label, trust), (both, trust), (other.shape.usual_words, 0.7)):
            found[wording] = max(weight, found.get(wording, 0.0))
    return list(found.items())
