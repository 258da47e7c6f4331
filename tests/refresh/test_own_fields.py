"""Fields of one's own, from melva.toml to the typed views, and over several days."""

from datetime import datetime
from decimal import Decimal

import pytest

from melva_core import limits
from melva_core.document import search

WOODS = ("Alder", "Birch", "Cedar", "Damson", "Elder", "Fir", "Gorse", "Hazel")
GRADE = {"name": "grade", "css": ".score span", "attribute": "class", "regex": r"star-(\d+)"}
BADGE = {"name": "badge", "css": "em.flag"}
CODE = {"name": "code", "of": "item", "css": "div.buy", "attribute": "data-code"}


def html(title, body):
    return f'<!doctype html><html lang="en"><title>{title}</title><main><h1>{title}</h1>{body}</main>'


def card(n, score="score", flagged=(1,)):
    return (
        f'<li class="item" data-stock="{n * 3}"><h2><a href="/k/{n}">{WOODS[n]} kettle</a></h2>'
        f'<p class="price">£{20 + n}.50</p><p class="{score}"><span class="icon star-{n % 5 + 1}"></span></p>'
        f'<p class="about">Holds {n + 1} litres, boils in {n + 2} minutes</p>'
        f"{'<em class=flag>New in</em>' * (n in flagged)}</li>"
    )


def listing(first, **options):
    cards = "".join(card(n, **options) for n in range(first, first + 4))
    more = "" if first else '<a rel="next" href="/kettles?page=2">Next</a>'
    return html("Kettles", f'<ul class="all">{cards}</ul>{more}')


def product(n, buy="buy"):
    stated = (
        f'{{"@context": "https://schema.org", "@type": "Product", "name": "{WOODS[n]} kettle", '
        f'"offers": {{"@type": "Offer", "price": "{20 + n}.50", "priceCurrency": "GBP"}}}}'
    )
    return html(
        f"{WOODS[n]} kettle",
        f'<script type="application/ld+json">{stated}</script><p class="price">£{20 + n}.50</p>'
        f'<div class="{buy}" data-code="{700 + n}"><button>Buy</button></div>'
        f'<aside><p class="trade">£1,0{10 + n}.25</p></aside>',
    )


@pytest.fixture
def shop(origin):
    pages = {"/kettles": listing(0), "/kettles?page=2": listing(4)}
    return origin(pages | {f"/k/{n}": product(n) for n in range(8)})


def usual(site):
    return {"start": f"{site.url}/kettles", "depth": 0, "follow": "pages", "render": "never"}


def run(project, site, *fields, expect=0, arguments=(), **settings):
    project.configure(shop=usual(site) | {"fields": list(fields)} | settings)
    return project.run(*arguments, expect=expect)


def column(project, name, view="kettles"):
    return [value for (value,) in project.rows(f"select {name} from data.{view} order by title")]


def columns(project, view="kettles"):
    return {name: kind for name, kind, *_ in project.rows(f"describe data.{view}")}


def test_a_field_is_read_from_the_stored_pages_and_has_a_type_and_a_history(project, shop):
    run(project, shop)
    before = columns(project)
    shop.take_log()
    run(project, shop, GRADE, BADGE, {"name": "stock", "attribute": "data-stock"})
    assert {each.status for each in shop.take_log() if each.path.startswith("/kettles")} == {304}
    assert column(project, "grade") == [1, 2, 3, 4, 5, 1, 2, 3]
    assert column(project, "stock") == [0, 3, 6, 9, 12, 15, 18, 21]
    assert column(project, "badge") == [None, "New in", *[None] * 6]

    shop.pages["/kettles"] = listing(0).replace("star-1", "star-4")
    run(project, shop, GRADE, BADGE, {"name": "stock", "attribute": "data-stock"})
    history = "select grade from history.kettles where title = 'Alder kettle' order by valid_from"
    assert project.rows(history)[-2:] == [(1,), (4,)]
    assert [kind for _, kind, *_ in project.last_changes()] == ["changed"]

    run(project, shop)
    assert columns(project) == before
    assert project.rows("select view_name from data_views") == [("kettles",)]


def test_an_alert_may_name_a_field_that_comes_with_it(project, shop, monkeypatch):
    monkeypatch.setenv("ALERT_URL", shop.url.replace("http", "json"))
    run(project, shop)
    project.configure(shop=usual(shop) | {"fields": [GRADE]})
    with (project.folder / "melva.toml").open("a") as config:
        config.write('\n[alerts.low]\nview = "kettles"\nwhen = "new.grade < 2"\nnotify_env = "ALERT_URL"\n')
    project.run()
    assert column(project, "grade")[0] == 1


def test_a_field_replaces_the_column_of_its_name_with_a_type_of_its_own(project, shop):
    run(project, shop)
    before = list(columns(project))
    assert columns(project)["text"] == "VARCHAR"
    litres = {"name": "text", "column": "text", "regex": r"Holds (\d+)"}
    run(project, shop, litres, {"name": "minutes", "column": "text", "regex": r"in (\d+)"})
    assert list(columns(project)) == [*before, "minutes"]
    assert column(project, "text") == list(range(1, 9))
    assert column(project, "minutes") == list(range(2, 10))
    run(project, shop)
    assert list(columns(project)) == before
    assert column(project, "text")[0] == "Holds 1 litres, boils in 2 minutes"


def test_mending_a_column_is_no_news_but_the_sites_change_of_that_day_is(project, shop):
    run(project, shop)
    shop.pages["/kettles"] = listing(0).replace("Birch kettle", "Beech kettle")
    run(project, shop, GRADE, {"name": "price", "css": ".price", "regex": r"£\d"})
    news = "select old.title, new.title, old.price, new.price from diff.kettles where kind = 'changed'"
    assert project.rows(news) == [("Birch kettle", "Beech kettle", None, 2)]


def test_no_card_keeps_the_value_that_a_field_replaces_even_on_a_page_with_no_match(project, shop):
    run(project, shop, {"name": "text", "css": "em.flag"})
    assert column(project, "text") == [None, "New in", *[None] * 6]


def test_a_field_brings_its_own_link_and_not_that_of_the_value_it_replaces(project, shop):
    credits = '<p><a class="author" href="/u/e{0}">Editor {1}</a> '
    credits += '<a class="by" href="/u/w{0}">Writer {1}</a></p></li>'
    cards = (card(n).replace("</li>", credits.format(n, WOODS[n])) for n in range(4))
    shop.pages["/kettles"] = html("Kettles", f"<ul>{''.join(cards)}</ul>")
    run(project, shop)
    assert column(project, "author_link")[0] == f"{shop.url}/u/e0"
    run(project, shop, {"name": "author", "css": "a.by"})
    assert column(project, "(author, author_link)")[0] == ("Writer Alder", f"{shop.url}/u/w0")


def test_an_id_that_one_record_has_alone_is_noted(project, shop):
    shop.pages["/kettles"] = listing(0).replace('<li class="item"', '<li id="alder" class="item"', 1)
    assert "matches in 1 of 8 records" in run(project, shop, {"name": "x", "css": "#alder > h2"}).stderr


def test_another_kind_of_list_is_left_alone(project, shop):
    posts = "".join(
        f'<article class="post"><h2><a href="/n/{n}">All about the {wood} tree</a></h2>'
        f"<time>{n + 1} May 2026</time><p>What the {wood} needs, and where it grows best.</p></article>"
        for n, wood in enumerate(WOODS)
    )
    shop.pages["/news"] = html("News", posts)
    shop.pages["/"] = html("Home", '<a href="/news">News</a> <a href="/kettles">Kettles</a>')
    title = {"name": "title", "css": "li.item h2", "regex": r"(\w+) kettle"}
    run(project, shop, title, GRADE, start=shop.url, depth=1, items=False)
    assert column(project, "title") == list(WOODS)
    assert column(project, "title", "news")[0] == "All about the Alder tree"
    assert "grade" not in columns(project, "news")


@pytest.mark.parametrize("changed", [["/kettles", "/kettles?page=2"], ["/kettles?page=2"]])
def test_a_field_that_stops_matching_holds_its_view_until_it_is_mended(project, shop, changed):
    run(project, shop, GRADE)
    shop.pages |= {path: listing(4 * ("2" in path), score="stars") for path in changed}
    for _ in range(2):
        said = run(project, shop, GRADE, expect=1).stderr
        assert "the field grade" in said and f"no longer matches on {shop.url}{changed[0]}." in said
        assert column(project, "grade") == [1, 2, 3, 4, 5, 1, 2, 3]
    run(project, shop, GRADE | {"css": ":is(.score, .stars) span"})
    assert column(project, "grade") == [1, 2, 3, 4, 5, 1, 2, 3]
    assert project.value("select count(*) from history.kettles where grade is null") == 0


def test_a_field_of_some_cards_may_leave_a_page_and_with_consent_the_site(project, shop):
    run(project, shop, BADGE)
    shop.pages |= {"/kettles": listing(0, flagged=()), "/kettles?page=2": listing(4, flagged=(5,))}
    run(project, shop, BADGE)
    shop.pages["/kettles?page=2"] = listing(4)
    run(project, shop, BADGE, expect=1)
    run(project, shop, BADGE, arguments=["--accept-loss"])
    run(project, shop, BADGE)
    assert set(column(project, "badge")) == {None}


def test_a_field_that_never_matches_fails_unless_it_is_optional(project, shop):
    wrong = {"name": "price", "css": ".prize"}
    said = run(project, shop, wrong, expect=1).stderr
    assert f"{shop.url}/kettles" in said and "the field price (css = '.prize') matches nothing" in said
    assert None not in column(project, "price")
    run(project, shop, wrong | {"optional": True})
    assert "names a column that no" in run(project, shop, {"name": "a", "column": "b"}, expect=1).stderr


def test_a_slip_in_a_field_that_worked_changes_no_value(project, shop):
    litres = {"name": "text", "css": ".about", "regex": r"\d+"}
    run(project, shop, litres)
    run(project, shop, litres | {"css": ".abuot"}, expect=1)
    assert column(project, "text") == list(range(1, 9))


def test_several_matches_give_the_first_with_a_note_or_a_list(project, shop):
    field = {"name": "line", "css": "p"}
    assert "With all = true" in run(project, shop, field).stderr
    assert column(project, "line")[0] == Decimal("20.50")
    assert "With all = true" not in run(project, shop, field).stderr
    run(project, shop, {"name": "line", "css": ".about", "regex": r"\d+", "all": True})
    assert column(project, "line")[:2] == [[1, 2], [2, 3]]


def test_a_link_of_ones_own_is_the_one_that_is_followed(project, shop):
    for path in ("/kettles", "/kettles?page=2"):
        shop.pages[path] = shop.pages[path].replace('<a href="/k/', '<a href="/track/')
    for n in range(8):
        for path in ("/kettles", "/kettles?page=2"):
            shop.pages[path] = shop.pages[path].replace(f'data-stock="{n * 3}"', f'data-href="/k/{n}"')
    run(project, shop, {"name": "link", "attribute": "data-href"}, follow="items")
    assert project.value("select count(*) from data.kettles c join data.shop p on c.link = p.url") == 8


def test_an_expression_that_runs_away_fails_its_pages_and_keeps_their_rows(project, shop, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SEARCH_SECONDS", 1.0)
    monkeypatch.setattr(search, "_SEARCH", own := search._Search())
    run(project, shop)
    said = run(project, shop, {"name": "x", "regex": r"((.+)+)+\d{9}"}, expect=1, follow="pages").stderr
    own.close()
    assert "the field x: " in said and "takes more than 1 seconds" in said
    assert len(column(project, "title")) == 8


def test_fields_of_items_are_added_replaced_and_guarded(project, shop):
    trade = {"name": "price", "of": "item", "xpath": "//aside/p"}
    run(project, shop, follow="items")
    said = run(project, shop, trade | {"xpath": "//asdie/p"}, follow="items", expect=1).stderr
    assert "data.shop keeps its last good rows" in said and None not in column(project, "price", "shop")
    run(project, shop, CODE, trade, follow="items")
    assert column(project, "code", "shop") == list(range(700, 708))
    assert column(project, "price", "shop")[0] == Decimal("1010.25")
    assert column(project, "price")[0] == Decimal("20.50")

    shop.pages["/k/0"] = product(0, buy="gone")
    run(project, shop, CODE, trade, follow="items")
    shop.pages |= {f"/k/{n}": product(n, buy="order") for n in range(1, 7)}
    said = run(project, shop, CODE, trade, follow="items", expect=1).stderr
    assert f"no longer matches on {shop.url}/k/1." in said
    assert column(project, "code", "shop") == [None, *range(701, 708)]


def test_a_field_of_items_makes_no_product_of_another_page(project, shop):
    shop.pages["/kettles"] += "".join(f'<a href="/{name}">{name}</a>' for name in ("terms", "us", "help"))
    shop.pages |= {f"/{name}": html(name, "<p>Words.</p>") for name in ("terms", "us", "help")}
    name = {"name": "name", "of": "item", "css": "h1"}
    run(project, shop, name, {"name": "wood", "column": "title", "regex": r"\w+"}, depth=2)
    assert column(project, "name", "shop") == [f"{wood} kettle" for wood in WOODS]
    assert column(project, "wood", "shop") == column(project, "wood") == list(WOODS)


def test_pages_with_no_item_become_rows_by_their_fields(project):
    (folder := project.folder / "gauges").mkdir()
    for n in range(2):
        (folder / f"{n}.html").write_text(f'<div id="level" data-cm="{40 + n}"></div>')
    level = {"name": "level", "of": "item", "css": "#level", "attribute": "data-cm"}
    project.configure(river={"start": "gauges", "fields": [level]})
    project.run()
    assert project.rows("select level from data.river order by url") == [(40,), (41,)]
    project.run()
    project.configure(river={"start": "gauges", "fields": [level, level | {"name": "flow", "css": "#flow"}]})
    assert "0.html: the field flow" in project.run(expect=1).stderr


def test_parts_of_a_tables_column_leave_it_in_its_view(project):
    rows = "".join(f"<tr><td>{wood}<td>{n + 1} x {n + 5} x 9 cm" for n, wood in enumerate(WOODS))
    table = f"<table><tr><th>Title<th>Outer size{rows}</table>"
    (project.folder / "boxes.html").write_text(html("Boxes", table))
    project.configure(yard={"start": "boxes.html"})
    project.run()
    [(view,)] = project.rows("select view_name from data_views")
    fields = [
        {"name": "width", "column": "outer_size", "regex": r"^\d+"},
        {"name": "depth", "column": "Outer size", "regex": r"x (\d+)"},
        {"name": "height", "column": "outer_size", "regex": r"\d+ cm"},
    ]
    for own, added in ((fields, {"width", "depth", "height"}), ([], set())):
        project.configure(yard={"start": "boxes.html", "fields": own})
        project.run()
        assert project.rows("select view_name from data_views") == [(view,)]
        assert columns(project, view).keys() & {"width", "depth", "height"} == added
        assert not own or project.rows(f"select width, depth, height from data.{view}")[1] == (2, 6, 9)


def with_spares(page, name="spare"):
    spares = "".join(
        f'<div class="{name}"><a href="/s/{n}">{wood} lid</a> <b>£{n}.00</b></div>'
        for n, wood in enumerate(WOODS[:3], 1)
    )
    return page.replace("</main>", f"</main><aside>{spares}</aside>")


def test_the_cards_that_are_named_take_over_the_view_and_are_guarded(project, shop):
    shop.pages["/kettles"] = with_spares(listing(4))
    run(project, shop)
    run(project, shop, cards="div.spare")
    lids = ["Alder lid", "Birch lid", "Cedar lid"]
    assert column(project, "title") == lids
    assert project.value("select count(*) from history.kettles") == 7

    shop.pages["/kettles"] = with_spares(listing(4), "part").replace(" lid", " spout")
    said = run(project, shop, cards="div.spare", expect=1).stderr
    assert f"cards = 'div.spare' matches nothing on {shop.url}/kettles" in said
    assert column(project, "title") == lids
    run(project, shop, cards="aside > div")
    assert column(project, "title")[0] == "Alder spout"
    assert project.rows("select view_name from data_views") == [("kettles",)]


def test_naming_the_cards_that_were_found_changes_nothing(project, shop):
    run(project, shop)
    for settings in ({"cards": "li.item"}, {}):
        run(project, shop, **settings)
        assert project.last_changes() == []
        assert project.rows("select view_name, row_count from data_views") == [("kettles", 8)]


def test_cards_that_never_match_fail_the_run(project, shop):
    assert "cards = 'li.itme' matches nothing" in run(project, shop, cards="li.itme", expect=1).stderr


def test_seeds_for_parts_of_one_text_split_it(project):
    places = ["Online", "Town hall", "Corn Exchange, Ely"] * 2
    cards = "".join(
        f'<li class="ev"><a href="h{n}.html"><h2>{WOODS[n]} hearing</h2></a>'
        f"<h3>March {n + 8}, 2031 {n + 6}:00 AM <span>{place}</span></h3></li>"
        for n, place in enumerate(places)
    )
    (project.folder / "index.html").write_text(html("Hearings", f"<ul>{cards}</ul>"))
    seeds = 'page,relation,value\nindex.html,starts,"March 8, 2031 6:00 AM"\nindex.html,place,Online\n'
    (project.folder / "seeds.csv").write_text(seeds)
    project.configure(town={"start": "index.html", "seeds": "seeds.csv"})
    for _ in range(2):
        project.run()
        assert project.rows("select view_name from data_views") == [("hearings",)]
        assert column(project, "place", "hearings") == places
        assert column(project, "starts", "hearings")[5] == datetime(2031, 3, 13, 11)


def test_fields_are_read_under_prefect(new_project, cluster, shop):
    project = new_project(cluster.address)
    run(project, shop, GRADE, CODE, follow="items", cards="li.item")
    assert column(project, "grade") == [1, 2, 3, 4, 5, 1, 2, 3]
    assert column(project, "code", "shop") == list(range(700, 708))
