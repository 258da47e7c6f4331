"""Finds the fields whose values have changed with a redesign, so that no old value leads to them."""

from collections.abc import Mapping
from dataclasses import replace
from html import escape

from melva_core.analysis.spans import ELEMENT
from melva_core.document.page import Page
from melva_core.extract.triples.model import Relations
from melva_core.extract.triples.patterns.paths import Path, Step
from melva_core.extract.triples.patterns.pattern import Pattern
from melva_core.extract.triples.patterns.rules import Rule, SiteRules
from melva_core.extract.triples.patterns.site_sample import SiteSample, sample_site
from melva_core.extract.triples.transfer.choice import assign, is_taken, taken_on
from melva_core.extract.triples.transfer.expansion import rule_of
from melva_core.extract.triples.transfer.fields import SiteField, fields_of, recurring
from melva_core.extract.triples.transfer.profile import profile_of
from melva_core.extract.triples.transfer.scorer import ScoredField, Scorer, gather
from melva_core.extract.triples.transfer.teaching import embeddings_of, network_of
from melva_core.extract.triples.transfer.weights import GAP_BAR
from melva_core.settings import LearningSettings


def inferred_rules(
    sample: SiteSample,
    rules: SiteRules,
    lost: Mapping[str, Rule],
    earlier: list[Relations],
    settings: LearningSettings,
) -> list[Rule]:
    """Rules of the new template, the first, for the relations whose `lost` rules found `earlier` values."""
    sketches = [
        Page(sample.site, doc.url, _sketch(facts, lost, rules.labels).encode("utf-8-sig", "replace"))
        for doc, facts in zip(sample.docs, earlier, strict=True)
    ]
    old = sample_site(sample.site, sketches)
    now = gather([sample], {sample.site: rules})
    remembered = {relation: _field(old, at, rule) for at, (relation, rule) in enumerate(lost.items())}
    remembered = {relation: field for relation, field in remembered.items() if field.found}
    knowledge = replace(
        now,
        trusted=now.trusted | {relation: [(old, field)] for relation, field in remembered.items()},
        profiles=now.profiles
        | {relation: [profile_of(old, field)] for relation, field in remembered.items()},
        expected={relation: [rule.expectation] for relation, rule in lost.items() if rule.expectation},
    )
    pages = list(range(len(sample.docs)))
    taken = taken_on(knowledge.values[sample.site], pages)
    fields = [field for field in recurring(fields_of(sample, pages)) if not is_taken(field, taken)]
    scorer = Scorer(knowledge)
    ranked = scorer.rank(sample, fields, remembered)

    def settled(scorer: Scorer) -> dict[str, list[ScoredField]]:
        worded = {
            relation: [scored for scored in each if scored.is_worded] for relation, each in ranked.items()
        }
        return {
            relation: scorer.settled(sample, relation, each, GAP_BAR) for relation, each in worded.items()
        }

    passed = settled(scorer)
    if scorer.has_question and settings.network and (embeddings := embeddings_of([sample, old], settings)):
        passed = settled(replace(scorer, network=network_of(knowledge, [], embeddings, settings)))
    chosen = assign(knowledge, passed, taken)
    return [rule_of(sample, relation, scored, "redesign", 1, 0) for relation, scored in chosen.items()]


def _sketch(facts: Relations, lost: Mapping[str, Rule], labels: frozenset[str]) -> str:
    """What is remembered of a page that is gone: its values, their labels and names, and the other labels."""
    parts = []
    for at, (relation, rule) in enumerate(lost.items()):
        names = " ".join(name.lstrip(".#") for step in rule.pattern.path.steps[:2] for name in step.names)
        term = f"<dt>{escape(_label(rule))}</dt>" if _label(rule) else ""
        values = (
            f'<dd name={at} class="{escape(names)}">{escape(text)}</dd>' for text in facts.get(relation, ())
        )
        parts.append(f"<dl>{term}{''.join(values)}</dl>")
    parts += (f"<dl><dt>{escape(label)}</dt><dd>(other)</dd></dl>" for label in sorted(labels))
    return "".join(parts)


def _field(old: SiteSample, at: int, rule: Rule) -> SiteField:
    pattern = Pattern(ELEMENT, Path((Step("dd", (f"[name={at}]",)),)))
    found = {page: each for page, doc in enumerate(old.docs) if (each := pattern.find(doc))}
    return SiteField(pattern, _label(rule), bool(_label(rule)), found, len(found))


def _label(rule: Rule) -> str:
    anchor, delimiters = rule.pattern.anchor, rule.pattern.delimiters
    return (delimiters.label if delimiters else "") or (anchor.label if anchor else "")
