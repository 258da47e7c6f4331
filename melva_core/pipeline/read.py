"""Reads pages in this process, with no crawl and no database. A spool takes the database's place."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING

from melva_core.document.page import Page
from melva_core.document.urls import is_path
from melva_core.extract.lists import templates as lists
from melva_core.extract.lists.stages import may_gain
from melva_core.extract.tables.corrections import name_of, unused
from melva_core.extract.tables.signatures import Signature
from melva_core.extract.tables.stages import PageTables
from melva_core.extract.tables.templates import consensus, is_overturned
from melva_core.extract.triples.model import StoredRules
from melva_core.extract.triples.summary import Summary
from melva_core.pipeline import stages
from melva_core.pipeline.batch import Batch, Item, Job, memory_of
from melva_core.pipeline.executor import InlineExecutor
from melva_core.pipeline.named_pages import Report, site_pages
from melva_core.pipeline.spool import Spool
from melva_core.results import Triple
from melva_core.settings import Settings
from melva_core.sources.sites import Site, storable

if TYPE_CHECKING:
    from melva_core.extract.triples.request import Request

__all__ = ["extracted", "read_pages", "site_pages", "topic_triples"]

_ON_CARDS = "on each card of the list"


def read_pages(pages: Iterable[Page], job: Job) -> Iterator[Item]:
    """Reads every page, decides one reading for each template, and reads again where that differs."""
    with Spool[Item]() as spool:

        def first_pass() -> Iterator[Signature]:
            for item in extracted(job, pages):
                spool.add(item, memory_of(item.page) if item.page else 0)
                yield from item.tables.signatures if item.tables else ()

        job = replace(job, decisions=consensus(first_pass()))
        if job.lists != "hint":
            job = replace(job, list_templates=lists.consensus(s for item in spool for s in _signatures(item)))
        used = [each.correction for each in job.decisions.values()]
        used += [each.claim.source for each in job.list_templates if each.claim]
        corrections = job.settings.corrections
        if job.lists == "hint":  # They may be meant for lists, which are not read.
            used += map(name_of, (each for each in corrections if each.list is not None))
        notices = tuple(unused(job.site, corrections, used))
        for item in spool:
            own = _signatures(item) if job.lists != "hint" else []
            if item.page and (
                any(is_overturned(each, job.decisions) for each in (item.tables or PageTables()).signatures)
                or any(each.is_overturned(job.list_templates) for each in own)
                or may_gain(item.page, job.list_templates, [each.template.name for each in own])
            ):
                [item] = extracted(job, [item.page])
            yield replace(item, problems=item.problems + notices)
            notices = ()


def _signatures(item: Item) -> list[lists.ListSignature]:
    return [each.signature for each in item.lists if each.signature]


def topic_triples(
    sites: Sequence[Site],
    request: "Request",
    settings: Settings,
    report: Report,
    summarise: Callable[[Summary], None],
) -> Iterator[Triple]:
    """The triples of every page, in the order of the sources. Each site ends with a call of `summarise`."""
    from melva_core.pipeline.learn import learn
    from melva_core.pipeline.list_seeds import card_triples

    for notice in request.notices:
        report(notice)
    with ExitStack() as stack:
        spools = {site.name: stack.enter_context(Spool[tuple[str, Page]]()) for site in sites}

        def spooled(site: Site) -> Iterator[Page]:
            for given in site_pages(site, settings, report):
                page = _as_stored(given)
                yield page
                page.release()
                spools[site.name].add((given.url, page), memory_of(page))

        pages = {site.name: spooled(site) for site in sites}
        learnt, templates, seeds, notices = learn(InlineExecutor(), pages, request.seeds, request.settings)
        for notice in (*notices, *learnt.problems):
            report(notice)
        for name in (name for name in spools if name in learnt.rules):
            rules, sampled = learnt.rules[name], learnt.entities[name]
            job = Job(name, reads_tables=False, rules=StoredRules(name, "", rules.to_json()))
            patterns = [rule.pattern.describe() for rule in rules.rules]
            summary = Summary(name, [seed.relation for seed in seeds])
            items = (
                Item(source, page, record_sets={"triples": sampled[page.url]} if page.url in sampled else {})
                for source, page in spools[name]
            )
            for item in stages.parse(Batch(job, items)).items:
                for problem in item.problems:
                    report(problem)
                if item.page:
                    sets = item.record_sets["triples"]
                    values = (value for each in sets for row in each.rows for value in row.values)
                    found = [(v.column, v.text or "", patterns[v.pattern_index or 0]) for v in values]
                    cards = list(card_triples(item.url, item.page, templates[name]))
                    summary.add_page(found + [(each.relation, each.object, _ON_CARDS) for each in cards])
                    yield from (*item.found_triples(), *cards)
            summarise(summary)


def extracted(job: Job, pages: Iterable[Page]) -> Iterable[Item]:
    """Each page with its record sets, read on its own."""
    parsed = stages.parse(Batch(job, map(Item.of, pages)))
    return stages.build_records(stages.assign_roles(stages.describe(parsed))).items


def _as_stored(page: Page) -> Page:
    """A file under its absolute path, as a database has it, so that its links resolve alike."""
    if not is_path(page.url):
        return page
    given = os.path.dirname(page.url)  # noqa: PTH120
    real = storable(os.path.realpath(given))

    def moved(path: str) -> str:
        return os.path.normpath(f"{real}/{os.path.relpath(path, given or '.')}") if is_path(path) else path

    sheets = tuple((moved(path), sheet) for path, sheet in page.stylesheets)
    return page.changed(url=moved(page.url), stylesheets=sheets)
