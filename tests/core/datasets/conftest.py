import duckdb
import pytest

from melva_core.datasets.settings import ViewSettings
from melva_core.datasets.updating import update_views
from melva_core.document.page import Page
from melva_core.extract.tables.model import Table
from melva_core.extract.tables.stages import PageTables
from melva_core.store.parcel import pack
from melva_core.store.runs import logged_run, utc_now


class Store:
    """Lands tables as a refresh does, without reading any page."""

    def __init__(self, database):
        self.database = database

    @staticmethod
    def table(labels, *rows, caption=None, layout="horizontal"):
        return layout, caption, tuple(dict(zip(labels, row, strict=True)) for row in rows)

    def opened(self, site="ferries"):
        return logged_run(self.database, "site-refresh", None, {site: site}, lambda *_: None)

    def land(self, pages, site="ferries", build=True, **settings):
        results = []
        for url, specs in pages.items():
            tables = tuple(Table(url, n, *spec[:2], 0.9, (), spec[2]) for n, spec in enumerate(specs))
            results.append((Page(site, url, ascii(specs).encode()), PageTables(site, url, None, tables)))
        with self.opened(site) as run:
            run.send("pages", pack(results, "1", utc_now()))
            if build:
                update_views(run, site, ViewSettings(**settings) if settings else None)
        return run.problems

    def rows(self, query):
        with duckdb.connect(self.database, read_only=True) as connection:
            return connection.execute(query).fetchall()

    def column(self, query):
        return [value for (value,) in self.rows(query)]

    def views(self):
        return dict(self.rows("select view_name, row_count from data_views"))


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "melva.duckdb")
