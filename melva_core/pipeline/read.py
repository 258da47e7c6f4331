"""Reads pages in this process, with no crawl and no database. A spool takes the database's place."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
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
from melva_core.extract.triples.summary import Summary
from melva_core.pipeline import stages
from melva_core.pipeline.batch import Batch, Item, Job, memory_of
from melva_core.pipeline.executor import InlineExecutor
from melva_core.pipeline.named_pages import Report, site_pages
from melva_core.pipeline.spool import Spool
from melva_core.results import Triple
from melva_core.settings import Settings, TripleCorrections
from melva_core.sources.sites import Site, storable

if TYPE_CHECKING:
    from melva_core.config.model import Plan
    from melva_core.extract.triples.request import Request
    from melva_core.pipeline.site_triples import PageRow

__all__ = ["extracted", "read_pages", "site_pages", "topic_triples"]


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
    *,
    plans: "Mapping[str, Plan] | None" = None,
    on_row: "Callable[[PageRow], None] | None" = None,
) -> Iterator[Triple]:
    """The triples of every page, in the order of the sources. Each site ends with a call of `summarise`.

    `plans` has the settings of the configured sites. `on_row` is given the same triples, page by page.
    """
    from melva_core.extract.triples.entity_pages import EntityPages
    from melva_core.pipeline.learn import learn
    from melva_core.pipeline.site_triples import SiteTriples

    for notice in request.notices:
        report(notice)
    own = {site.name: (plans or {}).get(site.name) for site in sites}
    corrections = {name: (plan and plan.triples) or TripleCorrections() for name, plan in own.items()}
    with ExitStack() as stack:
        spools = {site.name: stack.enter_context(Spool[tuple[str, Page]]()) for site in sites}

        def spooled(site: Site) -> Iterator[Page]:
            plan, entities = own[site.name], EntityPages(corrections[site.name], request.seeds)
            for given in site_pages(site, plan.settings if plan else settings, report):
                page = _as_stored(given)
                if entities.teaches(page.url):
                    yield page
                unparsed = replace(page)  # Only the sample keeps its trees.
                spools[site.name].add((given.url, unparsed), memory_of(unparsed))

        pages = {site.name: spooled(site) for site in sites}
        lessons = learn(InlineExecutor(), pages, request.seeds, request.settings)
        for notice in (*lessons.notices, *lessons.patterns.problems):
            report(notice)
        for name, spool in spools.items():
            for problem in EntityPages(corrections[name]).unmatched(name, (page.url for _, page in spool)):
                report(problem)
            if name in lessons.patterns.rules:
                with SiteTriples(name, lessons, corrections[name]) as found:
                    yield from found.read(spool, report)
                    if on_row:
                        for row in found.rows():
                            on_row(row)
                    summarise(found.summary())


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
