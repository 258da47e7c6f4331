"""The commands, flags, settings, deployments and Python calls of release 45e4a61 keep working."""

import csv
import dataclasses
import importlib
import inspect
import io
import json
from pathlib import Path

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


def lines(jsonl):
    return [json.loads(line) for line in jsonl.splitlines()]


@pytest.mark.parametrize("command", FLAGS)
def test_each_command_has_its_flags(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert set(FLAGS[command].split()) <= set(capsys.readouterr().out.split())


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
    assert (flow.name, list(inspect.signature(flow.fn).parameters)) == (name, parameters)
