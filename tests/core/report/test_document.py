"""The report of a site whose every text is markup, quotes or SQL, as Chromium shows it."""

import tomllib
from html import escape

import duckdb
import pytest
from lxml import html
from playwright.sync_api import sync_playwright

from melva_cli.main import main
from melva_core import limits
from melva_core.browser.chromium import _ARGUMENTS, installed_chromium
from melva_core.document.content_hash import content_hash
from melva_core.document.page import Page
from melva_core.errors import Problem
from melva_core.pipeline.batch import Batch, Item, Job
from melva_core.pipeline.dispatch import results
from melva_core.pipeline.executor import InlineExecutor
from melva_core.pipeline.views import build_views
from melva_core.report.document import report_html
from melva_core.settings import Settings
from melva_core.store.connection import writing
from melva_core.store.package import ViewsRequested
from melva_core.store.packing import Packer, record_set_tuples
from tests.reading import read_site
from tests.refresh.shop import listing, mugs
from tests.storing import entity, opened

SITE = 'o\'hara "<b>".ferries'
FOLDER = "/home/someone/saved"
LABELS = [
    "<script>document.title='ran'</script>",
    '"><img src=x.png>',
    "'); drop table cells; --",
    "{{ 7*7 }} \\",
]
RELATION = "port's <i>name</i>"
WEB_PAGE = "http://127.0.0.1/fleet?a='1'&b=\"><b>"
LONG = "W" * 300


def row(tag, texts):
    return "<tr>" + "".join(f"<{tag}>{escape(str(text))}</{tag}>" for text in texts) + "</tr>"


def pages(crew=12):
    rows = [row("td", [LONG if n == 2 else f"Petrel {n}", 40 + n, 7 if n else crew, n]) for n in range(30)]
    fleet = f"<table><caption>&lt;/h4&gt;Fleet</caption>{row('th', LABELS)}{''.join(rows)}</table>"
    hidden = "<table hidden><tr><th>Port<th>Berths<tr><td>Oban<td>3<tr><td>Uig<td>1</table>"
    tides = """<table><tr><th rowspan=2>Day<th colspan=2>Tide<tr><th>High<th>Low
        <tr><td>Monday<td>4.1<td>0.6<tr><td>Tuesday<td>3.9<td>0.8</table>"""
    bodies = {
        f"{FOLDER}/it's <here>.html": fleet + hidden,
        f"{FOLDER}/more/none.html": "<p>None",
        WEB_PAGE: tides,
    }
    return [Page(SITE, url, body.encode()) for url, body in bodies.items()]


def packed(site_pages):
    [result] = results(InlineExecutor(), [Batch(Job(SITE), map(Item.of, site_pages))])
    return result.tables


def refresh(database, site_pages):
    problems = [Problem(SITE, "javascript:alert(1)", "fetch", f"<svg onload=alert(1)> {FOLDER}/x {LONG}")]
    port = entity(None, (RELATION, "<iframe src=y.html>"))
    with opened(database, SITE) as run:
        run.write(tables=packed(site_pages), problems=problems)
        packer, page = Packer(), site_pages[-1]
        packer.add_extraction(
            page, content_hash(page), None, "triples", "v", record_set_tuples("triples", [port], "m")
        )
        run.write(tables=packer.tables())
        run.write(ViewsRequested(SITE, None))
        build_views(run)


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "melva.duckdb"
    refresh(path, pages())
    refresh(path, pages(crew=14))
    with writing(path) as connection:
        values = [SITE, RELATION, 'td under "</code>"']
        connection.execute("INSERT INTO _melva.patterns VALUES (?, 0, ?, ?, 1, 'm', 'seed', 1, 0.9)", values)
        connection.execute("UPDATE _melva.record_sets SET confidence = if(url = ?, 0.4, 0.95)", [WEB_PAGE])
    return path


@pytest.fixture(scope="module")
def report(database):
    path = database.with_name("report.html")
    assert main(["report", "--db", str(database), "--output", str(path)]) == 0
    return path


@pytest.fixture(scope="module")
def tab(report):
    """The report with all its details open. `events` has each request, dialog and console message."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed_chromium(None), args=_ARGUMENTS)
        page = browser.new_page()
        page.events = []
        page.on("request", lambda request: page.events.append(request.url))
        page.on("console", lambda message: page.events.append(message.text))
        page.on("dialog", lambda dialog: (page.events.append(dialog.message), dialog.dismiss()))
        page.goto(report.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        yield page
        browser.close()


def texts(tab, selector):
    return tab.locator(selector).all_inner_texts()


def test_nothing_runs_or_loads_and_only_web_pages_are_links(tab, report):
    assert tab.events == [report.as_uri()]
    assert tab.locator("main script, img, iframe, i, [onload]").count() == 0
    assert set(tab.eval_on_selector_all("main a", "all => all.map(a => a.getAttribute('href'))")) == {
        WEB_PAGE,
        "#tables",
    }
    assert FOLDER not in report.read_text()


def test_the_policy_would_stop_a_script(tab, report):
    other = tab.context.browser.new_page()
    other.set_content(report.read_text().replace("<main>", f"<main>{LABELS[0]}"))
    assert other.title() == "Melva report: melva.duckdb"


def test_text_shows_as_written(tab):
    assert texts(tab, "td.melva-label") == ["Day", "Tide", "High", "Low", *LABELS]
    assert SITE in texts(tab, "#sites b")
    relations = tab.inner_text("#relations")
    for text in (
        RELATION,
        "<iframe src=y.html>",
        'td under "</code>"',
        "1 of 3 pages",
        "+1 triple, 1 pattern",
    ):
        assert text in relations
    assert "<svg onload=alert(1)>" in tab.inner_text("#problems")
    assert len(texts(tab, "#problems .row")) == 1  # That of the first run is past.


def test_it_leads_with_the_views_to_check(tab):
    assert tab.locator("main section").first.get_attribute("id") == "doubtful"
    [line] = texts(tab, "#doubtful .row")
    assert tab.inner_text("#tables article h3") in line


def test_the_least_confident_dataset_comes_first_with_its_spans_and_rows(tab):
    first = tab.locator("#tables article").first
    assert "1 to check" in first.inner_text()
    assert texts(first, "[rowspan='2'], [colspan='2']") == ["Day", "Tide"]
    assert texts(first, ".view tr:nth-child(2) td") == ["Monday", "4.1", "0.6", "false", WEB_PAGE]
    assert first.locator("td.melva-label").first.evaluate("td => getComputedStyle(td).fontWeight") == "700"


def test_what_is_left_out_is_counted(tab):
    notes = texts(tab, "#tables .melva-note")
    assert notes == [
        f"{n} more rows not shown." for n in (31 - limits.REPORT_SAMPLE_ROWS, 30 - limits.REPORT_VIEW_ROWS)
    ]
    assert texts(tab, "#changes .row:first-child :is(del, ins)") == ["12", "14"]
    assert f"{34 - limits.REPORT_CHANGES} more changes not shown" in tab.inner_text("#changes")


def test_the_printed_sql_finds_rows(tab, database):
    with duckdb.connect(database, read_only=True) as connection:
        statements = connection.extract_statements("\n".join(texts(tab, "pre.sql")))
        counts = [len(connection.execute(statement).fetchall()) for statement in statements]
    assert counts == [1, 2, 10, 30, 124, 1]


def test_the_printed_corrections_are_obeyed(tab):
    corrections = tomllib.loads("\n".join(texts(tab, "pre.toml")))["sites"][SITE]["corrections"]
    before = list(read_site(pages(), Settings()))
    after = list(read_site(pages(), Settings.model_validate({"corrections": corrections}, strict=False)))
    assert len(corrections) == 3
    assert not [problem for page in after for problem in page.problems if problem.stage == "corrections"]
    [fleet, ports, tides] = [table.records for page in after for table in page.tables]
    assert [fleet, tides] == [table.records for page in before for table in page.tables]
    assert ports[0] == {"Port": "Oban", "Berths": "3"}


@pytest.mark.parametrize("width", [320, 390, 900, 1280])
def test_the_page_never_scrolls_sideways(tab, width):
    tab.set_viewport_size({"width": width, "height": 800})
    assert tab.evaluate("document.documentElement.scrollWidth") <= width


def test_an_empty_database_says_what_to_do(tmp_path):
    with writing(tmp_path / "empty.duckdb"):
        pass
    assert "No sites yet" in report_html(tmp_path / "empty.duckdb")


def test_one_site_leaves_out_the_others(database, tmp_path):
    both = tmp_path / "both.duckdb"
    both.write_bytes(database.read_bytes())
    with opened(both, "quiet"):
        pass
    html = report_html(both, "quiet")
    assert "No data table was found" in html
    assert "ferries" not in html


def test_a_site_that_gave_nothing_is_not_green_and_comes_first(database, tmp_path):
    both = tmp_path / "both.duckdb"
    both.write_bytes(database.read_bytes())
    with opened(both, "quiet"):
        pass
    with writing(both) as connection:
        connection.execute("UPDATE _melva.runs SET status = 'done'")
    badges = html.fromstring(report_html(both)).get_element_by_id("sites").find_class("badge")
    assert [(each.text, each.get("class")) for each in badges] == [
        ("! no rows", "badge warn"),
        ("✓ done", "badge good"),
    ]


def test_bad_options_are_named_and_harm_nothing(database, tmp_path, capsys):
    before = database.read_bytes()
    for options, cause in [
        (["--site", "nowhere"], "no site named nowhere"),
        (["--output", str(database)], "that is the database"),
        (["--output", str(tmp_path / "missing" / "report.html")], "cannot be written"),
    ]:
        assert main(["report", "--db", str(database), *options]) == 2
        assert cause in capsys.readouterr().err
    assert database.read_bytes() == before


def test_tables_are_shown_while_their_run_has_yet_to_make_views(tmp_path):
    path, tides = tmp_path / "running.duckdb", pages()[-1:]
    with opened(path, SITE) as run:
        run.write(tables=packed(tides))
        html = report_html(path)
    assert "Not in a view yet" in html
    assert ">Tuesday</td>" in html


def test_a_list_shows_a_card_beside_its_row(tmp_path):
    stock = mugs(4)
    stock[0].name = "&lt;script&gt;Ash"
    (tmp_path / "mugs.html").write_text(listing(stock)["/mugs"], encoding="utf-8")
    database = tmp_path / "melva.duckdb"
    assert main(["run", str(tmp_path / "mugs.html"), "--db", str(database), "--engine", "inline"]) == 0
    section = html.fromstring(report_html(database)).get_element_by_id("lists")
    assert [list(part.itertext()) for part in section.xpath(".//div[@class='sample']//button")] == [
        ["<script>Ash", "title"],
        ["£4.50", "price"],
        ["Add to basket"],
    ]
    assert section.xpath("string(.//tr[@class='own']/td)") == "<script>Ash"
    [correction] = tomllib.loads(section.find_class("toml")[0].text)["sites"][tmp_path.name]["corrections"]
    assert (correction["list"], correction["data"]) == (0, False)
