"""`topics.TOPIC`: several sites as one view."""

from dataclasses import replace
from decimal import Decimal

import pytest

from melva_core.pipeline.forget import forget_site
from tests.storing import cards, entity


def shop(store, site, *records, **more):
    linked = ({"link": f"https://{site}.test/{record['title']}", **record} for record in records)
    return store.land({f"https://{site}.test/": [cards(*linked)], **more}, site=site, topic="Tea books")


def columns(store):
    return store.column("select column_name from (describe topics.tea_books)")


def test_the_cheapest_shop_for_each_product_is_one_query(store):
    shop(store, "north", {"title": "Leaves", "price": "£9.50", "isbn": "0-306-40615-2", "shelf": "B"})
    shop(store, "south", {"title": "The Leaves", "price": "£10.00", "gtin": "9780306406157"})
    assert columns(store) == ["site", "url", "link", "title", "price", "price_currency", "match_id"]
    query = "select match_id, arg_min(site, price), min(price), count(*) from topics.tea_books group by 1"
    assert store.rows(query) == [("9780306406157", "north", Decimal("9.50"), 2)]


@pytest.mark.parametrize(
    ("one", "other", "is_match"),
    [
        ("036000291452", "0036000291452", True),
        ("00036000291452", "36000291452", True),
        ("080442957X", "978-0-8044-2957-3", True),
        ("10036000291459", "0036000291459", False),
        ("0000000000000", "0000000000000", False),
        ("see box", "see box", False),
        ("17", "17", False),
    ],
)
def test_rows_match_by_an_identifier_alone(store, one, other, is_match):
    for site, code in (("north", one), ("south", other)):
        shop(store, site, {"title": "Leaves", "price": "£9.50", "gtin": code})
    pairs = "from topics.tea_books a join topics.tea_books b using (match_id) where a.site < b.site"
    assert bool(store.rows(pairs)) == is_match


def test_a_further_site_takes_no_column_away_and_a_forgotten_one_leaves(store):
    for site in ("north", "south"):
        shop(store, site, {"title": "Leaves", "brand": "Kiln"})
    shop(store, "west", {"title": "Buds"})
    brands = "select site, brand from topics.tea_books order by 1"
    assert store.rows(brands) == [("north", "Kiln"), ("south", "Kiln"), ("west", None)]
    forget_site(store.database, "west")
    assert store.rows(brands) == [("north", "Kiln"), ("south", "Kiln")]


def test_a_site_whose_prices_are_text_does_not_turn_the_others_into_text(store):
    shop(store, "north", {"title": "Leaves", "price": "£9.50", "sku": "17"})
    problems = shop(store, "south", {"title": "Buds", "price": "ask us", "sku": "B-2"})
    assert store.rows("select price, sku from topics.tea_books order by site") == [
        (Decimal("9.50"), "17"),
        (None, "B-2"),
    ]
    assert any("topics.tea_books has no price for data." in problem.message for problem in problems)


def test_a_site_gives_its_own_pages_if_it_has_them_and_not_its_cards_too(store):
    page = {"https://north.test/Leaves": [entity("Leaves", ("price", "£9.50"), ("gtin", "4006381333931"))]}
    shop(store, "north", {"title": "Leaves", "price": "£9.50"}, **page)
    assert store.rows("select url, match_id from topics.tea_books") == [
        ("https://north.test/Leaves", "4006381333931")
    ]


def test_a_second_list_adds_its_own_records_if_it_has_the_shared_columns(store):
    def listed(template, *records):
        linked = ({"link": f"https://north.test/{record['title']}", **record} for record in records)
        return [replace(cards(*linked), template=template, caption=template)]

    shop(store, "south", {"title": "Stems", "price": "£3.00"})
    offers = listed("offers", *({"title": t, "price": "£1.00", "ends": "soon"} for t in ("Buds", "Tips")))
    news = listed("news", {"title": "Opening", "date": "2026-05-01"})
    stock = ({"title": title, "price": "£2.00"} for title in ("Leaves", "Buds", "Roots"))
    shop(store, "north", *stock, **{"https://north.test/offers": offers, "https://north.test/news": news})
    titles = store.column("select title from topics.tea_books order by 1")
    assert titles == ["Buds", "Leaves", "Roots", "Stems", "Tips"]


def test_a_topic_that_no_site_names_any_more_is_gone(store):
    shop(store, "north", {"title": "Leaves"})
    store.land({}, site="north", topic="pots")
    assert store.column("select view_name from duckdb_views() where schema_name = 'topics'") == ["pots"]
