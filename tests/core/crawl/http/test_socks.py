"""The proxy is a stand-in, and answers for the site itself: nothing is sent."""

from uuid import uuid4

import httpcore
import pytest

from melva_core.crawl.crawler import Crawler
from melva_core.crawl.http.access import access_for
from melva_core.crawl.http.rate_limit import LocalRateLimiter
from melva_core.crawl.request import Request
from melva_core.settings import CrawlSettings

NAMES = {"tea.test": ["93.184.216.34"], "inner.test": ["10.0.0.5"]}
GREETING = [b"\x05\x00", b"\x05\x00\x00\x01" + bytes(6)]


class Proxy(httpcore.NetworkBackend, httpcore.MockStream):
    def __init__(self, *replies):
        httpcore.MockStream.__init__(self, list(replies))
        self.connections, self.received, self.timeouts = [], b"", set()

    def connect_tcp(self, host, port, *_, **__):
        self.connections.append((host, port))
        return self

    def read(self, max_bytes, timeout=None):
        self.timeouts.add(timeout)
        return super().read(max_bytes)

    def write(self, buffer, timeout=None):
        self.received += buffer


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("TEA_PROXY", "socks5h://proxy.test:1080")
    usual = {"all": "socks5://proxy.test"}
    monkeypatch.setattr("melva_core.crawl.http.access.getproxies_environment", lambda: usual)


def fetch(proxy, **settings):
    crawl = CrawlSettings(robots=False, retries=0, timeout=7, **settings)
    access = access_for(["http://tea.test/"], crawl, NAMES.__getitem__)
    with Crawler("tea", access, LocalRateLimiter(), uuid4().hex, network=proxy) as crawler:
        return next(crawler.fetch([Request("http://tea.test/")]))


@pytest.mark.parametrize("settings", [{}, {"proxy_env": "TEA_PROXY"}])
def test_a_socks_proxy_carries_the_request_within_the_timeout(settings):
    proxy = Proxy(*GREETING, b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n<html>Tea")
    assert fetch(proxy, **settings).page.body == b"<html>Tea"
    assert (proxy.connections, proxy.timeouts) == ([("proxy.test", 1080)], {7})
    assert b"\x08tea.test\x00\x50GET / " in proxy.received


def test_it_is_not_asked_for_a_private_address():
    proxy = Proxy(*GREETING, b"HTTP/1.1 302 Found\r\nLocation: http://inner.test/\r\n\r\n")
    assert fetch(proxy).problem.message.startswith("refused")
    assert b"inner.test" not in proxy.received


def test_a_proxy_that_speaks_something_else_is_named():
    assert "does not answer in SOCKS5" in fetch(Proxy(b"HTTP/1.1 400 Bad Request\r\n\r\n")).problem.message
