"""A person clicks a text of the report in Chromium, pastes its lines into melva.toml, and runs again."""

from html import escape

import pytest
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


def run(folder):
    config = ["--config", str(folder / "melva.toml")]
    assert main(["run", *config, "--engine", "inline"]) == 0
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
