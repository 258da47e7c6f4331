import json
import subprocess
import sys

import duckdb
import pytest

from melva_core import limits
from melva_core.document.page import Page
from melva_core.errors import Problem, UsageError
from melva_core.extract.records import Cell
from melva_core.extract.tables.model import Rejection
from melva_core.pipeline.forget import forget_site
from melva_core.sources.sites import group_sources
from melva_core.store.connection import check_usable, writing
from melva_core.store.crawl_state import KnownAddress, load_crawl_state
from melva_core.store.outbox import Outbox, load, waiting_files
from melva_core.store.package import Counts, CrawlEnded
from melva_core.store.packing import Packer
from melva_core.store.pages import stored_pages
from melva_core.store.sites import register_sites
from tests.storing import entity, opened, packed, rows, store, table

VIEWS = (
    "pages",
    "tables",
    "records",
    "cells",
    "rejected_tables",
    "problems",
    "runs",
    "changes",
    "records_history",
)


@pytest.fixture
def database(tmp_path):
    return tmp_path / "melva.duckdb"


def result(url, *ports, **page_fields):
    cells = tuple(Cell(n, n, 0, port, "value", (f"/{port}",)) for n, port in enumerate(ports))
    records = ({"Port": port, "Berth": None} for port in ports)
    page = Page("ferries", url, f"<p>{url} {ports!a}".encode(errors="replace"), **page_fields)
    return page, [table(*records, index=1, caption="Ports", confidence=0.9, cells=cells)] if ports else []


def pack(*results, **options):
    return packed(dict(results), rejections=(Rejection(0, "a menu"),), **options)


def run(database, *results, problems=(), addresses=()):
    packer = Packer()
    packer.add("addresses", (("ferries", *address) for address in addresses))
    tables = pack(*results, unrendered=any(problem.stage == "render" for problem in problems))
    with opened(database) as current:
        current.write(tables=tables | packer.tables(), problems=problems)
    return current.totals


def ports(database):
    return [
        port for (port,) in rows(database, "select data->>'Port' from records order by url, record_index")
    ]


def test_rows_land_in_the_views_with_their_keys_in_order(database):
    counts = run(database, result("a", "Oban"), problems=[Problem("ferries", "b", "read", "empty")])
    assert counts == Counts(changed_pages=1, failures=1)
    [(*where, data)] = rows(database, "from records")
    assert where == ["ferries", "a", 1, 0]
    assert list(json.loads(data).items()) == [("Port", "Oban"), ("Berth", None)]
    assert rows(database, "from tables") == [("ferries", "a", 1, "horizontal", "Ports", 0.9, None)]
    assert rows(database, "select text, role, links from cells") == [("Oban", "value", ["/Oban"])]
    assert rows(database, "from rejected_tables") == [("ferries", "a", 0, "a menu")]
    assert rows(database, "from problems") == [(1, "ferries", "b", "read", "empty", True)]
    assert rows(database, "select status, changed_pages, failures from runs") == [("failed", 1, 1)]


def test_writing_twice_adds_nothing_twice(database):
    run(database, result("a", "Oban"), result("a", "Oban"))
    assert run(database, result("a", "Oban")).changed_pages == 0
    for name in ("pages", "record_sets", "rows", "cells", "rejections", "blobs"):
        assert rows(database, f"select count(*) from _melva.{name}") == [(1,)], name


def test_a_page_reached_twice_in_one_run_counts_once(database):
    with opened(database) as current:
        current.write(tables=pack(result("a", "Oban")))
        current.write(tables=pack(result("a", "Uig"), result("b", "Wick")))
    assert ports(database) == ["Oban", "Wick"]
    assert rows(database, "select changed_pages from runs") == [(2,)]


def test_a_changed_page_replaces_only_its_own_rows(database):
    run(database, result("a", "Oban", "Uig"), result("b", "Wick"), result("c", "Ayr"))
    assert run(database, result("a", "Mallaig"), result("b", "Wick"), result("c")).changed_pages == 2
    assert ports(database) == ["Mallaig", "Wick"]
    assert rows(database, "select text from cells order by url") == [("Mallaig",), ("Wick",)]
    assert rows(database, "select count(*) from records_history where valid_to is not null") == [(3,)]
    assert rows(database, "select count(*) from _melva.blobs") == [(3,)]


def test_a_new_page_beside_a_changed_one_keeps_its_records(database):
    run(database, result("a", "Oban"))
    run(database, result("a", "Uig"), result("b", "Wick"))
    assert ports(database) == ["Uig", "Wick"]


def test_scripted_rows_outlast_a_run_in_which_chromium_fails(database):
    run(database, result("a", "Oban", snapshot="<table>"))
    run(database, result("a"), problems=[Problem("ferries", "a", "render", "no browser", failure=False)])
    assert ports(database) == ["Oban"]
    run(database, result("a"))
    assert ports(database) == []


def test_a_batch_that_breaks_half_way_leaves_neither_records_nor_triples(database):
    store(database, {"a": [table({"Port": "Oban"}), entity("Skua", ("port", "Oban"))]})
    tables = packed({"a": [table({"Port": "Uig"}), entity("Skua", ("port", "Uig"))]})
    broken = tables | {"record_sets": tables["record_sets"].rename_columns({"caption": "unknown"})}

    with pytest.raises(duckdb.BinderException), opened(database) as current:
        current.write(tables=broken)

    assert (ports(database), rows(database, "select object from triples")) == (["Oban"], [("Oban",)])
    assert rows(database, "select status from runs order by run_id") == [("done",), ("interrupted",)]


def test_pages_come_back_as_they_were_and_share_their_style_sheets(database, monkeypatch):
    sheets = (("s.css", b"th { color: red }"),)
    results = [
        result("a", "Oban", stylesheets=sheets, content_type="text/html", snapshot="<p>é"),
        result("b", "Uig", stylesheets=sheets),
        result("c"),
    ]
    run(database, *results)
    pages = [page for page, _ in results]
    monkeypatch.setattr(limits, "MAX_BATCH_PAGES", 2)
    assert list(stored_pages(database, "ferries")) == pages
    assert rows(database, "select count(*) from _melva.blobs") == [(5,)]


def test_text_that_is_not_utf8_is_replaced(database):
    run(database, result("caf\udce9.html", "O\ud800"), problems=[Problem("s", "\udce9", "read", "empty")])
    assert rows(database, "select url, text from cells") == [("caf\ufffd.html", "O\ufffd")]


def test_views_work_when_attached_under_another_name_with_no_extension_loading(database):
    run(database, result("a", "Oban"), problems=[Problem("ferries", "b", "read", "empty")])
    with duckdb.connect(config={"autoload_known_extensions": False}) as client:
        client.execute(f"attach '{database}' as other (read_only)")
        for view in VIEWS:
            assert len(client.execute(f"from other.{view}").fetchall()) == (view != "changes"), view


def test_site_names_are_stable_and_clashes_are_told_apart_across_runs(database, tmp_path):
    north, south = tmp_path / "north" / "pages", tmp_path / "south" / "pages"
    north.mkdir(parents=True)
    south.mkdir(parents=True)

    def names(*folders, name=None):
        return [site.name for site in register_sites(database, group_sources(list(map(str, folders)), name))]

    assert names(north) == ["pages"]
    [second] = names(south)
    assert second != "pages"
    assert names(south, north) == [second, "pages"]
    assert names(south, name="pages") == ["pages"]


def make_newer(database):
    run(database)
    with writing(database) as connection:
        connection.execute("update _melva.format set version = version + 1")


def make_foreign(database):
    with duckdb.connect(database) as connection:
        connection.execute("create table mine (a int)")


def make_damaged(database):
    run(database)
    database.write_bytes(database.read_bytes()[:5000])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (make_newer, "newer Melva"),
        (make_foreign, "did not make"),
        (make_damaged, "cannot be opened"),
        (lambda database: database.write_text("a,b\n1,2\n"), "not a DuckDB database"),
    ],
)
def test_a_file_that_is_not_ours_to_write_is_refused_untouched(database, make, cause):
    make(database)
    before = database.read_bytes()
    with pytest.raises(UsageError, match=cause):
        check_usable(database)
    with pytest.raises(UsageError, match=cause):
        run(database, result("a", "Oban"))
    assert database.read_bytes() == before


def test_batches_wait_on_disk_for_a_client_and_land_once(database, monkeypatch):
    run(database, result("a", "Oban"))
    monkeypatch.setenv("MELVA_LOCK_WAIT", "0.1")
    hold = "import duckdb,sys; c = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold, database], **pipes) as shell:
        shell.stdout.readline()
        with opened(database) as blocked:
            blocked.write(tables=pack(result("a", "Uig")))
        assert f"PID {shell.pid}" in blocked.problems[0].message
        assert (blocked.totals.waiting, blocked.totals.failures) == (3, 1)
        assert load_crawl_state(database, "ferries").pages["a"].content_hash == ""
        shell.communicate(b"\n")
    batch = load(waiting_files(database)[1])
    run(database)
    assert (ports(database), waiting_files(database)) == (["Uig"], [])

    run(database, result("a", "Wick"))
    Outbox(database).save(batch)  # As if the run had died before it removed the file.
    run(database)
    assert ports(database) == ["Wick"]


def test_a_page_that_no_address_leads_to_any_more_is_retired(database):
    addresses = [KnownAddress("a", 1, "a"), KnownAddress("b", 1, "b"), KnownAddress("c", 1, "b")]
    run(database, result("a", "Oban"), result("b", "Uig"), addresses=addresses)
    addresses = [KnownAddress("a", 1, "new"), KnownAddress("b", 1, "new")]
    counts = run(database, result("new", "Oban"), addresses=addresses)
    assert rows(database, "select url from records order by url") == [("b",), ("new",)]
    assert counts.retired_pages == 1


def test_retention_prunes_history_and_never_current_rows(database):
    run(database, result("a", "Oban"))
    run(database, result("a", "Uig", "Wick"))
    for days, kept in ((1, 3), (0, 2)):
        with opened(database) as current:
            current.write(CrawlEnded("ferries", days))
        assert rows(database, "select count(*) from records_history") == [(kept,)]
    assert (ports(database), rows(database, "from changes")) == (["Uig", "Wick"], [])


def test_a_forgotten_site_leaves_no_row(database):
    run(database, result("a", "Oban"), problems=[Problem("ferries", "b", "read", "empty")])
    with pytest.raises(UsageError, match="Did you mean 'ferries'"):
        forget_site(database, "ferry")
    assert forget_site(database, "ferries") == 1
    for name in (*VIEWS, "sites", "_melva.blobs"):
        assert rows(database, f"from {name}") == [], name
