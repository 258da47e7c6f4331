"""Ranks a template's fields for each relation against those accepted, and asks the network when in doubt."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.siamese.instances import instance_of
from melva_core.extract.triples.transfer.affixes import without_affixes
from melva_core.extract.triples.transfer.fields import SiteField, refreshed
from melva_core.extract.triples.transfer.knowledge import Knowledge
from melva_core.extract.triples.transfer.profile import FieldProfile, match_features, profile_of
from melva_core.extract.triples.transfer.vetoes import is_ruled_out
from melva_core.extract.triples.transfer.weights import NETWORK, NETWORK_ALONE, OFFER_BAR, SCORER, TIE
from melva_core.scoring.scorer import Features

if TYPE_CHECKING:
    from melva_core.extract.triples.siamese.network import Network

_SHORTLIST = 12
_INSTANCES = 3  # Of each field, for the network.


class ScoredField(NamedTuple):
    field: SiteField
    log_odds: float
    features: Features | None

    @property
    def is_worded(self) -> bool:
        """Whether its label, a name near it or the page's title says what it is, and not its looks alone."""
        features = self.features
        return (
            features is None or max(features["label"], features["names"]) >= 0.5 or features["titled"] > 0.5
        )

    @property
    def has_other_label(self) -> bool:
        return self.features is not None and self.field.firm and self.features["label"] < 0.25

    @property
    def confidence(self) -> float:
        return round(min(1 / (1 + math.exp(-self.log_odds / 1.5)), 0.98), 3)


@dataclass(slots=True)
class Ranker:
    knowledge: Knowledge
    network: "Network | None" = None
    by_network_alone: bool = False  # As the paper does.
    has_question: bool = False  # A choice was in doubt, and there was no network to ask.

    def rank(
        self, sample: SiteSample, fields: list[SiteField], relations: Iterable[str], least: float = OFFER_BAR
    ) -> dict[str, list[ScoredField]]:
        """The best few fields for each relation, best first."""
        if self.by_network_alone:
            ranked = self._by_network(sample, fields, relations)
        else:
            profiles = [profile_of(sample, field) for field in fields]
            ranked = {
                relation: self._by_features(sample, fields, profiles, relation) for relation in relations
            }
        return {
            relation: [
                scored
                for scored in each
                if scored.log_odds > least
                and not is_ruled_out(sample, scored.field, scored.is_worded, relation, self.knowledge)
            ]
            for relation, each in ranked.items()
        }

    def settled(
        self, sample: SiteSample, relation: str, ranked: list[ScoredField], bar: float
    ) -> list[ScoredField]:
        """The fields above the bar, best first. The network has a say where it could change the first.

        It knows a site's markup and wording, so it is asked only about a site that taught it the relation.
        """
        near = [scored for scored in ranked if scored.log_odds > bar - NETWORK]
        is_taught = any(known.site == sample.site for known in self.knowledge.fields[relation])
        if is_taught and not self.by_network_alone and _is_in_doubt(near, bar):
            self.has_question |= self.network is None
            if similarities := self._similarities(sample, [scored.field for scored in near]).get(relation):
                near = _best(
                    scored._replace(log_odds=scored.log_odds + NETWORK * similarity)
                    for scored, similarity in zip(near, similarities, strict=True)
                )
            if _is_tied(near):
                return []
        return [scored for scored in near if scored.log_odds > bar]

    def _by_features(
        self, sample: SiteSample, fields: list[SiteField], profiles: list[FieldProfile], relation: str
    ) -> list[ScoredField]:
        known = [each.profile for each in self.knowledge.fields[relation]]

        def scored(field: SiteField, profile: FieldProfile) -> ScoredField:
            features = match_features(profile, relation, known)
            return ScoredField(field, SCORER.log_odds(features), features)

        shapes = [other.shape for other in known]
        shortlist = (refreshed(sample, each.field) for each in _best(map(scored, fields, profiles)))
        final = (without_affixes(field, shapes) for field in shortlist if field.found)
        return _best(scored(field, profile_of(sample, field)) for field in final)

    def _by_network(
        self, sample: SiteSample, fields: list[SiteField], relations: Iterable[str]
    ) -> dict[str, list[ScoredField]]:
        fields = [field for field in fields if field.found[min(field.found)][0].span.is_text]
        similarities = self._similarities(sample, fields)
        return {
            relation: _best(
                ScoredField(field, NETWORK_ALONE * similarity, None)
                for field, similarity in zip(fields, similarities[relation], strict=True)
            )
            for relation in relations
            if relation in similarities
        }

    def _similarities(self, sample: SiteSample, fields: list[SiteField]) -> dict[str, list[float]]:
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


def _is_in_doubt(ranked: list[ScoredField], bar: float) -> bool:
    """Whether the best field is close to the bar, or to a field with other values."""
    if not ranked:
        return False
    best, *others = ranked
    rivals = (other.log_odds for other in others if other.field.values != best.field.values)
    return best.log_odds - max([bar, *rivals]) < NETWORK


def _is_tied(ranked: list[ScoredField]) -> bool:
    """Whether a field with quite other values scores as well as the best, so that to choose is to guess."""
    best, *others = ranked
    values = best.field.values
    return any(
        best.log_odds - other.log_odds < TIE
        and not any(one in each or each in one for one in other.field.values for each in values)
        for other in others
    )


def _best(scored_fields: Iterable[ScoredField]) -> list[ScoredField]:
    return sorted(scored_fields, key=lambda scored: -scored.log_odds)[:_SHORTLIST]
