"""Ranks a template's fields for each relation, by their features and the network, against those accepted."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from melva_core.extract.triples.extraction import Values, page_values
from melva_core.extract.triples.patterns.labels import label_of
from melva_core.extract.triples.patterns.pattern import Found
from melva_core.extract.triples.patterns.rules import Rule, SiteRules
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.siamese.instances import instance_of
from melva_core.extract.triples.transfer.fields import Field, refreshed
from melva_core.extract.triples.transfer.profile import (
    FieldProfile,
    MatchFeatures,
    log_odds,
    match_features,
    profile_of,
)

# Against drift: what was inferred with less confidence than this teaches nothing further.
_TRUSTED = 0.9
_SHORTLIST = 12
_INSTANCES = 3  # Of each field, for the network.


@dataclass(frozen=True, slots=True)
class Knowledge:
    values: dict[str, list[Values]]  # By site, for each sampled page.
    trusted: dict[str, list[tuple[SiteSample, Field]]]  # By relation.
    profiles: dict[str, list[FieldProfile]]


def gather(samples: Sequence[SiteSample], rules: dict[str, SiteRules]) -> Knowledge:
    """Applies the rules to the site samples, and profiles the fields of the trusted ones."""
    values: dict[str, list[Values]] = {}
    trusted: dict[str, list[tuple[SiteSample, Field]]] = defaultdict(list)
    for sample in samples:
        own = rules.get(sample.site, SiteRules())
        values[sample.site] = [page_values(doc, own) for doc in sample.docs]
        by_rule: dict[int, dict[int, list[Found]]] = defaultdict(lambda: defaultdict(list))
        for page, found in enumerate(values[sample.site]):
            for value, at in (pair for each in found.values() for pair in each):
                by_rule[at][page].append(value)
        for at, by_page in sorted(by_rule.items()):
            rule = own.rules[at]
            if rule.page is None and (rule.origin == "seed" or rule.confidence >= _TRUSTED):
                trusted[rule.relation].append((sample, _field(sample, rule, dict(by_page))))
    profiles = {relation: [profile_of(*pair) for pair in each] for relation, each in trusted.items()}
    return Knowledge(values, dict(trusted), _with_one_name(profiles))


def _with_one_name(profiles: dict[str, list[FieldProfile]]) -> dict[str, list[FieldProfile]]:
    """Lets only one relation name the page, though a title may repeat the author too."""
    naming = max(profiles, key=lambda r: max(p.names_page + p.heading / 2 for p in profiles[r]), default=None)

    def adjusted(relation: str, profile: FieldProfile) -> FieldProfile:
        return replace(profile, names_page=float(relation == naming and profile.names_page > 0.4))

    return {relation: [adjusted(relation, p) for p in each] for relation, each in profiles.items()}


def _field(sample: SiteSample, rule: Rule, found: dict[int, list[Found]]) -> Field:
    pattern = rule.pattern
    page, (first, *_) = next(iter(found.items()))
    label = label_of(sample, sample.docs[page], first.span)
    firm = bool(label and label.firm)
    if pattern.delimiters and pattern.delimiters.label:
        return Field(pattern, pattern.delimiters.label, True, found, len(found))
    anchor = pattern.anchor or (label.anchor if label and firm else None)
    return Field(pattern, anchor.label if anchor else "", firm, found, len(found))


if TYPE_CHECKING:
    from melva_core.extract.triples.siamese.network import Network


class ScoredField(NamedTuple):
    field: Field
    log_odds: float
    features: MatchFeatures | None

    @property
    def confidence(self) -> float:
        return round(min(1 / (1 + math.exp(-self.log_odds / 1.5)), 0.98), 3)


@dataclass(frozen=True, slots=True)
class Scorer:
    knowledge: Knowledge
    network: "Network | None"
    by_network_alone: bool  # As the paper does.

    def rank(
        self, sample: SiteSample, fields: list[Field], relations: Iterable[str]
    ) -> dict[str, list[ScoredField]]:
        """The best few fields for each relation, best first."""
        if self.by_network_alone:
            fields = [field for field in fields if field.found[min(field.found)][0].span.is_text]
            similarity = self._similarities(sample, fields)
            return {
                relation: _best(
                    ScoredField(f, 4 * near, None)
                    for f, near in zip(fields, similarity[relation], strict=True)
                )
                for relation in relations
                if relation in similarity
            }
        profiles = [profile_of(sample, field) for field in fields]
        ranked = {}
        for relation in relations:
            known = self.knowledge.profiles[relation]
            matches = [match_features(profile, relation, known) for profile in profiles]
            shortlist = _best(ScoredField(f, log_odds(e), e) for f, e in zip(fields, matches, strict=True))
            fresh = [field for each in shortlist if (field := refreshed(sample, each.field)).found]
            matches = [match_features(profile_of(sample, field), relation, known) for field in fresh]
            shortlist = _best(ScoredField(f, log_odds(e), e) for f, e in zip(fresh, matches, strict=True))
            near = self._similarities(sample, [scored.field for scored in shortlist]).get(relation)
            ranked[relation] = _best(map(_with_network, shortlist, near)) if near else shortlist
        return ranked

    def _similarities(self, sample: SiteSample, fields: list[Field]) -> dict[str, list[float]]:
        """By relation, for each field: 1 at no energy, 0 at the network's threshold, -1 well beyond it."""
        if self.network is None or not fields:
            return {}
        firsts = [list(field.found.items())[:_INSTANCES] for field in fields]
        instances = [
            instance_of(sample, page, each[0].span)._replace(text=each[0].text)
            for first in firsts
            for page, each in first
        ]
        near = (1 - self.network.energies(instances) / self.network.threshold).clip(-1, 1)
        means, start = [], 0
        for first in firsts:
            means.append(near[start : start + len(first)].mean(axis=0))
            start += len(first)
        return {
            relation: [float(row[at]) for row in means] for at, relation in enumerate(self.network.relations)
        }


def _with_network(scored: ScoredField, similarity: float) -> ScoredField:
    features = scored.features and scored.features._replace(network=max(similarity, 0.0))
    return ScoredField(scored.field, log_odds(features), features) if features else scored


def _best(scored_fields: Iterable[ScoredField]) -> list[ScoredField]:
    return sorted(scored_fields, key=lambda scored: -scored.log_odds)[:_SHORTLIST]
