import json
import os

import pytest

from melva_core.errors import UsageError
from melva_core.store.query import run_query
from tests.storing import store, table


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "melva.duckdb"
    store(path, {"a.html": [table({"Port": "Oban", "Berth": None})]})
    return path


def rows(database, query):
    with run_query(database, query, parse_json=True) as (_, found):
        return list(found)


def test_jsonl_gives_json_columns_as_objects_without_loading_prefect(database, melva_process):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = melva_process("sql", "select url, data from records", "--format", "jsonl", env=environment)
    assert json.loads(done.stdout) == {"url": "a.html", "data": {"Port": "Oban", "Berth": None}}
    assert "duckdb" in done.stderr
    assert "prefect" not in done.stderr


def test_csv_has_a_header(database, melva_process):
    done = melva_process("sql", "select data->>'Port' as port from records", "--format", "csv")
    assert (done.returncode, done.stdout.split()) == (0, ["port", "Oban"])


def test_a_wrong_query_or_missing_database_exits_2_with_the_cause(database, melva_process):
    wrong = melva_process("sql", "select * from recrods")
    assert (wrong.returncode, wrong.stdout) == (2, "")
    assert "recrods" in wrong.stderr
    missing = melva_process("sql", "select 1", "--db", "other.duckdb")
    assert missing.returncode == 2
    assert "other.duckdb: no such database" in missing.stderr
    assert not database.with_name("other.duckdb").exists()


def test_json_inside_lists_and_structs_is_parsed(database):
    record = {"Port": "Oban", "Berth": None}
    query = "select [data], {'d': data, 'u': url}, data->'Port', null::json from records"
    assert rows(database, query) == [([record], {"d": record, "u": "a.html"}, "Oban", None)]


@pytest.mark.parametrize(
    "query",
    [
        "describe records",
        "show tables",
        "summarize records",
        "explain from records",
        "pivot records on site;",
    ],
)
def test_every_way_of_reading_works(database, query):
    assert rows(database, query)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("delete from _melva.rows", "read-only"),
        ("copy records to 'out.csv'", "read-only"),
        ("explain analyze copy records to 'out.csv'", "no other file"),
        ("attach 'out.duckdb'", "read-only"),
        ("select 1; select 2", "one query at a time"),
        (" ", "empty"),
        ("select error('late') from range(5000) where range = 4999", "late"),
    ],
)
def test_anything_else_is_refused_and_changes_nothing(database, query, cause, monkeypatch):
    monkeypatch.chdir(database.parent)
    before = database.read_bytes()
    with pytest.raises(UsageError, match=cause):
        rows(database, query)
    assert not list(database.parent.glob("out.*"))
    assert database.read_bytes() == before
