"""Runs the extractor of the one thing that a page is about. Its rows come with the site's triples."""

from dataclasses import replace
from typing import TYPE_CHECKING

from melva_core.document.page import Page
from melva_core.extract.items.read import UNTYPED, for_views, read_item, version
from melva_core.extract.own_matches import version_of
from melva_core.pipeline.batch import Batch, Item, Job
from melva_core.pipeline.extractors.base import Extractor, Reader
from melva_core.pipeline.own_fields import in_facts

if TYPE_CHECKING:
    from melva_core.store.packing import Tuples


class ItemExtractor(Extractor):
    name = "items"

    def runs_in(self, job: Job) -> bool:
        return job.reads_tables and job.lists != "hint"

    def version(self, job: Job) -> str:
        own = version_of(job.settings.fields_of("item"))
        return f"{own}{version(job.settings.text)}"  # Its end says whether the text is read.

    def reader(self, batch: Batch) -> Reader:
        def read(item: Item, page: Page) -> Item:
            if "lists" not in item.record_sets:  # Then it is not known whether the page is a listing.
                return item
            if page.is_data:
                return replace(item, record_sets={**item.record_sets, self.name: ()})
            listing = item.main_list.confidence if item.main_list else 0.0
            facts = read_item(page.document, listing, with_text=batch.job.settings.text)
            if (fields := batch.job.settings.fields_of("item")) and (facts or not item.main_list):
                own, matches = in_facts(facts, page.document, fields)
                item = replace(item, matches=(*item.matches, *matches))
                facts = own if batch.job.lists == "every" else facts  # A stored item gets them as an entity.
            return replace(item, facts=facts, record_sets={**item.record_sets, self.name: ()})

        return read

    def tuples(self, item: Item) -> "Tuples":
        facts = for_views(item.facts) or {}
        is_only_labelled = facts.keys() <= {"type", "title"} and facts.get("type") == UNTYPED
        # The labelled facts of such a page are in its table, which has a view already.
        if not facts or (is_only_labelled and item.has_table):
            return {"items": []}
        return {"items": [(facts["type"].value, list(facts))]}
