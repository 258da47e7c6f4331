"""A person clicks a text of the report in Chromium, pastes its lines into melva.toml, and runs again."""

import shutil
import tomllib
from html import escape

import duckdb
import pytest
from lxml import html
from playwright.sync_api import sync_playwright

from melva_cli.main import main
from melva_core.browser.chromium import _ARGUMENTS, installed_chromium
from tests.refresh.shop import mugs, page

STOCK = mugs(5)
KILNS = ["Anagama", "Bottle", "Catenary", "Downdraught", "Electric"]
LABEL = "</script><img src=x> \"'\\ (.*: "
NOTE = '"]]\\n</script><script>alert(1)</script> {{ 7*7 }}'


def card(n, mug):
    badge = '<span class="badge">New</span>' if n == 2 else ""
    return f"""<li class="product">{badge}<img src="{n}.jpg" alt=""><h3><a href="{n}.html">{mug.name}</a></h3>
        <p class="blurb">Thrown by hand in the {KILNS[n]} kiln, and glazed twice over for a deep colour</p>
        <p class="maker">Potter {"ABCDE"[n]}</p><div class="price">{300 + n}€<sup>95</sup></div>
        <button class="buy css-1x9kq2">Add to basket</button>
        <p class="odd-one">{escape(LABEL + NOTE)}</p></li>"""


def item(n, mug):
    stated = f'{{"@type": "Product", "name": "{mug.name}", "offers": {{"price": "{300 + n}.95"}}}}'
    return page(
        f"""<script type="application/ld+json">{stated}</script><p class="price">{300 + n},95 €</p>
        <p>A cup for every day.</p><aside><span class="kiln">{KILNS[n]}</span></aside>""",
        mug.name,
    )


def run(folder, status=0):
    config = ["--config", str(folder / "melva.toml")]
    assert main(["run", *config, "--engine", "inline"]) == status
    assert main(["report", *config, "--output", str(folder / "report.html")]) == 0


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pointing")
    (folder / "shop").mkdir()
    cards = "".join(card(n, mug) for n, mug in enumerate(STOCK))
    (folder / "shop/index.html").write_text(page(f"<ul>{cards}</ul>"), encoding="utf-8")
    for n, mug in enumerate(STOCK):
        (folder / f"shop/{n}.html").write_text(item(n, mug), encoding="utf-8")
    (folder / "melva.toml").write_text(f"[sites.shop]\nstart = '{folder / 'shop'}'\nrender = 'never'")
    run(folder)
    return folder


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed_chromium(None), args=_ARGUMENTS)
        yield browser
        browser.close()


@pytest.fixture
def tab(browser, project):
    """After the test, the report must have asked for nothing and said nothing."""
    context = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])
    tab, events, address = context.new_page(), [], (project / "report.html").as_uri()
    tab.on("request", lambda request: events.append(request.url))
    for kind in ("console", "pageerror", "dialog"):
        tab.on(kind, events.append)
    tab.goto(address)
    yield tab
    context.close()
    assert events == [address]


def text(tab, section, words):
    return tab.locator(f"#{section} .line > button", has_text=words).first


def readings(tab):
    return tab.locator("#pointed td:last-child").all_inner_texts()


def test_pasted_lines_make_the_columns_that_the_report_showed(tab, project, tmp_path):
    folder, shown = shutil.copytree(project, tmp_path / "again"), []
    assert "melva-empty" in text(tab, "lists", "basket").get_attribute("class")
    assert "melva-empty" in text(tab, "pages", KILNS[0]).get_attribute("class")
    for section, words in [("lists", "basket"), ("lists", "alert"), ("lists", "95"), ("pages", KILNS[0])]:
        text(tab, section, words).click()
        tab.get_by_role("button", name="Copy").click()
        tab.get_by_role("button", name="Copied").wait_for()
        lines = tab.evaluate("navigator.clipboard.readText()")
        with (folder / "melva.toml").open("a", encoding="utf-8") as config:
            config.write(lines)
        shown.append((tomllib.loads(lines)["sites"]["shop"]["fields"][0]["name"], readings(tab)))
    run(folder)
    [(buy, buys), (note, notes), (price, _), (kiln, kilns)] = shown
    with duckdb.connect(folder / "melva.duckdb", read_only=True) as connection:
        cards = connection.sql(f"select {buy}, {note}, {price}::double from data.mugs order by 3").fetchall()
        items = connection.sql(f"select {kiln} from data.shop order by url").fetchall()
    assert (buy, price, kiln, buys[0]) == ("buy", "price", "kiln", "Add to basket")
    assert NOTE in notes[0]
    assert cards == [(buys[n], notes[n], 300.95 + n) for n in range(5)]
    assert [each for (each,) in items] == KILNS == [*kilns, KILNS[4]]
    report = html.parse(folder / "report.html")
    for section, name in (("lists", buy), ("pages", kiln)):
        assert name in report.xpath(f"//*[@id='{section}']//button/small/text()")
        assert name in report.xpath(f"//*[@id='{section}']//th[position() < 6]/text()")


def test_a_text_opens_and_closes_by_keyboard(tab):
    text(tab, "lists", "basket").focus()
    tab.keyboard.press("Enter")
    assert tab.inner_text("#pointed pre") == '[[sites.shop.fields]]\nname = "buy"\ncss = ".buy"'
    assert "a value on 5 of 5 sample cards" in tab.inner_text("#pointed")
    assert "takes the place" not in tab.inner_text("#pointed")
    assert "The file needs" not in tab.inner_text("#pointed")
    tab.keyboard.press("Tab")
    assert tab.inner_text(":focus") == "Copy"
    tab.keyboard.press("Escape")
    assert (tab.inner_text(":focus"), tab.is_visible("#pointed")) == ("Add to basket", False)


def test_a_text_that_only_another_card_has_is_there_too(tab):
    text(tab, "lists", "New").click()
    assert readings(tab) == ["New", *["NULL"] * 4]
    assert tab.inner_text("#pointed pre").endswith('css = ".badge"\noptional = true')
    assert "takes the place" in tab.inner_text("#pointed")


def test_a_page_s_text_stays_text(tab):
    text(tab, "lists", "alert").click()
    assert NOTE in readings(tab)[0]
    assert (tab.locator("script").count(), tab.locator("img").count()) == (1, 0)


def test_a_split_price_is_one_text_and_is_marked(tab):
    assert text(tab, "lists", "95").locator("*").all_inner_texts() == ["300,95€", "price"]
    assert tab.locator("#lists .line > .melva-empty", has_text="€").count() == 0
    assert text(tab, "pages", "95").locator("small").inner_text() == "price"


@pytest.mark.parametrize("width", [390, 1280])
def test_the_price_is_on_the_screen_and_an_open_text_fits(tab, width):
    tab.set_viewport_size({"width": width, "height": 800})
    text(tab, "lists", "alert").click()
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    for section in ("lists", "pages"):
        box = tab.locator(f"#{section} .view th", has_text="price").first.bounding_box()
        assert box["x"] + box["width"] < width


def test_a_site_that_the_file_lacks_is_told_so(tab, project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["report", "--db", str(project / "melva.duckdb")]) == 0
    other = tab.context.new_page()
    other.goto((tmp_path / "melva-report.html").as_uri())
    text(other, "lists", "basket").click()
    assert "The file needs a [sites.shop]" in other.inner_text("#pointed")


def test_a_site_that_gave_nothing_can_be_pointed_at(browser, tmp_path):
    (tmp_path / "notes").mkdir()
    for kiln in KILNS[:3]:
        (tmp_path / f"notes/{kiln}.html").write_text(f'<p>Fired today.</p><p class="kiln">{kiln}</p>')
    config = tmp_path / "melva.toml"
    config.write_text("[sites.notes]\nstart = 'notes'\nrender = 'never'\n")
    run(tmp_path, status=1)
    tab = browser.new_page(offline=True)
    tab.goto((tmp_path / "report.html").as_uri())
    assert tab.locator("#sites .good").count() == 0
    text(tab, "pages", "Bottle").click()
    config.write_text(config.read_text() + tab.inner_text("#pointed pre"))
    run(tmp_path)
    with duckdb.connect(tmp_path / "melva.duckdb", read_only=True) as connection:
        assert connection.sql("select list(kiln order by url) from data.notes").fetchall() == [(KILNS[:3],)]
