"""Finds the fields whose values have changed with a redesign, so that no old value leads to them."""

from collections.abc import Mapping
from dataclasses import replace

from melva_core.extract.triples.model import Instance, Relations
from melva_core.extract.triples.patterns.pattern import Pattern
from melva_core.extract.triples.patterns.rules import Rule, SiteRules
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.transfer.choice import assign, is_taken, taken_on
from melva_core.extract.triples.transfer.expansion import rule_of
from melva_core.extract.triples.transfer.fields import fields_of, recurring
from melva_core.extract.triples.transfer.knowledge import KnownField, gather
from melva_core.extract.triples.transfer.profile import profile_of_values
from melva_core.extract.triples.transfer.ranking import Ranker, ScoredField
from melva_core.extract.triples.transfer.teaching import embeddings_of, network_of
from melva_core.extract.triples.transfer.weights import GAP_BAR
from melva_core.settings import LearningSettings
from melva_core.values.price_roles import role_named
from melva_core.values.words import words


def inferred_rules(
    sample: SiteSample,
    rules: SiteRules,
    lost: Mapping[str, Rule],
    earlier: list[Relations],
    settings: LearningSettings,
) -> list[Rule]:
    """Rules of the new template, the first, for the relations whose `lost` rules found `earlier` values."""
    now = gather([sample], {sample.site: rules})
    remembered = {
        relation: [
            _remembered(sample.site, rule.pattern, [each[relation] for each in earlier if relation in each])
        ]
        for relation, rule in lost.items()
    }
    expected = {relation: [rule.expectation] for relation, rule in lost.items() if rule.expectation}
    knowledge = replace(now, fields=now.fields | remembered, expected=expected)
    pages = list(range(len(sample.docs)))
    taken = taken_on(knowledge.values[sample.site], pages)
    fields = [field for field in recurring(fields_of(sample, pages)) if not is_taken(field, taken)]
    ranker = Ranker(knowledge)
    ranked = ranker.rank(sample, fields, lost)
    for relation, each in ranked.items():
        others = rules.labels - {lost[relation].pattern.label}  # They stood before other values.
        each[:] = [s for s in each if s.is_worded and not (s.field.firm and s.field.label in others)]

    def settled(ranker: Ranker) -> dict[str, list[ScoredField]]:
        return {
            relation: ranker.settled(sample, relation, each, GAP_BAR) for relation, each in ranked.items()
        }

    passed = settled(ranker)
    if ranker.has_question and settings.network and (embeddings := embeddings_of([sample], settings)):
        passed = settled(replace(ranker, network=network_of(knowledge, [], embeddings, settings)))
    chosen = assign(passed, taken)
    return [rule_of(sample, relation, scored, "redesign", 1, 0) for relation, scored in chosen.items()]


def _remembered(site: str, pattern: Pattern, values: list[list[str]]) -> KnownField:
    """A field of pages that are gone, from its pattern and its values on each."""
    steps, label = pattern.path.steps, pattern.label
    names = words(" ".join(name for step in steps[:2] for name in step.names))
    tags = tuple(step.tag for step in reversed(steps))
    instances = [
        (page, Instance((), label, tags, text, names)) for page, each in enumerate(values) for text in each
    ]
    traits = {role_named(words(label), names), *["several"] * (max(map(len, values)) > 1)}
    return KnownField(site, profile_of_values(label, bool(label), values), frozenset(traits), instances)
