"""Runs a site's patterns, and joins what they find with the page's item if the site supplied their seeds."""

from dataclasses import replace
from hashlib import sha256
from typing import TYPE_CHECKING

from melva_core.analysis.groups.find import Group
from melva_core.document.page import Page
from melva_core.extract.facts import Facts
from melva_core.extract.items import read as items
from melva_core.extract.items.main_text import main_text
from melva_core.extract.lists.stages import known_groups
from melva_core.extract.own_matches import version_of
from melva_core.extract.records import RecordSet, Row, Value
from melva_core.extract.triples.model import VERSION, Blank
from melva_core.pipeline.batch import Batch, Item, Job
from melva_core.pipeline.extractors.base import Extractor, Reader
from melva_core.pipeline.own_fields import in_entity
from melva_core.pipeline.page_leads import read_leads
from melva_core.scoring.shipped import weights_version

if TYPE_CHECKING:
    from melva_core.store.packing import Tuples


class TripleExtractor(Extractor):
    name = "triples"

    def runs_in(self, job: Job) -> bool:
        return job.rules is not None

    def version(self, job: Job) -> str:
        assert job.rules is not None
        version = f"{VERSION}/{job.rules.model}/{weights_version('page')}"
        version += f"/{items.version(job.settings.text)}" if job.rules.supply or job.settings.text else ""
        version += version_of(job.settings.fields_of("item"))
        if job.rules.corrections.is_empty:
            return version
        return f"{version}/{sha256(job.rules.corrections.model_dump_json().encode()).hexdigest()[:12]}"

    def tuples(self, item: Item) -> "Tuples":
        return {"blanks": [(self.name, item.blank)]} if item.blank and not item.record_sets[self.name] else {}

    def reader(self, batch: Batch) -> Reader:
        # Imported here, as a site with no patterns has no use for them.
        from melva_core.analysis.teasers import are_of_cards
        from melva_core.extract.triples.blank_pages import blank_of
        from melva_core.extract.triples.corrections import CorrectedRules
        from melva_core.extract.triples.entity_pages import EntityPages
        from melva_core.extract.triples.extraction import entity_of
        from melva_core.extract.triples.repair import damage_of
        from melva_core.pipeline.supplied.entities import REWORDED, with_item, with_text

        assert batch.job.rules is not None
        rules, supply = CorrectedRules.of(batch.job.rules), batch.job.rules.supply
        corrections = batch.job.rules.corrections
        entities = EntityPages(corrections)
        if supply and corrections.entities:  # A person has said what one value would leave in doubt.
            supply = supply._replace(least=1)

        def find(item: Item, page: Page) -> Item:
            if item.record_sets.get("triples") and corrections.is_empty and not batch.job.settings.text:
                return item  # Learning has read it, in its sample.
            if not (rules.in_use.rules or supply) or page.url not in entities:
                return replace(item, record_sets={**item.record_sets, "triples": ()})
            doc, facts = page.document.text_index, None
            values, known = rules.values(doc), batch.known.get(page.url)
            before = rules.still_sought(known.facts()) if known else {}
            entity = entity_of(doc, values, rules.stored)
            if supply:
                facts = rules.of_item(items.for_views(_item_of(item, page, batch.job)))
                if entity and not (facts or corrections.entities) and (main := _main_group(page, batch.job)):
                    spans = [each[0][0].span for each in values.values()]
                    entity = () if are_of_cards(doc, spans, main) else entity
                entity = with_item(doc, entity, facts, supply, page.language)
                before = {
                    key: texts for key, texts in before.items() if key not in (*REWORDED, *(facts or ()))
                }
            elif entity and batch.job.settings.text:
                entity = with_text(entity, main_text(page.document))
            damage = damage_of(doc, values, before) if before else None
            blank: Blank | None = None
            # An item that is only guessed does not show that the page is of another kind.
            if not (entity or (facts and facts["type"].origin != "shown")):
                blank = "alike" if corrections.entities else blank_of(doc, rules.stored)
            if blank and not corrections.entities and _is_listing(item, page, batch.job):
                blank = None
            return replace(
                item, record_sets={**item.record_sets, "triples": entity}, damage=damage, blank=blank
            )

        fields = batch.job.settings.fields_of("item")
        # Elsewhere, a field such as the `h1` would make a product of the page with the site's terms.
        makes_entities = bool(corrections.entities or (supply and set(supply.types) <= {items.UNTYPED.value}))

        def find_with_own(item: Item, page: Page) -> Item:
            item = find(item, page)
            entity = next(iter(item.record_sets["triples"]), None)
            may_become_one = makes_entities and page.url in entities and not page.is_data
            if not (
                entity or (may_become_one and (corrections.entities or not _main_group(page, batch.job)))
            ):
                return item
            typed = (Value("type", supply.types[0]),) if supply and len(supply.types) == 1 else ()
            start = entity or RecordSet(0, "entity", (Row(typed, key=page.url),))
            own, matches = in_entity(start, page.document, fields, self.name, is_item=supply is not None)
            item = replace(item, matches=(*item.matches, *matches))
            if not (entity or any(each.found for each in matches)):
                return item
            return replace(item, record_sets={**item.record_sets, "triples": (own,)}, blank=None)

        return find_with_own if fields else find


def _is_listing(item: Item, page: Page, job: Job) -> bool:
    """Its cards or rows lead to other pages, as the steps of a recipe do not. One card is enough."""
    leads = item.leads or read_leads(page, job)
    return len(leads.items) > (0 if leads.template else 1)


def _item_of(item: Item, page: Page, job: Job) -> Facts | None:
    """It is read here for a stored page whose lists are not."""
    if "items" in item.record_sets:
        return item.facts
    main = _main_group(page, job)
    return items.read_item(page.document, main.confidence if main else 0.0, with_text=job.settings.text)


def _main_group(page: Page, job: Job) -> Group | None:
    groups = known_groups(page.document.text_index, job.list_templates, job.settings.cards)
    return next((group for group, _ in groups if group.main), None)
