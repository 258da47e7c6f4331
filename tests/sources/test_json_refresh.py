"""A JSON source's typed view, its changes and its guards."""

import json
from datetime import date, datetime
from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.refresh.origin import answer

JSON = {"Content-Type": "application/json"}
SIZE = 4


def boats(count=10):
    return [{"id": n, "name": f"Boat {'abcdefghijklm'[n]}", "metres": n + 0.5} for n in range(1, count + 1)]


def api(way, records):
    def serve(handler):
        query = dict(parse_qsl(urlsplit(handler.path).query))
        page = int(query.get("page", 1))
        at = int(query.get("offset") or query.get("cursor", "c0")[1:]) + (page - 1) * SIZE
        own, more = records[at : at + SIZE], at + SIZE < len(records)
        body, headers = {
            "link": ({"count": len(records), "next": f"?page={page + 1}" if more else None}, {}),
            "cursor": ({"total": len(records), "next_cursor": f"c{at + SIZE}" if more else None}, {}),
            "offset": ({"total": len(records), "offset": at, "limit": SIZE}, {}),
            "header": (None, {"X-Total-Count": len(records)}),
        }.get(way, (None, {}))
        own = records[:SIZE] if way == "repeating" and not own else own
        status = 400 if way == "refusing" and not own else 200
        handler.reply(status, json.dumps(body | {"results": own} if body else own).encode(), JSON | headers)

    return serve


def follow(project, url):
    project.configure(api={"start": url, "follow": "pages", "depth": 0})


@pytest.mark.parametrize("way", ["link", "cursor", "offset", "header", "silent", "repeating", "refusing"])
def test_each_way_of_paging_gives_all_records_and_only_real_changes(origin, project, way):
    records, is_counted = boats(), way in ("link", "cursor", "offset", "header")
    site = origin({"/boats?*": api(way, records)})
    follow(project, f"{site.url}/boats{'' if is_counted else '?page=1'}")
    assert "note" not in project.run().stderr
    assert project.rows("select id from data.boats order by id") == [(n,) for n in range(1, 11)]
    expected = (10, True) if is_counted else (None, None)
    assert project.rows("select stated_rows, complete from data_views") == [expected]

    records[5]["name"] = "Renamed"
    del records[0]  # Every page shifts.
    project.run()
    assert sorted(kind for _, kind, *_ in project.last_changes()) == ["changed", "removed"]
    assert project.value("select count(*) from data.boats") == 9


@pytest.mark.parametrize(
    ("path", "body", "headers", "cause"),
    [
        ("/boats?page=2", b'{"results": [{"id"', JSON, "not valid JSON"),
        ("/boats?page=2", b'{"error": "Quota used"}', JSON, "Quota used"),
        ("/boats", b"<html><h1>Back soon</h1></html>", {}, "an HTML page came"),
        ("/boats", b'{"wait": 30, "why": "busy"}', JSON, "lost its template"),
    ],
)
def test_a_bad_answer_retires_nothing(origin, project, path, body, headers, cause):
    site = origin({"/boats?*": api("link", boats())})
    follow(project, f"{site.url}/boats")
    project.run()
    site.pages[path] = answer(200, body, headers)
    assert cause in project.run(expect=1).stderr
    assert (project.value("select count(*) from data.boats"), project.last_changes()) == (10, [])


def test_a_cursor_that_does_not_turn_the_page_is_not_taken_for_the_end(origin, project):
    body = json.dumps({"results": boats(), "next_cursor": "x"}).encode()
    follow(project, origin({"/boats?*": answer(200, body, JSON)}).url + "/boats")
    assert "only repeats it" in project.run().stderr
    assert project.value("select complete from data_views") is False


def test_a_record_on_two_pages_is_one_row(origin, project):
    records = boats()
    records.insert(SIZE, records[0])
    follow(project, origin({"/boats?*": api("silent", records)}).url + "/boats?page=1")
    project.run()
    assert project.value("select count(*) from data.boats") == 10
    del records[0]
    project.run()
    assert (project.value("select count(*) from data.boats"), project.last_changes()) == (10, [])


def test_a_drafted_contract_keeps_the_types_and_holds_them(project):
    file = project.folder / "boats.json"
    file.write_text('[{"id": 1, "risk": 1e-3, "at": [0.5, 2], "crew": 3}]')
    project.configure(harbour={"start": str(file)})
    project.run()
    with (project.folder / "melva.toml").open("a") as config:
        config.write("\n" + project.melva("contract", "boats").stdout)
    file.write_text('[{"id": 1, "risk": 2e-3, "at": [0.125, 2], "crew": 3}]')
    project.run()
    assert project.rows('select risk, "at_" from data.boats') == [(0.002, [Decimal("0.125"), 2])]
    file.write_text(file.read_text().replace('"crew": 3', '"crew": 3.5'))
    assert "do not fit crew" in project.run(expect=1).stderr


def test_read_turns_the_pages_too(origin, project):
    url = origin({"/boats?*": api("cursor", boats())}).url + "/boats"
    lines = project.melva("read", url, "--follow", "pages", "--format", "jsonl").stdout.splitlines()
    assert [len(json.loads(line)["tables"][0]["records"]) for line in lines] == [4, 4, 2]


def test_a_crawl_leaves_linked_data_alone(origin, project):
    table = "<table><tr><th>Boat<th>Town<tr><td>Ada<td>Ely<tr><td>Bo<td>Rye</table>"
    links = '<a href="/boats">API</a> <a href="/php">API</a> <a href="/manifest.json">App</a>'
    data = json.dumps(boats())
    site = origin(
        {"/": table + links, "/boats": api("silent", boats()), "/php": data, "/manifest.json": data}
    )
    project.configure(harbour=site)
    project.run()
    assert project.paths("pages") == {"/"}


def test_types_are_those_of_the_json_and_widen(project):
    first = """{"id": 12345678901234567890123, "code": "007", "size": "12", "weight": 1.234, "ok": true,
        "day": "2026-03-04", "seen": "2026-03-04T10:00:00.5+02:00", "tags": ["a", "b"], "marks": [1, 2],
        "home": {"town": "NULL"}, "fee": 3, "later": null, "name": "Total"}"""
    file = project.folder / "boats.json"
    file.write_text(f'[{first}, {{"id": 2, "weight": 849, "tags": [], "home": null}}]')
    project.configure(harbour={"start": str(file), "decimal_mark": ","})
    project.run()
    query = "select id, code, size, weight, ok, day, seen_utc, tags, marks, home_town from data.boats"
    big, day, seen = 12345678901234567890123, date(2026, 3, 4), datetime(2026, 3, 4, 8, 0, 0, 500000)
    assert project.rows(query) == [
        (big, "007", "12", Decimal("1.234"), True, day, seen, ["a", "b"], [1, 2], "NULL"),
        (2, None, None, 849, None, None, None, [], None, None),
    ]
    file.write_text(
        file.read_text().replace('"fee": 3', '"fee": 3.25').replace('"later": null', '"later": [5]')
    )
    project.run()
    assert project.rows("select fee, later from data.boats where code = '007'") == [(Decimal("3.25"), [5])]
    assert [kind for _, kind, *_ in project.last_changes()] == ["changed"]
    assert project.rows("select fee from history.boats where code = '007' order by 1") == [(3,), (3.25,)]


@pytest.mark.slow
def test_on_prefect(origin, new_project, cluster):
    project = new_project(scheduler=cluster.address)
    follow(project, origin({"/boats?*": api("header", boats())}).url + "/boats")
    project.run()
    assert project.rows("select row_count, complete from data_views") == [(10, True)]
