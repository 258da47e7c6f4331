"""What the accepted patterns show each relation to be like."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from melva_core.analysis.spans import Found
from melva_core.extract.triples.extraction import Values, page_values
from melva_core.extract.triples.model import Instance
from melva_core.extract.triples.patterns.expectation import Expectation
from melva_core.extract.triples.patterns.labels import label_of
from melva_core.extract.triples.patterns.pattern import Pattern
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.siamese.instances import instance_of
from melva_core.extract.triples.transfer.fields import SiteField
from melva_core.extract.triples.transfer.profile import FieldProfile, profile_of
from melva_core.extract.triples.transfer.traits import traits_of

# Against drift: what was inferred with less confidence than this teaches nothing further.
_TRUSTED = 0.9
_EXAMPLE_PAGES = 12
_EXAMPLE_VALUES = 4  # Of each of those pages.


class KnownField(NamedTuple):
    """A field that is trusted to state a relation. It needs its pages no longer."""

    site: str
    profile: FieldProfile
    traits: frozenset[str]
    instances: list[tuple[int, Instance]]  # For the network, each with its page.


@dataclass(frozen=True, slots=True)
class Knowledge:
    values: dict[str, list[Values]]  # By site, for each sampled page.
    fields: dict[str, list[KnownField]]  # By relation, as is the next.
    expected: dict[str, list[Expectation]]  # What the seeds of each site show.

    def names_page(self, relation: str) -> bool:
        return any(known.profile.names_page for known in self.fields.get(relation, ()))


def gather(samples: Sequence[SiteSample], rules: dict[str, SiteRules]) -> Knowledge:
    """Applies the rules to the site samples, and profiles the fields of the trusted ones."""
    values: dict[str, list[Values]] = {}
    fields: dict[str, list[KnownField]] = defaultdict(list)
    expected: dict[str, list[Expectation]] = defaultdict(list)
    for sample in samples:
        own = rules.get(sample.site, SiteRules())
        for rule in own.rules:
            if rule.round == 0 and rule.expectation:
                expected[rule.relation].append(rule.expectation)
        values[sample.site] = [page_values(doc, own) for doc in sample.docs]
        by_rule: dict[int, dict[int, list[Found]]] = defaultdict(lambda: defaultdict(list))
        for page, found in enumerate(values[sample.site]):
            for value, at in (pair for each in found.values() for pair in each):
                by_rule[at][page].append(value)
        for at, by_page in sorted(by_rule.items()):
            rule = own.rules[at]
            if rule.page is None and (rule.round == 0 or rule.confidence >= _TRUSTED):
                fields[rule.relation].append(_known(sample, rule.pattern, dict(by_page)))
    return Knowledge(values, _with_one_name(fields), dict(expected))


def _with_one_name(fields: dict[str, list[KnownField]]) -> dict[str, list[KnownField]]:
    """Lets only one relation name the page, though a title may repeat the author too."""
    scores = {r: max(f.profile.names_page + f.profile.heading / 2 for f in fields[r]) for r in fields}
    naming = max(scores, key=scores.__getitem__, default=None)

    def adjusted(relation: str, known: KnownField) -> KnownField:
        names_page = float(relation == naming and known.profile.names_page > 0.4)
        return known._replace(profile=replace(known.profile, names_page=names_page))

    return {relation: [adjusted(relation, known) for known in each] for relation, each in fields.items()}


def _known(sample: SiteSample, pattern: Pattern, found: dict[int, list[Found]]) -> KnownField:
    page, (first, *_) = next(iter(found.items()))
    label = label_of(sample, sample.docs[page], first.span)
    beside = label.anchor.label if label and label.firm else ""
    is_firm = bool(beside or (pattern.delimiters and pattern.delimiters.label))
    field = SiteField(pattern, pattern.label or beside, is_firm, found, len(found))
    instances = [
        (page, instance_of(sample, page, each.span)._replace(text=each.text))
        for page in list(found)[:_EXAMPLE_PAGES]
        for each in found[page][:_EXAMPLE_VALUES]
    ]
    return KnownField(sample.site, profile_of(sample, field), traits_of(sample, field), instances)
