"""Which records a JSON source has, and how they are flattened."""

import json

import pytest

from melva_core import limits, read_tables
from melva_core.document.json_answer import read_answer
from melva_core.document.json_fields import fields_of
from melva_core.errors import MelvaError, PageError

ADA, BO = {"id": 1, "name": "Ada", "town": "Ely"}, {"id": 2, "name": "Bo", "town": "Rye"}
READ = [{"id": "1", "name": "Ada", "town": "Ely"}, {"id": "2", "name": "Bo", "town": "Rye"}]
FACETS = [{"value": n, "hits": 3} for n in range(9)]


def records(data, url="https://a.example/feed"):
    answer = read_answer(data if isinstance(data, str) else json.dumps(data), url)
    return [{name: text for name, (text, _) in fields_of(each).items()} for each in answer.records]


@pytest.mark.parametrize(
    "data",
    [
        [ADA, BO],
        {"ok": True, "payload": {"crew": [ADA, BO], "ranks": [{"a": 1}]}},
        {"facets": {"town": FACETS}, "crew": [ADA, BO], "notices": []},
        {"data": {"crew": {"edges": [{"cursor": "x", "node": ADA}, {"cursor": "y", "node": BO}]}}},
        {"hits": {"total": {"value": 2}, "hits": [{"_score": 1, "_source": each} for each in (ADA, BO)]}},
        {"features": [{"type": "Feature", "properties": each} for each in (ADA, BO)]},
        {"crew": {"1": {"name": "Ada", "town": "Ely"}, "2": BO}},
        {"columns": [{"name": each} for each in ADA], "rows": [[1, "Ada", "Ely"], [2, "Bo", "Rye"]]},
        [["id", "name", "town"], [1, "Ada", "Ely"], [2, "Bo", "Rye"]],
        [{"page": 1, "pages": 1}, [ADA, BO]],
        {"results": [{"hits": [ADA, BO], "nbHits": 2}]},
        f"{json.dumps(ADA)}\r\n\n{json.dumps(BO)}\n",
    ],
)
def test_the_records_are_found(data):
    assert records(data) == READ


def test_a_last_page_keeps_its_array_however_short():
    url, ranks = "https://a.example/feed?page=4", [{"rank": n} for n in range(12)]
    assert records({"ranks": ranks, "crew": [ADA]}, url) == READ[:1]
    assert records({"ranks": ranks, "results": []}, url) == []
    assert [each["id"] for each in records({"orders": [{"id": 7, "items": [ADA, BO]}]}, url)] == ["7"]


def test_objects_are_flattened_and_digits_kept():
    text = '[{"a": {"b": 9.90, "c": null}, "a.b": true, "tags": ["x", 1.50], "parts": [{"z": 1, "y": 2}]}]'
    assert records(text) == [
        {"a.b": "9.90", "a.c": None, "a.b_2": "true", "tags": '["x", 1.50]', "parts": '[{"y": 2, "z": 1}]'}
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[{"id": 1}, {"id"', "not valid JSON"),
        ('{"id": 1}\n{"id": }\n', "not valid JSON: .* line 2"),
        ('{"error": {"message": "Quota used"}}', "an error: Quota used"),
        ('{"message": "Slow down"}', "no records, and says: Slow down"),
        ('{"code": 503, "message": "Busy", "data": []}', "an error: Busy"),
        ("<!doctype html><title>Down</title>", "HTML page stands in the place of JSON"),
        ("[" * 100_000, "nests more than 64 deep"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, text, cause):
    (tmp_path / "crew.json").write_text(text)
    with pytest.raises(MelvaError, match=cause):
        read_tables(tmp_path / "crew.json")


def test_too_many_records_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_JSON_RECORDS", 1)
    with pytest.raises(PageError, match="more than 1 records"):
        records([ADA, BO])


def test_a_folder_gives_its_data_after_its_pages_but_not_what_belongs_to_those(project):
    folder = project.folder / "saved"
    (folder / "index_files").mkdir(parents=True)
    (folder / "crew.json").write_text(json.dumps([ADA, BO]), encoding="utf-16")
    assert [list(table.records) for table in read_tables(folder)] == [READ]

    table = "<table><tr><th>A<th>B<tr><td>x<td>1<tr><td>y<td>2</table>"
    (folder / "index.html").write_text(f"{table}<a href='./all%20rows.csv'>Download</a>")
    for name in ("index_files/state.json", "manifest.json"):
        (folder / name).write_text(json.dumps([ADA, BO]))
    for name in ("all rows.csv", "index.csv", "fees.csv"):
        (folder / name).write_text("A,B\nx,1\ny,2\n")
    (folder / "seeds.csv").write_text("Relation,Value\nname,x\n")
    (folder / "out.csv").write_text("_source,_table,A\nindex.html,0,x\n")
    (folder / "broken.json").write_text('[{"id": ')
    (folder / "theme.json").write_text('{"colour": "red"}')

    def read(*more):
        notes = project.melva("run", "saved", *more, "--engine", "inline").stderr
        return sorted(url.rpartition("/")[2] for (url,) in project.rows("select url from pages")), notes

    names, notes = read()
    assert names == ["crew.json", "fees.csv", "index.html"]
    assert "all rows.csv: this and 1 more" in notes
    assert (notes.count("it is left out"), "manifest" in notes) == (2, False)
    assert "index.csv" in read("saved/index.csv")[0]


def test_a_key_that_the_view_has_a_column_for_says_whose_it_is(project):
    (project.folder / "boats.json").write_text('[{"id": 1, "url": "/ada"}, {"id": 2, "url": "/bo"}]')
    project.configure(harbour={"start": "boats.json"})
    project.run()
    with (project.folder / "melva.toml").open("a") as config:
        config.write("\n" + project.melva("contract", "boats").stdout)
    project.run()
    assert project.rows("select record_url from data.boats order by id") == [("/ada",), ("/bo",)]
