"""What a second run fetches, extracts and logs."""

import json

from tests.refresh.origin import answer, statuses
from tests.refresh.pages import FARES, FLEET, ferries, flat_site, fleet, page, table

FARE_ROWS = [
    ("Oban to Uig", "14.50", "7.25"),
    ("Uig to Wick", "22.00", "11.00"),
    ("Wick to Oban", "31", "15"),
]


def record(labels, row):
    return dict(zip(labels, row, strict=True))


def test_each_edit_is_one_change_and_the_old_rows_are_kept(project, origin):
    rows = ferries("a")
    sheet = '<link rel="stylesheet" href="/site.css">'
    site = origin(flat_site(["/a", "/b", "/c", "/no-etag"]) | {"/site.css": "th { color: navy }"})
    site.pages |= {"/b": fleet("b", sheet), "/c": fleet("c", sheet)}
    site.pages |= {"/a": page(table(FLEET, rows)), "/no-etag": answer(200, fleet("plain").encode())}
    project.configure(isles=site)

    project.run()
    first, log = project.content(), site.take_log()
    assert set(first) == {"/", "/a", "/b", "/c", "/no-etag"}
    assert project.rows("select entity, kind, count(*) from changes group by all") == [
        ("record", "added", 15)
    ]
    assert [statuses(log, path) for path in (*first, "/site.css")] == [[200]] * 6
    assert all("melva" in request.headers["User-Agent"].lower() for request in log)

    project.run()
    log = site.take_log()
    assert [statuses(log, path) for path in ("/", "/a", "/b", "/c", "/no-etag")] == [[304]] * 4 + [[200]]
    assert project.last_run("unchanged_pages", "extracted", "changes", "failures") == (5, 0, 0, 0)
    assert project.value("select count(*) from changes") == 15
    assert project.content() == first

    old, rows[1] = rows[1], ("Skua a", "Uig", "10")
    site.pages["/a"] = page(table(FLEET, rows))
    project.run()
    assert project.last_changes() == [("/a", "changed", record(FLEET, old), record(FLEET, rows[1]))]
    assert project.last_run("unchanged_pages", "extracted", "changes") == (4, 1, 1)
    versions = project.rows(
        "select data, valid_from, valid_to from records_history where data->>'Ferry' = 'Skua a' order by 2"
    )
    assert [json.loads(data)["Crew"] for data, _, _ in versions] == ["9", "10"]
    assert versions[0][1] < versions[0][2] == versions[1][1]
    assert versions[1][2] is None

    rows.insert(0, ("Gannet", "Mallaig", "21"))
    site.pages["/a"] = page(table(FLEET, rows))
    site.pages["/b"] = page(table(FARES, FARE_ROWS), table(FLEET, ferries("b")), sheet)
    site.pages["/c"] = page(table(FLEET, ferries("c")[1:]), sheet)
    site.pages["/no-etag"] = answer(200, fleet("plain", "<p>Printed on Friday.").encode())
    project.run()
    expected = [
        ("/a", "added", None, record(FLEET, rows[0])),
        *(("/b", "added", None, record(FARES, row)) for row in FARE_ROWS),
        ("/c", "removed", record(FLEET, ferries("c")[0]), None),
    ]
    assert sorted(project.last_changes(), key=str) == sorted(expected, key=str)
    current = project.rows("select record_index, data from records where url like '%/a' order by 1")
    assert [(index, json.loads(data)) for index, data in current] == [
        (index, record(FLEET, row)) for index, row in enumerate(rows)
    ]
    assert project.rows("select distinct table_index from records where data->>'Ferry' like '% b'") == [(1,)]
    columns = "site, url, table_index, record_index, data"
    assert project.rows(f"select {columns} from records order by all") == project.rows(
        f"select {columns} from records_history where valid_to is null order by all"
    )
