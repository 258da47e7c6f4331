"""A listing's cards as a typed view, over its pages and over time."""

from decimal import Decimal

import pytest

from melva_core.report.document import report_html
from tests.refresh.pages import table
from tests.refresh.shop import Mug, card, listing, mugs, page

pytestmark = pytest.mark.slow


def started(project, origin, pages, **settings):
    site = origin(pages)
    project.configure(kiln={"start": f"{site.url}/mugs", "sitemaps": False, "include": "/mugs"} | settings)
    return site, project.run().stderr


def prices(project, view="mugs"):
    return sorted(project.rows(f"select title, price from data.{view}"))


def true_prices(stock):
    return sorted((mug.name, Decimal(mug.pence) / 100) for mug in stock)


def changed(project):
    return sorted((kind, (new or old)["title"]) for _, kind, old, new in project.last_changes())


def test_a_last_page_with_one_card_is_read_as_the_others_are(project, origin):
    stock = mugs(9)
    stock[5].badge = "New"
    _, said = started(project, origin, listing(stock))
    assert prices(project) == true_prices(stock)
    assert project.rows("select title, badge from data.mugs where badge is not null") == [
        (stock[5].name, "New")
    ]
    assert project.rows("select view_name, kind, row_count from data_views") == [("mugs", "list", 9)]
    assert changed(project) == sorted(("added", mug.name) for mug in stock)
    assert project.last_run("pages", "changed_pages", "cards", "changes") == (3, 3, 9, 9)
    assert project.value("select count(*) from history.mugs") == 9
    assert project.value("select count(*) from records") == 0
    assert "9 cards" in said
    assert "no data table" not in said

    project.run()
    assert project.last_run("extracted", "changes") == (0, 0)


def test_a_new_kind_of_badge_changes_only_its_own_record(project, origin):
    stock = mugs(8)
    site, _ = started(project, origin, listing(stock))
    stock[6].badge = "Last one"
    site.pages = listing(stock)
    project.run()
    assert changed(project) == [("changed", stock[6].name)]
    assert project.value("select count(*) from history.mugs") == 9


def test_the_report_shows_a_change_of_tags(project, origin):
    def tagged(*tags):
        items = "".join(f"<li>{tag}</li>" for tag in tags)
        return lambda mug: card(mug).replace(
            "<button>", f"<ul class=tags>{items}<li>{mug.pence}g</li></ul><button>"
        )

    site, _ = started(project, origin, listing(mugs(4), card=tagged("gift")))
    site.pages = listing(mugs(4), card=tagged("gift", "eco"))
    project.run()
    assert "gift, eco, 450g" in report_html(project.database)


def test_a_linked_field_has_one_column_for_its_link(project, origin):
    def signed(mug):
        author = f'<p><a class="author" href="/potter/{mug.pence}">Potter {mug.pence}</a></p>'
        return card(mug).replace("<button>", f"{author}<button>")

    started(project, origin, listing(mugs(4), card=signed))
    [[link]] = project.rows("select columns('author_link.*') from data.mugs limit 1")
    assert link.endswith("/potter/450")


def test_a_record_on_two_pages_is_one_row_until_it_has_left_both(project, origin):
    stock = mugs(8)

    def pages(on_offer):
        offers = listing(on_offer, path="/mugs/offers", title="Mugs on offer")
        found = listing(stock)
        return (
            found
            | offers
            | {"/mugs": found["/mugs"].replace("</main>", '</main><a href="/mugs/offers">%</a>')}
        )

    site, _ = started(project, origin, pages(stock[2:6]))
    assert (prices(project), len(changed(project))) == (true_prices(stock), 8)

    site.pages = pages(stock[:3])
    project.run()
    assert (changed(project), project.value("select count(*) from history.mugs")) == ([], 8)

    stock[0].pence += 100
    gone = stock.pop(2)
    site.pages = pages(stock[:3])
    project.run()
    assert changed(project) == [("changed", stock[0].name), ("removed", gone.name)]
    assert project.rows("select count(*), count(valid_to) from history.mugs") == [(9, 2)]


def test_after_a_redesign_the_columns_are_found_again(project, origin):
    def tile(mug):
        return (
            f'<article class="x1"><p class="cost">{mug.price}</p><a href="{mug.path}">'
            f'<img src="{mug.path}.jpg" alt=""><b class="what">{mug.name}</b></a></article>'
        )

    stock = mugs(9)
    site, _ = started(project, origin, listing(stock))
    stock[1].pence += 5
    site.pages = listing(stock, card=tile, frame="<section>{}</section>")
    project.run()
    assert (prices(project), changed(project)) == (true_prices(stock), [("changed", stock[1].name)])
    assert project.rows("select view_name from data_views") == [("mugs",)]


def test_a_stand_in_keeps_the_cards_and_an_emptied_shelf_does_not(project, origin):
    stock = mugs(4)
    site, _ = started(project, origin, listing(stock))
    site.pages = {"/mugs": "<title>Wartung</title><center>Gleich wieder da</center>"}
    project.run(expect=1)
    assert prices(project) == true_prices(stock)

    site.pages = {"/mugs": page('<ul class="products"></ul><p>All sold.</p>')}
    project.run()
    assert prices(project) == []


def test_a_contract_holds_for_a_list(project, origin):
    stock = mugs(4)
    contracts = {"mugs": {"columns": {"price": {"required": True}}}}
    site, _ = started(project, origin, listing(stock), contracts=contracts)
    site.pages = {"/mugs": listing([*stock, Mug("Seconds", 1)], 9)["/mugs"].replace("£0.01", "")}
    assert "price" in project.run(expect=1).stderr
    assert prices(project) == true_prices(stock)


@pytest.mark.parametrize("items", [True, False])
def test_a_page_that_a_card_links_to_is_only_called_empty_if_it_is_to_get_no_row(project, origin, items):
    stock = mugs(4)
    details = {mug.path: page(f"<dl><dt>Weight<dd>{mug.pence} g</dl>", mug.name) for mug in stock}
    site = origin(listing(stock) | details)
    project.configure(kiln={"start": f"{site.url}/mugs", "depth": 0, "follow": "items", "items": items})
    project.run()
    assert project.value("select count(*) from problems where message = 'no data table'") == (
        0 if items else 4
    )


def test_the_rows_of_a_data_table_make_no_list(project, origin):
    rows = [(f'<a href="{mug.path}">{mug.name}</a>', mug.price, "Stoneware") for mug in mugs(8)]
    started(project, origin, {"/mugs": page(table(("Mug", "Price", "Clay"), rows))})
    assert project.rows("select kind from data_views") == [("tables",)]


def test_a_correction_takes_a_list_away_until_it_is_withdrawn(project, origin):
    stock = mugs(9)
    site = origin(listing(stock))
    settings = {"start": f"{site.url}/mugs", "sitemaps": False, "include": "/mugs"}
    project.configure(kiln=settings)
    config = project.folder / "melva.toml"
    plain = config.read_text()
    config.write_text(f'{plain}\ncorrections = [{{values = ["{stock[0].name}"], data = false}}]')
    assert "correction" not in project.run().stderr
    assert project.rows("select * from data_views") == []

    config.write_text(plain)
    project.run()
    assert prices(project) == true_prices(stock)


def write_seeds(project, page, *examples):
    lines = (f"{page},{relation},{value}" for relation, value in examples)
    (project.folder / "seeds.csv").write_text("\n".join(["page,relation,value", *lines]))


def test_seeds_on_two_cards_name_the_columns_of_all_and_outlast_those_cards(project, origin):
    stock = mugs(9)
    site = origin(listing(stock))
    examples = [pair for mug in stock[:2] for pair in (("mug", mug.name), ("cost", mug.price))]
    write_seeds(project, f"{site.url}/mugs", *examples)
    project.configure(kiln={"start": f"{site.url}/mugs", "include": "/mugs", "seeds": "seeds.csv"})
    project.run()
    assert sorted(project.rows("select mug, cost from data.mugs")) == true_prices(stock)
    assert project.rows("select view_name from data_views") == [("mugs",)]
    assert sorted(new["mug"] for *_, new in project.last_changes()) == sorted(mug.name for mug in stock)

    site.pages = listing(stock[2:])
    write_seeds(project, f"{site.url}/mugs", *examples, ("photo", f"{site.url}{stock[3].path}.jpg"))
    assert "seeds.csv" not in project.run().stderr
    assert project.value("select count(photo) from data.mugs where mug is not null and cost > 0") == 7
    assert [kind for _, kind, *_ in project.last_changes()] == ["removed"] * 2


def test_seeds_that_come_later_rename_columns_and_change_no_record(project, origin):
    stock = mugs(4)
    started(project, origin, listing(stock))
    write_seeds(project, "", ("mug", stock[0].name), ("cost", stock[1].price))
    assert project.melva("expand", "--seeds", "seeds.csv", "--engine", "inline").returncode == 0
    assert sorted(project.rows("select mug, cost from history.mugs")) == true_prices(stock)
    assert project.value("select count(*) from changes") == 4


def test_seeds_choose_among_the_lists_of_a_page(project, origin):
    fairs = [("Spring fair", "Ludlow"), ("Potters' market", "Hay"), ("Open studio", "Clun")]
    items = "".join(
        f'<div class="fair"><h4>{name}</h4><span class="town">{town}</span></div>' for name, town in fairs
    )
    site = origin(
        {"/mugs": listing(mugs(8), 8)["/mugs"].replace("</main>", f"<h2>Fairs</h2><div>{items}</div></main>")}
    )
    write_seeds(project, f"{site.url}/mugs", ("event", "Spring fair"), ("place", "Ludlow"))
    project.configure(kiln={"start": f"{site.url}/mugs", "depth": 0, "seeds": "seeds.csv"})
    project.run()
    assert project.rows("select view_name from data_views") == [("fairs",)]
    assert project.rows("select event, place from data.fairs") == fairs
    assert len(project.last_changes()) == 3
