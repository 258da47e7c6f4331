"""Steps that fill in a search form."""

import pytest

from melva_core import limits
from melva_core.document.page import Page
from melva_core.settings import BrowserStep, Settings
from tests.reading import render_pages
from tests.refresh.origin import answer
from tests.scripted.portal import ORDERS, search_site

pytestmark = pytest.mark.slow

STEPS = [{"fill": "Town", "value": "Évry"}, {"select": "Year", "value": 2026}, {"click": "button.search"}]
WANTED = sorted(name for name, town, year, _ in ORDERS if (town, year) == ("Évry", "2026"))


def orders_in(project):
    return sorted(name for (name,) in project.rows("select data->>'Order' from records"))


@pytest.mark.parametrize(
    ("kind", "follow"),
    [
        ({}, "items"),
        ({"method": "post", "charset": "windows-1252", "redirects": True}, "pages"),
        ({"method": "post", "posts_back": True}, "pages"),
    ],
)
def test_a_search_is_made_once_and_all_its_results_are_read(project, origin, kind, follow):
    site = origin(search_site(**kind))
    project.configure(orders={"start": site.url, "depth": 0, "follow": follow, "steps": STEPS})
    project.run()
    assert orders_in(project) == WANTED
    assert len([each for each in site.log if each.path.startswith("/order")]) == 12 * (follow == "items")
    assert len([each for each in site.log if each.path.startswith("/found")]) == 3 + ("redirects" in kind)


def test_a_search_that_fails_or_is_blocked_is_one_line_and_retires_nothing(project, origin):
    site = origin(search_site())
    steps = [*STEPS, {"wait": "table.found"}]
    project.configure(orders={"start": site.url, "depth": 0, "follow": "pages", "steps": steps})
    project.run()
    for page, cause in ((answer(500), "request failed"), ("<p>Verify you are human", "CAPTCHA")):
        site.pages["/found?*"] = page
        project.run(expect=1)
        [message] = project.rows("select message from problems where failure order by run_id desc")[0]
        assert (message.startswith("step 3 failed"), cause in message) == (True, True)
        assert orders_in(project) == WANTED


def test_an_option_is_chosen_from_an_aria_combobox(monkeypatch):
    monkeypatch.setattr(limits, "MAX_STEP_SECONDS", 2)
    form = """<span id=name>Year</span>
    <div role=combobox aria-labelledby=name tabindex=0 onclick="years.hidden = false">Any</div>
    <ul role=listbox id=years hidden onclick="out.append(event.target.textContent); this.hidden = true">
    <li role=option>2026/27<li role=option>2026</ul>
    <label>Town <input role=combobox aria-controls=towns
      onclick="setTimeout(() => towns.hidden = !towns.hidden, 300)"></label>
    <ul role=listbox id=towns hidden onclick="out.append(event.target.textContent)">
    <li role=option>Ely</li><li role=option>Rye</li></ul>
    <label>Size <select size=2><option>S<option>M</select></label><p id=out>"""
    steps = [BrowserStep(select="Year", value="2026"), BrowserStep(select="Town", value="rye")]
    pages = [Page("s", "form.html", each.encode()) for each in (form, form.replace("Rye", "Uig"))]
    (done, none), (_, [option]) = render_pages(pages, Settings(steps=steps))
    assert (none, done.document.root.findtext(".//p[@id='out']")) == ([], "2026Rye")
    assert option.message.endswith("`Town` has no option 'rye'; it has 'Ely', 'Uig'")


def test_fields_are_found_by_any_kind_of_label_and_what_is_missing_is_named(monkeypatch):
    monkeypatch.setattr(limits, "MAX_STEP_SECONDS", 1)
    form = """<form oninput="out.textContent = new URLSearchParams(new FormData(this))">
    <label>Town hall <input name=z></label> <label>Town <input name=a></label>
    <input name=b placeholder="Street…"> <input name=c aria-label=Floor>
    <div><b>Room</b></div><div><input name=d></div>
    <table><tr><th>From<th>Until<tr><td><input name=e><td><input name=f type=date></table>
    <label>Size <select name=g><option>S<option value=m>Medium</select></label> <input name=h class=code>
    <p><input type=checkbox name=i> Sold <fieldset><legend>Kind</legend><input type=radio name=j value=1> Flat
    <input type=radio name=j value=2> House</fieldset></form><p id=out>"""
    filled = {
        "town": 1,
        "Street": 2,
        "Floor": 3,
        "Room": 4,
        "From": 5,
        "Until": "2026-05-01",
        ".code": 6,
        "Sold": True,
    }
    steps = [BrowserStep(fill=name, value=value) for name, value in filled.items()]
    steps += [BrowserStep(select="Size", value="Medium"), BrowserStep(select="Kind", value="House")]
    pages = [
        Page("s", "form.html", each.encode())
        for each in (form, form.replace("Medium", "Large"), form.replace("Floor", "Level"))
    ]
    (done, none), (_, [option]), (_, [field]) = render_pages(pages, Settings(steps=steps))
    sent = "z=&a=1&b=2&c=3&d=4&e=5&f=2026-05-01&g=m&h=6&i=on&j=2"
    assert (none, done.document.root.findtext(".//p[@id='out']")) == ([], sent)
    assert option.message.endswith("`Size` has no option 'Medium'; it has 'S', 'Large'")
    assert "`Floor`; the page has 'Town hall', 'Town', 'Street…', 'Level'" in field.message
