"""The commands that work from melva.toml."""

import json
import shutil
from pathlib import Path

import pytest

from melva_cli.main import main

DATA = Path(__file__).parents[2] / "data"
CONFIG = """
database = "teas.duckdb"
[sites]
shop = { start = "leaf-and-kettle", topic = "tea", seeds = "seeds.csv", learning = { network = false } }
almanac = { start = "tea-almanac", topic = "tea", schedule = "@daily" }
apart = { start = ["tea-almanac/keemun.html", "missing.html"] }
"""


@pytest.fixture
def melva(tmp_path, monkeypatch, capsys):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)
    (tmp_path / "melva.toml").write_text(CONFIG)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(arguments), *capsys.readouterr())


@pytest.mark.slow
def test_a_topic_is_learnt_when_needed_and_status_and_forget_follow(melva, tmp_path):
    def run(*arguments):
        return melva("run", "--engine", "inline", *arguments)

    def status():
        return {
            row["site"]: row for row in map(json.loads, melva("status", "--format", "jsonl")[1].splitlines())
        }

    code, _, said = run("--site", "almanac")
    assert (code, "once shop has been read" in said, "Learning" in said) == (0, True, False), said
    code, _, said = run()
    assert (code, "Learning" in said) == (1, True), said
    states = {name: (row["state"], row["triples"] > 0) for name, row in status().items()}
    assert states == {"shop": ("ok", True), "almanac": ("ok", True), "apart": ("failed", False)}
    assert f"apart: {tmp_path / 'missing.html'}" in melva("status")[1]

    code, _, said = run("--site", "shop")
    assert (code, "Learning" in said, "no change" in said) == (0, False, True), said
    seeds = tmp_path / "seeds.csv"
    seeds.write_text(seeds.read_text().replace(",origin,", ",country,"))
    assert "Learning" in run("--site", "shop")[2]
    assert "almanac" in melva("sql", "select site from triples where relation = 'country'")[1]

    assert melva("forget", "shop")[0] == 0
    assert (status()["shop"]["state"], status()["almanac"]["state"]) == ("never run", "ok")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("init", "melva.toml exists already"),
        ("run --site shpo", "did you mean shop?"),
        ("run --config other.toml", "other.toml: no such file"),
        ("run --rate 0", "rate cannot be '0'"),
        ("run --seeds seeds.csv", "seeds serve one topic"),
        ("expand", "teas.duckdb: no page is stored"),
        ("sql select", "teas.duckdb: no such database"),
        ("status --db other.duckdb", "other.duckdb: no such database"),
    ],
)
def test_a_wrong_call_is_refused_before_any_work(melva, tmp_path, call, message):
    code, printed, said = melva(*call.split())
    assert (code, printed, message in said) == (2, "", True), said
    assert (tmp_path / "melva.toml").read_text() == CONFIG


def test_a_fresh_starter_says_what_it_lacks(melva):
    assert melva("init", "--config", "new.toml")[0] == 0
    assert "new.toml lists no site" in melva("serve", "--config", "new.toml")[2]


def test_status_shows_sites_that_never_ran(melva):
    status, printed, _ = melva("status")
    assert (status, printed.count("never run")) == (0, 3)
