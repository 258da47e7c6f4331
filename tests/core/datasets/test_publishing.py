"""Views are built while the database is free, and only where their rows have changed."""

from contextlib import suppress

import duckdb
import pytest

from melva_core import limits
from melva_core.datasets import plan
from melva_core.extract.records import RecordSet, Row, Value
from melva_core.pipeline import views
from melva_core.store.package import RunStarted, ViewsRequested
from melva_core.store.runs import logged_run
from tests import storing
from tests.storing import wait_until_free


def fleet(store, crew):
    return store.table(["Ferry", "Crew"], ["Tern", crew], ["Auk", "3"], caption="Fleet")


def tides(store):
    return store.table(["Port", "Tide"], ["Oban", "high"], caption="Tides")


@pytest.fixture
def while_building(store, monkeypatch):
    """Has something happen once, after a site's rows have been copied."""
    build = views.build_due_views

    def arrange(happen):
        def disturbed(*arguments):
            monkeypatch.setattr(views, "build_due_views", build)
            wait_until_free(store.database)
            happen()
            return build(*arguments)

        monkeypatch.setattr(views, "build_due_views", disturbed)

    return arrange


def test_others_read_and_write_while_views_are_built(store, while_building):
    store.land({"a": [fleet(store, "4")]})

    def use_the_database():
        with duckdb.connect(store.database) as client:
            client.execute("create table notes as select sum(crew) as crew from data.fleet")
            client.execute("create view crews as select crew from data.fleet")
        store.land({"b": [tides(store)]}, site="harbours")
        assert store.views() == {"fleet": 2, "harbours_tides": 1}

    while_building(use_the_database)
    store.land({"a": [fleet(store, "5"), tides(store)]})

    assert store.views() == {"fleet": 2, "harbours_tides": 1, "tides": 1}
    assert store.rows("select crew, (select sum(crew) from crews) from notes") == [(7, 8)]


def test_a_run_that_stops_while_building_leaves_the_last_good_views(store, while_building, tmp_path):
    store.land({"a": [fleet(store, "4")]})

    def stop():
        raise KeyboardInterrupt

    while_building(stop)
    with pytest.raises(KeyboardInterrupt):
        store.land({"a": [fleet(store, "5"), tides(store), storing.entity("Oban", ("berths", "3"))]})

    assert store.views() == {"fleet": 2}
    assert store.column("select view_name from tables order by table_index") == ["fleet", None]
    assert (
        store.column("select crew from data.fleet")
        == store.column("select crew from history.fleet")
        == [4, 3]
    )
    store.land({"a": [fleet(store, "5"), tides(store)]})
    assert store.views() == {"fleet": 2, "tides": 1, "ferries": 0}
    assert store.versions("crew", "fleet") == [(3, 1, None), (4, 1, 3), (5, 3, None)]
    assert {path.name for path in tmp_path.iterdir()} == {"melva.duckdb", "melva.duckdb.locks"}


def test_views_are_built_again_if_a_batch_lands_meanwhile(store, while_building):
    with storing.opened(store.database) as run:
        run.write(ViewsRequested("ferries", None), tables=storing.packed({"a": [fleet(store, "4")]}))
        while_building(lambda: run.write(tables=storing.packed({"b": [fleet(store, "5")]})))
        views.build_views(run)
    assert store.column("select crew from data.fleet") == [4, 3, 5, 3]


def test_views_that_cannot_be_built_in_their_share_of_memory_take_more(store, monkeypatch):
    monkeypatch.setattr(limits, "VIEW_MEMORY_BYTES", 2**20)
    assert store.land({"a": [fleet(store, "4")]}) == []
    assert store.views() == {"fleet": 2}


def test_only_a_changed_view_is_built_and_all_are_as_after_a_full_build(store, monkeypatch):
    def plans(*links):
        rows = (Row((Value("Deck", "Plan", (link,)),)) for link in links)
        return RecordSet(0, "horizontal", tuple(rows), "Plans")

    def contents():
        return [
            store.rows(f"from {kind}.{name}")
            for name in sorted(store.views())
            for kind in ("data", "history")
        ]

    built, build = [], views.build_due_views
    store.land({"a": [fleet(store, "4"), tides(store), plans("x", "y")]})
    monkeypatch.setattr(views, "build_due_views", lambda *given: built.append(build(*given)) or built[-1])

    store.land({"a": [fleet(store, "5"), tides(store), plans("x", "y")]})
    store.land({"a": [fleet(store, "5"), tides(store), plans("y", "x")]})
    in_part = contents()
    monkeypatch.setattr(plan, "_BUILDER_VERSION", "next")
    store.land({})

    assert list(map(len, built)) == [1, 1, 3]
    assert store.column("select deck_link from data.plans") == ["y", "x"]
    assert contents() == in_part


@pytest.mark.parametrize("is_killed", [True, False])
def test_changes_agree_with_the_history_after_a_run_that_built_no_views(store, is_killed):
    def pages(*ferries):
        rows = [(name, str(len(name))) for name in ferries]
        return {f"p{n + 1}": [store.table(["Ferry", "Crew"], *rows[2 * n : 2 * n + 2])] for n in range(2)}

    store.land(pages("Tern", "Auk", "Skua", "Gannet"))
    second = pages("Fulmar", "Tern", "Auk", "Skua")
    with suppress(KeyboardInterrupt), storing.opened(store.database) as run:
        run.write(tables=storing.packed({"p1": second["p1"]}))
        if is_killed:
            raise KeyboardInterrupt
        run.write(tables=storing.packed({"p2": second["p2"]}))
    store.land(second)

    run = 3 if is_killed else 2
    changes = (
        "select run_id, kind, coalesce(after, before)->>'Ferry' from changes where run_id > 1 order by 2"
    )
    assert store.rows(changes) == [(run, "added", "Fulmar"), (run, "removed", "Gannet")]
    assert store.column("select changes from runs order by run_id") == [4, *([0, 2] if is_killed else [2, 0])]
    edits = [version for version in store.versions("ferry", "ferry_crew") if version[1:] != (1, None)]
    assert edits == [("Fulmar", run, None), ("Gannet", 1, run)]


def test_a_site_whose_views_cannot_be_built_stops_no_other(store, monkeypatch):
    store.land({"a": [fleet(store, "4")]})
    build = views.build_due_views
    monkeypatch.setattr(
        views,
        "build_due_views",
        lambda c, group: 1 / 0 if group.sites[0].site == "ferries" else build(c, group),
    )

    [problem] = store.land({"a": [fleet(store, "5")]})
    assert (problem.site, problem.failure) == ("ferries", True)
    assert store.land({"b": [tides(store)]}, site="harbours") == []
    stale = "select view_name, stale like '%ZeroDivisionError%' from data_views order by 1"
    assert store.rows(stale) == [("fleet", True), ("tides", None)]

    monkeypatch.undo()
    store.land({})
    assert store.rows(stale)[0] == ("fleet", None)
    assert store.rows("select run_id, kind from changes where kind <> 'added'") == [(2, "changed")]


@pytest.mark.parametrize(("flow", "site"), [("seed-expand", "ferries"), ("site-refresh", "harbours")])
def test_no_other_run_publishes_what_a_killed_refresh_has_half_read(store, flow, site):
    store.land({"a": [fleet(store, "4")]})
    with storing.opened(store.database) as run:
        run.write(ViewsRequested("ferries", None), tables=storing.packed({"a": []}))
    with duckdb.connect(store.database) as connection:
        connection.execute("update _melva.runs set status = 'running' where run_id = 2")

    with logged_run(store.database, RunStarted(flow, None, {site: site}), lambda *_: None) as run:
        run.write(ViewsRequested(site, None))
        views.build_views(run)

    assert store.views() == {"fleet": 2}
    store.land({"a": [fleet(store, "4")]})
    assert store.column("select kind from changes") == ["added"] * 2


def test_the_sites_of_one_run_are_built_together_and_apart_from_one_that_fails(store, monkeypatch):
    sites = {name: name for name in ("east", "north", "west")}
    steps, build, publish = [], views.build_due_views, views.publish_views

    def building(connection, group):
        steps.append(("build", *(plan.site for plan in group.sites)))
        return 1 / 0 if "north" in steps[-1] else build(connection, group)

    def publishing(connection, group, *rest):
        steps.append(("publish", *(plan.site for plan in group.sites)))
        return publish(connection, group, *rest)

    monkeypatch.setattr(views, "build_due_views", building)
    monkeypatch.setattr(views, "publish_views", publishing)
    with logged_run(store.database, RunStarted("site-refresh", None, sites), lambda *_: None) as run:
        for crew, site in enumerate(sites):
            run.write(tables=storing.packed({"a": [fleet(store, str(crew))]}, site))
            run.write(ViewsRequested(site, None, False, False))
        views.build_views(run)

    assert steps[0] == ("build", *sites)
    assert [step[1:] for step in steps if step[0] == "publish"] == [("east",), ("west",)]
    assert [problem.site for problem in run.problems] == ["north"]
    assert store.rows("select site, count(*) from changes group by 1 order by 1") == [
        ("east", 2),
        ("west", 2),
    ]
    names = store.column("select view_name from data_views where site <> 'north' order by site")
    assert [store.column(f"select sum(crew) from data.{name}") for name in names] == [[3], [5]]
