"""One round on one site: rules for templates that have none yet, and for pages that the rules miss."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from melva_core.analysis.text_keys import value_key
from melva_core.extract.triples.patterns.labels import site_labels
from melva_core.extract.triples.patterns.pattern import Pattern
from melva_core.extract.triples.patterns.rules import Rule, RuleOrigin, SiteRules, guards
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.patterns.templates import (
    exemplars,
    group_by_template,
    signature_around,
    template_of,
)
from melva_core.extract.triples.transfer.choice import assign, is_taken, plausible, taken_on
from melva_core.extract.triples.transfer.expecting import carried_over
from melva_core.extract.triples.transfer.fields import fields_of, recurring
from melva_core.extract.triples.transfer.knowledge import Knowledge
from melva_core.extract.triples.transfer.ranking import Ranker, ScoredField
from melva_core.extract.triples.transfer.traits import are_listings
from melva_core.extract.triples.transfer.weights import GAP_BAR, NETWORK
from melva_core.values.words import words

_MOST_TEMPLATES = 4
_QUALIFIERS = frozenset(
    {"limit", "capacity", "load", "max", "maximum", "min", "minimum", "previous", "former"}
    | {"shipping", "delivery", "package", "packaging", "packed", "box", "gross"}
)


def expand_site(sample: SiteSample, rules: SiteRules, ranker: Ranker, round_: int) -> SiteRules:
    """The site's rules, with those that this round adds."""
    for template, pages in pages_by_template(sample, rules, ranker.knowledge).items():
        added = (
            *_absent_relations(sample, rules, template, pages, ranker, round_),
            *_further_patterns(sample, rules, template, pages, ranker, round_),
        )
        rules = replace(rules, rules=(*rules.rules, *added))
    for pages in unread_groups(sample, ranker.knowledge):
        if len(rules.templates) < _MOST_TEMPLATES and not (rules.templates and are_listings(sample, pages)):
            rules = _with_template(sample, rules, pages, ranker, round_)
    return rules


def pages_by_template(sample: SiteSample, rules: SiteRules, knowledge: Knowledge) -> dict[int, list[int]]:
    by_template: dict[int, list[int]] = {}
    for page, found in enumerate(knowledge.values[sample.site]):
        used = [rules.rules[each[0][1]].template for each in found.values()]
        template = used[0] if used else template_of(sample.docs[page], rules.templates)
        if template is not None and (used or not are_listings(sample, [page])):
            by_template.setdefault(template, []).append(page)
    return by_template


def unread_groups(sample: SiteSample, knowledge: Knowledge) -> list[list[int]]:
    """The pages that give nothing, by template, the commonest first."""
    unread = [page for page, found in enumerate(knowledge.values[sample.site]) if not found]
    return [
        pages
        for pages in group_by_template(sample, unread)[:_MOST_TEMPLATES]
        # A lone page among many is more likely a login than a template of its own.
        if len(pages) > 1 or len(sample.docs) <= 2
    ]


def seeded_relations(rules: SiteRules) -> set[str]:
    return {rule.relation for rule in rules.rules if rule.round == 0}


def describes_site(seeded: set[str], knowledge: Knowledge) -> bool:
    """Whether a site's seeds say all that is wanted of it, rather than mend what other sites' seeds give.

    They do if they name its pages or, on a topic with no such relation, have most of the relations.
    """
    if naming := set(filter(knowledge.names_page, knowledge.fields)):
        return naming <= seeded
    return 2 * len(seeded) > len(knowledge.fields)


def wanted_relations(rules: SiteRules, knowledge: Knowledge) -> list[str]:
    seeded = seeded_relations(rules)
    is_closed = describes_site(seeded, knowledge)
    return [relation for relation in knowledge.fields if relation in seeded or not is_closed]


def _with_template(
    sample: SiteSample, rules: SiteRules, pages: list[int], ranker: Ranker, round_: int
) -> SiteRules:
    knowledge, seeded = ranker.knowledge, seeded_relations(rules)
    ranked = ranker.rank(sample, recurring(fields_of(sample, pages)), wanted_relations(rules, knowledge))

    def is_enough(chosen: dict[str, ScoredField]) -> bool:
        if chosen and are_listings(sample, pages):
            # So may seem a job's page with a long list of other jobs, but that states most relations once.
            return sum(not scored.field.has_several for scored in chosen.values()) > max(len(ranked) / 2, 1)
        if not rules.templates:
            # Any page has a heading. That is enough only for the template of most of the site's pages.
            return bool(chosen) and (
                2 * len(pages) > len(sample.docs) or not all(map(knowledge.names_page, chosen))
            )
        # A variant states most of what the seed pages do. Another kind of page shares a heading and a date.
        return len(chosen) >= 2 and (not seeded or 2 * len(seeded & chosen.keys()) > len(seeded))

    if not is_enough(assign(ranked, set(), -NETWORK)):
        return rules
    settled = {relation: ranker.settled(sample, relation, each, 0) for relation, each in ranked.items()}
    chosen = plausible(ranker, assign(settled, set()), set(), list(ranked))
    if not is_enough(chosen):
        return rules
    telling = [scored.field for relation, scored in chosen.items() if not knowledge.names_page(relation)]
    votes = Counter(
        page for field in telling or [scored.field for scored in chosen.values()] for page in field.found
    )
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
        _transferred(sample, rules, knowledge, relation, scored, round_, len(rules.templates))
        for relation, scored in chosen.items()
    ]
    return SiteRules(
        (*rules.rules, *new), (*rules.templates, exemplars(signatures)), rules.labels or site_labels(sample)
    )


def _absent_relations(
    sample: SiteSample, rules: SiteRules, template: int, pages: list[int], ranker: Ranker, round_: int
) -> Iterator[Rule]:
    knowledge = ranker.knowledge
    stated = {rule.relation for rule in rules.rules if rule.template == template}
    wanted = wanted_relations(rules, knowledge)
    # A seeded relation that a variant was found to lack is not asked for twice.
    if absent := [relation for relation in wanted if relation not in stated | seeded_relations(rules)]:
        ranked = ranker.rank(sample, recurring(fields_of(sample, pages)), absent)
        chosen = assign(ranked, taken_on(knowledge.values[sample.site], pages))
        for relation, scored in plausible(ranker, chosen, stated, wanted).items():
            yield _transferred(sample, rules, knowledge, relation, scored, round_, template)


def _further_patterns(
    sample: SiteSample, rules: SiteRules, template: int, pages: list[int], ranker: Ranker, round_: int
) -> Iterator[Rule]:
    values = ranker.knowledge.values[sample.site]
    taken = taken_on(values, pages)
    for relation in ranker.knowledge.fields:
        tried = {
            rule.pattern for rule in rules.rules if (rule.template, rule.relation) == (template, relation)
        }
        gaps = [page for page in pages if relation not in values[page]]
        if not (tried and gaps):
            continue
        known = {
            page: {value_key(f.text) for f, _ in values[page][relation]} for page in pages if page not in gaps
        }
        fields = [field for field in fields_of(sample, gaps) if not is_taken(field, taken)]
        by_bar: dict[float, list[ScoredField]] = {}
        for scored in ranker.rank(sample, fields, [relation]).get(relation, []):
            pattern = scored.field.pattern
            is_open = _is_new(pattern, tried) and not _narrows(pattern, tried)
            if is_open and (bar := _bar(sample, scored, known)) is not None:
                by_bar.setdefault(bar, []).append(scored)
        passed = (
            each for bar in sorted(by_bar) for each in ranker.settled(sample, relation, by_bar[bar], bar)
        )
        if best := next(passed, None):
            yield rule_of(sample, relation, best, "expansion", round_, template)


def _is_new(pattern: Pattern, tried: set[Pattern]) -> bool:
    """Whether a pattern is new. Reaching further from a known label is not: there lies the next field."""
    own = pattern.anchor
    anchors = [other.anchor for other in tried if other.anchor]
    further = own and any(own.label == other.label and own.skip > max(other.skip, 1) for other in anchors)
    return pattern not in tried and not further


def _narrows(pattern: Pattern, tried: set[Pattern]) -> bool:
    """Whether its label is a known one with a word that makes it another thing, as in "Weight limit"."""
    own, labels = set(words(pattern.label)), (set(words(other.label)) for other in tried)
    return any(set() < known < own and (own - known) & _QUALIFIERS for known in labels)


def _bar(sample: SiteSample, scored: ScoredField, known: dict[int, set[str]]) -> float | None:
    """What a further field must score, or None. Where the value is known, it must find that or nothing."""
    pattern = scored.field.pattern
    agrees = [
        keys.issuperset(value_key(value.text) for value in found)
        for page, keys in known.items()
        if (found := pattern.find(sample.docs[page]))
    ]
    if agrees.count(False) > 0.1 * len(agrees) or any(step.nth for step in pattern.path.steps):
        return None
    if scored.features is None or (len(agrees) >= 2 and (scored.is_worded or scored.field.firm)):
        return 0.0
    return GAP_BAR if scored.is_worded else None


def _transferred(
    sample: SiteSample,
    rules: SiteRules,
    knowledge: Knowledge,
    relation: str,
    scored: ScoredField,
    round_: int,
    template: int,
) -> Rule:
    """A rule that is held to the site's own seeds or, if it has none of this relation, to other sites'."""
    rule = rule_of(sample, relation, scored, "transfer", round_, template)
    if relation in seeded_relations(rules) or not (known := knowledge.expected.get(relation)):
        return rule
    return replace(rule, expectation=carried_over(known, sample, scored.field))


def rule_of(
    sample: SiteSample, relation: str, scored: ScoredField, origin: RuleOrigin, round_: int, template: int
) -> Rule:
    pattern = scored.field.pattern
    support = sum(bool(pattern.find(doc)) for doc in sample.docs)
    checks = guards(pattern, scored.field.values)
    return Rule(relation, pattern, origin, round_, support, scored.confidence, template, **checks)
