"""What the rules find so far: the accepted instances that the next round starts from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from melva_core.relations.extraction import Values, page_values
from melva_core.relations.fields import Field
from melva_core.relations.labels import label_of
from melva_core.relations.pattern import Found
from melva_core.relations.portrait import Portrait, portray
from melva_core.relations.rules import Rule, SiteRules
from melva_core.relations.survey import Survey

# Against drift: what was inferred with less confidence than this teaches nothing further.
_TRUSTED = 0.9


@dataclass(frozen=True, slots=True)
class Knowledge:
    values: dict[str, list[Values]]  # By site, for each sampled page.
    trusted: dict[str, list[tuple[Survey, Field]]]  # By relation.
    portraits: dict[str, list[Portrait]]


def gather(surveys: Sequence[Survey], rules: dict[str, SiteRules]) -> Knowledge:
    values: dict[str, list[Values]] = {}
    trusted: dict[str, list[tuple[Survey, Field]]] = defaultdict(list)
    for survey in surveys:
        own = rules.get(survey.site, SiteRules())
        values[survey.site] = [page_values(view, own) for view in survey.views]
        by_rule: dict[int, dict[int, list[Found]]] = defaultdict(lambda: defaultdict(list))
        for page, found in enumerate(values[survey.site]):
            for value, at in (pair for each in found.values() for pair in each):
                by_rule[at][page].append(value)
        for at, by_page in sorted(by_rule.items()):
            rule = own.rules[at]
            if rule.page is None and (rule.origin == "seed" or rule.confidence >= _TRUSTED):
                trusted[rule.relation].append((survey, _field(survey, rule, dict(by_page))))
    portraits = {relation: [portray(*pair) for pair in each] for relation, each in trusted.items()}
    return Knowledge(values, dict(trusted), _with_one_name(portraits))


def _with_one_name(portraits: dict[str, list[Portrait]]) -> dict[str, list[Portrait]]:
    """A title may repeat the author too, but only one relation is the name of the page."""
    naming = max(
        portraits, key=lambda r: max(p.names_page + p.heading / 2 for p in portraits[r]), default=None
    )

    def settled(relation: str, portrait: Portrait) -> Portrait:
        return replace(portrait, names_page=float(relation == naming and portrait.names_page > 0.4))

    return {relation: [settled(relation, p) for p in each] for relation, each in portraits.items()}


def _field(survey: Survey, rule: Rule, found: dict[int, list[Found]]) -> Field:
    pattern = rule.pattern
    page, (first, *_) = next(iter(found.items()))
    label = label_of(survey, survey.views[page], first.spot)
    firm = bool(label and label.firm)
    if pattern.cut and pattern.cut.label:
        return Field(pattern, pattern.cut.label, True, found, len(found))
    anchor = pattern.anchor or (label.anchor if label and firm else None)
    return Field(pattern, anchor.label if anchor else "", firm, found, len(found))
