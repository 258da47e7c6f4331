import pytest

from melva_core.document.page import Page
from melva_core.extract.lists.stages import read_lists
from melva_core.extract.lists.templates import ListTemplate, consensus
from melva_core.extract.records import card_record
from melva_core.settings import Settings


class Site:
    """Reads a site's listings from day to day, as a run does, with no crawl and no database."""

    def __init__(self):
        self.templates = []

    def day(self, pages):
        """By view, the records of these pages, which are bodies by path. One body is the page `/all`."""
        pages = {"/all": pages} if isinstance(pages, str) else pages
        html = "<!doctype html><meta charset=utf-8><main><h1>All</h1>{}</main>"
        docs = [
            Page("shop", f"https://shop.example{path}", html.format(body).encode()).document.text_index
            for path, body in pages.items()
        ]
        decided = consensus([each.signature for each in self._lists(docs)], self.templates)
        self.templates = [ListTemplate.from_json(each.to_json()) for each in decided]
        views = {}
        for found in self._lists(docs):
            assert not found.signature.is_overturned(self.templates)
            views.setdefault(found.records.template, []).extend(map(card_record, found.records.rows))
        return views

    def columns(self, pages):
        """The values of each column of the one view."""
        [records] = self.day(pages).values()
        assert all(each.keys() == records[0].keys() for each in records)
        return {name: [each[name] for each in records] for name in records[0]}

    def _lists(self, docs):
        return [
            each for doc in docs for each in read_lists(doc, Settings(), self.templates) if each.is_stored
        ]


@pytest.fixture
def site():
    return Site()
