"""Small sites share statements and transactions, and each ends up as if it had been alone."""

import signal
from contextlib import suppress
from threading import Timer

import duckdb
import pytest

from melva_core.pipeline import views
from melva_core.pipeline.views import build_views
from melva_core.store import outbox
from melva_core.store import turns as turns_module
from melva_core.store.crawl_state import load_crawl_state
from melva_core.store.outbox import Outbox, waiting_files
from melva_core.store.package import ListsDecided, RunStarted, ViewsRequested
from melva_core.store.runs import logged_run
from tests.storing import cards, entity, matrix, packed, rows, table, wait_until_free

SITES = ["east", "north", "west"]


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setattr(turns_module, "_HELD_SECONDS", float("inf"))
    return tmp_path / "melva.duckdb"


def opened(database, sites=SITES):
    return logged_run(database, RunStarted("site-refresh", None, {s: s for s in sites}), lambda *_: None)


def fleet(site, crew="4"):
    return packed({"a": [table({"Ferry": "Tern", "Crew": crew})]}, site)


def take_turns(run, step, sites=SITES):
    with run.in_turns(sites) as turns:
        for site in sites:
            with turns.of(site):
                step(site)
    return turns


def test_the_same_page_on_three_sites_lands_in_one_transaction(database):
    with opened(database) as run:
        take_turns(run, lambda site: run.write(tables=fleet(site)))

    assert run.totals.changed_pages == 3
    assert rows(database, "select count(*), count(distinct valid_from) from records_history") == [(3, 1)]
    assert rows(database, "select count(*) from _melva.blobs") == [(1,)]


def test_a_site_reads_what_it_has_written_although_it_was_looked_up_ahead(database):
    seen = []

    def step(site):
        seen.append(list(load_crawl_state(database, site).pages))
        run.write(tables=packed({site: []}, site))
        seen.append(list(load_crawl_state(database, site).pages))

    with opened(database) as run:
        take_turns(run, step)

    assert seen == [[], ["east"], [], ["north"], [], ["west"]]


def test_a_write_that_fails_costs_its_own_site_and_what_that_wrote_after_it(database):
    def step(site):
        tables = fleet(site)
        if site == "north":
            tables["rows"] = tables["rows"].rename_columns({"label": "no_such_column"})
        run.write(tables=tables)
        run.write(ViewsRequested(site, None))

    with opened(database) as run:
        turns = take_turns(run, step)

    assert list(turns.failures) == ["north"]
    assert rows(database, "select site from pages order by 1") == [("east",), ("west",)]
    assert rows(database, "select name from _melva.sites where views_due order by 1") == [
        ("east",),
        ("west",),
    ]


def test_what_waits_is_written_when_the_run_is_interrupted(database):
    def step(site):
        if site == "west":
            raise KeyboardInterrupt
        run.write(tables=fleet(site))

    with suppress(KeyboardInterrupt), opened(database) as run:
        take_turns(run, step)

    assert rows(database, "select site from records order by 1") == [("east",), ("north",)]


@pytest.mark.parametrize(("module", "name"), [(outbox, "write"), (views, "build_due_views")])
def test_ctrl_c_during_a_shared_query_ends_the_run(database, monkeypatch, request, module, name):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job hands down SIG_IGN.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))

    def slow_once(connection, *_):
        monkeypatch.undo()
        Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        # It must end, as DuckDB waits for a task that one of its own threads has taken.
        connection.execute("select sum(hash(range)) from range(600000000)")

    def refresh():
        with opened(database) as run:
            monkeypatch.setattr(module, name, slow_once)
            take_turns(run, lambda site: run.write(ViewsRequested(site, None), tables=fleet(site)))
            build_views(run)

    with pytest.raises(KeyboardInterrupt):
        refresh()

    assert rows(database, "select status, failures from runs") == [("interrupted", 0)]


def test_what_waits_goes_to_the_outbox_in_order_while_the_database_is_in_use(database):
    def step(site):
        run.write(ListsDecided(site, ["first"], settled=True), tables=fleet(site))
        run.write(ListsDecided(site, [site], settled=True))

    with opened(database) as run:
        wait_until_free(database)
        with duckdb.connect(database):
            take_turns(run, step)
            assert len(waiting_files(database)) == 6
        Outbox(database).drain("", 0)

    assert rows(database, "select site, template from _melva.list_templates order by 1") == [
        (site, site) for site in SITES
    ]
    assert rows(database, "select count(*) from records") == [(3,)]


def test_sites_with_the_same_addresses_get_the_views_that_each_would_get_alone(database, tmp_path):
    def pages(site, day):
        n = SITES.index(site)
        mugs = [{"title": f"Mug {k}", "link": f"/{k}", "price": f"£{k + 1}.{n * day}0"} for k in range(2 + n)]
        crew = "Hands" if day and site == "north" else "Crew"
        ferries = [
            {"Ferry": name, "Port": "Oban", crew: str(len(name) + n)} for name in ("Tern", "Auk", "Fulmar")
        ]
        return {
            "a": [table(*ferries, caption="Fleet"), cards(*mugs)],
            "b": [cards(*mugs[n : n + 1 + day]), entity("Oban", ("berths", str(3 + day * n)))],
            "c": [matrix(["2024", "2025"], ("Oats", "1", str(day + n)), caption="Yield")],
        }

    def land(path, sites):
        for day in range(3):
            with opened(path, sites) as run:

                def step(site, day=day, run=run):
                    run.write(tables=packed(pages(site, day), site))
                    run.write(ViewsRequested(site, None))

                take_turns(run, step, sites)
                build_views(run)
            assert not run.totals.failures

    def shown(path, site):
        names = rows(path, f"select view_name, row_count from data_views where site = '{site}' order by 1")
        history = "select * exclude (valid_from, valid_to), valid_to is null from history."
        contents = [(n, rows(path, f"from data.{name}"), rows(path, history + name)) for name, n in names]
        changes = rows(path, f"select * exclude (changed_at) from changes where site = '{site}'")
        return sorted(map(repr, contents)), changes

    land(database, SITES)
    for site in SITES:
        land(tmp_path / f"{site}.duckdb", [site])
        together = shown(database, site)
        assert together == shown(tmp_path / f"{site}.duckdb", site)
        assert len(together[0]) == 4
