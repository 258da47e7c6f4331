"""Runs the extractor of tables. Its reader gives grids, which later stages turn into record sets."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from melva_core.document.page import Page
from melva_core.errors import Problem
from melva_core.extract.corrections import name_of
from melva_core.extract.own_matches import version_of
from melva_core.extract.tables import stages
from melva_core.extract.tables.templates import consensus, is_overturned
from melva_core.pipeline.batch import Batch, Item, Job
from melva_core.pipeline.data_pages import with_data
from melva_core.pipeline.extractors.base import Extractor, Reader, Settlement, StoredSite

if TYPE_CHECKING:
    from melva_core.store.packing import Tuples

_COMMENTED = "a table stands in an HTML comment; --keep-hidden, or the setting keep_hidden, reads it"


class TableExtractor(Extractor):
    name = "tables"

    def version(self, job: Job) -> str:
        return stages.version(job.settings) + version_of(job.settings.fields_of("table"))

    def reader(self, batch: Batch) -> Reader:
        settings = batch.job.settings
        labeler = batch.job.new_labeler(settings.genetic, batch.job.decisions)

        def read(item: Item, page: Page) -> Item:
            if page.is_data:
                return with_data(item, page, settings)
            found = stages.locate(
                page.uncommented() if settings.keep_hidden else page.document, settings, labeler
            )
            failures = [f"table {each.index} is {each.reason}" for each in found.rejections if each.failure]
            notices = [
                f"table {grid.index} lacks {count:,} of the {what} states. --follow pages scrolls through it"
                for grid in found.grids
                for count, what in (
                    (grid.missing_rows, "rows that its aria-rowcount"),
                    (grid.missing_columns, "columns that its aria-colcount"),
                )
                if count
            ]
            if page.has_commented_tables and not settings.keep_hidden:
                notices.append(_COMMENTED)
            problems = (
                Problem(page.site, page.url, "table-locate", message, failure=message in failures)
                for message in (*failures, *notices)
            )
            return replace(item, tables=found, language=page.language, problems=(*item.problems, *problems))

        return read

    def tuples(self, item: Item) -> "Tuples":
        from melva_core.store.packing import table_tuples  # `melva read` loads no database.

        return table_tuples(item.record_sets[self.name], item.tables)

    def settle(self, job: Job, items: Iterable[Item]) -> Job:
        return replace(job, decisions=consensus(each for item in items for each in item.tables.signatures))

    def is_overturned(self, item: Item, page: Page, job: Job) -> bool:
        return any(is_overturned(each, job.decisions) for each in item.tables.signatures)

    def settle_stored(self, job: Job, site: StoredSite) -> Settlement:
        from melva_core.store.crawl_state import decide
        from melva_core.store.package import TemplatesDecided

        corrections = job.settings.corrections
        decisions, overturned = decide(site.database, job.site, set(map(name_of, corrections)))
        event = TemplatesDecided(job.site, {template: each.to_json() for template, each in decisions.items()})
        is_news = corrections or decisions != site.state.decisions
        return Settlement(replace(job, decisions=decisions), overturned, event if is_news else None)

    def used_corrections(self, job: Job) -> Iterable[str | None]:
        return (each.correction for each in job.decisions.values())
