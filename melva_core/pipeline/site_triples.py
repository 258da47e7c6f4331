"""Applies what was just learnt to one site's pages, with no database."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from melva_core.document.page import Page
from melva_core.extract.triples.corrections import CorrectedRules
from melva_core.extract.triples.entity_pages import EntityPages
from melva_core.extract.triples.model import Relations, StoredRules
from melva_core.extract.triples.odd_pages import UsualPage, summary_of
from melva_core.extract.triples.summary import Finding, PageFindings, Summary
from melva_core.pipeline import stages
from melva_core.pipeline.batch import Batch, Item, Job
from melva_core.pipeline.learn import Lessons
from melva_core.pipeline.list_seeds import card_triples
from melva_core.pipeline.named_pages import Report
from melva_core.pipeline.spool import Spool
from melva_core.results import Triple
from melva_core.settings import TripleCorrections

_ON_CARDS = "on each card of the list"
_BYTES_OF_A_VALUE = 400  # Beside its text.


class PageRow(NamedTuple):
    """All the values of a page, or of one card of a seeded list."""

    source: str
    subject: str | None
    values: Relations


class _Read(NamedTuple):
    findings: PageFindings
    rows: list[PageRow]


class SiteTriples(Spool[_Read]):
    """What `read` finds is kept, since a page is odd only beside all the others."""

    def __init__(self, site: str, lessons: Lessons, corrections: TripleCorrections) -> None:
        super().__init__()
        self._site, self._lessons, self._corrections = site, lessons, corrections

    def read(self, pages: Iterable[tuple[str, Page]], report: Report) -> Iterator[Triple]:
        """`pages` has each with its source as it was given."""
        site, learnt, corrections = self._site, self._lessons.patterns, self._corrections
        rules, sampled, entities = learnt.rules[site], learnt.entities[site], EntityPages(corrections)
        for problem in CorrectedRules(rules, corrections).unmatched(site):
            report(problem)
        job = Job(site, reads_tables=False, rules=StoredRules(site, "", rules.to_json(), None, corrections))
        patterns = [rule.pattern.describe() for rule in rules.rules]
        items = (
            Item(source, page, record_sets={"triples": sampled[page.url]} if page.url in sampled else {})
            for source, page in pages
        )
        for item in stages.parse(Batch(job, items)).items:
            for problem in item.problems:
                report(problem)
            if item.page:
                lists = self._lessons.lists[site] if item.page.url in entities else ()
                triples, cards = item.found_triples(), list(card_triples(item.url, item.page, lists))
                self._keep(item, patterns, triples, cards)
                yield from (*triples, *cards)

    def rows(self) -> Iterator[PageRow]:
        """A page that is like the others but gave nothing has an empty one."""
        usual = UsualPage(each.findings for each in self)
        for each in self:
            if usual.gave_nothing(each.findings):
                yield PageRow(each.findings.url, None, {})
            yield from each.rows

    def summary(self) -> Summary:
        seeded = [seed.relation for seed in self._lessons.seeds]
        return summary_of(self._site, seeded, lambda: (each.findings for each in self))

    def _keep(self, item: Item, patterns: Sequence[str], triples: list[Triple], cards: list[Triple]) -> None:
        values = (value for each in item.record_sets["triples"] for row in each.rows for value in row.values)
        found = [Finding(v.column, v.text or "", patterns[v.pattern_index or 0]) for v in values]
        on_cards = [Finding(each.relation, each.object, _ON_CARDS) for each in cards]
        groups = [triples, *(list(card) for _, card in groupby(cards, key=lambda each: each.xpath))]
        size = sum(_BYTES_OF_A_VALUE + len(each.object) for each in (*triples, *cards))
        findings = PageFindings(item.url, found, item.blank, on_cards)
        self.add(_Read(findings, [_row(group) for group in groups if group]), _BYTES_OF_A_VALUE + size)


def _row(triples: Sequence[Triple]) -> PageRow:
    values: Relations = {}
    for triple in triples:
        values.setdefault(triple.relation, []).append(triple.object)
    return PageRow(triples[0].source, triples[0].subject, values)
