"""Stored patterns and triples, with stand-ins for what was learnt."""

import pytest

from melva_core.config.topics import Overrides
from melva_core.errors import UsageError
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.patterns.pattern import Pattern
from melva_core.extract.triples.patterns.rules import Rule, SiteRules
from melva_core.pipeline.teaching import teaching_of
from melva_core.pipeline.topics import asked_topics, sampled_sites
from melva_core.settings import LearningSettings
from melva_core.store.crawl_state import load_crawl_state
from melva_core.store.pages import due_urls
from melva_core.store.patterns import store_patterns, stored_rules, stored_summary
from tests.storing import entity, store

SETTINGS = LearningSettings()


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "melva.duckdb"
    for site, urls in {"shop": ["/shop/1", "/shop/2"], "wiki": ["/wiki/1"], "cars": ["/cars/1"]}.items():
        store(path, dict.fromkeys(urls, ()), site)
    return path


def seed(page):
    return Seed("seeds.csv", 2, page, "port", "Oban")


def learn(database, sites, pattern="after Port", page="/shop/1"):
    rule = Rule("port", Pattern(pattern), "seed", 0, 1, 1.0)
    rules = SiteRules((rule,), ((frozenset(),),))
    store_patterns(database, "", dict.fromkeys(sites, rules), b"weights", [seed(page)], SETTINGS)
    return stored_rules(database)[sites[0]]


def test_a_page_is_due_for_another_version_of_an_extractor(database):
    assert due_urls(database, "shop", "triples", "v") == []
    assert due_urls(database, "shop", "triples", "w") == ["/shop/1", "/shop/2"]


def test_a_page_is_judged_only_by_triples_of_the_present_patterns(database):
    ports = entity(None, ("port", "Wick"), ("port", "Oban"))
    store(database, {"/shop/1": [ports]}, "shop", model=learn(database, ["shop"]).model)
    assert load_crawl_state(database, "shop").pages["/shop/1"].facts() == {"port": ["Wick", "Oban"]}
    learn(database, ["shop"], "in bold")
    assert load_crawl_state(database, "shop").pages["/shop/1"].facts() == {}


def test_the_summary_names_coverage_values_and_patterns(database):
    ports = entity(None, ("port", "Wick"), ("port", "Oban"))
    store(database, {"/shop/1": [ports]}, "shop", model=learn(database, ["shop"], "in bold").model)
    assert list(stored_summary(database, "shop", ["port", "crew"]).lines()) == [
        "shop, 2 pages",
        "  port: 1 of 2 pages, such as Oban | Wick",
        "      in bold",
        "  crew: nothing found on this site",
    ]


def test_seeds_on_one_topic_leave_the_sites_of_other_seeds_alone(database, tmp_path):
    learn(database, ["shop", "wiki"])
    learn(database, ["cars"], page="/cars/1")
    (file := tmp_path / "more.csv").write_text("page,relation,value\n/shop/2,port,Oban\n")

    [topic] = asked_topics(None, database, [], Overrides(str(file)))
    assert topic.sites == ("shop", "wiki")
    assert [notice.site for notice in topic.request.notices] == ["cars"]
    [named] = asked_topics(None, database, ["cars"], Overrides(str(file)))
    assert sampled_sites(database, named.sites, named.request.seeds) == ["cars", "shop"]
    with pytest.raises(UsageError, match="did you mean shop"):
        asked_topics(None, database, ["shoop"], Overrides())


def test_stored_seeds_serve_their_own_sites_and_those_named_with_them(database):
    def pages_of_seeds(*names):
        topics = asked_topics(None, database, names, Overrides())
        return {t.sites: [seed.page for seed in teaching_of(database, t).request.seeds] for t in topics}

    learn(database, ["shop"])
    learn(database, ["cars"], page="/cars/1")
    assert pages_of_seeds() == {("shop",): ["/shop/1"], ("cars",): ["/cars/1"]}
    assert pages_of_seeds("shop", "wiki") == {("shop", "wiki"): ["/shop/1"]}
    with pytest.raises(UsageError, match="no seeds are stored for wiki"):
        pages_of_seeds("wiki")
