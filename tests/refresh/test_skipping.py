"""With `max_age`, an item's page is fetched only if something suggests that it has changed."""

import secrets
from decimal import Decimal

import duckdb
import pytest

from melva_core import MelvaError, read
from tests.refresh import shop
from tests.refresh.origin import answer, redirect
from tests.refresh.test_kills import reach

COUNT, SAMPLE = 16, 4
MISLED = "no page is skipped"


class Pottery:
    """Its cards have a price, and its pages also a height. Each page has a new token in each run."""

    def __init__(self, project, origin, *, card=shop.card, frame='<ul class="products">{}</ul>', **settings):
        self.project, self.site, self.card, self.frame = project, origin({}), card, frame
        self.stock = shop.mugs(COUNT)
        self.heights = {mug.path: 80 + n for n, mug in enumerate(self.stock)}
        self.dates, self.others = {}, {}
        self.settings = {"start": f"{self.site.url}/mugs", "depth": 0, "follow": "items", "max_age": "7d"}
        self.settings |= settings

    def page(self, mug):
        offer = (
            f'<p class="price">{mug.price}</p><button>Add to basket</button><!-- {secrets.token_hex()} -->'
        )
        facts = (
            f"<dl><dt>Code<dd>K-{len(mug.name)}{mug.name[:3]}<dt>Height<dd>{self.heights[mug.path]} mm</dl>"
        )
        return shop.page(offer + facts, mug.name)

    def publish(self):
        entries = (
            f"<url><loc>{self.site.url}{path}</loc><lastmod>{self.dates.get(path, 2026)}</lastmod></url>"
            for path in ("/mugs?page=2", *(mug.path for mug in self.stock))
        )
        self.site.pages = {mug.path: self.page(mug) for mug in self.stock}
        self.site.pages |= shop.listing(self.stock, 8, card=self.card, frame=self.frame)
        self.site.pages |= {"/": shop.page("Welcome"), "/sitemap.xml": f"<urlset>{''.join(entries)}</urlset>"}
        self.site.pages |= self.others
        self.project.configure(pottery={key: each for key, each in self.settings.items() if each is not None})

    def run(self, *arguments, expect=0):
        """The items' pages that were asked for."""
        self.publish()
        self.said = self.project.run(*arguments, expect=expect).stderr
        self.asked = {each.path for each in self.site.take_log()}
        return {path for path in self.asked if path.startswith("/mug/")}

    @property
    def view(self):
        return self.project.value("select view_name from data_views where kind = 'entities'")

    def assert_current(self):
        expected = [(mug.name, Decimal(mug.pence) / 100, self.heights[mug.path]) for mug in self.stock]
        assert sorted(self.project.rows(f"select title, price, height from data.{self.view}")) == sorted(
            expected
        )
        assert self.project.rows("select stale from sites") == [(None,)]


@pytest.fixture
def pottery(project, origin):
    made = Pottery(project, origin)
    assert len(made.run()) == COUNT
    return made


@pytest.mark.parametrize("engine", ["inline", pytest.param("prefect", marks=pytest.mark.slow)])
def test_only_changed_cards_and_a_sample_are_fetched_and_all_rows_stay(new_project, origin, engine, request):
    project = new_project(request.getfixturevalue("scheduler_address") if engine == "prefect" else None)
    pottery = Pottery(project, origin)
    pottery.run()
    pottery.stock[-1].pence += 100
    fetched = pottery.run()
    assert (len(fetched), pottery.stock[-1].path in fetched) == (1 + SAMPLE, True)
    assert f"{COUNT - 1 - SAMPLE} pages skipped" in pottery.said
    assert [kind for _, kind, *_ in project.last_changes()] == ["changed"] * 2
    assert project.last_run("notices", "retired_pages") == (0, 0)
    pottery.assert_current()


def test_the_sample_goes_round_and_an_old_page_is_fetched(pottery):
    samples = [pottery.run() for _ in range(COUNT // SAMPLE)]
    assert (list(map(len, samples)), len(set().union(*samples))) == ([SAMPLE] * 4, COUNT)
    with duckdb.connect(pottery.project.database) as connection:
        connection.execute("update _melva.addresses set checked_at = checked_at - interval 8 days")
    assert len(pottery.run()) == COUNT
    assert len(pottery.run("--max-age", "0s")) == COUNT
    pottery.settings["max_age"] = None
    assert len(pottery.run()) == COUNT


def test_a_change_that_no_card_shows_stops_the_skipping_until_a_run_finds_none(pottery):
    pottery.heights = {path: height + 1 for path, height in pottery.heights.items()}
    assert len(pottery.run()) == COUNT
    assert (pottery.said.count(MISLED), "'height'" in pottery.said) == (1, True)
    pottery.assert_current()
    pottery.heights[pottery.stock[-1].path] += 1
    assert (len(pottery.run()), MISLED in pottery.said) == (COUNT, True)
    pottery.assert_current()
    assert (len(pottery.run()), MISLED in pottery.said) == (COUNT, False)
    assert len(pottery.run()) == SAMPLE


@pytest.mark.parametrize("trouble", [answer(404), answer(503), redirect("/")], ids=["gone", "down", "moved"])
def test_trouble_with_the_sample_is_judged_by_all_pages_and_costs_no_row(pottery, trouble):
    pottery.others = dict.fromkeys(pottery.heights, trouble)
    assert len(pottery.run(expect=1)) == COUNT
    assert pottery.project.value(f"select count(*) from data.{pottery.view}") == COUNT
    pottery.others = {}
    assert len(pottery.run()) == COUNT
    pottery.assert_current()


def test_a_page_that_failed_is_asked_for_again_and_cards_come_and_go(pottery):
    mug = pottery.stock[-1]
    mug.pence, pottery.others = 1999, {mug.path: answer(500)}
    pottery.run(expect=1)
    pottery.others = {}
    pottery.stock[0] = new = shop.Mug("Salt jug", 900)
    pottery.heights[new.path] = 140
    fetched = pottery.run()
    assert {mug.path, new.path} < fetched
    assert len(fetched) < COUNT // 2
    pottery.assert_current()


def test_an_ignored_column_an_older_date_and_a_signature_are_no_change_of_a_card(project, origin):
    day = 2

    def card(mug):
        more = f"<p>Views: <b>{mug.pence + day}</b></p><p class=age>{day + mug.pence % 3} days ago</p></li>"
        return shop.card(mug).replace("</li>", more).replace(".jpg", f".jpg?sig={day}")

    pottery = Pottery(project, origin, card=card)
    pottery.run()
    day += 1
    assert len(pottery.run()) == COUNT
    day += 1
    pottery.settings["contracts"] = {"mugs": {"ignore": ["views"]}, pottery.view: {"ignore": ["height"]}}
    pottery.heights = {path: height + 1 for path, height in pottery.heights.items()}
    assert (len(pottery.run()), MISLED in pottery.said) == (SAMPLE, False)


def test_the_rows_of_a_table_are_cards_too(project, origin):
    def row(mug):
        return f'<tr><td><a href="{mug.path}">{mug.name}</a><td>{mug.name.split()[0]}<td>{mug.price}</tr>'

    pottery = Pottery(project, origin, card=row, frame="<table><tr><th>Mug<th>Glaze<th>Price</tr>{}</table>")
    pottery.run()
    pottery.stock[-1].pence += 5
    assert len(pottery.run()) == 1 + SAMPLE
    pottery.assert_current()


@pytest.mark.parametrize("follow", [None, "items"])
def test_a_sitemap_s_date_counts_as_a_card_does_but_not_for_a_listing(project, origin, follow):
    pottery = Pottery(project, origin, depth=2, follow=follow)
    pottery.settings["start"] = pottery.site.url + "/"
    pottery.others = {"/": shop.page('<a href="/mugs">Our mugs</a>')}
    pottery.run()
    last, other = pottery.stock[-1], pottery.stock[-2]
    pottery.heights[last.path], pottery.dates[last.path] = 300, "2026-02-01T10:00:00Z"
    other.pence += 5 * bool(follow)
    fetched = pottery.run()
    assert (len(fetched), last.path in fetched) == (1 + bool(follow) + SAMPLE, True)
    assert {"/mugs", "/mugs?page=2"} < pottery.asked
    assert project.last_run("notices") == (0,)
    pottery.assert_current()


def test_a_new_field_is_read_from_the_skipped_pages_and_other_headers_fetch_them(pottery, monkeypatch):
    pottery.settings["fields"] = [{"name": "maker", "css": "footer", "of": "item"}]
    assert (len(pottery.run()), MISLED in pottery.said) == (SAMPLE, False)
    assert pottery.project.value(f"select count(maker) from data.{pottery.view}") == COUNT
    monkeypatch.setenv("SHOP_REGION", "north-east")
    pottery.settings["headers_env"] = {"X-Region": "SHOP_REGION"}
    assert len(pottery.run()) == COUNT


@pytest.mark.slow
def test_a_run_that_is_killed_loses_no_change(pottery):
    pottery.stock[-1].pence += 100
    pottery.publish()
    gate = pottery.site.gate("/mug/")
    reach(gate, process := pottery.project.start(), pottery.project)
    process.kill()
    process.wait()
    gate.opened.set()
    pottery.site.take_log()
    assert len(pottery.run()) < COUNT // 2
    pottery.assert_current()


def test_python_takes_the_setting_and_a_wrong_one_is_explained(project, origin):
    pottery = Pottery(project, origin)
    pottery.publish()
    options = {"follow": "items", "rate": 1000, "db": project.database}
    for count in (COUNT, SAMPLE):
        found = read(pottery.settings["start"], max_age="12h", **options)
        assert sum(each.path.startswith("/mug/") for each in pottery.site.take_log()) == count
        assert [len(view) for view in found.values()] == [COUNT, COUNT]
    with pytest.raises(MelvaError, match='such as "7d"'):
        read(pottery.settings["start"], max_age=7, **options)
