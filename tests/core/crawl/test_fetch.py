import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from melva_core import limits, read_tables
from melva_core.pipeline.read import site_pages
from melva_core.settings import Settings
from melva_core.sources.sites import Site

HTML = {"Content-Type": "text/html"}
STYLED = b'<link rel="stylesheet" href="/s.css"><link rel="stylesheet" href="/lost.css"><p>Tea</p>'
TABLE = "<table><tr><th>Чай<th>Цена<tr><td>Сенча<td>9<tr><td>Улун<td>16</table>"
ROUTES = {
    "/a": (200, HTML, STYLED),
    "/b": (200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(STYLED)),
    "/s.css": (200, {"Content-Type": "text/css"}, b"p { color: red }"),
    "/table": (200, {"Content-Type": "text/html; charset=koi8-r"}, TABLE.encode("koi8-r")),
    "/app": (200, HTML, b"<div id=root></div><script src=/app.js></script>"),
    "/app.js": (
        200,
        {"Content-Type": "text/javascript; charset=utf-8"},
        f"root.innerHTML = '{TABLE}'".encode(),
    ),
    "/swiss": (200, HTML | {"Content-Language": "de-CH"}, b"<p>Tee"),
    "/marked": (200, HTML | {"Content-Language": "de-CH"}, b"<html lang=fr><p>Menthe"),
    "/both": (200, HTML | {"Content-Language": "de, en"}, b"<p>Mate"),
    "/untyped": (200, {}, b"<!doctype html><p>Tea</p>"),
    "/moved": (301, {"Location": "/untyped#top"}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/pdf": (200, {"Content-Type": "application/pdf"}, b"%PDF"),
    "/text": (200, {"Content-Type": "text/plain"}, b"Tea"),
    "/empty": (200, HTML, b""),
    "/cut": (200, HTML | {"Content-Length": "999"}, b"<p>Te"),
    "/bomb": (200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(bytes(2**21))),
}


def fetch_pages(site, urls):
    """The pages and the problems, in the order in which they came."""
    found = []
    for page in site_pages(Site(site, site, urls=tuple(urls)), Settings(render="never"), found.append):
        found.append(page)
    return found


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        status, headers, body = ROUTES.get(self.path, (404, HTML, b"<p>No</p>"))
        self.send_response(status)
        for name, value in ({"Content-Length": str(len(body))} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_style_sheets_are_fetched_once_for_all_pages(server):
    notice, a, b = fetch_pages("tea", [f"{server.url}/a", f"{server.url}/b"])
    assert (a.body, b.body, a.live) == (STYLED, STYLED, True)
    assert a.stylesheets == b.stylesheets == ((f"{server.url}/s.css", b"p { color: red }"),)
    assert (notice.url, notice.failure) == (f"{server.url}/lost.css", False)
    assert sorted(path for path, _ in server.requests) == ["/a", "/b", "/lost.css", "/s.css"]
    assert all(headers["User-Agent"].startswith("Melva/") for _, headers in server.requests)


def test_the_header_gives_the_language_that_the_markup_does_not(server):
    pages = fetch_pages("tea", [f"{server.url}/{name}" for name in ("swiss", "marked", "both")])
    assert [page.language for page in pages] == ["de-CH", "fr", None]


def test_a_page_comes_once_under_its_final_address(server):
    pages = fetch_pages("tea", [f"{server.url}/moved", f"{server.url}/untyped", f"{server.url}/moved#x"])
    assert [page.url for page in pages] == [f"{server.url}/untyped"]


def test_a_password_is_sent_but_not_kept(server):
    private = server.url.replace("://", "://me:secret@")
    items = fetch_pages("tea", [f"{private}/untyped", f"{private}/missing"])
    assert "Authorization" in server.requests[0][1]
    assert "secret" not in repr(items)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/missing", "HTTP 404 Not Found"),
        ("/loop", "redirect loop"),
        ("/pdf", "application/pdf, not text/html"),
        ("/text", "text/plain, not text/html"),
        ("/empty", "empty"),
        ("/cut", "the transfer failed"),
        ("/bomb", "larger than the limit"),
        ("x/", "not a valid http(s) URL"),
    ],
)
def test_a_bad_url_is_named_and_the_rest_delivered(server, monkeypatch, path, cause):
    monkeypatch.setattr(limits, "MAX_PAGE_BYTES", 2**20)
    problem, page = fetch_pages("tea", [server.url + path, f"{server.url}/untyped"])
    assert (problem.url, problem.failure, page.live) == (server.url + path, True, True)
    assert cause in problem.message


def test_the_scripts_of_a_named_page_go_through_its_crawler(server):
    (table,) = read_tables(server.url.replace("://", "://me:secret@") + "/app")
    assert table.records[0] == {"Чай": "Сенча", "Цена": "9"}
    assert [(path, "Authorization" in headers) for path, headers in server.requests] == [
        ("/app", True),
        ("/app.js", True),
    ]


def test_a_url_gives_tables_in_the_charset_of_its_header(server):
    (table,) = read_tables(f"{server.url}/table")
    assert table.records[0] == {"Чай": "Сенча", "Цена": "9"}
