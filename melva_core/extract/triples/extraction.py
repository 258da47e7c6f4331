"""Applies a site's patterns to a page. No model is loaded."""

from collections import defaultdict

from melva_core.analysis.spans import JSON, SCRIPT, Found, Span, xpath_of
from melva_core.analysis.teasers import is_listing
from melva_core.analysis.text_keys import value_key
from melva_core.analysis.title import subject_of
from melva_core.document.text_index import TextIndex
from melva_core.document.urls import resolve, without_session
from melva_core.extract.records import RecordSet, Row, Value
from melva_core.extract.triples.patterns.expectation import Expectation
from melva_core.extract.triples.patterns.rules import Rule, SiteRules
from melva_core.extract.triples.patterns.templates import template_of
from melva_core.extract.triples.seeds_file import page_key

Values = dict[str, list[tuple[Found, int]]]  # By relation, each with the index of its rule.


def entity_of(doc: TextIndex, values: Values, rules: SiteRules) -> tuple[RecordSet, ...]:
    """A page's values as a record set of one row, under its subject. With no value there is no set."""
    if not values:
        return ()
    named = values.get(rules.subject or "")
    subject = named[0][0].text if named else subject_of(doc, rules.boilerplate)
    row = tuple(
        Value(
            relation,
            text,
            _links(doc, span),
            xpath=xpath_of(doc, span),
            confidence=rules.rules[at].confidence,
            round=rules.rules[at].round,
            pattern_index=at,
        )
        for relation, each in values.items()
        for (text, span), at in each
    )
    return (RecordSet(0, "entity", (Row(row, subject, key=doc.url),)),)


def _links(doc: TextIndex, span: Span) -> tuple[str, ...]:
    """The addresses that a value's text links to."""
    holders = {text.node for text in doc.text_nodes[span.start : span.end]} if span.is_text else set()
    around = (doc.nodes[index] for index in sorted({n for holder in holders for n in doc.ancestors(holder)}))
    return tuple(
        without_session(resolve(doc.base, a.attributes["href"]))
        for a in around
        if a.tag == "a" and "href" in a.attributes
    )


def page_values(doc: TextIndex, rules: SiteRules) -> Values:
    """The values that the patterns of the page's template find. A listing has none."""
    values = _by_template(doc, rules)
    return {} if values and _may_be_listing(doc, values, rules) and is_listing(doc) else values


def _by_template(doc: TextIndex, rules: SiteRules) -> Values:
    template = template_of(doc, rules.templates)
    if template is not None:
        values = _apply(doc, rules, template)
        labels = {
            rule.relation: rule.pattern.anchor for rule in _asked(rules, template) if rule.pattern.anchor
        }
        # A page with none of the template's labels only shares its frame. Relations may share a label.
        return values if len(set(labels.values())) < 2 or labels.keys() & values.keys() else {}
    # Unfamiliar markup is outweighed by several of a template's labels, each with its one value.
    for number in range(len(rules.templates)):
        values = _apply(doc, rules, number)
        sure = {rules.rules[each[0][1]].pattern.anchor for each in values.values() if len(each) == 1}
        if len(sure - {None}) >= 2:
            return values
    return {}


def _asked(rules: SiteRules, template: int) -> list[Rule]:
    own = [rule for rule in rules.rules if rule.template == template]
    return [rule for rule in own if rule.origin != "discovery"] or own


def _may_be_listing(doc: TextIndex, values: Values, rules: SiteRules) -> bool:
    """Whether the page lacks most relations, but for those that any page has: a heading, a meta tag."""
    if not any(rule.expectation and rule.expectation.no_listings for rule in rules.rules):
        return False
    firsts = {relation: each[0] for relation, each in values.items()}
    asked = {rule.relation for rule in _asked(rules, rules.rules[next(iter(firsts.values()))[1]].template)}
    general = {
        relation
        for relation, ((_, span), _) in firsts.items()
        if span.kind not in (JSON, SCRIPT) and not doc.tags(span.node).isdisjoint(("h1", "head"))
    }
    return 2 * len(asked & values.keys() - general) <= len(asked - general)


def _apply(doc: TextIndex, rules: SiteRules, template: int) -> Values:
    tiers: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for at, rule in enumerate(rules.rules):
        if rule.template == template and (rule.page is None or rule.page == page_key(doc.url)):
            tiers[rule.relation][-1 if rule.page else rule.round].append(at)
    values: Values = {}
    expectations = rules.expectations
    for relation, by_round in tiers.items():
        for _, tier in sorted(by_round.items()):
            if found := _apply_tier(doc, rules, tier, expectations.get(relation)):
                values[relation] = found
                break
    return values


def _apply_tier(
    doc: TextIndex, rules: SiteRules, tier: list[int], expected: Expectation | None
) -> list[tuple[Found, int]]:
    distinct: dict[str, tuple[Found, int]] = {}
    plain = {rules.rules[at].pattern for at in tier}
    for at in tier:
        rule = rules.rules[at]
        own = rule.expectation or expected
        found = rule.find(doc, rules.labels, own)
        if own and len(found) > 1 and not own.allows_several(doc, rule.relation, rule.pattern, found):
            found = [own.likeliest(doc, found)]
        if (
            rule.pattern.delimiters and rule.pattern._replace(delimiters=None) in plain
        ):  # It trims that one's values.
            trimmed = {each.span for each in found}
            distinct = {key: pair for key, pair in distinct.items() if pair[0].span not in trimmed}
        for each in found:
            distinct.setdefault(value_key(each.text), (each, at))
        if found and own and own.single:
            break
    return sorted(distinct.values(), key=lambda pair: pair[0].span.start)
