"""How strongly a field of one site resembles a relation as it is known from others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean
from typing import NamedTuple

from melva_core.relations.fields import Field
from melva_core.relations.shapes import Shape, shape_of
from melva_core.relations.spots import JSON
from melva_core.relations.subject import title_of
from melva_core.relations.survey import Survey
from melva_core.relations.templates import in_chrome
from melva_core.relations.wording import phrase_likeness, value_key, words

Phrase = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Portrait:
    """A field, described in terms that carry from site to site."""

    label: Phrase
    firm: bool
    names: tuple[tuple[Phrase, float], ...]  # Classes, ids and properties, the nearer the weightier.
    keys: frozenset[str]
    shape: Shape
    per_page: float
    variety: float  # From 0, one value on all pages, to 1, each value once.
    coverage: float
    in_title: float  # The share of pages whose title has the value,
    is_title: float  # and how much of the title it is.
    heading: float
    aside: float
    structured: bool  # JSON-LD or microdata.


class Evidence(NamedTuple):
    label: float
    names: float
    other_label: float
    shared_values: float
    shared_tokens: float
    shape: float
    unlike: float
    titled: float
    untitled: float
    heading: float
    count_gap: float
    variety_gap: float
    coverage: float
    aside: float
    structured: float
    network: float = 0.0


# Log-odds for each unit of evidence.
WEIGHTS = Evidence(
    label=5.0,
    names=3.5,
    other_label=-0.7,
    shared_values=3.5,
    shared_tokens=3.0,
    shape=2.5,
    unlike=-4.0,
    titled=3.0,
    untitled=-1.5,
    heading=2.0,
    count_gap=-1.5,
    variety_gap=-1.5,
    coverage=2.0,
    aside=-0.8,
    structured=0.8,
    network=1.0,
)
_BIAS = -6.0


def portray(survey: Survey, field: Field) -> Portrait:
    values, firsts = field.values, [(survey.views[page], each[0]) for page, each in field.found.items()]
    view, first = firsts[0]
    lineage = view.lineage(first.spot.node)[:4]
    if first.spot.kind == JSON:
        parts = view.data[first.spot.start].path.split(".")[1:]
        # In `author.name` it is the author that is meant; in `author.url`, not quite.
        meant = parts[:-1] if len(parts) > 1 and parts[-1] in ("name", "value", "text") else parts
        names = [(words(" ".join(meant)), 1.0), (words(meant[-1]), 0.8 ** (len(meant) - 1))]
    else:
        names = [
            (words(name.partition("=")[2].rpartition(":")[2] or name), 0.8**level)
            for level, node in enumerate(lineage)
            for name in survey.stable_names(view.nodes[node])
        ]
    keys = frozenset(map(value_key, values))
    titled = [_share_of_title(value_key(found.text), value_key(title_of(view))) for view, found in firsts]
    in_head = first.spot.kind != JSON and in_chrome(view, first.spot.node)
    return Portrait(
        label=words(field.label),
        firm=field.firm,
        names=tuple(names),
        keys=keys,
        shape=shape_of(values),
        per_page=len(values) / len(firsts),
        variety=(len(keys) - 1) / (len(values) - 1) if len(firsts) > 1 else 0.7,
        coverage=len(firsts) / field.pages,
        in_title=mean(share > 0 for share in titled),
        is_title=mean(titled),
        heading=max({"h1": 1.0, "h2": 0.5, "h3": 0.3}.get(view.nodes[node].tag, 0.0) for node in lineage[:3]),
        aside=float(view.nodes[first.spot.node].hidden)
        + in_head
        + (view.nodes[first.spot.node].tag == "title"),
        structured=first.spot.kind == JSON
        or any("itemprop" in view.nodes[n].attributes for n in lineage[:2]),
    )


def weigh(field: Portrait, relation: str, known: Sequence[Portrait]) -> Evidence:
    """Against the most like of the known fields, for each kind of evidence."""
    wordings = [(words(relation), 1.0), *((other.label, 1.0 if other.firm else 0.5) for other in known)]
    # A known field's own class names count only as far as they already mean the relation.
    label = max(phrase_likeness(field.label, wording) * trust for wording, trust in wordings)
    names = max(
        (
            phrase_likeness(name, wording) * near * trust
            for name, near in field.names
            for wording, trust in wordings
        ),
        default=0.0,
    )
    shape = max(field.shape.likeness(other.shape) for other in known)
    headed = max(min(field.heading, other.heading) for other in known)
    is_title = max(other.is_title for other in known)
    if is_title > 0.3 and any(name in (("name",), ("headline",), ("title",)) for name, _ in field.names):
        names = max(names, 0.5)
    shared = max(len(field.keys & other.keys) / min(len(field.keys), len(other.keys)) for other in known)
    brevity = min(mean(map(len, field.keys)) / 5, 1.0)  # Short values such as 12 coincide by chance.
    return Evidence(
        label=label * (1.0 if field.firm else 0.6),
        names=names * (1 - label * field.firm),
        other_label=float(field.firm) * (1 - label),
        shared_values=math.sqrt(shared) * brevity / max(1.0, field.per_page / max(o.per_page for o in known)),
        shared_tokens=max(field.shape.shared_tokens(other.shape) for other in known),
        shape=shape,
        unlike=max(0.0, 1 - shape / 0.08),
        titled=min(field.in_title, max(other.in_title for other in known))
        * (1 - abs(field.is_title - is_title))
        * min(2.5 * is_title, 1),
        untitled=max(0.0, field.is_title - is_title - 0.15) + max(0.0, is_title - field.is_title - 0.15),
        heading=headed,
        count_gap=min(abs(math.log(field.per_page / other.per_page)) for other in known),
        variety_gap=max(0.0, min(other.variety for other in known) - field.variety),
        coverage=field.coverage,
        aside=field.aside,
        structured=float(field.structured),
    )


def log_odds(evidence: Evidence) -> float:
    return _BIAS + sum(weight * amount for weight, amount in zip(WEIGHTS, evidence, strict=True))


def _share_of_title(value: str, title: str) -> float:
    if len(value) < 3 or not title:
        return 0.0
    if value in title:
        return len(value) / len(title)
    # A heading often adds to the name what the title does not, such as a year.
    return 0.5 * len(value) / len(title) if len(value) >= 10 and value[: len(value) // 2] in title else 0.0
