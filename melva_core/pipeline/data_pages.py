"""Reads a page that is JSON, CSV or Excel, for the extractor of tables."""

from dataclasses import replace

from melva_core.document.page import Page
from melva_core.errors import Problem
from melva_core.extract.data.json_records import json_leads, json_sets
from melva_core.extract.data.sheet_grids import sheet_leads, sheet_tables
from melva_core.pipeline.batch import Item
from melva_core.settings import Settings


def with_data(item: Item, page: Page, settings: Settings) -> Item:
    """The item with its leads, and its grids or its record set. Raises `PageError` if it cannot be read."""
    if page.format != "JSON":
        tables = sheet_tables(page, keep_hidden=settings.keep_hidden)
        leads = item.leads or sheet_leads(page, tables.grids)
        return replace(item, tables=tables, language=page.language, leads=leads)
    sets, answer = json_sets(page), page.answer
    if answer.rival is not None:
        read, other = (".".join(map(str, path)) for path in (answer.path, answer.rival))
        message = f"its records are taken to be those of {read!r}. Those of {other!r} are left out"
        item = replace(item, problems=(*item.problems, Problem(page.site, page.url, "parse", message, False)))
    leads = item.leads or json_leads(page, sets)
    return replace(item, record_sets={**item.record_sets, "tables": sets}, leads=leads)
