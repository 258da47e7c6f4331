"""Adds the discovered relations to each site's rules, with the patterns that find their values."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from melva_core.analysis.anchors import Anchor
from melva_core.analysis.pairs import Pair, PairsByPage, pairs_of
from melva_core.analysis.spans import ELEMENT, TEXT, Found, Span
from melva_core.analysis.text_keys import label_key, value_key
from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.discovery.facts import facts_of
from melva_core.extract.triples.discovery.merging import Wording, common_names
from melva_core.extract.triples.extraction import Values, page_values
from melva_core.extract.triples.patterns.labels import anchor_for, site_labels
from melva_core.extract.triples.patterns.paths import Step, TagPath
from melva_core.extract.triples.patterns.pattern import Delimiters, Pattern
from melva_core.extract.triples.patterns.rules import Rule, SiteRules, TemplateSignature
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.patterns.templates import (
    exemplars,
    group_by_template,
    signature_around,
    template_of,
)
from melva_core.extract.triples.transfer.fields import SiteField

_MOST_PAGE_GROUPS = 4
_SIGNATURE_PAGES = 6
_CANDIDATES = 16
_MOST_PATTERNS = 3


def discover(samples: Sequence[SiteSample], rules: dict[str, SiteRules], round_: int) -> dict[str, SiteRules]:
    """Each site's rules with the discovered ones added. Those that were there keep their indices."""
    before, wordings = {}, {}
    for sample in samples:
        own = rules.get(sample.site, SiteRules())
        known = [page_values(doc, own) for doc in sample.docs]
        facts, more_links = facts_of(sample)
        values = {label_key(found.text) for page in known for each in page.values() for found, _ in each}
        labels = own.labels | ((site_labels(sample) | more_links) - values)
        before[sample.site] = replace(own, labels=labels, surveyed=frozenset(facts))
        wordings[sample.site] = list(_wordings(sample, facts, labels, known))
    names = common_names([each for site in wordings.values() for each in site])
    return rules | {
        sample.site: _extended(sample, before[sample.site], wordings[sample.site], names, round_)
        for sample in samples
    }


def may_gain(sample: SiteSample, rules: SiteRules) -> bool:
    """Whether these pages have anything like a label that is new to the rules."""
    return any(pair.key not in rules.surveyed for doc in sample.docs for pair in pairs_of(doc))


def with_labels(sample: SiteSample, rules: SiteRules, is_wanted: Callable[[str, int], bool]) -> SiteRules:
    """The rules, and more for each label that is wanted, given its key and on how many pages it stands.

    The old rules go on finding what they did.
    """
    new = {key: pages for key, pages in facts_of(sample)[0].items() if is_wanted(key, len(pages))}
    if not new:
        return rules
    known = [page_values(doc, rules) for doc in sample.docs]
    values = {label_key(found.text) for page in known for each in page.values() for found, _ in each}
    labels = rules.labels | ((site_labels(sample) & new.keys()) - values)
    wordings = list(_wordings(sample, new, labels, known))
    round_ = max((rule.round for rule in rules.rules), default=0) + 1
    rules = replace(rules, labels=labels, surveyed=rules.surveyed.union(new))
    return _extended(sample, rules, wordings, {each: each.name for each in wordings}, round_)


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
    seeded = {label_key(rule.relation) for rule in rules.rules if rule.origin != "discovery"}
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


def fields_for(
    sample: SiteSample, label: str, by_page: PairsByPage, barred: frozenset[str]
) -> list[SiteField]:
    """A label's fields. The first explains most pages, and each further one some that are left."""
    wanted = {
        page: {value_key(value.text) for each in pairs for value in each.values}
        for page, pairs in by_page.items()
    }
    proposed = Counter(
        pattern
        for page, pairs in by_page.items()
        for pattern in _proposals(sample, sample.docs[page], pairs[0])
    )
    finds = {pattern: _finds(sample, pattern, barred) for pattern, _ in proposed.most_common(_CANDIDATES)}
    served: set[int] = set()

    def score(pattern: Pattern) -> float:
        total = 0.0
        for page in finds[pattern].keys() - served:
            keys, right = {value_key(found.text) for found in finds[pattern][page]}, wanted.get(page, set())
            total += len(keys & right) / len(keys | right) - len(keys - right) / len(keys)
        return total

    fields: list[SiteField] = []
    while len(fields) < _MOST_PATTERNS and score(best := max(finds, key=score)) > 0:
        found = {page: each for page, each in finds[best].items() if page not in served}
        fields.append(SiteField(best, label, True, found, len(sample.docs)))
        served.update(found)
    return fields


def _finds(sample: SiteSample, pattern: Pattern, barred: frozenset[str]) -> dict[int, list[Found]]:
    each = (
        [found for found in pattern.find(doc) if label_key(found.text) not in barred] for doc in sample.docs
    )
    return {page: found for page, found in enumerate(each) if found}


def _proposals(sample: SiteSample, doc: TextIndex, pair: Pair) -> Iterator[Pattern]:
    """Patterns that would find a pair's values, the most general first."""
    span = pair.values[0].span
    paths = _paths(sample, doc, span.node)
    if pair.how == "inline":
        label = Delimiters(doc.text_nodes[pair.text_node].text.removesuffix(pair.values[0].text))
        yield from (Pattern(TEXT, path, delimiters=label) for path in paths[1:])
        return
    if pair.how == "column":
        patterns = [Pattern(ELEMENT, path, Anchor("column", pair.key)) for path in (TagPath(), *paths[1:])]
    else:
        anchor = anchor_for(doc, "before" if pair.how == "before" else "after", pair.text_node, span)
        if pair.is_list:
            under = anchor._replace(how="under", skip=0)
            yield from (Pattern(span.kind, path, under) for path in paths)
        delimiters = Delimiters(right=pair.ending, from_end=True) if pair.ending else None
        patterns = [
            Pattern(span.kind, path, anchor, delimiters=delimiters) for path in (TagPath(), paths[-1])
        ]
    yield from patterns
    yield patterns[-1]._replace(first=True)


def _paths(sample: SiteSample, doc: TextIndex, node: int) -> list[TagPath]:
    """Paths to an element, from the bare tag to the named steps above it."""
    nodes = [doc.nodes[index] for index in doc.ancestors(node)[:8]]
    named = [Step(each.tag, sample.stable_names(each)) for each in nodes]
    bare = [Step(each.tag) for each in nodes]
    within = next((step.names[0] for step in named[2:] if step.names), "")
    return [TagPath((bare[0],)), TagPath(tuple(bare[:2]), within), TagPath(tuple(named[:2]), within)]
