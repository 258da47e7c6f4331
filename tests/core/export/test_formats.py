import csv
import io
import json
from datetime import date
from decimal import Decimal
from itertools import groupby

import duckdb
import pytest
from rdflib import RDFS, Graph, Literal, URIRef

from melva_core.errors import UsageError
from melva_core.export.formats import export
from melva_core.store.connection import writing
from tests.storing import entity, store

TYPED = """select -12345678901234567890.12::decimal(38, 2) as price, 0::decimal(18, 9) as trace,
    date '2025-05-01' as built, true as is_total, [1.50, null] as drafts, '00120' as code,
    '{"Port": "Tórshavn", "Fee": 0.12345678901234567890}'::json as data, null::bigint as crew"""
LATE_FAILURE = "select case when range = 299999 then error('late') end from range(300000)"


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "melva.duckdb"
    with writing(path) as connection:
        connection.execute(f"create schema if not exists data; create view data.fleet as {TYPED}")
        connection.execute("create view data.pages as select 'typed' as which")
    return path


def exported(database, source, format):
    export(database, source, format, file := io.BytesIO())
    return file.getvalue()


def graph_of(tmp_path, triples):
    path = tmp_path / "melva.duckdb"
    for (site, url, subject), rows in groupby(triples, key=lambda triple: triple[:3]):
        store(path, {url: [entity(subject, *(triple[3:] for triple in rows))]}, site)
    return Graph().parse(data=exported(path, "triples", "nt"), format="nt")


def test_parquet_keeps_every_type_and_value(database, tmp_path):
    (path := tmp_path / "fleet.parquet").write_bytes(exported(database, "data.fleet", "parquet"))
    read, original = duckdb.read_parquet(str(path)), duckdb.sql(TYPED)
    assert (read.columns, read.types) == (original.columns, original.types)
    assert read.fetchall() == original.fetchall()
    assert read.fetchall()[0][2] == date(2025, 5, 1)


@pytest.mark.parametrize("count", [0, 150_000])
def test_parquet_has_every_row_and_repeated_names_stay_apart(database, tmp_path, count):
    with (path := tmp_path / "out.parquet").open("wb") as file:
        assert (
            export(database, f"select range as n, -range as n from range({count})", "parquet", file) == count
        )
    assert duckdb.sql(f"select count(distinct n), count(n_2) from '{path}'").fetchall() == [(count, count)]


def test_json_lines_are_exact(database):
    assert json.loads(exported(database, "data.fleet", "jsonl"), parse_float=Decimal) == {
        "price": Decimal("-12345678901234567890.12"),
        "trace": 0,
        "built": "2025-05-01",
        "is_total": True,
        "drafts": [Decimal("1.5"), None],
        "code": "00120",
        "data": {"Port": "Tórshavn", "Fee": Decimal("0.12345678901234567890")},
        "crew": None,
    }


def test_csv_writes_numbers_plainly(database):
    line = exported(database, "data.fleet", "csv").decode().splitlines()[1]
    assert line.startswith('-12345678901234567890.12,0.000000000,2025-05-01,true,"[1.50, null]",00120,')


def test_csv_holds_no_formula_in_a_header_a_cell_or_after_a_semicolon(database):
    query = """select '=1+1' as "@sum", -4 as n, 'a;=1+1' as n, e'two\\n"lines"' as note"""
    text = exported(database, query, "csv").decode()
    assert ""","a;'=1+1",""" in text
    rows = list(csv.reader(io.StringIO(text, newline="")))
    assert rows == [["'@sum", "n", "n_2", "note"], ["'=1+1", "-4", "a;'=1+1", 'two\n"lines"']]


def test_csv_keeps_a_row_of_one_null(database):
    assert exported(database, "select null as a", "csv") == b'a\r\n""\r\n'


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("fleet", b"price,"),
        ('DATA."Fleet"', b"price,"),
        ("pages", b"site,"),
        ("data.pages", b"which"),
        ("tables", b"site,"),
        ("from data.fleet select code; -- a remark", b"code"),
        ("pivot (select code from data.fleet) on code", b"00120"),
    ],
)
def test_a_source_is_a_view_or_a_query(database, source, header):
    assert exported(database, source, "csv").startswith(header)
    assert exported(database, source, "parquet").endswith(b"PAR1")


@pytest.mark.parametrize(
    ("source", "format", "cause"),
    [
        ("data.flet", "csv", r"no view data.flet. Did you mean data.fleet\?"),
        ("zzz", "csv", "melva status"),
        ("drop view data.fleet", "csv", "read-only"),
        ("pages", "nt", "Missing: relation, object"),
        ("select null as url, 'a' as relation, 'b' as object", "nt", "NULL"),
        ("select interval 1 month as wait", "parquet", "wait, of type INTERVAL"),
        (f"select {2**127 - 1}::hugeint", "parquet", "cannot hold"),
        (LATE_FAILURE, "parquet", "the query failed.*late"),
    ],
)
def test_what_cannot_be_exported_says_why(database, source, format, cause):
    with pytest.raises(UsageError, match=cause):
        exported(database, source, format)


def test_rdflib_reads_every_text_back(tmp_path):
    texts = ['a "b" \\n \\u0041 \\', "".join(map(chr, range(0xA1))), "茶 🍵\u2028\u202e", "> . <x", ""]
    graph = graph_of(tmp_path, [("s", f"{text}.html", text, text, text) for text in texts])
    assert len(set(graph.subjects())) == len(texts)
    assert {str(value) for _, relation, value in graph if relation != RDFS.label} == set(texts)
    assert {str(name) for name in graph.objects(None, RDFS.label)} == set(texts) - {""}


def test_pages_of_one_subject_stay_apart_under_their_iris(tmp_path):
    iris = {
        ("a", "https://ex.org/thé vert%20?q[]=5%"): "https://ex.org/th%C3%A9%20vert%20?q%5B%5D=5%25",
        ("a", "http://[::1]:81/#a#b"): "http://[::1]:81/#a%23b",
        ("a", "/srv/a b#1.html"): "file:///srv/a%20b%231.html",
        ("a", "/srv/a%20b#1.html"): "file:///srv/a%2520b%231.html",
        ("a", "teas/1.html"): "urn:melva:page:a:teas/1.html",
        ("b:81", "teas/1.html"): "urn:melva:page:b%3A81:teas/1.html",
    }
    graph = graph_of(tmp_path, [(*page, "Sencha", "picked in", iri) for page, iri in iris.items()])
    facts = set(graph.subject_objects(URIRef("urn:melva:relation:picked%20in")))
    assert facts == {(URIRef(iri), Literal(iri)) for iri in iris.values()}
    assert len(set(graph.subjects(RDFS.label, Literal("Sencha")))) == len(iris)
