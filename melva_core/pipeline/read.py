"""Reads pages in this process, with no crawl and no database. A spool takes the database's place."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from melva_core.document.page import Page
from melva_core.document.urls import is_path
from melva_core.extract.own_matches import Matches, definition_of, definition_of_cards, match_problems
from melva_core.extract.triples.summary import Summary
from melva_core.pipeline.batch import Item, Job, memory_of
from melva_core.pipeline.executor import InlineExecutor
from melva_core.pipeline.extractors import extractors_of, unused_corrections
from melva_core.pipeline.named_pages import Report, named_crawl, site_pages
from melva_core.pipeline.origins import Origins
from melva_core.pipeline.spool import Spool
from melva_core.pipeline.stages import extracted
from melva_core.results import Triple
from melva_core.settings import OwnSettings, Settings, TripleCorrections
from melva_core.sources.sites import Site, storable

if TYPE_CHECKING:
    from melva_core.config.model import Plan
    from melva_core.extract.triples.request import LearningRequest
    from melva_core.pipeline.site_triples import PageRow

__all__ = ["read_pages", "site_pages", "topic_triples"]

_VALUE_BYTES = 400  # With its cell or piece, and without its text.
_ITEM_VALUES = 20  # An item with no records takes as much as so many values.


def read_pages(pages: Iterable[Page], job: Job) -> Iterator[Item]:
    """Reads every page, decides one reading for each template, and reads again where that differs."""
    # The pages wait apart: they are most of the bytes, but far quicker than their records to write and load.
    with Spool[Item]() as spool, Spool[Page | None]() as their_pages:
        origins = Origins()
        for item in extracted(job, pages):
            origins.add(item)
            spool.add(replace(item, page=None), _memory_of_results(item))
            their_pages.add(item.page, memory_of(item.page) if item.page else 0)
        extractors = extractors_of(job)
        for extractor in extractors:
            job = extractor.settle(job, map(origins.labelled, spool))
        notices = tuple(unused_corrections(job))
        matches: dict[str, Sequence[Matches]] = {}
        for results, page in zip(spool, their_pages, strict=True):
            item, own = replace(results, page=page), origins.job_for(results, job)
            for extractor in extractors:
                item = extractor.settled(item, own)
            if item.page and any(each.is_overturned(item, item.page, own) for each in extractors):
                [item] = extracted(own, [item.page])
            elif item.page:
                item.page.release()
            yield replace(item, problems=item.problems + notices)
            notices = ()
            if item.page and (job.settings.fields or job.settings.cards):
                matches[item.url] = item.matches
        if matches and (problems := tuple(match_problems(job.site, _tried(job, matches), matches))):
            yield Item(job.site, problems=problems)


def _tried(job: Job, matches: Mapping[str, Sequence[Matches]]) -> OwnSettings:
    """These are only some of a site's pages, which need have no card or item for a field to be sought in."""
    tried = {each.definition for own in matches.values() for each in own if each.records}
    fields = (each for each in job.settings.fields if each.of == "table" or definition_of(each) in tried)
    cards = job.settings.cards
    return OwnSettings(
        fields=tuple(fields), cards=cards if cards and definition_of_cards(cards) in tried else None
    )


def _memory_of_results(item: Item) -> int:
    """About how many bytes they take."""
    sets = {
        id(each): each for each in chain(*item.record_sets.values(), (found.records for found in item.lists))
    }
    texts = [value.text for each in sets.values() for row in each.rows for value in row.values]
    texts += (str(fact.value) for fact in (item.facts or {}).values())
    return _VALUE_BYTES * (len(texts) + _ITEM_VALUES) + sum(map(len, filter(None, texts)))


def topic_triples(
    sites: Sequence[Site],
    request: "LearningRequest",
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
            crawl = named_crawl(plan.crawl if plan else None)
            for given in site_pages(site, plan.settings if plan else settings, report, crawl=crawl):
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
