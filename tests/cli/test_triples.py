"""`melva triples`, `run --seeds` and `expand` on the demo, with real Prefect, Dask, gensim and torch."""

import csv
import json
import os
import shutil
from pathlib import Path

import duckdb
import pytest

from melva_cli.main import main
from melva_core import Triple, read_triples

DATA = Path(__file__).parents[2] / "data"
SITES = ("leaf-and-kettle", "tea-almanac")
FACTS = "select url, subject, relation, object, confidence, xpath from triples"
QUICK = ("--learning", "network=false")


@pytest.fixture(autouse=True)
def demo(tmp_path, monkeypatch):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("melva.toml"))
    monkeypatch.chdir(tmp_path)


def rows(query):
    with duckdb.connect("melva.duckdb", read_only=True) as connection:
        return connection.execute(query).fetchall()


def stored():
    return [sorted(rows(f"from {name}"), key=str) for name in ("triples_history", "patterns")]


def test_the_flow_gives_the_triples_of_one_process_and_keeps_them_current(services, melva_process, tmp_path):
    def melva(*arguments, status=0):
        done = melva_process(*arguments, "--scheduler", services.scheduler)
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        return done.stderr

    said = melva("run", *SITES, "--seeds", "seeds.csv")
    printed = melva_process("triples", *reversed(SITES), "--seeds", "seeds.csv", "--format", "jsonl")
    lines = [list(json.loads(line).values()) for line in printed.stdout.splitlines()]
    assert sorted(rows(FACTS)) == sorted((str(tmp_path / source), *rest) for source, *rest in lines)
    assert ("Keemun", "origin", "China") in rows("select subject, relation, object from triples")
    assert "price: nothing found on this site" in said
    assert "price: nothing found on this site" in printed.stderr
    assert not rows("from triples anti join patterns using (site, relation, round, model, pattern_index)")
    assert rows("select weights from _melva.models") == [(None,)]  # No round had a question.

    before = stored()
    assert "as they were" in melva("expand")
    Path("wrong.csv").write_text("page,relation,value\nleaf-and-kettle/teas/sencha.html,origin,Atlantis\n")
    assert "Atlantis" in melva("expand", "--seeds", "wrong.csv", status=2)
    assert stored() == before

    page = Path("leaf-and-kettle/teas/sencha.html")
    page.with_name("bancha.html").write_text(page.read_text().replace("Sencha", "Bancha"))
    page.write_text(page.read_text().replace("Japan", "Korea"))
    melva("run", *SITES)
    assert stored()[1] == before[1]
    origins = "select subject, object from triples where relation = 'origin' and url like '%kettle%ncha.html'"
    assert sorted(rows(origins)) == [("Bancha", "Japan"), ("Sencha", "Korea")]
    assert rows("select object from triples_history where valid_to is not null") == [("Japan",)]
    assert rows("select status from runs order by run_id") == [("done",)] * 3 + [("failed",), ("done",)]

    melva("run", *SITES, "--seeds", "seeds.csv", "--method", "paper", status=1)  # It finds less.
    melva("expand", "--accept-loss")
    assert rows("select max(octet_length(weights)) > 0 from _melva.models") == [(True,)]


def test_pages_are_fetched_once_and_a_lost_seed_is_only_a_note(serve_site, melva_process):
    site = serve_site({f"/{path.name}": path.read_text() for path in Path("leaf-and-kettle/teas").iterdir()})
    seeds = Path("seeds.csv").read_text().replace("leaf-and-kettle/teas", site.url)
    Path("seeds.csv").write_text(f"{seeds}{site.url}/sencha.html#top,origin,Atlantis\n")
    urls = [site.url + path for path in site.pages]
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}

    done = melva_process("triples", *urls, "--seeds", "seeds.csv", "--format", "csv", *QUICK, env=environment)

    assert done.returncode == 0, done.stderr
    origins = {
        row["subject"]: row["object"]
        for row in csv.DictReader(done.stdout.splitlines())
        if row["relation"] == "origin"
    }
    assert (len(origins), origins["Dragon Well"]) == (8, "China")
    assert all(site.requests.count(path) == 1 for path in site.pages)
    assert "Atlantis" in done.stderr
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "melva_core.extract.triples.extraction" in imported
    assert not imported & {"prefect", "dask", "duckdb", "torch"}


def test_read_triples_names_the_subject_and_warns_of_a_relation_that_a_site_lacks():
    with pytest.warns(UserWarning, match="tea-almanac: nothing found for .*price"):
        triples = read_triples(*SITES, seeds="seeds.csv", subject="origin", learning={"network": False})
    [price] = [t for t in triples if t.source.endswith("teas/sencha.html") and t.relation == "price"]
    assert isinstance(price, Triple)
    assert (price.source, price.subject, price.object) == (
        "leaf-and-kettle/teas/sencha.html",
        "Japan",
        "€9.80",
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("triples tea-almanac", "give --seeds"),
        ("triples tea-almanac --seeds seeds.csv --subject title", "not a seeded relation: name, type"),
        ("triples tea-almanac --discover --learning round=2", "setting round; did you mean rounds?"),
        ("triples tea-almanac --discover --learning rounds=-1", "rounds cannot be '-1'"),
        ("run tea-almanac --seeds tea-almanac/index.html", "line 1: the header lacks"),
        ("run tea-almanac --subject name", "need --seeds"),
        ("expand --seeds seeds.csv", "no page is stored"),
    ],
)
def test_a_wrong_call_is_refused_before_any_work(call, message, capsys):
    assert main(call.split()) == 2
    printed, said = capsys.readouterr()
    assert message in said
    assert not printed
    assert not Path("melva.duckdb").exists()
