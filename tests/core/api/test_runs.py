import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest

from melva_core import MelvaError, read, refresh
from tests.refresh.shop import listing, mugs, page

DAYS = "<table><tr><th>Fair<th>Day<tr><td>{}<td>03/04/2021<tr><td>Autumn<td>05/10/2021</table>"


def test_a_listing_is_followed_and_a_kept_database_has_its_history(serve_site, tmp_path):
    stock, database = mugs(9), tmp_path / "shop.duckdb"
    shop = serve_site(listing(stock))
    read(html=DAYS.format("Spring"), date_order="dmy", db=database)
    with pytest.warns(UserWarning, match="follow pages") as warned:
        assert len(read(f"{shop.url}/mugs")["mugs"]) == 4
    assert warned[0].filename == __file__
    for stock[0].pence in (450, 399):
        shop.pages = listing(stock)
        found = read(f"{shop.url}/mugs", follow="pages", rate=100, db=database)
    assert list(found) == ["mugs"]
    assert found["mugs"].to_pandas().price.tolist() == [mug.pence / 100 for mug in stock]
    with duckdb.connect(database, read_only=True) as connection:
        assert pa.table(found["mugs"]) == connection.sql("from data.mugs").to_arrow_table()
        prices = connection.sql(
            "select price from history.mugs where title = 'Ash beaker' order by valid_from"
        )
        assert prices.fetchall() == [(Decimal("4.50"),), (Decimal("3.99"),)]
    with pytest.raises(KeyError, match="did you mean mugs"):
        found["mug"]


def test_text_is_read_under_its_address_which_is_not_fetched(serve_site):
    shop = serve_site({})
    found = read(html=listing(mugs(4))["/mugs"], url=f"{shop.url}/mugs")
    assert found["mugs"].to_arrow()["link"][0].as_py() == f"{shop.url}/mug/ash-beaker"
    assert shop.requests == []


@pytest.mark.slow
def test_a_notebook_renders_inside_its_event_loop_and_shows_text_as_text(serve_site):
    table = DAYS.format("&lt;img src=x&gt;")
    site = serve_site({"/": page(f"<div id=app></div><script>app.innerHTML = {table!r}</script>")})

    async def cell():
        return read(site.url, render="always", date_order="dmy")

    found = asyncio.run(cell())
    (view,) = found.values()
    assert view.to_arrow()["day"].to_pylist() == [date(2021, 4, 3), date(2021, 10, 5)]
    for shown in (found._repr_html_(), view._repr_html_()):
        assert "&lt;img src=x&gt;" in shown and "2021-04-03" in shown


def test_a_failure_is_raised_once_the_rest_is_stored(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mugs.html").write_text(listing(mugs(4))["/mugs"])
    (tmp_path / "melva.toml").write_text('[sites.shop]\nstart = ["lost.html", "mugs.html"]')
    with pytest.raises(MelvaError, match=r"lost\.html: no such file"):
        refresh()
    with pytest.warns(UserWarning, match=r"lost\.html: no such file"):
        run = refresh(sites="shop", errors="warn")
    assert (run.pages, run.changes, run.failures) == (1, 0, 1)
    with duckdb.connect(run.database, read_only=True) as connection:
        assert len(connection.sql("from data.mugs")) == 4


@pytest.mark.parametrize(
    ("sources", "options", "message"),
    [
        ([], {}, "at least one source"),
        (["a.html"], {"follow": "page"}, "did you mean pages"),
        (["a.html"], {"max_page": 3}, "did you mean max_pages"),
        (["a.html"], {"schedule": "@daily"}, "belongs in melva.toml"),
        (["a.html"], {"url": "https://shop.example/"}, "address of html="),
        (["a.html"], {"seeds": "lost.csv"}, "lost.csv"),
        (["a.html"], {"db": "lost/a.duckdb"}, "does not exist"),
        ([["a.html", "b.html"]], {}, r"put \* before"),
        ([b"<p>"], {}, "text as html="),
        ([None], {}, "a path or a URL, not a NoneType"),
        ([], {"html": Path("a.html")}, "text or bytes, not a PosixPath"),
        (["a.html"], {"db": 1}, "path of a database"),
        ([], {"html": "<p>", "follow": "pages"}, "one page"),
    ],
)
def test_a_wrong_call_is_explained(sources, options, message):
    with pytest.raises(MelvaError, match=message):
        read(*sources, **options)


def test_the_time_of_a_card_gives_its_date():
    def card(mug):
        day = mug.pence // 35
        time = f'<time datetime="2026-05-{day}">{day} days ago</time>'
        return f'<li><h3><a href="{mug.path}">{mug.name}</a></h3>{time}'

    (view,) = read(html=listing(mugs(4), card=card)["/mugs"]).values()
    assert view.to_arrow()["date"].to_pylist() == [date(2026, 5, day) for day in (12, 13, 14, 15)]


def test_threads_share_a_database_but_not_with_the_callers_connection(tmp_path):
    def read_shop(count):
        (view,) = read(
            html=listing(mugs(count))["/mugs"], site=f"shop{count}", db=tmp_path / "a.duckdb"
        ).values()
        return len(view)

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(read_shop, (3, 4))) == [3, 4]
    with (
        duckdb.connect(tmp_path / "a.duckdb"),
        pytest.raises(MelvaError, match="Close that DuckDB connection"),
    ):
        read_shop(3)


def test_paths_are_taken_as_a_shell_and_duckdb_take_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "mugs.html").write_text(listing(mugs(4))["/mugs"])
    assert len(read("~/mugs.html", db=":memory:")["mugs"]) == 4
    assert [path.name for path in tmp_path.iterdir()] == ["mugs.html"]


def test_an_empty_choice_of_sites_does_not_mean_all():
    with pytest.raises(MelvaError, match="names no site"):
        refresh(sites=[])


def test_a_call_can_do_what_a_failure_advises(tmp_path):
    def days(*texts, **options):
        rows = "".join(f"<tr><td>Fair {n}<td>{text}" for n, text in enumerate(texts))
        html = f"<table><caption>Fairs</caption><tr><th>Fair<th>Day{rows}</table>"
        return read(html=html, db=tmp_path / "a.duckdb", **options)["fairs"].to_arrow()["day"].to_pylist()

    days("1", "8", "15", contracts={"fairs": {"max_removed": 0}})
    with pytest.raises(MelvaError, match="--accept-loss"):
        days("1", "8")
    assert days("1", "8", accept_loss=True) == [1, 8]
    with pytest.raises(MelvaError, match="--retype"):
        days("Monday", "Friday")
    assert days("Monday", "Friday", retype=True) == ["Monday", "Friday"]


def test_a_contract_that_fails_for_want_of_a_setting_names_it():
    html = (
        "<table><tr><th>Fair<th>Day<th>Guests<tr><td>Spring<td>03/04/2021<td>1,500<tr><td>Fall<td>-<td>2,000"
    )
    contract = {"columns": {"day": {"type": "date"}, "guests": {"type": "integer"}}}
    with pytest.raises(MelvaError, match=r"(?s)set date_order.*set decimal_mark"):
        read(html=html, contracts={"fair_day": contract})


@pytest.mark.parametrize("settings", [{}, {"decimal_mark": ","}])
def test_the_prices_of_items_have_a_point_and_the_rest_of_the_page_need_not(tmp_path, settings):
    for name, price, shown in (
        ("Diesel", 1.659, "1,659"),
        ("Super", 1.799, "1,799"),
        ("Gas", 1.099, "1,099"),
    ):
        offer = {"@type": "Offer", "price": price, "priceCurrency": "EUR"}
        item = {"@context": "https://schema.org", "@type": "Product", "name": name, "offers": offer}
        (tmp_path / f"{name}.html").write_text(
            f'<html lang=de><script type="application/ld+json">{json.dumps(item)}</script>'
            f"<h1>{name}</h1><p class=price>{shown} &euro;</p><dl><dt>Vorrat<dd>{len(name)}.500 l</dl>"
        )
    (view,) = read(tmp_path, **settings).values()
    rows = view.to_arrow().select(["price", "vorrat"]).to_pylist()
    assert rows[0] == {"price": Decimal("1.659"), "vorrat": 6500}


def test_one_language_does_not_decide_how_another_is_read(tmp_path):
    pages = {"de": ("24,50 €", "13.04.2021", "2,5"), "en-US": ("€1,299", "03/04/2021", "2")}
    for language, (price, day, size) in pages.items():
        rows = "".join(f"<tr><td>{name}<td>{price}<td>{day}<td>{size}" for name in ("Desk", "Bench"))
        html = f"<html lang={language}><meta charset=utf-8><table><tr><th>Item<th>Price<th>Day<th>Size{rows}"
        (tmp_path / f"{language}.html").write_text(html)
    with pytest.warns(UserWarning, match="stays text: its pages in 'en-us'"):
        (view,) = read(tmp_path).values()
    assert [view.columns[name] for name in ("price", "day", "size")] == [
        "VARCHAR",
        "VARCHAR",
        "DECIMAL(18,1)",
    ]
    (view,) = read(tmp_path, language="de").values()
    assert view.columns["day"] == "DATE"


def test_a_rating_does_not_divide_the_prices_and_weights_of_german_cards():
    cards = "".join(
        f'<li><h2><a href="/{name}">{name}</a></h2><p class=price>{price} €'
        f"<p class=rating>4.5<p>Gewicht: {grams} g"
        for name, price, grams in (
            ("Tisch", "1.299", "1.250"),
            ("Bank", "849", "900"),
            ("Regal", "99", "750"),
        )
    )
    (view,) = read(html=f"<html lang=de><main><h1>Möbel</h1><ul>{cards}</ul>").values()
    first = view.to_arrow().select(["price", "rating", "gewicht"]).to_pylist()[0]
    assert first == {"price": 1299, "rating": Decimal("4.5"), "gewicht": 1250}


STORY = "The {0} light was lit in a hard winter, and its keepers wrote down every ship that passed. " * 4
LIGHTS = ("Ardle", "Brae", "Corran", "Dunnet")


def test_the_main_text_is_a_column_of_a_sites_view_once_it_is_asked_for(tmp_path):
    (folder := tmp_path / "lights").mkdir()
    for number, name in enumerate(LIGHTS):
        body = f"<h1>The story of {name}</h1><p>By Ada Marsh, {number + 1} May 2031</p>"
        body += f"<p>{STORY.format(name)}</p>"
        (folder / f"{name}.html").write_text(f"<nav><a href=/>Home</a></nav><article>{body}</article>")
    assert "text" not in read(folder, db=tmp_path / "lights.duckdb")["lights"].columns
    rows = read(folder, db=tmp_path / "lights.duckdb", text=True)["lights"].to_arrow().to_pylist()
    assert [row["text"].splitlines()[-1] for row in rows] == [STORY.format(name).strip() for name in LIGHTS]
    (seeds := tmp_path / "seeds.csv").write_text(
        "page,relation,value\nlights/Brae.html,name,The story of Brae\n"
    )
    rows = read(folder, seeds=seeds, text=True)["lights"].to_arrow().to_pylist()
    assert [row["text"].splitlines()[-1] for row in rows] == [STORY.format(name).strip() for name in LIGHTS]


def test_things_with_no_metadata_make_a_view_and_the_sites_own_pages_stay_out_of_it(tmp_path):
    (folder := tmp_path / "lights").mkdir()
    for number, name in enumerate(LIGHTS):
        facts = f"<dt>Town<dd>{name}mouth<dt>Height<dd>{30 + number} m<dt>Lit<dd>{1820 + number}"
        (folder / f"{name}.html").write_text(f"<h1>{name} light</h1><dl>{facts}</dl>")
    for name in ("Terms of use", "How we use cookies", "Our history"):
        (folder / f"{name}.html").write_text(f"<h1>{name}</h1>{f'<p>{STORY.format(name)}</p>' * 5}")
    found = read(folder)
    assert list(found) == ["lights"]
    rows = found["lights"].to_arrow().to_pylist()
    assert [(row["type"], row["title"], row["town"]) for row in rows] == [
        ("Thing", f"{name} light", f"{name}mouth") for name in LIGHTS
    ]
    assert "location" not in found["lights"].columns
