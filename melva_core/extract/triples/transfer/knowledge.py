"""What the rules find so far: the accepted instances that the next round starts from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from melva_core.extract.triples.extraction import Values, page_values
from melva_core.extract.triples.patterns.labels import label_of
from melva_core.extract.triples.patterns.pattern import Found
from melva_core.extract.triples.patterns.rules import Rule, SiteRules
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.transfer.fields import Field
from melva_core.extract.triples.transfer.profile import FieldProfile, profile_of

# Against drift: what was inferred with less confidence than this teaches nothing further.
_TRUSTED = 0.9


@dataclass(frozen=True, slots=True)
class Knowledge:
    values: dict[str, list[Values]]  # By site, for each sampled page.
    trusted: dict[str, list[tuple[SiteSample, Field]]]  # By relation.
    profiles: dict[str, list[FieldProfile]]


def gather(samples: Sequence[SiteSample], rules: dict[str, SiteRules]) -> Knowledge:
    """Applies the rules to the site samples, and profiles the fields of the trusted ones."""
    values: dict[str, list[Values]] = {}
    trusted: dict[str, list[tuple[SiteSample, Field]]] = defaultdict(list)
    for sample in samples:
        own = rules.get(sample.site, SiteRules())
        values[sample.site] = [page_values(doc, own) for doc in sample.docs]
        by_rule: dict[int, dict[int, list[Found]]] = defaultdict(lambda: defaultdict(list))
        for page, found in enumerate(values[sample.site]):
            for value, at in (pair for each in found.values() for pair in each):
                by_rule[at][page].append(value)
        for at, by_page in sorted(by_rule.items()):
            rule = own.rules[at]
            if rule.page is None and (rule.origin == "seed" or rule.confidence >= _TRUSTED):
                trusted[rule.relation].append((sample, _field(sample, rule, dict(by_page))))
    profiles = {relation: [profile_of(*pair) for pair in each] for relation, each in trusted.items()}
    return Knowledge(values, dict(trusted), _with_one_name(profiles))


def _with_one_name(profiles: dict[str, list[FieldProfile]]) -> dict[str, list[FieldProfile]]:
    """Lets only one relation name the page, though a title may repeat the author too."""
    naming = max(profiles, key=lambda r: max(p.names_page + p.heading / 2 for p in profiles[r]), default=None)

    def adjusted(relation: str, profile: FieldProfile) -> FieldProfile:
        return replace(profile, names_page=float(relation == naming and profile.names_page > 0.4))

    return {relation: [adjusted(relation, p) for p in each] for relation, each in profiles.items()}


def _field(sample: SiteSample, rule: Rule, found: dict[int, list[Found]]) -> Field:
    pattern = rule.pattern
    page, (first, *_) = next(iter(found.items()))
    label = label_of(sample, sample.docs[page], first.span)
    firm = bool(label and label.firm)
    if pattern.delimiters and pattern.delimiters.label:
        return Field(pattern, pattern.delimiters.label, True, found, len(found))
    anchor = pattern.anchor or (label.anchor if label and firm else None)
    return Field(pattern, anchor.label if anchor else "", firm, found, len(found))
