"""Adds the discovered relations to each site's rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from melva_core.extract.triples.discovery.facts import facts_of
from melva_core.extract.triples.discovery.merging import Wording, common_names
from melva_core.extract.triples.discovery.pairs import PairsByPage
from melva_core.extract.triples.discovery.patterns import fields_for
from melva_core.extract.triples.extraction import Values, page_values
from melva_core.extract.triples.patterns.labels import site_labels
from melva_core.extract.triples.patterns.pattern import Found
from melva_core.extract.triples.patterns.rules import Rule, SiteRules, TemplateSignature
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.patterns.spans import Span
from melva_core.extract.triples.patterns.templates import (
    exemplars,
    group_by_template,
    signature_around,
    template_of,
)
from melva_core.extract.triples.text_keys import label_key, value_key

if TYPE_CHECKING:
    from melva_core.extract.triples.siamese.network import Network

_MOST_PAGE_GROUPS = 4
_SIGNATURE_PAGES = 6


def discover(
    samples: Sequence[SiteSample], rules: dict[str, SiteRules], model: "Network | None", round_: int
) -> dict[str, SiteRules]:
    """Each site's rules with the discovered ones added. Those that were there keep their indices."""
    before, wordings = {}, {}
    for sample in samples:
        own = rules.get(sample.site, SiteRules())
        known = [page_values(doc, own) for doc in sample.docs]
        facts, more_links = facts_of(sample)
        values = {label_key(found.text) for page in known for each in page.values() for found, _ in each}
        labels = own.labels | ((site_labels(sample) | more_links) - values)
        before[sample.site] = replace(own, labels=labels)
        wordings[sample.site] = list(_wordings(sample, facts, labels, known))
    names = common_names([each for site in wordings.values() for each in site], model)
    return rules | {
        sample.site: _extended(sample, before[sample.site], wordings[sample.site], names, round_)
        for sample in samples
    }


def _wordings(
    sample: SiteSample, facts: dict[str, PairsByPage], labels: frozenset[str], known: list[Values]
) -> Iterator[Wording]:
    for label, by_page in facts.items():
        fields = fields_for(sample, label, by_page, labels)
        taken = [
            any(_is_taken(found, known[page]) for found in each)
            for field in fields
            for page, each in field.found.items()
        ]
        if 2 * sum(taken) < len(taken):
            spellings = Counter(pairs[0].name for pairs in by_page.values())
            yield Wording(sample, spellings.most_common(1)[0][0], fields)


def _is_taken(found: Found, known: Values) -> bool:
    """Whether a known value has the same place, or the same text if that is too long to be chance."""
    key, span = value_key(found.text), found.span
    return any(
        (other.span.is_text and other.span.start < span.end and span.start < other.span.end)
        or (len(key) > 3 and key == value_key(other.text))
        for each in known.values()
        for other, _ in each
    )


def _extended(
    sample: SiteSample, rules: SiteRules, wordings: list[Wording], names: dict[Wording, str], round_: int
) -> SiteRules:
    # Under a seeded relation's name, a discovered value would pass for one of its own.
    seeded = {label_key(rule.relation) for rule in rules.rules}
    wordings = [each for each in wordings if label_key(names[each]) not in seeded]
    if not wordings:
        return rules
    templates = rules.templates + _new_template(sample, rules, wordings)
    page_templates = [template_of(doc, templates) for doc in sample.docs]
    new = [
        Rule(
            names[each],
            field.pattern,
            "discovery",
            round_ + tier,
            len(field.found),
            round((len(field.found) + 1) / (len(field.found) + 2), 3),  # Laplace's rule of succession.
            template,
        )
        for each in wordings
        for tier, field in enumerate(each.fields)
        for template in range(len(templates))
        if any(page_templates[page] == template for page in field.found)
    ]
    return replace(rules, rules=(*rules.rules, *new), templates=templates)


def _new_template(
    sample: SiteSample, rules: SiteRules, wordings: list[Wording]
) -> tuple[tuple[TemplateSignature, ...], ...]:
    """One template for all the pages that have none, unless it would draw others away from their rules."""
    spans: dict[int, list[Span]] = {}
    for field in (field for each in wordings for field in each.fields):
        for page, found in field.found.items():
            spans.setdefault(page, []).append(found[0].span)
    read = [doc for doc in sample.docs if page_values(doc, rules)]
    # A page with a stray fact or two, where others have many, is a list that quotes them.
    usual = sorted(map(len, spans.values()))[len(spans) // 2]
    unmatched = [
        page
        for page in sorted(spans)
        if 3 * len(spans[page]) > usual and template_of(sample.docs[page], rules.templates) is None
    ]
    template = tuple(
        signature
        for pages in group_by_template(sample, unmatched)[:_MOST_PAGE_GROUPS]
        for signature in exemplars(
            [signature_around(sample, sample.docs[page], spans[page]) for page in pages[:_SIGNATURE_PAGES]]
        )
    )
    if not template or any(
        template_of(doc, (*rules.templates, template)) == len(rules.templates) for doc in read
    ):
        return ()
    return (template,)
