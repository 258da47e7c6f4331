from dataclasses import replace

import pytest

from melva_core.datasets.settings import ViewSettings
from melva_core.pipeline.views import build_views
from melva_core.store.package import ViewsRequested
from tests import storing


class Store:
    """Writes record sets and builds their views, as a refresh does."""

    def __init__(self, database):
        self.database = database

    @staticmethod
    def table(labels, *rows, **rest):
        return storing.table(*(dict(zip(labels, row, strict=True)) for row in rows), **rest)

    def land(self, pages, site="ferries", build=True, **settings):
        numbered = {
            url: [replace(each, index=n) for n, each in enumerate(sets)] for url, sets in pages.items()
        }
        with storing.opened(self.database, site) as run:
            run.write(tables=storing.packed(numbered, site))
            if build:
                run.write(
                    ViewsRequested(site, ViewSettings(**settings).model_dump_json() if settings else None)
                )
                build_views(run)
        return run.problems

    def rows(self, query):
        return storing.rows(self.database, query)

    def column(self, query):
        return [value for (value,) in self.rows(query)]

    def views(self):
        return dict(self.rows("select view_name, row_count from data_views"))


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "melva.duckdb")
