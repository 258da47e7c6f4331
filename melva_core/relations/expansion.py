"""One round on one site: rules for templates that have none yet, and for pages that the rules miss."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from melva_core.relations.fields import Field, fields_of
from melva_core.relations.judging import Judge, Verdict
from melva_core.relations.labels import site_labels
from melva_core.relations.pattern import Pattern
from melva_core.relations.rules import Origin, Rule, SiteRules, guards
from melva_core.relations.survey import Survey
from melva_core.relations.templates import exemplars, families, marks_around, template_of
from melva_core.relations.wording import value_key

_MOST_TEMPLATES = 4
# Log-odds that a further pattern needs. It is only asked where the field may simply be missing.
_GAP_ODDS = 2.0
# Log-odds that a relation needs when most others are not found: the site may be about something else.
_LONE_ODDS = 3.5


def expand_site(survey: Survey, rules: SiteRules, judge: Judge, round_: int) -> SiteRules:
    values = judge.knowledge.values[survey.site]
    by_template: dict[int, list[int]] = {}
    for page, found in enumerate(values):
        used = [rules.rules[each[0][1]].template for each in found.values()]
        template = used[0] if used else template_of(survey.views[page], rules.templates)
        if template is not None:
            by_template.setdefault(template, []).append(page)
    for template, pages in by_template.items():
        rules = replace(
            rules, rules=(*rules.rules, *_further_rules(survey, rules, template, pages, judge, round_))
        )
    unread = [page for page, found in enumerate(values) if not found]
    for pages in families(survey, unread)[:_MOST_TEMPLATES]:
        # A lone page among many is more likely a list or a login than a template of its own.
        if len(rules.templates) < _MOST_TEMPLATES and (len(pages) > 1 or len(survey.views) <= 2):
            rules = _with_template(survey, rules, pages, judge, round_)
    return rules


def _with_template(
    survey: Survey, rules: SiteRules, pages: list[int], judge: Judge, round_: int
) -> SiteRules:
    relations = list(judge.knowledge.portraits)
    chosen = _assign(judge, judge.rank(survey, _recurring(fields_of(survey, pages)), relations), set())
    chosen = _plausible(judge, chosen, set())
    # Any page has a heading. That is enough only for the template of most of the site's pages.
    telling = [v.field for relation, v in chosen.items() if not _is_heading(judge, relation)]
    if not telling and (rules.templates or 2 * len(pages) <= len(survey.views)):
        return rules
    votes = Counter(page for field in telling or [v.field for v in chosen.values()] for page in field.found)
    if not votes or (rules.templates and len(chosen) < 2):
        return rules
    marked = [
        marks_around(
            survey,
            survey.views[page],
            [v.field.found[page][0].spot for v in chosen.values() if page in v.field.found],
        )
        for page, count in votes.most_common(6)
        if 2 * count > max(votes.values())
    ]
    new = [
        _rule(survey, relation, v, "transfer", round_, len(rules.templates)) for relation, v in chosen.items()
    ]
    return SiteRules(
        (*rules.rules, *new), (*rules.templates, exemplars(marked)), rules.labels or site_labels(survey)
    )


def _further_rules(
    survey: Survey, rules: SiteRules, template: int, pages: list[int], judge: Judge, round_: int
) -> Iterator[Rule]:
    values = judge.knowledge.values[survey.site]
    own = [rule for rule in rules.rules if rule.template == template]
    taken = {
        (page, value_key(found.text)) for page in pages for each in values[page].values() for found, _ in each
    }
    stated = {rule.relation for rule in own}
    # Seeds that leave a relation out say that it is not wanted here, or not stated.
    absent = [
        r for r in judge.knowledge.portraits if r not in stated and all(o.origin != "seed" for o in own)
    ]
    if absent:
        ranked = judge.rank(survey, _recurring(fields_of(survey, pages)), absent)
        for relation, verdict in _plausible(judge, _assign(judge, ranked, taken), stated).items():
            yield _rule(survey, relation, verdict, "transfer", round_, template)
    for relation in (relation for relation in judge.knowledge.portraits if relation in stated):
        gaps = [page for page in pages if relation not in values[page]]
        if not gaps:
            continue
        known = {
            page: {value_key(f.text) for f, _ in values[page][relation]} for page in pages if page not in gaps
        }
        fields = [field for field in fields_of(survey, gaps) if not _is_taken(field, taken)]
        tried = {rule.pattern for rule in own if rule.relation == relation}
        for verdict in judge.rank(survey, fields, [relation]).get(relation, []):
            if _is_new(verdict.field.pattern, tried) and _is_same_relation(survey, verdict, known):
                yield _rule(survey, relation, verdict, "expansion", round_, template)
                break


def _is_new(pattern: Pattern, tried: set[Pattern]) -> bool:
    """Reaching further from a known label is not: past an empty field lies the next one."""
    own = pattern.anchor
    anchors = [other.anchor for other in tried if other.anchor]
    further = own and any(own.label == other.label and own.skip > max(other.skip, 1) for other in anchors)
    return pattern not in tried and not further


def _is_same_relation(survey: Survey, verdict: Verdict, known: dict[int, set[str]]) -> bool:
    """Where the value is known, the new pattern must find it or nothing. A neighbouring field fails this."""
    pattern = verdict.field.pattern
    agrees = [
        keys.issuperset(value_key(value.text) for value in found)
        for page, keys in known.items()
        if (found := pattern.find(survey.views[page]))
    ]
    if agrees.count(False) > 0.1 * len(agrees) or any(step.nth for step in pattern.path.steps):
        return False
    evidence = verdict.evidence
    if evidence is None:
        return verdict.log_odds > 0
    worded = max(evidence.label, evidence.names) >= 0.5 or evidence.titled > 0.5
    if len(agrees) >= 2:
        return verdict.log_odds > 0 and (worded or verdict.field.firm)
    return worded and verdict.log_odds > _GAP_ODDS


def _assign(
    judge: Judge, ranked: dict[str, list[Verdict]], taken: set[tuple[int, str]]
) -> dict[str, Verdict]:
    """The surest pairs first. A field serves two relations only if it does so where they are known."""
    chosen: dict[str, Verdict] = {}
    offers = [
        (relation, verdict) for relation, each in ranked.items() for verdict in each if verdict.log_odds > 0
    ]
    for relation, verdict in sorted(offers, key=lambda offer: -offer[1].log_odds):
        rivals = [other for other in chosen if not _share_values(judge, relation, other)]
        used = taken | {
            (p, value_key(f.text)) for r in rivals for p, each in chosen[r].field.found.items() for f in each
        }
        if relation not in chosen and not _is_taken(verdict.field, used):
            chosen[relation] = verdict
    return {relation: chosen[relation] for relation in ranked if relation in chosen}


def _plausible(judge: Judge, chosen: dict[str, Verdict], stated: set[str]) -> dict[str, Verdict]:
    telling = {relation for relation in judge.knowledge.portraits if not _is_heading(judge, relation)}
    if judge.by_network_alone or 3 * len(telling & (stated | chosen.keys())) >= len(telling):
        return chosen
    return {r: verdict for r, verdict in chosen.items() if r not in telling or verdict.log_odds > _LONE_ODDS}


def _share_values(judge: Judge, one: str, other: str) -> bool:
    portraits = judge.knowledge.portraits
    return any(first.keys == second.keys for first in portraits[one] for second in portraits[other])


def _is_taken(field: Field, taken: set[tuple[int, str]]) -> bool:
    used = [(page, value_key(found.text)) in taken for page, each in field.found.items() for found in each]
    return 2 * sum(used) > len(used)


def _is_heading(judge: Judge, relation: str) -> bool:
    return any(known.names_page > 0.7 for known in judge.knowledge.portraits[relation])


def _recurring(fields: list[Field]) -> list[Field]:
    """A field known only by its place among its siblings must be there on most pages."""

    def least(field: Field) -> float:
        return 0.7 if any(step.nth for step in field.pattern.path.steps) else 0.25

    return [
        field for field in fields if len(field.found) >= min(field.pages, max(2, least(field) * field.pages))
    ]


def _rule(
    survey: Survey, relation: str, verdict: Verdict, origin: Origin, round_: int, template: int
) -> Rule:
    pattern = verdict.field.pattern
    support = sum(bool(pattern.find(view)) for view in survey.views)
    checks = guards(pattern, verdict.field.values)
    return Rule(relation, pattern, origin, round_, support, verdict.confidence, template, **checks)
