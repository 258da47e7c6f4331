"""What each format stored opens whole: its database, its patterns and its outbox.

Format 1 is that of release 45e4a61, and format 2 that of 6a5c379.
"""

import json
import shutil
import tarfile
from pathlib import Path

import duckdb
import pytest

from melva_cli.main import main
from melva_core.store import schema
from melva_core.store.connection import writing
from melva_core.store.outbox import Outbox, waiting_files
from tests.release import shop
from tests.release.views import public_views
from tests.storing import rows

DATABASE = Path("melva.duckdb")
CONFIGS = {1: shop.CONFIG, 2: shop.CONFIG + shop.SHADES_CONFIG + shop.WICKS_CONFIG}  # By format.


def only_of(number):
    return pytest.mark.parametrize("released_format", [number], indirect=True)


@pytest.fixture(autouse=True, params=CONFIGS)
def released_format(request, tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name(f"format-{request.param}.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    (tmp_path / "melva.toml").write_text(CONFIGS[request.param])
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    return request.param


@pytest.fixture
def server(monkeypatch):
    with shop.serving() as started:
        monkeypatch.setenv("SHOP_PROXY", started.proxy)
        yield started


def views(database=DATABASE):
    """Those of the release, each with as many columns as it had then. New ones must come last."""
    widths = {name: len(view["columns"]) for name, view in expected("drained.json").items()}
    with duckdb.connect(database, read_only=True) as connection:
        return public_views(connection, widths)


def expected(name):
    return json.loads(Path(name).read_text())


@only_of(max(CONFIGS))
def test_every_earlier_format_has_stored_files():
    assert set(CONFIGS) >= set(range(1, schema.VERSION))


def test_it_is_read_without_being_changed(capsys):
    before = DATABASE.read_bytes()
    for call in (["status"], ["report"], ["export", "triples", "all.nt"], ["sql", "from data.lamps"]):
        assert main(call) == 0
    assert "Kestrel" in capsys.readouterr().out
    assert DATABASE.read_bytes() == before


def test_every_row_of_every_view_outlasts_the_migration():
    with writing(DATABASE):
        pass
    assert rows(DATABASE, "from _melva.format") == [(schema.VERSION,)]
    assert views() == expected("stored.json")
    assert all(view["rows"] for name, view in views().items() if name != "main.rejected_tables")


def test_a_migrated_file_has_the_tables_of_a_new_one():
    columns = """select table_name, column_name, data_type from duckdb_columns() where schema_name = '_melva'
                 and not regexp_matches(table_name, '^(rows|history)_') order by table_name, column_index"""
    for database in (DATABASE, Path("new.duckdb")):
        with writing(database):
            pass
    assert rows(DATABASE, columns) == rows("new.duckdb", columns)


def test_the_outbox_is_written_as_that_release_would_have():
    Outbox(DATABASE).drain("", 0)
    found, wanted = views(), expected("drained.json")
    assert waiting_files(DATABASE) == []
    # The typed views are built, and their changes logged, at the end of the next run.
    for name in wanted.keys() - {"main.runs", "main.changes"}:
        if name.startswith("main."):
            assert found[name] == wanted[name], name
    assert [row[:4] for row in table(found, "runs")] == [row[:4] for row in table(wanted, "runs")]


def table(views, name):
    return sorted(map(json.loads, views[f"main.{name}"]["rows"]), key=str)


def test_the_next_run_logs_the_changes_that_waited_and_keeps_those_that_were_logged(server):
    def logged(views):
        """Without their times, and without what the release logged for a link's new campaign."""
        lines = [line[:-1] for line in table(views, "changes") if line[0] <= last]
        return [line for line in lines if line[1] != "chandler" or line[0] < last]

    server.day, wanted = 5, expected("drained.json")
    last = max(run_id for run_id, *_ in table(wanted, "runs"))
    assert main(["run"]) == 0
    assert logged(views()) == logged(wanted)


@only_of(2)
def test_a_key_that_is_now_cleaned_continues_its_history(server):
    server.day = 6
    assert main(["run", "--site", "chandler"]) == 0
    new = "site = 'chandler' and run_id >= (select max(run_id) - 1 from runs)"
    assert rows(DATABASE, f"select kind, after->>'title' from changes where {new} order by all") == [
        ("added", "Silk wick"),
        ("changed", "Wood wick"),
    ]
    ended = "select title, price::double from history.wicks where valid_to is not null order by all"
    assert rows(DATABASE, ended) == [("Linen wick", 4.25), ("Wood wick", 5)]
    assert rows(DATABASE, "select count(*) from history.wicks") == [(8,)]


def test_a_refresh_needs_no_seeds_and_logs_only_what_has_changed(server, released_format):
    server.day = 6
    assert main(["run"]) == 0
    last = "from changes where run_id = (select max(run_id) from runs) and site <> 'chandler'"
    price = "coalesce(after->>'Price', after->>'price', after->>'object')"
    of_shades = [(f"{shop.SHADES_URL}/shade/birch-cone", "17.25"), (f"{shop.SHADES_URL}/shades", "€17.25")]
    assert rows(DATABASE, f"select url, {price} {last} order by all") == [
        (f"{shop.URL}/", "€27.50"),
        *([(f"{shop.URL}/avocet", "€99.00")] if released_format == 1 else []),  # Its outbox has no triples.
        (f"{shop.URL}/plover", "€27.50"),
        *(of_shades if released_format > 1 else []),
    ]
    prices = [(name, float(lamp[1][1:])) for name, lamp in sorted(shop.lamps(6).items())]
    for view, name in (("lamps", "lamp"), ("shop", "name")):
        assert rows(DATABASE, f"select {name}, price::double from data.{view} order by 1") == prices
    before, after = expected("drained.json"), views()
    assert {name: view["columns"] for name, view in after.items()} == {
        n: v["columns"] for n, v in before.items()
    }
    postage = rows(DATABASE, "select label, small::double, large::double from data.postage order by 2")
    assert postage == [("Home", 3.5, 6.5), ("Europe", 7.25, 12), ("World", 11, 21)]
    history = "select object from triples_history where url like '%plover' and relation = 'price'"
    history += " order by valid_from"
    assert rows(DATABASE, history) == [("€29.90",), ("€31.00",), ("€27.50",)]
    for view, name in (("lamps", "lamp"), ("shop", "name")):
        typed = f"select price::double, valid_to is null from history.{view} where {name} = 'Plover'"
        assert rows(DATABASE, f"{typed} order by valid_from") == [(29.9, False), (31, False), (27.5, True)]
    if released_format > 1:
        check_shades()


def check_shades():
    """Cards and items have today's prices, and a version for each earlier one, the outbox's too."""
    prices = [(name, float(price[1:])) for name, (price, _) in sorted(shop.shades(6).items())]
    for view in ("shades", "weaver"):
        assert rows(DATABASE, f"select title, price::double from data.{view} order by 1") == prices
        past = f"select title, price::double from history.{view} where valid_to is not null"
        assert rows(DATABASE, f"{past} order by 1, valid_from") == [
            *(("Birch cone", was) for was in (22.5, 19.5, 21)),
            ("Hazel bell", 18.75),
        ]


def test_its_stored_seeds_can_be_expanded_again():
    shutil.rmtree("melva.duckdb.outbox")
    call = ["expand", "--config", "/dev/null", "--db", str(DATABASE), "--site", "shop"]
    assert main([*call, "--learning", "network=false"]) == 0
    assert rows(DATABASE, "select object from triples where url like '%plover' and relation = 'price'") == [
        ("€31.00",)
    ]


@pytest.mark.slow
@only_of(1)
def test_a_refresh_waits_in_the_outbox_while_the_old_file_cannot_be_migrated(server, monkeypatch):
    monkeypatch.setenv("MELVA_LOCK_WAIT", "0")
    server.day = 6
    with duckdb.connect(DATABASE, read_only=True):
        assert main(["run"]) == 1
    server.day = 5
    Outbox(DATABASE).drain("", 0)
    assert rows(DATABASE, "select object from triples where url like '%plover' and relation = 'price'") == [
        ("€27.50",)
    ]


@only_of(1)
def test_the_documented_conversion_keeps_every_row():
    manual = (Path(__file__).parents[2] / "docs" / "sql.md").read_text()
    [statements] = [block for block in manual.split("```") if "STORAGE_VERSION" in block]
    with duckdb.connect() as connection:
        connection.execute(statements.removeprefix("sql"))
    assert views("converted.duckdb") == expected("stored.json")
    assert Path("converted.duckdb").read_bytes()[12] == 64  # The storage version of DuckDB 1.0.
