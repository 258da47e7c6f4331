"""Offers as seed lines the fields that rank first for a relation, but are too doubtful for the data."""

import csv
import io
from collections.abc import Iterator

from melva_core.analysis.spans import Found
from melva_core.errors import Problem
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.seeds_file import page_key
from melva_core.extract.triples.transfer.choice import assign, taken_on
from melva_core.extract.triples.transfer.expansion import (
    describes_site,
    pages_by_template,
    seeded_relations,
    unread_groups,
    wanted_relations,
)
from melva_core.extract.triples.transfer.fields import fields_of, recurring
from melva_core.extract.triples.transfer.knowledge import Knowledge
from melva_core.extract.triples.transfer.ranking import Ranker
from melva_core.extract.triples.transfer.traits import are_listings
from melva_core.extract.triples.transfer.weights import OFFER_BAR

_LINES = 2  # For one relation.


def offers(sample: SiteSample, rules: SiteRules, knowledge: Knowledge) -> Iterator[Problem]:
    """A notice for each relation that the site lacks and may have. Its lines after the first are CSV."""
    stated = {rule.relation for rule in rules.rules}
    if not (absent := [r for r in wanted_relations(rules, knowledge) if r not in stated]):
        return
    groups = list(pages_by_template(sample, rules, knowledge).values()) or [
        pages for pages in unread_groups(sample, knowledge) if not are_listings(sample, pages)
    ]
    if not groups:
        return
    pages, values = max(groups, key=len), knowledge.values[sample.site]
    ranked = Ranker(knowledge).rank(sample, recurring(fields_of(sample, pages)), absent)
    # Nobody needs to be asked whether what is labelled "Phone" is a date.
    ranked = {r: [scored for scored in each if not scored.has_other_label] for r, each in ranked.items()}
    chosen = assign(ranked, taken_on(values, pages), OFFER_BAR)
    for relation, scored in chosen.items():
        question = (
            f"{relation} is left out, but may be [{scored.field.pattern.describe()}]."
            " If these values are right, add the lines to the seeds:"
        )
        yield _notice(sample, question, _lines(sample, relation, scored.field.found))
    seeded = seeded_relations(rules)
    if chosen and stated - seeded and describes_site(seeded | chosen.keys(), knowledge):
        lines = []
        for relation in sorted(stated - seeded):
            found = {p: [each for each, _ in values[p][relation]] for p in pages if relation in values[p]}
            lines += _lines(sample, relation, found)
        yield _notice(
            sample, "with those seeds the site takes no others. To keep the rest, add these too:", lines
        )


def _lines(sample: SiteSample, relation: str, found: dict[int, list[Found]]) -> list[str]:
    """For a list, two values of one page: firsts alone would ask for the first. Else one of two pages."""
    rows: dict[str, tuple[str, str, str]] = {}
    for page in sorted(found, key=lambda page: len(found[page]) == 1):
        for each in found[page]:
            rows.setdefault(each.text, (page_key(sample.docs[page].url), relation, each.text))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(list(rows.values())[:_LINES])
    return text.getvalue().splitlines()


def _notice(sample: SiteSample, question: str, lines: list[str]) -> Problem:
    return Problem(sample.site, sample.site, "seeds", "\n".join([question, *lines]), failure=False)
