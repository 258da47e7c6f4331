import gzip
import socket
import time

import pytest

from melva_core import limits
from melva_core.browser.subrequests import Subrequest
from melva_core.crawl.http.retries import retry_after
from melva_core.crawl.request import Request

CSS = (200, {"Content-Type": "text/css"}, "p { color: red }")


def requests_for(site, *paths):
    return [Request(site.url + path) for path in paths]


def moved(target, **headers):
    return 302, {"Location": target, **headers}, ""


@pytest.mark.parametrize(
    ("page", "kind", "cause"),
    [
        ((410, {}, ""), "gone", "HTTP 410"),
        ((500, {}, ""), "failed", "HTTP 500"),
        ((304, {}, ""), "failed", "HTTP 304"),
        (moved("/x"), "failed", "redirect loop: http"),
        (moved("/private"), "skipped", "robots.txt disallows"),
        ((200, {"Content-Type": "image/png"}, "PNG"), "skipped", "image/png"),
        ((200, {"Content-Length": 99}, "<p>Te"), "failed", "the transfer failed"),
        ((200, {"Content-Length": None}, "<table><td>1"), "failed", "middle of a table"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2**22))), "failed", "larger than the limit"),
        ("<title>Just a moment...</title><script>solve()</script>", "failed", "challenge"),
        ("<p>Please verify you are a human", "failed", "challenge"),
        ("<form><div class=g-recaptcha></div></form>", "failed", "challenge"),
        ((404, {}, "<h1>Access denied</h1>"), "failed", "challenge"),
    ],
    ids=range(13),
)
def test_a_bad_page_is_named_and_the_next_delivered(serve, crawler, monkeypatch, page, kind, cause):
    monkeypatch.setattr(limits, "MAX_PAGE_BYTES", 2**20)
    site = serve(
        {"/robots.txt": "\ufeffUser-agent: melva\nDisallow: /private", "/x": page, "/good": "<p>Tea"}
    )
    bad, good = crawler(site.url).fetch(requests_for(site, "/x", "/good"))
    assert (bad.kind, bad.problem.failure, good.page.body) == (kind, kind != "skipped", b"<p>Tea")
    assert cause in bad.problem.message
    assert "/private" not in site.paths


@pytest.mark.parametrize(
    "html",
    [
        "<title>Forbidden Planet</title><p>A film",
        "<title>Forbidden | Book shop</title><h1>Forbidden</h1><p>A novel, 12 EUR",
        "<h1>Blocked</h1><table><tr><th>Road<td>A9</table>",
        "<h1>Write to us</h1><textarea></textarea><div class=g-recaptcha></div>",
        "<p>Sites ask you to verify you are human. " * 60,
    ],
    ids=range(5),
)
def test_honest_pages_are_not_taken_for_blocks(serve, crawler, html):
    site = serve({"/": html})
    assert next(crawler(site.url).fetch(requests_for(site, "/"))).kind == "page"


def test_validators_are_kept_and_sent_to_their_own_address_only(serve, crawler):
    site = serve({"/a": [(200, {"ETag": '"1"'}, "<p>Tea"), (304, {}, ""), moved("/b")], "/b": "<p>Mate"})
    fetch = crawler(site.url, robots=False).fetch
    again = [Request(f"{site.url}/a", next(fetch(requests_for(site, "/a"))).etag)]
    (unchanged,), (replaced,) = fetch(again), fetch(again)
    assert (unchanged.kind, unchanged.etag, replaced.page.url) == ("unchanged", '"1"', f"{site.url}/b")
    assert [request.headers["If-None-Match"] for request in site.log] == [None, '"1"', '"1"', None]


def test_a_cookie_that_a_redirect_sets_is_sent_back(serve, crawler):
    site = serve({"/": [moved("/", **{"Set-Cookie": "seen=1"}), "<p>Tea"]})
    assert next(crawler(site.url).fetch(requests_for(site, "/"))).kind == "page"
    assert site.log[-1].headers["Cookie"] == "seen=1"


def test_only_a_start_url_may_redirect_to_another_site(serve, crawler):
    other = serve({"/": "<p>Coffee"})
    site = serve({"/": moved(other.url), "/out": moved(other.url)})
    assert [each.kind for each in crawler(site.url).fetch(requests_for(site, "/", "/out"))] == [
        "page",
        "skipped",
    ]


@pytest.mark.parametrize(
    ("status", "kind"), [(403, "page"), (429, "failed"), (503, "failed"), (501, "failed")]
)
def test_a_robots_file_that_cannot_be_had(serve, crawler, status, kind):
    site = serve({"/robots.txt": (status, {}, "User-agent: *\nDisallow: /"), "/": "<p>Tea"})
    assert next(crawler(site.url).fetch(requests_for(site, "/"))).kind == kind
    assert ("/" in site.paths) == (kind == "page")


def test_crawl_delay_holds_for_pages_sheets_and_scripts_each_fetched_once(serve, crawler):
    styled = "<link rel=stylesheet href=/s.css><p>Tea"
    script = (200, {"Content-Type": "text/javascript"}, "go()")
    rules = "User-agent: *\nCrawl-delay: 0.1\nDisallow: /no"
    site = serve({"/robots.txt": rules, "/a": styled, "/b": styled, "/s.css": CSS, "/s.js": script})
    for each in (crawler(site.url), crawler(site.url)):
        assert all(response.page.stylesheets for response in each.fetch(requests_for(site, "/a", "/b")))
        assert each.subrequest(Subrequest(f"{site.url}/s.js", "GET", {}, None)).body == b"go()"
        assert each.subrequest(Subrequest(f"{site.url}/no.js", "GET", {}, None)) is None
    assert sorted(site.paths) == ["/a", "/a", "/b", "/b", "/robots.txt", "/s.css", "/s.js"]
    assert site.log[-1].time - site.log[0].time > 0.5


def test_retry_after_is_waited_for(serve, crawler):
    site = serve({"/": [(429, {"Retry-After": 1}, ""), (500, {}, ""), "<p>Tea"]})
    assert next(crawler(site.url, robots=False).fetch(requests_for(site, "/"))).kind == "page"
    assert site.log[1].time - site.log[0].time >= 1
    assert retry_after("Fri, 01 Jan 2100 00:00:00 GMT") > 10**9
    assert (retry_after("Sun, 06 Nov 1994 08:49:37 GMT"), retry_after("soon")) == (0, None)


def test_a_host_that_twice_asks_for_a_long_pause_is_left_alone(serve, crawler, monkeypatch):
    monkeypatch.setattr(limits, "MAX_HOLD_SECONDS", 0.05)
    site = serve({"/": (429, {"Retry-After": 86400}, "")})
    fetch = crawler(site.url, robots=False).fetch
    assert [next(fetch(requests_for(site, "/"))).kind for _ in range(5)] == ["failed"] * 5
    assert len(site.log) == 2


def test_a_broken_section_is_not_retried_for_ever_and_hides_no_good_page(serve, crawler):
    site = serve({f"/{number}": (500, {}, "") for number in range(40)} | {"/good": "<p>Tea"})
    assert list(crawler(site.url).fetch(requests_for(site, *site.pages)))[-1].kind == "page"
    assert len(site.log) < 60


def test_a_silent_host_is_soon_given_up(crawler):
    with socket.create_server(("127.0.0.1", 0), backlog=100) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        requests = [Request(f"{url}/{n}") for n in range(200)]
        responses = list(crawler(url, robots=False, timeout=0.1).fetch(requests))
    assert responses[0].problem.message == "no response for 0.1 s"
    assert sum("not requested" in response.problem.message for response in responses) > 180


def test_a_canonical_address_counts_only_for_the_same_text(serve, crawler):
    def naming(target, text):
        return f"<link rel=canonical href={target}><p>{text}"

    shell = naming("/app", "<div id=root></div><script src=a.js></script>")
    site = serve(
        {
            "/list": naming("/list", "Sencha"),
            "/list?from=menu": naming("/list", "Sencha"),
            "/list?page=2": naming("/list", "Oolong"),
            "/lost": naming("/nowhere", "Mate"),
            "/app": shell,
            "/app/7": shell,
        }
    )
    responses = crawler(site.url).fetch(requests_for(site, *site.pages))
    paths = [response.page.url.removeprefix(site.url) for response in responses]
    assert paths == ["/list", "/list", "/list?page=2", "/lost", "/app", "/app/7"]


@pytest.mark.parametrize(("status", "etag"), [(404, '"1"'), (503, None)])
def test_a_page_whose_sheet_may_yet_come_keeps_no_validator(serve, crawler, status, etag):
    site = serve(
        {"/": (200, {"ETag": '"1"'}, "<link rel=stylesheet href=s.css>"), "/s.css": (status, {}, "")}
    )
    (response,) = crawler(site.url).fetch(requests_for(site, "/"))
    assert (response.kind, response.etag, response.problem.failure) == ("page", etag, False)


@pytest.mark.parametrize(
    ("css", "path"),
    [
        ("i { display: none }", "/list"),
        ("i { color: red }", "/list?2"),
        ("body { display: none }", "/list?2"),
    ],
)
def test_the_canonical_check_compares_visible_text(serve, crawler, css, path):
    html = "<link rel=canonical href=/list><link rel=stylesheet href=/s.css><p>Sencha <i>{}</i>"
    sheet = (200, {"Content-Type": "text/css"}, css)
    site = serve({"/list": html.format(1), "/list?2": html.format(2), "/s.css": sheet})
    assert next(crawler(site.url).fetch(requests_for(site, "/list?2"))).page.url == site.url + path


def test_an_unexpected_error_costs_one_page(serve, crawler, monkeypatch):
    monkeypatch.setattr("melva_core.crawl.crawler.is_block_page", lambda _, body: {b"<p>B": False}[body])
    site = serve({"/a": "<p>A", "/b": "<p>B"})
    bad, good = crawler(site.url).fetch(requests_for(site, "/a", "/b"))
    assert (bad.kind, good.kind) == ("failed", "page")
    assert "unexpected KeyError" in bad.problem.message


def test_data_that_a_script_requests_is_not_cached(serve, crawler):
    site = serve({"/rows": [(200, {"Content-Type": "application/json"}, body) for body in "12"]})
    client, request = crawler(site.url), Subrequest(f"{site.url}/rows", "GET", {}, None)
    assert [client.subrequest(request).body for _ in range(2)] == [b"1", b"2"]


@pytest.mark.parametrize("begun", [b"", b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>Te"], ids=bool)
def test_closing_ends_the_wait_for_an_answer_and_for_a_turn(crawler, begun):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        slow = crawler(url, robots=False, rate=0.001, timeout=1000)  # Both outlast the limit for a test.
        responses = slow.fetch([Request(f"{url}/asked"), Request(f"{url}/waiting")])
        connection, _ = silent.accept()
        with connection:
            assert connection.recv(3) == b"GET"
            connection.sendall(begun)
            time.sleep(0.1)  # For it to be read.
            slow.close()
            assert {each.problem.message for each in responses} == {"the crawl was stopped"}
