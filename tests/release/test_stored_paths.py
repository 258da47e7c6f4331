"""A pattern that format 2 stored on a path of JSON-LD as the page spelt it goes on giving its values."""

import json
from pathlib import Path

import duckdb
import pytest

from melva_cli.main import main
from tests.storing import rows

TREES = ["Alder", "Birch", "Cedar", "Dogwood", "Elm"]
PREFIXED = {"@context": {"schema": "http://schema.org/"}, "@type": "schema:Book"}
ALIASED = {"@context": "http://schema.org/", "type": "Book"}


@pytest.mark.parametrize(
    ("thing", "key", "stored_path"),
    [(PREFIXED, "schema:isbn", "schema:Book.schema:isbn"), (ALIASED, "isbn", "Thing.isbn")],
)
def test_it_is_learnt_again_and_nothing_changes(tmp_path, monkeypatch, thing, key, stored_path):
    monkeypatch.chdir(tmp_path)
    Path("books").mkdir()
    for number, name in enumerate(TREES):
        script = f'<script type="application/ld+json">{json.dumps(thing | {key: f"97800{number}"})}</script>'
        Path(f"books/{number}.html").write_text(f"<title>{name}</title>{script}<h1>{name}</h1>")
    Path("seeds.csv").write_text("page,relation,value\nbooks/0.html,name,Alder\nbooks/0.html,code,978000\n")
    run = ["run", "books", "--engine", "inline"]
    assert main([*run, "--seeds", "seeds.csv"]) == 0
    with duckdb.connect("melva.duckdb") as connection:
        connection.execute("update _melva.rules set rules = replace(rules, 'Book.isbn', ?)", [stored_path])
        connection.execute("update _melva.extractions set version = 'earlier'")
    assert rows("melva.duckdb", f"select contains(rules, '{stored_path}') from _melva.rules") == [(True,)]
    changes = rows("melva.duckdb", "select count(*) from changes")

    assert main(run) == 0
    codes = rows("melva.duckdb", "select object from triples where relation = 'code' order by url")
    assert codes == [(f"97800{number}",) for number in range(len(TREES))]
    assert rows("melva.duckdb", "select count(*) from changes") == changes
