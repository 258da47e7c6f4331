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

    def land(self, pages, site="ferries", build=True, accept_loss=False, retype=False, lang=None, **settings):
        numbered = {
            url: [replace(each, index=n) for n, each in enumerate(sets)] for url, sets in pages.items()
        }
        with storing.opened(self.database, site) as run:
            run.write(tables=storing.packed(numbered, site, language=lang))
            if build:
                stated = ViewSettings(**settings).model_dump_json() if settings else None
                run.write(ViewsRequested(site, stated, accept_loss, retype))
                build_views(run)
        return run.problems

    def rows(self, query):
        return storing.rows(self.database, query)

    def column(self, query):
        return [value for (value,) in self.rows(query)]

    def changes(self):
        """The kinds of the last run's changes."""
        return self.column(
            "select kind from changes where run_id = (select max(run_id) from runs) order by 1"
        )

    def versions(self, columns, view):
        """Each version in a view's history, with the numbers of the runs that began and ended it."""
        return self.rows(
            f"""select {columns}, a.run_id, b.run_id from history.{view}
                join runs a on a.started_at = valid_from left join runs b on b.started_at = valid_to
                order by all"""
        )

    def views(self):
        return dict(self.rows("select view_name, row_count from data_views"))


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "melva.duckdb")
