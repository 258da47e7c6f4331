import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from uuid import uuid4

import pytest

from melva_core import limits
from melva_core.crawl.crawler import Crawler
from melva_core.crawl.http.access import access_for
from melva_core.crawl.http.rate_limit import LocalRateLimiter
from melva_core.settings import CrawlSettings


class Request(NamedTuple):
    path: str
    headers: object
    time: float


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.log.append(Request(self.path, self.headers, time.monotonic()))
        page = self.server.pages.get(self.path, (404, {}, ""))
        if isinstance(page, list):
            page = page.pop(0)
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", "Content-Length": len(body), **headers}.items():
            for each in value if isinstance(value, list) else [value] * (value is not None):
                self.send_header(name, str(each))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    @property
    def paths(self):
        return [request.path for request in self.log]


@pytest.fixture
def serve():
    """A page is a body, a tuple of status, headers and body, or a list of those to give in turn.

    A header that is a list is sent several times.
    """
    with ExitStack() as stack:

        def start(pages, tls=None):
            server = stack.enter_context(_Server(("127.0.0.1", 0), _Handler))
            server.pages, server.log, server.url = pages, [], f"http://127.0.0.1:{server.server_port}"
            if tls:
                server.socket = tls.wrap_socket(server.socket, server_side=True)
                server.url = server.url.replace("http", "https")
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield start


@pytest.fixture
def crawler(monkeypatch):
    """Makes the crawlers of one run."""
    monkeypatch.setattr(limits, "BACKOFF_SECONDS", 0.01)
    run, limiter = uuid4().hex, LocalRateLimiter()
    with ExitStack() as stack:

        def make(url, **settings):
            access = access_for([url], CrawlSettings(**{"rate": 1000} | settings))
            return stack.enter_context(Crawler("tea", access, limiter, run))

        yield make
