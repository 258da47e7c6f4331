"""Puts a site's dropped and pinned patterns, and its choice of entities, into effect."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from melva_core.document.page import Page
from melva_core.extract.items.read import WITH_TEXT
from melva_core.extract.lists.templates import ListTemplate
from melva_core.extract.own_matches import match_problems
from melva_core.extract.triples.entity_pages import EntityPages
from melva_core.extract.triples.model import Seed, StoredRules
from melva_core.pipeline.batch import Batch, Item, Job, chunks
from melva_core.pipeline.dispatch import results
from melva_core.pipeline.executor import Executor
from melva_core.pipeline.extractors import versions_of
from melva_core.settings import OwnSettings, Settings, TripleCorrections
from melva_core.store.entities import item_keys, was_read_by
from melva_core.store.list_templates import load_templates
from melva_core.store.own_fields import load_own_settings, site_matches
from melva_core.store.package import Counts, ViewsRequested
from melva_core.store.packing import counts_of
from melva_core.store.pages import due_urls, stored_pages, stored_urls
from melva_core.store.patterns import site_rules, store_corrections, stored_corrections
from melva_core.store.runs import Run


def stored_job(
    database: Path, site: str, rules: StoredRules | None, templates: Sequence[ListTemplate]
) -> Job:
    """It reads the triples of stored pages, with the main texts and own fields of the last refresh."""
    settings = Settings(
        text=was_read_by(database, site, WITH_TEXT), **dict(load_own_settings(database, site))
    )
    return Job(site, settings, reads_tables=False, rules=rules, list_templates=templates)


def apply_corrections(run: Run, executor: Executor, site: str, corrections: TripleCorrections | None) -> None:
    """Reads the stored pages again, if the corrections have changed. None keeps those that are stored.

    This comes before the crawl, so that the guards compare pages that were read under the same corrections.
    """
    database = run.database
    if corrections is None or corrections == stored_corrections(database, site) or not run.flush():
        return
    if rules := site_rules(database, site):
        old = stored_job(database, site, rules, load_templates(database, site))
        # A page that was due anyway may have been redesigned, and is left for the guards to judge.
        due = set(due_urls(database, site, "triples", versions_of(old)["triples"]))
        pages = stored_pages(database, site, [url for url in stored_urls(database, site) if url not in due])
        job = replace(old, rules=replace(rules, corrections=corrections))
        batches = (Batch(job, chunk, stored=True) for chunk in chunks(map(Item.of, pages), executor.workers))
        for result in results(executor, batches):
            counts = Counts(triples=counts_of(result.tables).triples)
            run.write(tables=result.tables, problems=result.problems, counts=counts)
        run.write(ViewsRequested(site, None))
    if run.flush():  # Last, so that the next run completes one that was stopped.
        store_corrections(database, site, corrections)


def check_corrections(run: Run, site: str) -> None:
    """Fails the run for each correction that names no pattern or no page."""
    corrections = stored_corrections(run.database, site)
    if corrections.is_empty or not run.flush():
        return
    from melva_core.extract.triples.corrections import CorrectedRules
    from melva_core.extract.triples.patterns.rules import SiteRules

    stored = site_rules(run.database, site)
    rules = CorrectedRules.of(stored) if stored else CorrectedRules(SiteRules(), corrections)
    pages = EntityPages(corrections).unmatched(site, stored_urls(run.database, site))
    keys = item_keys(run.database, site) if stored and stored.supply else ()
    run.write(problems=[*rules.unmatched(site, keys), *pages])


def check_own_fields(run: Run, site: str, own: OwnSettings) -> None:
    """Fails the run for each of a person's fields that has never matched."""
    if (own.fields or own.cards) and run.flush():
        run.write(problems=list(match_problems(site, own, *site_matches(run.database, site))))


def pages_to_learn_from(database: Path, site: str, seeds: Sequence[Seed]) -> Iterator[Page]:
    """The site's entities and the pages of its seeds, or all if there is none of either."""
    entities, urls = EntityPages(stored_corrections(database, site), seeds), stored_urls(database, site)
    return stored_pages(database, site, list(filter(entities.teaches, urls)) or urls)
