"""One round on one site: rules for templates that have none yet, and for pages that the rules miss."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from melva_core.extract.triples.patterns.labels import site_labels
from melva_core.extract.triples.patterns.pattern import Pattern
from melva_core.extract.triples.patterns.rules import Origin, Rule, SiteRules, guards
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.patterns.templates import (
    exemplars,
    group_by_template,
    signature_around,
    template_of,
)
from melva_core.extract.triples.text_keys import value_key
from melva_core.extract.triples.transfer.fields import Field, fields_of
from melva_core.extract.triples.transfer.scorer import ScoredField, Scorer

_MOST_TEMPLATES = 4
# Log-odds that a further pattern needs. It is only asked where the field may simply be missing.
_GAP_ODDS = 2.0
# Log-odds that a relation needs when most others are not found: the site may be about something else.
_LONE_ODDS = 3.5


def expand_site(sample: SiteSample, rules: SiteRules, scorer: Scorer, round_: int) -> SiteRules:
    """The site's rules, with those that this round adds."""
    values = scorer.knowledge.values[sample.site]
    by_template: dict[int, list[int]] = {}
    for page, found in enumerate(values):
        used = [rules.rules[each[0][1]].template for each in found.values()]
        template = used[0] if used else template_of(sample.docs[page], rules.templates)
        if template is not None:
            by_template.setdefault(template, []).append(page)
    for template, pages in by_template.items():
        rules = replace(
            rules, rules=(*rules.rules, *_further_rules(sample, rules, template, pages, scorer, round_))
        )
    unread = [page for page, found in enumerate(values) if not found]
    for pages in group_by_template(sample, unread)[:_MOST_TEMPLATES]:
        # A lone page among many is more likely a list or a login than a template of its own.
        if len(rules.templates) < _MOST_TEMPLATES and (len(pages) > 1 or len(sample.docs) <= 2):
            rules = _with_template(sample, rules, pages, scorer, round_)
    return rules


def _with_template(
    sample: SiteSample, rules: SiteRules, pages: list[int], scorer: Scorer, round_: int
) -> SiteRules:
    relations = list(scorer.knowledge.profiles)
    chosen = _assign(scorer, scorer.rank(sample, _recurring(fields_of(sample, pages)), relations), set())
    chosen = _plausible(scorer, chosen, set())
    # Any page has a heading. That is enough only for the template of most of the site's pages.
    telling = [scored.field for relation, scored in chosen.items() if not _is_heading(scorer, relation)]
    if not telling and (rules.templates or 2 * len(pages) <= len(sample.docs)):
        return rules
    votes = Counter(
        page for field in telling or [scored.field for scored in chosen.values()] for page in field.found
    )
    if not votes or (rules.templates and len(chosen) < 2):
        return rules
    signatures = [
        signature_around(
            sample,
            sample.docs[page],
            [scored.field.found[page][0].span for scored in chosen.values() if page in scored.field.found],
        )
        for page, count in votes.most_common(6)
        if 2 * count > max(votes.values())
    ]
    new = [
        _rule(sample, relation, scored, "transfer", round_, len(rules.templates))
        for relation, scored in chosen.items()
    ]
    return SiteRules(
        (*rules.rules, *new), (*rules.templates, exemplars(signatures)), rules.labels or site_labels(sample)
    )


def _further_rules(
    sample: SiteSample, rules: SiteRules, template: int, pages: list[int], scorer: Scorer, round_: int
) -> Iterator[Rule]:
    values = scorer.knowledge.values[sample.site]
    own = [rule for rule in rules.rules if rule.template == template]
    taken = {
        (page, value_key(found.text)) for page in pages for each in values[page].values() for found, _ in each
    }
    stated = {rule.relation for rule in own}
    # Seeds that leave a relation out say that it is not wanted here, or not stated.
    absent = [
        r for r in scorer.knowledge.profiles if r not in stated and all(o.origin != "seed" for o in own)
    ]
    if absent:
        ranked = scorer.rank(sample, _recurring(fields_of(sample, pages)), absent)
        for relation, scored in _plausible(scorer, _assign(scorer, ranked, taken), stated).items():
            yield _rule(sample, relation, scored, "transfer", round_, template)
    for relation in (relation for relation in scorer.knowledge.profiles if relation in stated):
        gaps = [page for page in pages if relation not in values[page]]
        if not gaps:
            continue
        known = {
            page: {value_key(f.text) for f, _ in values[page][relation]} for page in pages if page not in gaps
        }
        fields = [field for field in fields_of(sample, gaps) if not _is_taken(field, taken)]
        tried = {rule.pattern for rule in own if rule.relation == relation}
        for scored in scorer.rank(sample, fields, [relation]).get(relation, []):
            if _is_new(scored.field.pattern, tried) and _is_same_relation(sample, scored, known):
                yield _rule(sample, relation, scored, "expansion", round_, template)
                break


def _is_new(pattern: Pattern, tried: set[Pattern]) -> bool:
    """Whether a pattern is new. Reaching further from a known label is not: there lies the next field."""
    own = pattern.anchor
    anchors = [other.anchor for other in tried if other.anchor]
    further = own and any(own.label == other.label and own.skip > max(other.skip, 1) for other in anchors)
    return pattern not in tried and not further


def _is_same_relation(sample: SiteSample, scored: ScoredField, known: dict[int, set[str]]) -> bool:
    """Whether a field fits the relation. Where the value is known, its pattern must find that or nothing."""
    pattern = scored.field.pattern
    agrees = [
        keys.issuperset(value_key(value.text) for value in found)
        for page, keys in known.items()
        if (found := pattern.find(sample.docs[page]))
    ]
    if agrees.count(False) > 0.1 * len(agrees) or any(step.nth for step in pattern.path.steps):
        return False
    features = scored.features
    if features is None:
        return scored.log_odds > 0
    worded = max(features.label, features.names) >= 0.5 or features.titled > 0.5
    if len(agrees) >= 2:
        return scored.log_odds > 0 and (worded or scored.field.firm)
    return worded and scored.log_odds > _GAP_ODDS


def _assign(
    scorer: Scorer, ranked: dict[str, list[ScoredField]], taken: set[tuple[int, str]]
) -> dict[str, ScoredField]:
    """A field for each relation, surest first. Two relations share one only if their known values agree."""
    chosen: dict[str, ScoredField] = {}
    offers = [
        (relation, scored) for relation, each in ranked.items() for scored in each if scored.log_odds > 0
    ]
    for relation, scored in sorted(offers, key=lambda offer: -offer[1].log_odds):
        rivals = [other for other in chosen if not _share_values(scorer, relation, other)]
        used = taken | {
            (p, value_key(f.text)) for r in rivals for p, each in chosen[r].field.found.items() for f in each
        }
        if relation not in chosen and not _is_taken(scored.field, used):
            chosen[relation] = scored
    return {relation: chosen[relation] for relation in ranked if relation in chosen}


def _plausible(scorer: Scorer, chosen: dict[str, ScoredField], stated: set[str]) -> dict[str, ScoredField]:
    telling = {relation for relation in scorer.knowledge.profiles if not _is_heading(scorer, relation)}
    if scorer.by_network_alone or 3 * len(telling & (stated | chosen.keys())) >= len(telling):
        return chosen
    return {r: scored for r, scored in chosen.items() if r not in telling or scored.log_odds > _LONE_ODDS}


def _share_values(scorer: Scorer, one: str, other: str) -> bool:
    profiles = scorer.knowledge.profiles
    return any(first.keys == second.keys for first in profiles[one] for second in profiles[other])


def _is_taken(field: Field, taken: set[tuple[int, str]]) -> bool:
    used = [(page, value_key(found.text)) in taken for page, each in field.found.items() for found in each]
    return 2 * sum(used) > len(used)


def _is_heading(scorer: Scorer, relation: str) -> bool:
    return any(known.names_page > 0.7 for known in scorer.knowledge.profiles[relation])


def _recurring(fields: list[Field]) -> list[Field]:
    """The fields that enough pages have: most, for one known only by its place among its siblings."""

    def least(field: Field) -> float:
        return 0.7 if any(step.nth for step in field.pattern.path.steps) else 0.25

    return [
        field for field in fields if len(field.found) >= min(field.pages, max(2, least(field) * field.pages))
    ]


def _rule(
    sample: SiteSample, relation: str, scored: ScoredField, origin: Origin, round_: int, template: int
) -> Rule:
    pattern = scored.field.pattern
    support = sum(bool(pattern.find(doc)) for doc in sample.docs)
    checks = guards(pattern, scored.field.values)
    return Rule(relation, pattern, origin, round_, support, scored.confidence, template, **checks)
