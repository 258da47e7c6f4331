"""The commands, flags, settings, views, deployments and Python calls of each release keep working.

What release 6a5c379 added is marked so. The rest is that of 45e4a61.
"""

import csv
import dataclasses
import importlib
import inspect
import io
import json
from pathlib import Path

import duckdb
import pytest

import melva_core
from melva_cli.main import main
from tests.release import shop

PAGE = "--site --render --chromium --method"
TABLES = f"{PAGE} --keep-hidden --genetic"
LEARNING = "--seeds --discover --subject --learning"
CLUSTER = "--workers --scheduler"
FLAGS = {
    "tables": f"{TABLES} --format --rejected --config",
    "triples": f"{PAGE} {LEARNING} --format",
    "init": "--config",
    "run": f"{TABLES} {LEARNING} {CLUSTER} --config --db --depth --max-pages --include --exclude --rate"
    " --ignore-robots",
    "expand": f"{LEARNING} {CLUSTER} --config --db --site --method",
    "serve": f"{CLUSTER} --config --db --port",
    "status": "--config --db --format",
    "sql": "--config --db --format",
    "report": "--config --db --output --site",
    "export": "--config --db --output --format",
    "forget": "--config --db",
}
ADDED_FLAGS = {  # By 6a5c379.
    "read": f"{FLAGS['tables']} --follow --max-pages",
    "triples": "--by-page --config",
    "run": "--follow --no-items --accept-loss --retype --engine",
    "expand": "--engine",
    "status": "--search",
    "export": "--all",
    "contract": "--config --db",
}
EVERY_SETTING = """
database = "lamps.duckdb"
retention_days = 30
[sites.shop]
start = ["saved"]
schedule = "30 6 * * mon-fri"
timezone = "Europe/Dublin"
depth = 0
max_pages = 10
include = "/*"
exclude = ["/basket*"]
sitemaps = false
rate = 2.5
robots = true
timeout = 5.0
retries = 1
render = "never"
steps = [{ click = "#all" }, { wait = 2 }]
method = "default"
keep_hidden = true
chromium = "chromium"
genetic.clusterer = "kmeans"
genetic.cxpb = 0.1
genetic.mutpb = 0.04
genetic.ngen = 5
genetic.es = 3
genetic.psize = 10
genetic.mu = 0.5
genetic.lambda = 0.9
genetic.seed = 1
proxy_env = "SHOP_PROXY"
cookies_env = "SHOP_COOKIES"
headers_env = { Authorization = "SHOP_AUTH" }
topic = "lamps"
seeds = "seeds.csv"
discover = false
subject = "name"
learning = { sample = 20, rounds = 1, dimensions = 16, length = 8, network = false, seed = 1 }
decimal_mark = "."
date_order = "dmy"
language = "en-IE"
views = { our_lamps = "lamps" }
corrections = [
  { page = "index.html", table = 0, labels = ["Lamp"], values = ["Wren"], layout = "horizontal", data = true }
]
"""
ADDED_SETTINGS = """
[sites.weaver]
start = "http://127.0.0.1:8001/shades"
proxy_env = "SHOP_PROXY"
rate = 1000
follow = "items"
items = true
entities = ["/shade/*"]
not_entities = ["/shade/willow*"]
drop = [{ relation = "price", pattern = "main > p.price" }]
pin = [{ relation = "width", pattern = 'after "width"' }]
corrections = [{ page = "shades", list = 0, data = true }]
[sites.weaver.contracts.shades]
min_rows = 4
max_removed = "25%"
missing = ["on request"]
columns.title = { key = true }
columns.cost = { labels = ["price"], type = "money", required = true }
columns.width = { type = "quantity", missing = ["made to order"] }
[sites.weaver.contracts.weaver]
max_removed = 2
columns.sku = { type = "text", single = true }
"""
RECORD = "site url table_index record_index data"
TRIPLE = "site url subject relation object confidence xpath round model pattern_index"
VIEWS = {  # Of 6a5c379. Later columns go after these.
    "records": RECORD,
    "tables": "site url table_index layout caption confidence view_name",
    "lists": "site url list_index caption confidence view_name",
    "data_views": "site view_name kind layout table_count row_count stale",
    "data_columns": "view_name column_name position label type kind",
    "misfits": "view_name column_name url text",
    "cells": "site url table_index row_index col_index text role links cell_index row_span col_span",
    "rejected_tables": "site url table_index reason",
    "triples": TRIPLE,
    "patterns": "site relation pattern round model origin support confidence pattern_index",
    "records_history": f"{RECORD} valid_from valid_to",
    "triples_history": f"{TRIPLE} valid_from valid_to",
    "changes": "run_id site url entity table_index relation kind before after changed_at",
    "sites": "site stale",
    "pages": "site url status fetched_at run_id content_type language rendered stale",
    "problems": "run_id site url stage message failure",
    "runs": "run_id flow sites status started_at finished_at pages fetched unchanged_pages extracted"
    " changed_pages retired_pages tables records triples changes failures notices flow_run_id cards",
    "data.shades": "url title link cost cost_currency width width_unit",
    "history.shades": "url title link cost cost_currency width width_unit valid_from valid_to",
}
TABLE_FIELDS = ["source", "index", "layout", "caption", "confidence", "cells", "records"]
TRIPLE_FIELDS = ["source", "subject", "relation", "object", "confidence", "xpath"]
WREN = {"Lamp": "Wren", "Maker": "Brightside", "Price": "€18.00"}


@pytest.fixture
def melva(tmp_path, monkeypatch, capsys):
    """Runs a command that must succeed, beside a saved shop and its seeds, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    Path("saved").mkdir()
    for path, html in shop.pages(1).items():
        if path != "/hours":
            Path("saved", f"{path[1:] or 'index'}.html").write_text(html)
    seeds = shop.SEEDS.replace(shop.URL, "saved")
    Path("seeds.csv").write_text(seeds.replace("heron,", "heron.html,").replace("wren,", "wren.html,"))

    def run(*arguments):
        status, printed = main(arguments), capsys.readouterr()
        assert status == 0, printed.err
        return printed.out

    return run


@pytest.fixture
def weaver(melva, monkeypatch):
    """Serves the shop of cards and items that `melva.toml` then names."""
    with shop.serving() as server:
        monkeypatch.setenv("SHOP_PROXY", server.proxy)
        Path("melva.toml").write_text(ADDED_SETTINGS)
        yield server


def lines(jsonl):
    return [json.loads(line) for line in jsonl.splitlines()]


@pytest.mark.parametrize("command", FLAGS | ADDED_FLAGS)
def test_each_command_has_its_flags(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    flags = f"{FLAGS.get(command, '')} {ADDED_FLAGS.get(command, '')} --verbose"
    assert set(flags.split()) <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("command", "default"), [("read", "none"), ("tables", "none"), ("triples", "none"), ("run", "melva.toml")]
)
def test_the_help_says_whether_melva_toml_is_read_unasked(command, default, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert f"the configuration (default: {default})" in " ".join(capsys.readouterr().out.split())


def test_tables_and_triples_print_as_they_did(melva):
    [table] = lines(
        melva("tables", "saved/index.html", "--format", "jsonl", "--genetic", "ngen=2", "--rejected")
    )
    assert list(table) == TABLE_FIELDS
    assert table["cells"][0] == {"index": 0, "row": 0, "col": 0, "text": "Lamp", "role": "label"}
    assert (table["source"], table["caption"], table["records"][1]) == ("saved/index.html", "Our lamps", WREN)
    assert list(csv.reader(io.StringIO(melva("tables", "saved/postage.html", "--format", "csv"))))[:2] == [
        ["_source", "_table", "row", "column", "value"],
        ["saved/postage.html", "0", "Home", "Small", "3.50"],
    ]
    triples = lines(
        melva("triples", "saved", "--seeds", "seeds.csv", "--learning", "rounds=0", "--format", "jsonl")
    )
    assert list(triples[0]) == TRIPLE_FIELDS
    found = {tuple(triple[name] for name in (*TRIPLE_FIELDS[:4], "xpath")) for triple in triples}
    assert ("saved/plover.html", "Plover", "price", "€29.90", "/html/body/main/dl/dd[2]") in found


def test_a_project_with_every_setting_runs_from_init_to_forget(melva):
    melva("init")
    Path("melva.toml").write_text(EVERY_SETTING)
    assert melva("run", "--site", "shop", "--depth", "0", "--max-pages", "5", "--ignore-robots") == ""
    melva("expand", "--site", "shop", "--learning", "rounds=0")
    [status] = lines(melva("status", "--format", "jsonl"))
    assert list(status)[:18] == [
        *("site", "state", "last_status", "last_run_at", "last_success_at", "schedule", "next_run_at"),
        *("overdue_since", "pages", "tables", "records", "triples", "changes", "failures", "notices"),
        *("stale", "problems", "views"),
    ]
    assert [status[key] for key in ("state", "pages", "tables", "records", "triples")] == ["ok", 7, 7, 13, 23]
    wren = "select data from records where data->>'Lamp' = 'Wren'"
    assert lines(melva("sql", wren, "--format", "jsonl")) == [{"data": WREN}]
    assert melva("sql", wren).splitlines()[-1] == json.dumps(WREN, ensure_ascii=False)
    assert melva("export", "select price from data.lamps where lamp = 'Wren'", "-") == "price\r\n18.00\r\n"
    for name in ("out.parquet", "out.csv", "out.jsonl", "out.nt"):
        melva("export", "triples", name)
        assert Path(name).stat().st_size > 0
    melva("report", "--output", "shop.html", "--site", "shop")
    assert "Our lamps" in Path("shop.html").read_text()
    melva("forget", "shop")
    assert lines(melva("sql", "from pages", "--format", "jsonl")) == []


def test_the_python_calls(melva):
    from melva_core import MelvaError, Table, Triple, read_tables, read_triples

    assert {"MelvaError", "Table", "Triple", "read_tables", "read_triples"} <= set(melva_core.__all__)
    options = {"render": "never", "method": "default", "chromium": None, "errors": "raise"}
    [table] = read_tables(Path("saved/index.html"), keep_hidden=False, genetic={"ngen": 2}, **options)
    assert [field.name for field in dataclasses.fields(Table)] == TABLE_FIELDS
    assert (table.records[1], table.to_pandas().shape, table.cells[3].links) == (WREN, (5, 3), ("/heron",))
    assert read_tables(html=shop.pages(1)["/"])[0].records == table.records
    triples = read_triples(
        "saved", seeds="seeds.csv", discover=False, subject="maker", learning={"rounds": 0}, **options
    )
    assert [field.name for field in dataclasses.fields(Triple)] == TRIPLE_FIELDS
    assert ("Nightjar", "name", "Kestrel") in {(t.subject, t.relation, t.object) for t in triples}
    with pytest.raises(MelvaError, match=r"missing\.html"):
        read_tables("missing.html")


def test_read_and_triples_by_page_print_as_in_6a5c379(melva):
    Path("shades.html").write_text(shop.shade_pages(1)["/shades"])
    Path("alder.html").write_text(shop.shade_pages(1)["/shade/alder-drum"])
    printed = lines(melva("read", "shades.html", "alder.html", "saved/index.html", "--format", "jsonl"))
    listing, item, table = printed
    assert {"source", "next_page", "item", "tables", "lists"} <= set(listing)
    [cards] = listing["lists"]
    assert list(cards)[:4] == ["main", "caption", "confidence", "records"]
    assert (cards["main"], cards["caption"], listing["next_page"]) == (True, "Shades", "/shades/2")
    alder = {"title": "Alder drum", "link": "/shade/alder-drum", "price": "€14.00", "width": "30 cm"}
    assert cards["records"][0] == alder
    facts = {"type": "Product", "title": "Alder drum", "sku": "ALD", "price": "14.00", "currency": "EUR"}
    assert facts.items() <= item["item"].items()
    assert list(table["tables"][0]) == TABLE_FIELDS
    assert melva("read", "shades.html", "--format", "csv").splitlines()[:2] == [
        "_source,_from,title,link,price,width",
        "shades.html,list 0,Alder drum,/shade/alder-drum,€14.00,30 cm",
    ]
    learning = "--seeds", "seeds.csv", "--learning", "rounds=0"
    header = melva("triples", "saved", *learning, "--by-page", "--format", "csv").splitlines()[0].split(",")
    assert (header[:2], set(header[2:])) == (["source", "subject"], {"name", "maker", "price", "colour"})


def test_the_settings_commands_and_views_of_6a5c379(melva, weaver):
    melva("run", "--engine", "inline")
    weaver.day = 2
    summary = melva_core.refresh("melva.toml", sites=["weaver"], accept_loss=True, retype=True)
    assert isinstance(summary, melva_core.RunSummary)
    assert (Path(summary.database).name, summary.pages, summary.failures) == ("melva.duckdb", 8, 0)
    assert summary.changes > 0
    with duckdb.connect("melva.duckdb", read_only=True) as connection:
        for view, columns in VIEWS.items():
            assert connection.table(view).columns[: len(columns.split())] == columns.split()
        costs = connection.sql(
            "select cost from history.shades where title = 'Birch cone' order by valid_from"
        )
        assert [str(cost) for (cost,) in costs.fetchall()] == ["22.50", "19.50"]
        kinds = connection.sql("select view_name, kind from data_views").fetchall()
        assert {("shades", "list"), ("weaver", "entities")} <= set(kinds)
        cards = connection.sql("select kind from changes where entity = 'card' and before is not null")
        assert sorted(cards.fetchall()) == [("changed",), ("removed",)]
    assert "[sites.weaver.contracts.shades]" in melva("contract", "shades")
    assert "shades" in melva("status", "--search", "SHADES")
    melva("export", "--all", "out", "--format", "csv")
    assert {"shades.csv", "weaver.csv"} <= {path.name for path in Path("out").iterdir()}


def test_the_python_calls_of_6a5c379(melva):
    from melva_core import View, read, read_tables

    assert {"read", "refresh", "View", "RunSummary"} <= set(melva_core.__all__)
    arguments = {"html", "url", "follow", "seeds", "db", "site", "accept_loss", "retype", "errors"}
    assert arguments <= set(inspect.signature(read).parameters)
    assert {"config", "sites", "errors"} <= set(inspect.signature(melva_core.refresh).parameters)
    found = read(html=shop.pages(1)["/"], url="https://lamps.example/", site="shop", date_order="dmy")
    view = found["our_lamps"]
    assert isinstance(view, View)
    assert (list(found), view.name, view.kind, len(view)) == (["our_lamps"], "our_lamps", "tables", 5)
    assert view.columns["price"] == "DECIMAL(18,2)"
    assert view.to_pandas().lamp_link[0] == "https://lamps.example/heron"
    assert duckdb.from_arrow(view).columns == view.to_arrow().column_names == list(view.columns)
    typed = read_tables("saved/index.html")[0].to_pandas(typed=True)
    assert typed[~typed.is_total].price.max() == 77.25


@pytest.mark.slow
@pytest.mark.parametrize(
    ("entry_point", "name", "parameters"),
    [
        ("site_refresh", "site-refresh", ["config", "site"]),
        ("seed_expand", "seed-expand", ["config", "seeds", "sites", "discover"]),
    ],
)
def test_the_entry_points_of_the_deployments(entry_point, name, parameters):
    flow = getattr(importlib.import_module("melva_flows.configured"), entry_point)
    own = list(inspect.signature(flow.fn).parameters.values())
    assert (flow.name, [each.name for each in own[: len(parameters)]]) == (name, parameters)
    assert all(each.default is not each.empty for each in own[len(parameters) :])
