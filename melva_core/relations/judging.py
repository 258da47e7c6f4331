"""Ranks the fields of a template for each relation, by the evidence and the network together."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from melva_core.relations.evidence import Evidence, log_odds, weigh
from melva_core.relations.fields import Field, refreshed
from melva_core.relations.instances import instance_of
from melva_core.relations.knowledge import Knowledge
from melva_core.relations.portrait import portray
from melva_core.relations.survey import Survey

if TYPE_CHECKING:
    from melva_core.relations.similarity.network import Network

_SHORTLIST = 12
_INSTANCES = 3  # Of each field, for the network.


class Verdict(NamedTuple):
    field: Field
    log_odds: float
    evidence: Evidence | None

    @property
    def confidence(self) -> float:
        return round(min(1 / (1 + math.exp(-self.log_odds / 1.5)), 0.98), 3)


@dataclass(frozen=True, slots=True)
class Judge:
    knowledge: Knowledge
    network: "Network | None"
    by_network_alone: bool  # As the paper does.

    def rank(self, survey: Survey, fields: list[Field], relations: Iterable[str]) -> dict[str, list[Verdict]]:
        """The best few for each relation, best first."""
        if self.by_network_alone:
            fields = [field for field in fields if field.found[min(field.found)][0].spot.is_text]
            nearness = self._nearness(survey, fields)
            return {
                relation: _best(
                    Verdict(f, 4 * near, None) for f, near in zip(fields, nearness[relation], strict=True)
                )
                for relation in relations
                if relation in nearness
            }
        portraits = [portray(survey, field) for field in fields]
        ranked = {}
        for relation in relations:
            known = self.knowledge.portraits[relation]
            weighed = [weigh(portrait, relation, known) for portrait in portraits]
            shortlist = _best(Verdict(f, log_odds(e), e) for f, e in zip(fields, weighed, strict=True))
            fresh = [field for v in shortlist if (field := refreshed(survey, v.field)).found]
            weighed = [weigh(portray(survey, field), relation, known) for field in fresh]
            shortlist = _best(Verdict(f, log_odds(e), e) for f, e in zip(fresh, weighed, strict=True))
            near = self._nearness(survey, [verdict.field for verdict in shortlist]).get(relation)
            ranked[relation] = _best(map(_with_network, shortlist, near)) if near else shortlist
        return ranked

    def _nearness(self, survey: Survey, fields: list[Field]) -> dict[str, list[float]]:
        """By relation, for each field: 1 at no energy, 0 at the network's threshold, -1 well beyond it."""
        if self.network is None or not fields:
            return {}
        samples = [list(field.found.items())[:_INSTANCES] for field in fields]
        instances = [
            instance_of(survey, page, each[0].spot)._replace(text=each[0].text)
            for sample in samples
            for page, each in sample
        ]
        near = (1 - self.network.energies(instances) / self.network.threshold).clip(-1, 1)
        means, start = [], 0
        for sample in samples:
            means.append(near[start : start + len(sample)].mean(axis=0))
            start += len(sample)
        return {
            relation: [float(row[at]) for row in means] for at, relation in enumerate(self.network.relations)
        }


def _with_network(verdict: Verdict, nearness: float) -> Verdict:
    evidence = verdict.evidence and verdict.evidence._replace(network=max(nearness, 0.0))
    return Verdict(verdict.field, log_odds(evidence), evidence) if evidence else verdict


def _best(verdicts: Iterable[Verdict]) -> list[Verdict]:
    return sorted(verdicts, key=lambda verdict: -verdict.log_odds)[:_SHORTLIST]
