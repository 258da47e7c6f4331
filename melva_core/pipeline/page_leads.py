"""Finds where a page leads: its next page, the pages of its records, and a control that loads more."""

from collections.abc import Sequence

from melva_core.browser.offers import offers_more
from melva_core.crawl.urls import page_url
from melva_core.document.page import Page
from melva_core.document.snapshot import WHOLE
from melva_core.extract.leads import Control, Leads, listing_leads, text_leads
from melva_core.extract.lists.stages import FoundList, read_lists
from melva_core.extract.lists.templates import ListTemplate
from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.stages import locate
from melva_core.pagination.counts import stated_counts
from melva_core.pagination.next_page import next_page
from melva_core.pagination.scripted import next_turn
from melva_core.pipeline.batch import Item, Job
from melva_core.pipeline.data_pages import with_data
from melva_core.pipeline.own_fields import in_lists, leading_settings


def read_leads(page: Page, job: Job, template: ListTemplate | None = None) -> Leads:
    """Those of a page whose tables and lists have not been read.

    `template` is that of the listing's first page. With it, a last page with one card is seen to have one.
    """
    if page.is_data:
        return with_data(Item.of(page), page, job.settings).leads or Leads()
    document = page.uncommented() if job.settings.keep_hidden else page.document
    grids = locate(document, job.settings, job.new_labeler(job.settings.genetic, job.decisions)).grids
    templates = (*job.list_templates, template) if template else job.list_templates
    cells = [grid.texts for grid in grids]
    lists = read_lists(page.document.text_index, job.settings, templates, cells, every=False)
    return leads_of(page, job, lists, grids)


def leads_of(page: Page, job: Job, lists: Sequence[FoundList], grids: Sequence[Grid]) -> Leads:
    document, following = page.document, page.next_link or next_page(page.document)
    if (leading := leading_settings(job.settings)).fields:
        lists = in_lists(lists, document, leading)[0]
    canonical = page_url(link) if (link := document.canonical_url()) else None
    main = next((each for each in lists if each.main and each.is_stored), None)
    with_counts = job.lists == "stored"  # Only a refresh asks for them.
    if not (main or grids):
        leads = text_leads(document.text_index) if following else Leads()
        counts = stated_counts(document.text_index, 0, ()) if with_counts else ()
        return leads._replace(next_page=following, canonical=canonical, counts=counts)
    leads = listing_leads(document.text_index, main, grids, with_counts=with_counts)
    return leads._replace(
        next_page=following,
        canonical=canonical,
        control=None if following else _control(page, job) or leads.control,
        template=main.signature.template if main and main.signature else None,
    )


def _control(page: Page, job: Job) -> Control | None:
    was_lengthened = job.load_more > 0 and page.snapshot is not None  # Chromium says if that was cut short.
    if offers_more(page.document):
        return None if was_lengthened else "load more"
    was_turned = page.snapshot is not None and page.document.root.get(WHOLE) is not None
    return "scripted pager" if not was_turned and next_turn(page.document) else None
