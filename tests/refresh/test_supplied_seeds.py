"""Rows for the pages of a site that has no seeds, from its own items and cards."""

import json
from decimal import Decimal

import pytest

from tests.item_pages import PROSE
from tests.refresh.origin import redirect
from tests.refresh.pages import flat_site
from tests.refresh.shop import card, listing, mugs, page

pytestmark = pytest.mark.slow


def detail(mug, others, *, label="dl"):
    strip = f'<h2>Recently viewed</h2><ul class="products">{"".join(map(card, others))}</ul>'
    facts = {"Fired at": f"{1000 + mug.pence // 5} °C", "Potter": mug.name[::-1].title()}
    pairs = "".join(f"<dt>{name}</dt><dd>{value}</dd>" for name, value in facts.items())
    if label != "dl":
        pairs = "".join(f"<p><b>{name}:</b> <span>{value}</span></p>" for name, value in facts.items())
    return page(f'<p class="price">{mug.price}</p><{label} class="facts">{pairs}</{label}>{strip}', mug.name)


def shop(stock, **options):
    details = {mug.path: detail(mug, (stock * 2)[n + 1 : n + 4], **options) for n, mug in enumerate(stock)}
    return listing(stock) | details


def joined(project):
    return sorted(
        project.rows(
            """select page.title, page.price, fired_at from data.mugs card
               join data.kiln page on card.link = page.url and card.title = page.title"""
        )
    )


def wanted(stock):
    return sorted((mug.name, Decimal(mug.pence) / 100, 1000 + mug.pence // 5) for mug in stock)


def expansions(project):
    return project.value("select count(*) from runs where flow = 'seed-expand'")


def test_following_items_gives_one_right_row_for_each_product_and_keeps_it_current(project, origin):
    stock = mugs(9)
    pages = shop(stock)
    site = origin(pages | {stock[0].path: redirect("/moved"), "/moved": pages[stock[0].path]})
    project.configure(kiln={"start": f"{site.url}/mugs", "depth": 0, "follow": "items"})
    project.run()
    assert (joined(project), project.value("select count(*) from data.kiln")) == (wanted(stock), 9)
    assert project.rows("select distinct origin from patterns where relation = 'title'") in (
        [("card",)],
        [("shown",)],
    )

    stock[4].pence += 50
    site.pages |= {path: html for path, html in shop(stock).items() if path != stock[0].path}
    project.run()
    assert (joined(project), expansions(project)) == (wanted(stock), 1)
    history = f"select price from history.kiln where title = '{stock[4].name}' order by valid_from"
    assert project.rows(history) == [(Decimal("5.90"),), (Decimal("6.40"),)]


def test_a_redesign_keeps_the_labelled_facts(project, origin):
    stock = mugs(6)
    site = origin(shop(stock))
    project.configure(kiln={"start": f"{site.url}/mugs", "depth": 0, "follow": "items"})
    project.run()
    site.pages = shop(stock, label="section")
    project.run()
    assert (joined(project), project.last_changes()) == (wanted(stock), [])


def article(number, *, metadata):
    title, author = f"Tides of the {number}th week", f"Ann Marsh-{'ABCDEF'[number]}"
    node = {"@type": "NewsArticle", "headline": title, "author": author, "articleSection": f"Bay {number}"}
    node["datePublished"] = f"2026-05-1{number}"
    script = f'<script type="application/ld+json">{json.dumps(node)}</script>' if metadata else ""
    content = f'<p class="kicker">Bay {number}</p><p class="writer">{author}</p><p>The water rose.</p>'
    return page(f"<p class=when>1{number} May 2026</p>{content}{script}", title)


def test_patterns_carry_the_metadata_to_pages_that_lack_it(project):
    (folder := project.folder / "news").mkdir()
    for number in range(6):
        (folder / f"{number}.html").write_text(article(number, metadata=number < 4))
    (folder / "about.html").write_text(page("<p>We watch the sea.</p>", "About us"))
    project.configure(news={"start": "news"})
    project.run()
    assert project.rows("select title, author, article_section, day(date) from data.news order by 1") == [
        (f"Tides of the {n}th week", [f"Ann Marsh-{'ABCDEF'[n]}"], f"Bay {n}", 10 + n) for n in range(6)
    ]
    assert project.rows("select distinct origin from patterns where relation = 'author'") == [("json-ld",)]

    project.configure(news={"start": "news", "items": False})
    project.run()
    assert project.value("select count(*) from triples") == 0


def test_a_listing_gets_no_row_although_its_cards_look_like_their_pages(project, origin):
    def facts(mug):
        return f"<dl><dt>Glaze</dt><dd>{mug.name.split()[0]}</dd><dt>Weight</dt><dd>{mug.pence} g</dd></dl>"

    def full_card(mug):
        return f'<li class="product"><h3><a href="{mug.path}">{mug.name}</a></h3>{facts(mug)}</li>'

    stock = mugs(5)
    site = origin(listing(stock, card=full_card) | {mug.path: page(facts(mug), mug.name) for mug in stock})
    project.configure(kiln={"start": f"{site.url}/mugs", "depth": 0, "follow": "items"})
    assert "gave none" not in project.run().stderr
    assert project.rows("select subject from data.kiln order by 1") == [(mug.name,) for mug in stock]


def test_one_emptied_field_is_no_redesign_although_two_relations_have_its_label(project):
    def write(number, town):
        node = {"@type": "JobPosting", "title": f"Keeper of lock {number}"}
        node["jobLocation"] = {"@type": "Place", "address": {"addressLocality": town}}
        script = f'<script type="application/ld+json">{json.dumps(node)}</script>'
        facts = f"<ul><li><b>Location:</b> {town}</li><li><b>Ref:</b> K{number}7</li></ul><p>Join us.</p>"
        (folder / f"{number}.html").write_text(page(facts + script, node["title"]))

    (folder := project.folder / "jobs").mkdir()
    for number, town in enumerate(["Leeds", "York", "Bath", "Hull"]):
        write(number, town)
    project.configure(jobs={"start": "jobs"})
    project.run()
    write(0, "")
    assert "new patterns" not in project.run().stderr
    assert project.rows("select ref from data.jobs where job_location is null") == [("K07",)]


def test_whole_prices_leave_room_for_cents(project, origin):
    def pages():
        return {path: html.replace(".00<", "<") for path, html in shop(stock).items()}

    stock = mugs(4)
    for mug in stock:
        mug.pence *= 100
    site = origin(pages())
    project.configure(kiln={"start": f"{site.url}/mugs", "depth": 0, "follow": "items"})
    project.run()
    stock[0].pence = 39995
    site.pages = pages()
    project.run()
    for view in ("mugs", "kiln"):
        assert project.value(f"select min(price) from data.{view}") == Decimal("399.95")


def test_a_persons_seeds_win(project, origin):
    stock = mugs(5)
    site = origin(shop(stock))
    settings = {"start": f"{site.url}/mugs", "depth": 0, "follow": "items"}
    project.configure(kiln=settings)
    project.run()
    lines = (f"{site.url}{mug.path},price,{1000 + mug.pence // 5} °C" for mug in stock[:2])
    (project.folder / "seeds.csv").write_text("\n".join(["page,relation,value", *lines]), "utf-8")
    project.configure(kiln=settings | {"seeds": "seeds.csv", "learning": {"rounds": 0}})
    project.run(expect=None)
    found = project.rows("select relation, object from triples order by 2")
    assert found == [("price", f"{1000 + mug.pence // 5} °C") for mug in stock]


def test_a_site_of_tables_learns_nothing(project, origin):
    project.configure(ferries=origin(flat_site(["/a", "/b", "/c"])))
    project.run()
    assert (expansions(project), project.rows("select distinct kind from data_views")) == (0, [("tables",)])


def run_on(project, pages):
    (folder := project.folder / "site").mkdir()
    for number, html in enumerate(pages):
        (folder / f"{number}.html").write_text(html, "utf-8")
    project.configure(site={"start": "site"})
    project.run()


def test_only_a_sale_has_an_old_price(project):
    def product(number):
        was = f'<span class="price was">£3{number}.00</span>' * (number < 3)
        box = f'<div class="box">{was}<span class="price">£1{number}.00</span></div>'
        return page(f"{box}<button>Add to basket</button>", f"Mug {'ABCDEFGH'[number]}")

    run_on(project, map(product, range(8)))
    assert project.rows("select price, old_price from data.site order by 1") == [
        (10 + n, 30 + n if n < 3 else None) for n in range(8)
    ]


def test_a_recipe_with_no_metadata_is_no_article_and_an_ingredient_may_come_twice(project):
    def recipe(number):
        title, author = f"Soup {'ABCDEFG'[number]}", f"Ann Marsh-{'ABCDEFG'[number]}"
        needs = [f"{number + 2} onions", "Salt", f"{number + 1}00 g leeks"] + ["Salt"] * (number == 0)
        node = {"@type": "Recipe", "name": title, "author": author, "recipeIngredient": needs}
        node["recipeYield"] = str(number + 11)
        script = f'<script type="application/ld+json">{json.dumps(node)}</script>' * (number < 5)
        items = "".join(f"<li>{each}</li>" for each in needs)
        facts = f"<p>Serves: <b>{number + 11}</b></p><h2>Ingredients</h2><ul>{items}</ul>"
        return page(f"<p class=by>By {author}</p>{PROSE}{facts}{script}", title)

    run_on(project, map(recipe, range(7)))
    assert project.rows("select type, recipe_yield, len(recipe_ingredient) from data.site order by 2") == [
        ("Recipe", n + 11, 3 + (n == 0)) for n in range(7)
    ]


def test_an_event_with_no_metadata_is_no_product(project):
    def event(number):
        title, hall = f"Quartet {'ABCDEF'[number]}", f"Hall {'UVWXYZ'[number]}"
        node = {"@type": "Event", "name": title, "startDate": f"2026-05-1{number}", "location": hall}
        node["offers"] = {"price": 20 + number, "priceCurrency": "GBP"}
        script = f'<script type="application/ld+json">{json.dumps(node)}</script>' * (number < 5)
        facts = f"<p class=when>1{number} May 2026</p><p class=venue>{hall}</p><p class=price>£2{number}</p>"
        return page(facts + script, title)

    run_on(project, map(event, range(6)))
    assert project.rows("select type, price from data.site order by 2") == [
        ("Event", 20 + n) for n in range(6)
    ]


def test_the_point_of_an_items_price_does_not_decide_how_shown_numbers_are_read(project):
    def sofa(number):
        facts = f"<dl><dt>Breite<dd>1.2{number}0 mm<dt>Gewicht<dd>{number + 1},125 kg</dl>"
        body = f"<h1>Sofa {'ABCD'[number]}</h1><p class=price>9{number},50 €</p><button>Kaufen</button>"
        return f"<html lang=de><meta charset=utf-8>{body}{facts}"

    run_on(project, map(sofa, range(4)))
    first = project.rows("select price, breite, gewicht from data.site order by 1")[0]
    assert first == (Decimal("90.50"), 1200, Decimal("1.125"))


def test_a_card_s_page_of_another_design_is_said_to_give_no_row(project, origin):
    stock = mugs(7)
    site = origin(shop(stock[:6]))
    project.configure(kiln={"start": f"{site.url}/mugs", "depth": 0, "follow": "items"})
    project.run()
    new = stock[6]
    landing = (
        f"<title>{new.name}</title><div><h2>{new.name}</h2><p>A limited run.</p><b>{new.price}</b></div>"
    )
    site.pages = shop(stock) | {new.path: f"<meta charset=utf-8>{landing}"}
    said = project.run().stderr
    has_row = project.value(f"select count(*) from data.kiln where url like '%{new.path}'")
    assert (has_row, f"{new.path}: the page is like those that gave triples, but gave none" in said) == (
        0,
        True,
    )
