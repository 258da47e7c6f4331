"""Runs the extractor of lists, and notes where a page's listing leads."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from melva_core.document.page import Page
from melva_core.errors import PageError, Problem
from melva_core.extract import leads
from melva_core.extract.corrections import digest, name_of
from melva_core.extract.lists import stages
from melva_core.extract.lists.templates import ListSignature, ListTemplate, consensus, new_patterns
from melva_core.extract.own_matches import version_of
from melva_core.pipeline.batch import Batch, Item, Job
from melva_core.pipeline.extractors.base import Extractor, Reader, Settlement, StoredSite
from melva_core.pipeline.own_fields import in_lists, leading_settings
from melva_core.pipeline.page_leads import leads_of
from melva_core.scoring.shipped import weights_version

if TYPE_CHECKING:
    from melva_core.store.packing import Tuples


class ListExtractor(Extractor):
    name = "lists"

    def version(self, job: Job) -> str:
        leading = leading_settings(job.settings)
        own = f"/{digest(leading.model_dump_json(), 8)}" if leading.fields or leading.cards else ""
        own += version_of(job.settings.fields_of("card"))
        return f"{stages.version(job.settings)}/{leads.VERSION}/{weights_version('page')}{own}"

    def reader(self, batch: Batch) -> Reader:
        job, settings = batch.job, batch.job.settings
        # Rows that wait in this process are put into the site's columns with no second look at the page.
        # What a person has set may need that look.
        is_plain = not (job.list_templates or settings.corrections or settings.fields or settings.cards)
        earlier: list[ListTemplate] | None = [] if job.lists == "every" and is_plain else None

        def read(item: Item, page: Page) -> Item:
            if job.lists == "hint" and item.has_table:
                return item
            if page.is_data:
                return replace(item, record_sets={self.name: (), **item.record_sets})
            grids = item.tables.grids
            try:
                doc, cells = page.document.text_index, [grid.texts for grid in grids]
                found = stages.read_lists(
                    doc, settings, job.list_templates, cells, every=job.lists == "every", earlier=earlier
                )
                if job.lists == "hint":
                    return replace(item, lists=found)
                own, matches = in_lists(found, page.document, settings)
            except PageError as error:  # Its tables are still good, and its stored lists stay.
                problem = Problem(page.site, page.url, "lists", str(error), failure=job.lists != "hint")
                return replace(item, problems=(*item.problems, problem), is_partly_read=True)
            item = replace(item, matches=(*item.matches, *matches))
            item = replace(self._with(item, own), leads=item.leads or leads_of(page, job, found, grids))
            if earlier is not None:
                earlier.extend(each.template for each in _signatures(item) if each.template.columns)
            return item

        return read

    def _with(self, item: Item, lists: tuple[stages.FoundList, ...]) -> Item:
        stored = tuple(each.records for each in lists if each.is_stored)
        return replace(item, lists=lists, record_sets={**item.record_sets, self.name: stored})

    def tuples(self, item: Item) -> "Tuples":
        from melva_core.store.packing import list_tuples  # `melva read` loads no database.

        return list_tuples(item.lists)

    def settle(self, job: Job, items: Iterable[Item]) -> Job:
        if job.lists == "hint":
            return job
        return replace(job, list_templates=consensus(each for item in items for each in _signatures(item)))

    def settled(self, item: Item, job: Job) -> Item:
        if not any(each.pieces for each in item.lists):
            return item
        return self._with(item, tuple(each.settled(job.list_templates) for each in item.lists))

    def is_overturned(self, item: Item, page: Page, job: Job) -> bool:
        if self.name not in item.record_sets:
            return False
        if any(each.is_overturned(job.list_templates) for each in _signatures(item)):
            return True
        has = [each.template.name for each in _signatures(item)]
        if not stages.may_gain(page, job.list_templates, has):
            return False
        # Mostly no other template finds anything, and that is seen long before the cards are read.
        groups = stages.known_groups(page.document.text_index, job.list_templates, job.settings.cards)
        main = [each.cards for each in item.lists if each.main]
        return main != [group.cards for group, _ in groups if group.main] or any(
            template and template.name not in has for _, template in groups
        )

    def settle_stored(self, job: Job, site: StoredSite) -> Settlement:
        from melva_core.store.list_templates import decide_lists
        from melva_core.store.package import ListsDecided

        agreed = decide_lists(site.database, job.site, job.list_templates)
        templates = agreed or list(job.list_templates)
        if site.seeds:
            from melva_core.pipeline.list_seeds import seed_stored_lists

            templates = seed_stored_lists(site.database, job.site, site.seeds, templates)
        job = replace(job, list_templates=templates)
        if agreed is None and templates == site.state.list_templates:
            return Settlement(job)
        event = ListsDecided(job.site, [template.to_json() for template in templates], settled=True)
        return Settlement(job, _with_other_lists(job.site, site, templates), event)

    def used_corrections(self, job: Job) -> Iterable[str | None]:
        if job.lists == "hint":  # They may be meant for lists, which are not read.
            return (name_of(each) for each in job.settings.corrections if each.list is not None)
        return (each.claim.source for each in job.list_templates if each.claim)


def _signatures(item: Item) -> list[ListSignature]:
    return [each.signature for each in item.lists if each.signature]


def _with_other_lists(name: str, site: StoredSite, templates: Sequence[ListTemplate]) -> Iterator[str]:
    from melva_core.store.list_templates import overturned_lists, templates_by_page
    from melva_core.store.pages import stored_pages

    yield from overturned_lists(site.database, name, templates, site.state.list_templates)
    if new := new_patterns(templates, site.state.list_templates):  # Only those look for lone cards.
        has = templates_by_page(site.database, name)
        pages = stored_pages(site.database, name)
        yield from (page.url for page in pages if stages.may_gain(page, new, has.get(page.url, ())))
