"""A page is rendered if that gives more, and a template that gains nothing stays out of the browser."""

import json
from datetime import timedelta

import pytest

from melva_core import limits, read_tables
from melva_core.browser import looks, render
from tests.refresh.origin import answer
from tests.scripted.sites import HEAD, Fleet, page

PROSE = "".join(
    f"<p>{f'The ferry to berth {n} sails at dawn, if the tide allows. ' * 6}</p>" for n in range(5)
)
TABLE = f"<table>{HEAD}{Fleet(6).rows_of_page(1)}</table>"
MARKUP = json.dumps(TABLE)
NEEDS_SCRIPTS = {  # The markup, and its script.
    "revealed": (f"<div id=a hidden>{TABLE}</div>", "a.hidden = false"),
    "shell": ("<div class=app>Wird geladen…</div>", f"document.querySelector('.app').innerHTML = {MARKUP}"),
    "added": ("", f"document.body.insertAdjacentHTML('beforeend', {MARKUP})"),
    "element": (
        "<boat-list></boat-list>",
        f"""customElements.define('boat-list', class extends HTMLElement {{
            connectedCallback() {{ this.attachShadow({{mode: 'open'}}).innerHTML = {MARKUP} }} }})""",
    ),
}
TRACKER = "<div id=ad></div><script src=/stats.js></script><script src=/gone.js></script>"
BANNER = "ad.innerHTML = '<p class=cookies>We use cookies to count our visitors. <button>Fine</button>'"


@pytest.fixture
def rendered(monkeypatch):
    urls, real = [], render._render

    def spy(browser, page, *rest):
        urls.append(page.url)
        return real(browser, page, *rest)

    monkeypatch.setattr(render, "_render", spy)
    return urls


def boats_by_page(project):
    return [count for (count,) in project.rows("select count(*) from records group by url")]


@pytest.mark.slow
def test_what_scripts_give_to_a_page_full_of_text_is_read_on_every_run(project, origin):
    pages = {"/": page("".join(f"<a href=/{name}>{name}</a>" for name in NEEDS_SCRIPTS))}
    for name, (markup, script) in NEEDS_SCRIPTS.items():
        pages |= {f"/{name}": page(f"{PROSE}{markup}<script src=/{name}.js></script>"), f"/{name}.js": script}
    site = origin(pages)
    project.configure(boats=site)
    project.run()
    assert boats_by_page(project) == [6] * 4

    site.pages["/added.js"] = site.pages["/added.js"].replace("950.00", "955.00")
    project.run()
    assert [change[:2] for change in project.last_changes()] == [("/added", "changed")]


@pytest.mark.slow
def test_a_static_template_costs_two_renderings_and_then_none(project, origin, rendered, monkeypatch):
    links = "".join(f"<a href=/{n}>{n}</a> " for n in range(5))
    pages = {f"/{n}": page(f"<p>Route {n}</p>{TABLE}{TRACKER}") for n in range(5)}
    site = origin(pages | {"/": page(links), "/stats.js": BANNER})
    project.configure(boats=site)
    assert "content may be missing" not in project.run().stderr
    assert len(rendered) == limits.MAX_LOOKS

    site.pages["/4"] = site.pages["/4"].replace("950.00", "955.00")
    site.take_log()
    project.run()
    statuses = sorted((each.path, each.status) for each in site.log if each.path in pages)
    assert [status for _, status in statuses] == [304] * 4 + [200]
    assert len(rendered) == limits.MAX_LOOKS

    later = looks.today() + timedelta(days=limits.MAX_LOOK_DAYS)
    monkeypatch.setattr(looks, "today", lambda: later)
    site.pages["/stats.js"] = f"ad.innerHTML = {MARKUP.replace('Alder', 'Aspen')}"
    project.run()
    project.run()
    assert boats_by_page(project) == [12] * 5


@pytest.mark.slow
@pytest.mark.parametrize("first_day", [answer(503), "[]"], ids=["outage", "empty"])
def test_a_first_day_without_data_does_not_make_a_page_static(project, origin, first_day):
    script = (
        f"fetch('/boats.json').then((r) => r.json()).then((all) => all.length && (a.innerHTML = {MARKUP}))"
    )
    site = origin({"/": page(f"{PROSE}<div id=a></div><script src=/a.js></script>"), "/a.js": script})
    site.pages["/boats.json"] = first_day
    project.configure(boats=site)
    project.run(expect=None)
    site.pages["/boats.json"] = "[1]"
    project.run()
    assert boats_by_page(project) == [6]


def test_a_page_that_was_saved_without_its_scripts_starts_no_browser(project, rendered):
    (project.folder / "a.html").write_text(page("<div id=root></div>", "app.js"))
    assert "they were not saved with it" in project.melva("read", "a.html").stderr
    assert rendered == []


@pytest.mark.parametrize(
    ("sheet", "markup", "rows"),
    [
        ("gone.css", f"<div class=late>{TABLE}</div>", [6]),
        ("gone.css", TABLE.replace("<table", "<table class=late"), [6]),
        ("gone.css", f"<div class=late role=dialog>{TABLE}</div>", []),
        ("gone.css", f"{PROSE}<div class=late>{TABLE}</div>", []),
        ("here.css", f"<div class=late>{TABLE}</div>", []),
    ],
    ids=range(5),
)
@pytest.mark.filterwarnings("ignore:.*no data table")
def test_a_page_s_main_table_is_read_if_a_missing_sheet_would_show_it(tmp_path, sheet, markup, rows):
    (tmp_path / "here.css").write_text("p { color: red }")
    body = f"<style>.late {{ display: none }}</style><p>All our boats.</p>{markup}"
    (tmp_path / "a.html").write_text(page(body, sheet).replace('"/', '"'))
    assert [len(table.records) for table in read_tables(tmp_path / "a.html")] == rows


def test_a_grid_that_states_more_columns_than_it_has_is_one_view_and_a_note(project):
    def row(number, role, *texts):
        cells = "".join(f"<div role={role} aria-colindex={n}>{text}</div>" for n, text in enumerate(texts, 1))
        return f"<div role=row aria-rowindex={number}>{cells}</div>"

    rows = [row(n, "gridcell", b["name"], b["port"], b["crew"]) for n, b in enumerate(Fleet(4).boats, 2)]
    head = row(1, "columnheader", "Boat", "Port", "Crew")
    grid = f"<div role=grid aria-rowcount=5 aria-colcount=5>{head}{''.join(rows)}</div>"
    (project.folder / "a.html").write_text(page(f"<main>{grid}</main>"))
    project.configure(boats={"start": "a.html"})
    assert "columns that its aria-colcount" in project.run().stderr
    assert project.rows("select row_count from data_views") == [(4,)]
