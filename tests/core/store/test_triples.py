"""Stored patterns and triples, with stand-ins for what was learnt."""

from types import SimpleNamespace

import duckdb
import pytest

from melva_core.document.page import Page
from melva_core.errors import UsageError
from melva_core.extract.tables.stages import PageTables
from melva_core.extract.triples.model import Precedent, Seed, Triple
from melva_core.extract.triples.request import Request
from melva_core.settings import LearningSettings
from melva_core.store.parcel import pack
from melva_core.store.patterns import Learnt, store_patterns, stored_rules
from melva_core.store.runs import logged_run, utc_now
from melva_core.store.scope import scope_of
from melva_core.store.triples import changed_sample, due_pages, pack_triples, stored_summary

SETTINGS = LearningSettings()


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "melva.duckdb"
    for site, url in [("shop", "/shop/1"), ("shop", "/shop/2"), ("wiki", "/wiki/1"), ("cars", "/cars/1")]:
        store_page(path, site, url)
    return path


def send(database, action, parcel):
    with logged_run(database, "test", None, {"shop": "shop"}, lambda *_: None) as run:
        run.send(action, parcel)


def store_page(database, site, url, body=b"<p>"):
    result = Page(site, url, body), PageTables(site, url, "en", (), (), (), False)
    send(database, "pages", pack([result], "1", utc_now()))


def seed(page):
    return Seed("seeds.csv", 2, page, "port", "Oban")


def learn(database, sites, pattern="after Port", page="/shop/1"):
    described = SimpleNamespace(describe=lambda: pattern)
    rule = SimpleNamespace(
        relation="port", pattern=described, round=0, origin="seed", support=1, confidence=1.0
    )
    rules = SimpleNamespace(rules=(rule,), to_json=lambda: pattern)
    store_patterns(database, "", Learnt(dict.fromkeys(sites, rules), b"weights"), [seed(page)], SETTINGS)
    return stored_rules(database)[sites[0]]


def extract(database, rules, url, *ports):
    found = [(Triple(url, None, "port", port, 1.0, "/p"), 0) for port in ports]
    parcel = pack_triples(rules, [0], [(url, due_pages(database, rules)[url], found)])
    send(database, "triples", parcel)


def rows(database, query):
    with duckdb.connect(database, read_only=True) as connection:
        return connection.execute(query).fetchall()


def test_a_page_is_due_until_it_has_the_triples_of_its_content_and_patterns(database):
    rules = learn(database, ["shop"])
    extract(database, rules, "/shop/1", "Oban")
    assert list(due_pages(database, learn(database, ["shop"]))) == ["/shop/2"]
    extract(database, rules, "/shop/2")
    store_page(database, "shop", "/shop/1", b"<p>edited")
    assert list(due_pages(database, rules)) == ["/shop/1"]
    assert changed_sample(database, rules, ["/shop/1"], 5) == Precedent({"/shop/1": [("port", "Oban")]}, 1.0)
    assert len(due_pages(database, learn(database, ["shop"], "in bold"))) == 2


def test_a_fact_that_stands_keeps_its_date_and_one_that_is_gone_is_closed(database):
    extract(database, learn(database, ["shop"]), "/shop/1", "Oban", "Uig")
    rules = learn(database, ["shop"], "in bold")
    extract(database, rules, "/shop/1", "Wick", "Oban")

    assert rows(database, "select object, model from triples") == [
        ("Wick", rules.model),
        ("Oban", rules.model),
    ]
    oban, uig, wick = rows(database, "select valid_from, valid_to from _melva.triples order by object")
    assert (oban, uig[1]) == ((uig[0], None), wick[0])
    assert rows(database, "select kind, before->>'object', after->>'object' from changes offset 2") == [
        ("changed", "Uig", "Wick")
    ]
    assert list(stored_summary(database, "shop", ["port", "crew"]).lines()) == [
        "shop, 2 pages",
        "  port: 50% of pages (1), such as Oban | Wick",
        "      in bold",
        "  crew: nothing found on this site",
    ]


def test_seeds_on_one_topic_leave_the_sites_of_other_seeds_alone(database):
    learn(database, ["shop", "wiki"])
    learn(database, ["cars"], page="/cars/1")
    request = Request(SETTINGS, (seed("/shop/2"),))

    scope = scope_of(database, request, [])
    assert scope.sites == ("shop", "wiki")
    assert [notice.site for notice in scope.request.notices] == ["cars"]
    named = scope_of(database, request, ["cars"])
    assert (named.sites, named.surveyed) == (("cars",), ("cars", "shop"))
    assert scope_of(database, Request(SETTINGS), ["wiki"]).request.seeds == (seed("/shop/1"),)
    with pytest.raises(UsageError, match="different seeds"):
        scope_of(database, Request(SETTINGS), [])
    with pytest.raises(UsageError, match="choose from cars, shop, wiki"):
        scope_of(database, request, ["shoop"])
