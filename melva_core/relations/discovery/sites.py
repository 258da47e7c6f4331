"""Adds the discovered relations to each site's rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from melva_core.relations.discovery.facts import facts_of
from melva_core.relations.discovery.merging import Wording, common_names
from melva_core.relations.discovery.patterns import fields_for
from melva_core.relations.discovery.statements import Stated
from melva_core.relations.extraction import Values, page_values
from melva_core.relations.labels import site_labels
from melva_core.relations.pattern import Found
from melva_core.relations.rules import Marks, Rule, SiteRules
from melva_core.relations.spots import Spot
from melva_core.relations.survey import Survey
from melva_core.relations.templates import exemplars, families, marks_around, template_of
from melva_core.relations.wording import label_key, value_key

if TYPE_CHECKING:
    from melva_core.relations.similarity.network import Network

_MOST_FAMILIES = 4
_MARKED_PAGES = 6


def discover(
    surveys: Sequence[Survey], rules: dict[str, SiteRules], model: "Network | None", round_: int
) -> dict[str, SiteRules]:
    """The rules that were there keep their indices."""
    before, wordings = {}, {}
    for survey in surveys:
        own = rules.get(survey.site, SiteRules())
        known = [page_values(view, own) for view in survey.views]
        facts, prompts = facts_of(survey)
        values = {label_key(found.text) for page in known for each in page.values() for found, _ in each}
        labels = own.labels | ((site_labels(survey) | prompts) - values)
        before[survey.site] = replace(own, labels=labels)
        wordings[survey.site] = list(_wordings(survey, facts, labels, known))
    names = common_names([each for site in wordings.values() for each in site], model)
    return rules | {
        survey.site: _extended(survey, before[survey.site], wordings[survey.site], names, round_)
        for survey in surveys
    }


def _wordings(
    survey: Survey, facts: dict[str, Stated], labels: frozenset[str], known: list[Values]
) -> Iterator[Wording]:
    for label, stated in facts.items():
        fields = fields_for(survey, label, stated, labels)
        taken = [
            any(_is_taken(found, known[page]) for found in each)
            for field in fields
            for page, each in field.found.items()
        ]
        if 2 * sum(taken) < len(taken):
            spellings = Counter(statements[0].name for statements in stated.values())
            yield Wording(survey, spellings.most_common(1)[0][0], fields)


def _is_taken(found: Found, known: Values) -> bool:
    """In the same place, or the same text elsewhere if that is too long to be chance."""
    key, spot = value_key(found.text), found.spot
    return any(
        (other.spot.is_text and other.spot.start < spot.end and spot.start < other.spot.end)
        or (len(key) > 3 and key == value_key(other.text))
        for each in known.values()
        for other, _ in each
    )


def _extended(
    survey: Survey, rules: SiteRules, wordings: list[Wording], names: dict[Wording, str], round_: int
) -> SiteRules:
    # Under a seeded relation's name, a discovered value would pass for one of its own.
    seeded = {label_key(rule.relation) for rule in rules.rules}
    wordings = [each for each in wordings if label_key(names[each]) not in seeded]
    if not wordings:
        return rules
    templates = rules.templates + _new_template(survey, rules, wordings)
    homes = [template_of(view, templates) for view in survey.views]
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
        if any(homes[page] == template for page in field.found)
    ]
    return replace(rules, rules=(*rules.rules, *new), templates=templates)


def _new_template(survey: Survey, rules: SiteRules, wordings: list[Wording]) -> tuple[tuple[Marks, ...], ...]:
    """One for all the pages that have none, unless it would draw others away from their rules."""
    spots: dict[int, list[Spot]] = {}
    for field in (field for each in wordings for field in each.fields):
        for page, found in field.found.items():
            spots.setdefault(page, []).append(found[0].spot)
    read = [view for view in survey.views if page_values(view, rules)]
    # A page with a stray fact or two, where others have many, is a list that quotes them.
    usual = sorted(map(len, spots.values()))[len(spots) // 2]
    homeless = [
        page
        for page in sorted(spots)
        if 3 * len(spots[page]) > usual and template_of(survey.views[page], rules.templates) is None
    ]
    template = tuple(
        marks
        for pages in families(survey, homeless)[:_MOST_FAMILIES]
        for marks in exemplars(
            [marks_around(survey, survey.views[page], spots[page]) for page in pages[:_MARKED_PAGES]]
        )
    )
    if not template or any(
        template_of(view, (*rules.templates, template)) == len(rules.templates) for view in read
    ):
        return ()
    return (template,)
