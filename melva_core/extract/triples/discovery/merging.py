"""Gives a relation's different wordings one name. A wrong merge is worse than none."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import combinations

from melva_core.analysis.text_keys import bare_key, label_key, phrase_similarity
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.transfer.fields import SiteField
from melva_core.extract.triples.value_shapes import ValueShape, shape_of
from melva_core.values.currencies import SYMBOLS
from melva_core.values.words import words

_PLURAL = re.compile(r"\(e?[sn]\)|(?<=[^\W\d]{3})s\b")
_ENOUGH = 1.0
_MARGIN = 0.15  # By which a pair must beat a rival reading of either side.


@dataclass(frozen=True, slots=True, eq=False)
class Wording:
    """A label of one site, with its patterns."""

    sample: SiteSample
    name: str
    fields: list[SiteField]

    @property
    def pages(self) -> set[tuple[str, int]]:
        return {(self.sample.site, page) for field in self.fields for page in field.found}


@dataclass(frozen=True, slots=True)
class _Features:
    label: tuple[str, ...]
    keys: frozenset[str]  # Of the values that would not coincide by chance, as figures and `yes` do.
    shape: ValueShape


def common_names(wordings: list[Wording]) -> dict[Wording, str]:
    by_key: dict[str, list[Wording]] = {}
    for each in wordings:
        by_key.setdefault(label_key(each.name), []).append(each)
    clusters = {each: cluster for cluster in by_key.values() for each in cluster}
    for one, other in _pairs(wordings):
        first, second = clusters[one], clusters[other]
        if first is not second and not any(_are_distinct(a, b) for a in first for b in second):
            first += second
            clusters.update(dict.fromkeys(second, first))
    return {each: _commonest(clusters[each]) for each in wordings}


def _pairs(wordings: list[Wording]) -> list[tuple[Wording, Wording]]:
    """The pairs of wordings that seem one relation, the surest first."""
    stems = {each: _stem(each.name) for each in wordings}
    features = {each: _features(each) for each in wordings}
    inflected, scores = [], {}
    for one, other in combinations(wordings, 2):
        if stems[one] == stems[other]:
            if features[one].shape.similarity(features[other].shape) > 0.1:
                inflected.append((one, other))
        elif one.sample is not other.sample and (score := _similarity(features[one], features[other])):
            scores[one, other] = score

    def has_rival(pair: tuple[Wording, Wording]) -> bool:
        return any(
            score > scores[pair] - _MARGIN
            and len(odd := list({*pair} ^ {*rival})) == 2
            and odd[0].sample is odd[1].sample
            and _are_distinct(*odd)
            for rival, score in scores.items()
        )

    strong = [pair for pair, score in scores.items() if score >= _ENOUGH and not has_rival(pair)]
    return inflected + sorted(strong, key=lambda pair: -scores[pair])


def _similarity(one: _Features, other: _Features) -> float:
    """Scores a merge. Like labels need like values; unlike ones need most values in common."""
    common = len(one.keys & other.keys)
    shared = common / min(len(one.keys), len(other.keys)) * min(common / 3, 1.0) if common > 1 else 0.0
    label = phrase_similarity(one.label, other.label)
    if (label < 0.5 and not shared) or (shape := one.shape.similarity(other.shape)) < 0.15:
        return 0.0
    # `Price` and `List price` differ in just the word that tells them apart.
    if {*one.label} < {*other.label} or {*other.label} < {*one.label}:
        label = min(label, 0.5)
    return 0.85 * label**2 + 1.3 * shared + 0.25 * shape + 0.25 * one.shape.shared_tokens(other.shape)


def _features(wording: Wording) -> _Features:
    values = [value for field in wording.fields for value in field.values]
    keys = frozenset(key for key in map(bare_key, values) if len(key) > 3 and any(map(str.isalpha, key)))
    return _Features(words(wording.name), keys, shape_of(values))


def _are_distinct(one: Wording, other: Wording) -> bool:
    """Whether two wordings must be two relations: a site words one in one way, but for its plural."""
    return one.sample is other.sample and (
        _stem(one.name) != _stem(other.name) or not one.pages.isdisjoint(other.pages)
    )


def _stem(name: str) -> tuple[str, ...]:
    singular = _PLURAL.sub("", re.sub(r"ies\b", "y", name.casefold()))
    return *words(singular), *re.findall(f"[%#+{SYMBOLS}]", singular)


def _commonest(cluster: list[Wording]) -> str:
    counts: Counter[str] = Counter()
    for each in cluster:
        counts[each.name] += len(each.pages)
    return min(counts, key=lambda name: (-counts[name], name))
