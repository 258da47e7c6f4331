"""The benchmarks still fit the code that they call. No time is asserted."""

import importlib
import pkgutil

import duckdb
import httpx
import pytest

import benchmarks
from benchmarks.refresh import large_view, measures, requests
from benchmarks.refresh.pages import serving
from melva_core import read_tables


@pytest.mark.slow
def test_every_module_can_be_imported():
    found = pkgutil.walk_packages(benchmarks.__path__, "benchmarks.")
    assert large_view in [importlib.import_module(each.name) for each in found]


@pytest.mark.slow
def test_the_bare_core_reads_the_records_of_its_site():
    with serving(2) as site:
        tables = read_tables(*site.urls)
        assert measures.measure_core(site.urls, workers=1).records == sum(len(t.records) for t in tables) > 0


def test_fetching_alone_fails_on_a_page_that_it_does_not_get():
    with serving(2) as site:
        measures.fetching_cpu(site.urls)
        with pytest.raises(httpx.HTTPStatusError, match="404"):
            measures.fetching_cpu([f"{site.urls[0]}.gone"])


@pytest.mark.parametrize("layout", ["list", "horizontal"])
def test_a_large_view_is_built_and_then_has_one_change(tmp_path, layout):
    database = tmp_path / "melva.duckdb"
    large_view.publishing_seconds(database, layout, range(2), cut=0)
    large_view.publishing_seconds(database, layout, [1], cut=10)
    with duckdb.connect(database, read_only=True) as connection:
        changes = connection.sql("SELECT old.price - new.price FROM diff.kettles WHERE kind = 'changed'")
        assert [str(cut) for (cut,) in changes.fetchall()] == ["0.10"]


@pytest.mark.slow
@pytest.mark.parametrize("way", ["cards", "sitemap"])
def test_a_refresh_with_max_age_saves_requests(monkeypatch, way):
    monkeypatch.setattr(requests, "_ITEMS", 40)
    monkeypatch.setattr(requests, "_CHANGED", 2)
    assert 2 / 40 < requests.share(way) < 0.5
