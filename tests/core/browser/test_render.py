import asyncio
import json
import pickle
import shutil
import signal
import threading
from pathlib import Path

import psutil
import pytest

from melva_core import limits
from melva_core.browser.detection import needs_browser
from melva_core.browser.render import require_browser
from melva_core.browser.subrequests import Reply
from melva_core.crawl.http.access import access_for
from melva_core.document.content import read_content
from melva_core.document.page import Page
from melva_core.errors import UsageError
from melva_core.pipeline.executor import InlineExecutor
from melva_core.settings import BrowserStep, CrawlSettings, Settings
from tests.reading import render_pages

SHELL = "<table id=t></table><script>const add = (text) => t.insertRow().insertCell().append(text)</script>"
ARTICLE = "<p>" + "The ferry sails at dawn. " * 60
ADVERT = "<div id=ad></div><script src=ads.js></script>"


def page_of(html, url="-", **fields):
    return Page("site", str(url), html.encode(), **fields)


def cells(page):
    document = pickle.loads(pickle.dumps(page)).document
    return [read_content(document, cell).text for cell in document.root.iter("td")]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (SHELL, True),
        (ADVERT, True),
        (f"{ARTICLE}<div id=root></div>{ADVERT}", False),
        (f"{ARTICLE}<table><thead><tr><th>a</thead><tbody></tbody></table>{ADVERT}", True),
        (f"{ARTICLE}<table><tr><td colspan=3>No data</table>{ADVERT}", True),
        (f"{ARTICLE}<table><td>a</table>{ADVERT}", False),
        ("<div id=root></div><script type=application/ld+json>{}</script>", False),
        ("<table id=t></table>", False),
    ],
    ids=range(8),
)
def test_a_shell_is_known_by_its_markup(html, expected):
    assert needs_browser(page_of(html)) is expected


@pytest.mark.parametrize(
    "browser", [None, *filter(shutil.which, ["chromium"])]
)  # The default may be a shell.
def test_a_saved_page_reads_its_folder_and_nothing_else(tmp_path, counting_server, browser):
    folder, url = tmp_path / "site", counting_server.url
    folder.mkdir()
    (folder / "data.txt").write_text("Sète", encoding="utf-8")
    (folder / "app.js").write_text("fetch('data.txt').then(r => r.text()).then(add)")
    (tmp_path / "outside.js").write_text("add('outside')")
    (folder / "link.js").symlink_to(tmp_path / "outside.js")
    html = f"""<meta http-equiv=refresh content="0;{url}/refresh"><link rel=preconnect href={url}>
    <link rel=stylesheet href={url}/s.css><link rel=prefetch href={url}/p><img src={url}/i>
    <iframe src={url}/f></iframe>
    <script>location.href = '{url}/away'</script>{SHELL}<script src={url}/s.js></script>
    <script src=../outside.js></script><script src=link.js></script><script src=app.js></script>
    <script>fetch('{url}/x'); navigator.sendBeacon('{url}/b'); new WebSocket('{url.replace("http", "ws")}');
    window.open('{url}/w')</script>"""
    [(page, problems)] = render_pages([page_of(html, folder / "page.html")], Settings(chromium=browser))
    assert cells(page) == ["Sète"]
    assert counting_server.connections == 0
    assert [problem.failure for problem in problems] == [False]


def test_a_live_page_fetches_through_the_seam_even_under_an_event_loop(counting_server):
    counting_server.files["/rows"] = ("text/plain", "Petrel")
    script = "setTimeout(() => fetch('/rows').then(r => r.text()).then(add), 400)"
    live = page_of(f"{SHELL}<img src=i.png><script>{script}</script>", counting_server.url, live=True)
    asked = []

    def fetch(request):
        asked.append(request.url)
        access = access_for([counting_server.url], CrawlSettings(robots=False))
        with InlineExecutor() as executor, executor.crawlers("site", access, "one")() as crawler:
            return crawler.subrequest(request)

    async def in_a_notebook():
        return list(render_pages([live], Settings(), fetch=fetch))

    [(page, problems)] = asyncio.run(in_a_notebook())
    assert (cells(page), problems) == (["Petrel"], [])
    assert asked == [f"{counting_server.url}/rows"]
    assert counting_server.connections == 1


def test_rendering_keeps_data_scripts_but_no_code():
    book = '{"@type": "Book", "name": "Tea & <Cake> \\"é\\"", "price": 9.90}'
    html = f"""{SHELL}<script type=application/ld+json>{book}</script>
    <script type="Application/JSON; charset=utf-8">[1]</script><script>document.body.append(
    Object.assign(document.createElement('script'), {{type: 'application/ld+json', text: '[2]'}}))</script>"""
    [(page, _)] = render_pages([page_of(html)], Settings())
    assert [script.text for script in page.document.root.iter("script")] == [None, book, "[1]", None, "[2]"]
    assert not any(data in read_content(page.document, page.document.root).text for data in ("Book", "["))


def test_a_snapshot_whose_data_scripts_are_empty_loads():
    xml = '<html><script type="application/ld+json"></script><td>Sole</td></html>'
    snapshot = {"format": 1, "properties": ["display"], "styles": [["block"]], "indices": [0] * 3, "xml": xml}
    assert cells(page_of(SHELL, snapshot=json.dumps(snapshot))) == ["Sole"]


@pytest.mark.slow
def test_a_hung_page_is_reported_and_the_others_go_on(monkeypatch):
    def pages():
        yield page_of(SHELL)  # Starts the browser, which the short limit leaves no time for.
        with monkeypatch.context() as patch:
            patch.setattr(limits, "MAX_RENDER_SECONDS", 2)
            yield page_of(f"{SHELL}<script>while (true);</script>")
        yield page_of("")
        yield page_of(f"{SHELL}<script>alert(1); JSON.stringify = null; add('next')</script>")

    _, (hung, [problem]), (empty, none), (good, _) = render_pages(pages(), Settings(render="always"))
    assert problem.failure
    assert "did not finish within 2 seconds" in problem.message
    assert (hung.snapshot, empty.snapshot, none) == (None, None, [])
    assert cells(good) == ["next"]


def test_a_page_leaves_nothing_behind_for_the_next():
    script = """add(`${localStorage.length} ${sessionStorage.length} [${document.cookie}]`);
    localStorage.a = sessionStorage.a = 1; document.cookie = 'a=1'; onbeforeunload = () => 'stay'"""
    pages = [page_of(f"{SHELL}<script>{script}</script>")] * 2
    assert [cells(page) for page, _ in render_pages(pages, Settings())] == [["0 0 []"]] * 2


def test_without_a_browser_auto_names_the_pages_and_always_fails(tmp_path):
    missing = str(tmp_path / "chromium")
    pages = [page_of(SHELL, "a.html"), page_of(ARTICLE, "b.html"), page_of(SHELL, "c.html")]
    problems = [each for _, found in render_pages(pages, Settings(chromium=missing)) for each in found]
    assert [(problem.url, problem.failure) for problem in problems] == [("a.html", False), ("c.html", False)]
    always = Settings(render="always", chromium=missing)
    with pytest.raises(UsageError, match="playwright install"):
        require_browser(always)
    with pytest.raises(UsageError, match="playwright install"):
        list(render_pages(pages, always))


@pytest.mark.slow
def test_steps_are_taken_in_order_and_a_failed_one_is_named(monkeypatch):
    monkeypatch.setattr(limits, "MAX_STEP_SECONDS", 3)
    button = """<button onclick="setTimeout(() => t.innerHTML = '<td>Sole', 2100)">More</button>"""
    pages = [page_of(f"{ARTICLE}<table id=t></table>{more}") for more in (button, "")]
    steps = (BrowserStep(wait=0.1), BrowserStep(click="button"), BrowserStep(wait="#t td"))
    (done, none), (_, [problem]) = render_pages(pages, Settings(steps=steps))
    assert (cells(done), none) == (["Sole"], [])
    assert problem.failure
    assert "step 2 failed" in problem.message
    assert "`button`" in problem.message
    [(_, [problem])] = render_pages(pages[:1], Settings(steps=[BrowserStep(click="a[")]))
    assert "`a[` is not a valid CSS selector" in problem.message


@pytest.mark.slow
def test_ctrl_c_does_not_wait_for_a_page_that_never_ends(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RENDER_SECONDS", 1000)  # Beyond the limit for a test.

    def fetch(request):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)  # As in a notebook: Python alone.
        return Reply(request.url, 200, {"content-type": "text/javascript"}, b"while (true);")

    others = set(psutil.Process().children(recursive=True))
    page = page_of(f"{SHELL}<script src=/app.js></script>", "http://tea.test/", live=True)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job hands down SIG_IGN.
    with pytest.raises(KeyboardInterrupt):
        list(render_pages([page], Settings(), fetch=fetch))
    signal.signal(signal.SIGINT, before)
    assert set(psutil.Process().children(recursive=True)) <= others


def test_a_killed_browser_costs_a_page_one_more_try():
    others = set(psutil.Process().children(recursive=True))
    kills = {"once": 1, "never": 0, "always": 9}

    def kill_own_browser():
        own = set(psutil.Process().children(recursive=True)) - others
        piped = [each for each in own if "--remote-debugging-pipe" in each.cmdline()]
        browsers = (each for each in piped if "chrom" in Path(each.exe()).name)  # A script may start it.
        next(each for each in browsers if each.parent().exe() != each.exe()).kill()

    def fetch(request):
        name = request.url.rpartition("/")[2]
        if kills[name]:
            kills[name] -= 1
            kill_own_browser()
        return Reply(request.url, 200, {"content-type": "text/javascript"}, f"add('{name}')".encode())

    def pages():
        for name in ("once", "always", "never"):
            yield page_of(f"{SHELL}<script src=/{name}></script>", "http://tea.test/", live=True)
        kill_own_browser()
        yield page_of(f"{SHELL}<script>add('after')</script>")

    once, (_, [problem]), never, after = render_pages(pages(), Settings(), fetch=fetch)
    assert [(cells(page), problems) for page, problems in (once, never, after)] == [
        (["once"], []),
        (["never"], []),
        (["after"], []),
    ]
    assert (problem.failure, kills["always"]) == (True, 7)
