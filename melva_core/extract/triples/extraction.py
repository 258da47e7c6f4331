"""Applies a site's patterns to a page. No model is loaded."""

from collections import defaultdict

from melva_core.document.text_index import TextIndex
from melva_core.document.urls import resolve, without_session
from melva_core.extract.records import RecordSet, Row, Value
from melva_core.extract.triples.patterns.pattern import Found
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.patterns.spans import Span, xpath_of
from melva_core.extract.triples.patterns.templates import template_of
from melva_core.extract.triples.seeds_file import page_key
from melva_core.extract.triples.subject import main_heading
from melva_core.extract.triples.text_keys import value_key

Values = dict[str, list[tuple[Found, int]]]  # By relation, each with the index of its rule.


def entity_of(doc: TextIndex, values: Values, rules: SiteRules) -> tuple[RecordSet, ...]:
    """A page's values as a record set of one row, under its subject. With no value there is no set."""
    if not values:
        return ()
    named = values.get(rules.subject or "")
    subject = named[0][0].text if named else main_heading(doc, rules.boilerplate)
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
    """The values that the patterns of the page's template find."""
    template = template_of(doc, rules.templates)
    if template is not None:
        values = _apply(doc, rules, template)
        own = [rule for rule in rules.rules if rule.template == template]
        asked = [rule for rule in own if rule.origin != "discovery"] or own
        labelled = {rule.relation for rule in asked if rule.pattern.anchor}
        # A page with none of the template's labels only shares its frame.
        return values if len(labelled) < 2 or labelled & values.keys() else {}
    # Unfamiliar markup is outweighed by several of a template's labels, each with its one value.
    for number in range(len(rules.templates)):
        values = _apply(doc, rules, number)
        sure = [each for each in values.values() if len(each) == 1 and rules.rules[each[0][1]].pattern.anchor]
        if len(sure) >= 2:
            return values
    return {}


def _apply(doc: TextIndex, rules: SiteRules, template: int) -> Values:
    tiers: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for at, rule in enumerate(rules.rules):
        if rule.template == template and (rule.page is None or rule.page == page_key(doc.url)):
            tiers[rule.relation][-1 if rule.page else rule.round].append(at)
    values: Values = {}
    for relation, by_round in tiers.items():
        for _, tier in sorted(by_round.items()):
            distinct: dict[str, tuple[Found, int]] = {}
            for at in tier:
                for found in rules.rules[at].find(doc, rules.labels):
                    distinct.setdefault(value_key(found.text), (found, at))
            if distinct:
                values[relation] = sorted(distinct.values(), key=lambda pair: pair[0].span.start)
                break
    return values
