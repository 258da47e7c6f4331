"""Applies a site's rules to a page. No model is loaded."""

from collections import defaultdict

from melva_core.page.model import Page
from melva_core.relations.model import Triple
from melva_core.relations.pattern import Found
from melva_core.relations.rules import SiteRules
from melva_core.relations.seeds_file import page_key
from melva_core.relations.spots import xpath_of
from melva_core.relations.subject import main_heading
from melva_core.relations.templates import template_of
from melva_core.relations.view import View, view_of
from melva_core.relations.wording import value_key

Values = dict[str, list[tuple[Found, int]]]  # By relation, each with the index of its rule.


def extract(page: Page, rules: SiteRules) -> list[tuple[Triple, int]]:
    """Each triple with the index of the rule that found it. Raises `PageError`."""
    if not rules.rules:
        return []
    view = view_of(page)
    values = page_values(view, rules)
    if not values:
        return []
    named = values.get(rules.subject or "")
    subject = named[0][0].text if named else main_heading(view, rules.boilerplate)
    return [
        (
            Triple(
                page.url,
                subject,
                relation,
                found.text,
                rules.rules[at].confidence,
                xpath_of(view, found.spot),
            ),
            at,
        )
        for relation, each in values.items()
        for found, at in each
    ]


def page_values(view: View, rules: SiteRules) -> Values:
    template = template_of(view, rules.templates)
    if template is not None:
        values = _apply(view, rules, template)
        own = [rule for rule in rules.rules if rule.template == template]
        asked = [rule for rule in own if rule.origin != "discovery"] or own
        labelled = {rule.relation for rule in asked if rule.pattern.anchor}
        # A page with none of the template's labels only shares its frame.
        return values if len(labelled) < 2 or labelled & values.keys() else {}
    # Unfamiliar markup is outweighed by several of a template's labels, each with its one value.
    for number in range(len(rules.templates)):
        values = _apply(view, rules, number)
        sure = [each for each in values.values() if len(each) == 1 and rules.rules[each[0][1]].pattern.anchor]
        if len(sure) >= 2:
            return values
    return {}


def _apply(view: View, rules: SiteRules, template: int) -> Values:
    tiers: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for at, rule in enumerate(rules.rules):
        if rule.template == template and (rule.page is None or rule.page == page_key(view.url)):
            tiers[rule.relation][-1 if rule.page else rule.round].append(at)
    values: Values = {}
    for relation, by_round in tiers.items():
        for _, tier in sorted(by_round.items()):
            distinct: dict[str, tuple[Found, int]] = {}
            for at in tier:
                for found in rules.rules[at].find(view, rules.labels):
                    distinct.setdefault(value_key(found.text), (found, at))
            if distinct:
                values[relation] = sorted(distinct.values(), key=lambda pair: pair[0].spot.start)
                break
    return values
