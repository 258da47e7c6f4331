"""Fetched pages in Chromium. One browser shows them all, as starting it takes longest."""

import asyncio
import os
import threading
from types import SimpleNamespace

import pytest
from playwright.async_api import Error

from melva_core.browser.chromium import Chromium
from melva_core.document.content import read_content
from melva_core.errors import UsageError
from melva_core.pipeline.read import site_pages
from melva_core.settings import Settings
from melva_core.sources.sites import Site
from tests.refresh.origin import Origin, answer, needing, redirect

SHELL = "<table id=t></table><script>const add = (text) => t.insertRow().insertCell().append(text)</script>"
SCRIPT = {"Content-Type": "text/javascript"}
XSRF = """<script>add(document.cookie); document.cookie = 'deck=upper';
const token = () => document.cookie.match(/token=(\\w+)/)[1];
const ask = (path) => fetch(path, {headers: {'X-Token': token()}}).then(r => r.text()).then(add);
ask('/first').then(() => ask('/second')).then(() => { document.cookie = 'last=word' })</script>"""
FIELDS = """<table><tr><td><input id=a value=1><td><input id=b type=checkbox>
<td><input id=c type=checkbox checked><td><textarea id=d>old</textarea></table><input id=e type=password>
<script>a.value = 2; b.checked = true; c.checked = false; d.value = 'new'; e.value = 'hu' + 'sh'</script>"""
PAGES = {
    "/login": answer(302, headers={"Location": "/xsrf", "Set-Cookie": "login=1; HttpOnly"}),
    "/xsrf": answer(200, (SHELL + XSRF).encode(), {"Set-Cookie": "token=a1"}),
    "/first": needing("X-Token", "a1", answer(200, b"one", {"Set-Cookie": "token=b2"})),
    "/second": needing("X-Token", "b2", needing("Cookie", "login=1", needing("Cookie", "deck=upper", "two"))),
    "/later": f"{SHELL}<script>add(document.cookie.split('; ').sort().join())</script>",
    "/legacy": answer(
        200,
        f"{SHELL}<script src=/legacy.js></script>".encode(),
        {"Content-Type": "text/html; charset=koi8-r"},
    ),
    "/legacy.js": answer(200, "add('Чай')".encode("koi8-r"), SCRIPT),
    "/route": f"{SHELL}<script>add(location.hash)</script>",
    "/module": f"""{SHELL}<script type=module>import word, {{port}} from '/lib.js'; add(word + port)</script>
    <script crossorigin src=/classic.js></script>""",
    "/lib.js": redirect("/v2/lib.js"),
    "/v2/lib.js": "export {port} from './port.js'; export default 'To '",
    "/v2/port.js": "export const port = 'Oban'",
    "/classic.js": redirect("/v2/classic.js"),
    "/v2/classic.js": "add('Uig')",
    "/fields": FIELDS,
    "/hide.css": "b { display: none }",
}


@pytest.fixture(scope="module")
def shown():
    """The cells of each page by its path, and the problems."""
    with Origin(PAGES) as site, Origin(PAGES) as other:
        for server in (site, other):
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        sheet = f"<link rel=stylesheet crossorigin href={other.url}/hide.css>"
        site.pages["/sheet"] = f"{sheet}<table><td>9<b>99</b></table>"
        paths = (
            "/login",
            "/later",
            "/legacy",
            "/route#/fares",
            "/route#/crew",
            "/module",
            "/fields",
            "/sheet",
        )
        problems, pages = [], {}
        named = Site("isles", "isles", urls=tuple(site.url + path for path in paths))
        for page in site_pages(named, Settings(render="always"), problems.append):
            pages[page.url.removeprefix(site.url)] = page
        site.shutdown()
        other.shutdown()
    cells = {
        path: [read_content(page.document, cell).text for cell in page.document.root.iter("td")]
        for path, page in pages.items()
    }
    return SimpleNamespace(cells=cells, pages=pages, problems=problems)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "cells"),
    [
        pytest.param(
            "/xsrf", ["token=a1", "one", "two"], id="scripts share the cookies that are not HttpOnly"
        ),
        pytest.param("/later", ["deck=upper,last=word,token=b2"], id="cookies outlast a page"),
        pytest.param("/legacy", ["Чай"], id="a script has the encoding of its page"),
        pytest.param("/route", ["#/fares"], id="a start URL keeps its route"),
        pytest.param("/module", ["Uig", "To Oban"], id="a redirected module imports from where it is"),
        pytest.param("/fields", ["2", "✓", "✗", "new"], id="fields have their live values"),
        pytest.param("/sheet", ["9"], id="a crossorigin style sheet applies"),
    ],
)
def test_a_page_reads_as_in_a_browser(shown, path, cells):
    assert shown.cells[path] == cells


@pytest.mark.slow
def test_a_second_route_is_named_and_a_password_is_not_recorded(shown):
    [problem] = shown.problems
    assert "#/crew was not read" in problem.message
    assert "hush" not in shown.pages["/fields"].snapshot


@pytest.mark.parametrize(
    ("cause", "sandboxes"), [("Chromium sandboxing failed!", [True, False]), ("Timeout exceeded", [True])]
)
def test_only_a_lack_of_sandbox_turns_it_off_and_with_a_warning(monkeypatch, cause, sandboxes):
    asked, warnings = [], []

    async def launch(chromium_sandbox, **_):
        asked.append(chromium_sandbox)
        raise Error(cause)

    playwright = SimpleNamespace(chromium=SimpleNamespace(launch=launch), stop=lambda: asyncio.sleep(0))
    starter = SimpleNamespace(start=lambda: asyncio.sleep(0, playwright))
    monkeypatch.setattr("melva_core.browser.chromium.async_playwright", lambda: starter)
    monkeypatch.setattr("melva_core.browser.chromium._warn_of_no_sandbox", lambda: warnings.append(1))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    browser = Chromium(None)
    with pytest.raises(UsageError, match=cause):
        browser.start()
    browser.close()
    assert (asked, len(warnings)) == (sandboxes, len(sandboxes) - 1)
