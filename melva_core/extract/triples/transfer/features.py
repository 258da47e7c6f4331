"""The features by which a field of one site is matched to a relation that is known from others."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from melva_core.document.text import words
from melva_core.extract.triples.text_keys import phrase_similarity
from melva_core.extract.triples.transfer.profile import FieldProfile, Phrase

_LIST_LENGTH = 2.5  # Values on a page, from which on their exact number says little.


class MatchFeatures(NamedTuple):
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
    echo: float
    listed: float
    count_gap: float
    variety_gap: float
    coverage: float
    mixed: float
    peripheral: float
    structured: float
    network: float = 0.0


# Log-odds for each unit of a feature.
_BIAS = -7.6
_WEIGHTS = MatchFeatures(
    label=7.0,
    names=3.5,
    other_label=-1.0,
    shared_values=3.5,
    shared_tokens=4.0,
    shape=2.5,
    unlike=-3.0,
    titled=3.8,
    untitled=-3.0,
    heading=1.5,
    echo=1.5,
    listed=2.0,
    count_gap=-1.5,
    variety_gap=-1.5,
    coverage=3.0,
    mixed=-3.0,
    peripheral=-1.0,
    structured=0.8,
    network=1.0,
)


def log_odds(features: MatchFeatures) -> float:
    return _BIAS + sum(weight * amount for weight, amount in zip(_WEIGHTS, features, strict=True))


def match_features(field: FieldProfile, relation: str, known: Sequence[FieldProfile]) -> MatchFeatures:
    """Compares a field with the known ones, taking the most similar for each feature."""
    wordings = _wordings(relation, known)
    label = max(phrase_similarity(field.label, wording) * trust for wording, trust in wordings)
    # A unit may stand in the label on one site and in the values on another.
    label = max(label, *(0.7 * phrase_similarity(field.shape.usual_words, other.label) for other in known))
    names = max(
        (
            phrase_similarity(name, wording) * near * trust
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
    return MatchFeatures(
        # The very same wording beats one with a qualifier: a list price is not the price.
        label=(0.85 * label + 0.15 * (label > 0.95)) * (1.0 if field.firm else 0.7),
        # Every page has something that is called its title.
        names=names * (1 - label * field.firm) * (1 - 0.7 * field.names_page),
        other_label=field.firm * (label < 0.5),
        shared_values=math.sqrt(shared) * brevity / max(1.0, field.per_page / most),
        shared_tokens=max(field.shape.shared_tokens(other.shape) for other in known) ** 1.5
        * (1 - 0.6 * names_page),
        shape=shape,
        unlike=max(0.0, 1 - shape / 0.08) + (field.shape.digits < min(o.shape.digits for o in known) - 0.8),
        titled=min(field.names_page, names_page),
        untitled=max(0.0, names_page - field.names_page) + 0.5 * max(0.0, field.names_page - names_page),
        heading=field.heading * names_page,
        echo=max(field.echo, 0.0) * (0.2 + 0.8 * names_page),
        listed=both_lists * shape * field.variety,
        count_gap=count_gap * (0.5 if both_lists else 1.0),
        variety_gap=max(0.0, min(other.variety for other in known) - field.variety),
        coverage=field.coverage,
        mixed=field.mixed,
        peripheral=field.peripheral,
        structured=float(field.structured),
    )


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
