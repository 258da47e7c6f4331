"""Both the resolver and the network are stand-ins: nothing is sent."""

import socket
from uuid import uuid4

import httpcore
import pytest

from melva_core.browser.subrequests import Subrequest
from melva_core.crawl.crawler import Crawler
from melva_core.crawl.http.access import access_for
from melva_core.crawl.http.rate_limit import LocalRateLimiter
from melva_core.crawl.request import Request
from melva_core.settings import CrawlSettings

PUBLIC = "93.184.216.34"
NAMES = {"tea.test": [PUBLIC], "inner.test": ["10.0.0.5"], "both.test": [PUBLIC, "10.0.0.5"]}
PRIVATE_HOSTS = [
    *("inner.test", "both.test", "127.0.0.1", "192.168.1.1:8080", "169.254.169.254", "100.64.0.1", "0.0.0.0"),
    *("2130706433", "0x7f.1", "127.1", "017700000001", "224.0.0.1"),
    *("[::1]", "[::]", "[fd00::1]", "[fe80::1]", "[::ffff:10.0.0.5]", "[64:ff9b::a00:5]", "[2002:a00:5::]"),
]


@pytest.fixture(autouse=True)
def no_sockets(monkeypatch):
    def forbidden(*_, **__):
        pytest.fail("the real network was used")

    for name in ("socket", "getaddrinfo"):
        monkeypatch.setattr(socket, name, forbidden)
    monkeypatch.setattr("melva_core.crawl.http.access.getproxies_environment", dict)


class Network(httpcore.NetworkBackend):
    """The first connection redirects to `target`, and the others give a page."""

    def __init__(self, target):
        self.target, self.connections = target, []

    def connect_tcp(self, host, *_, **__):
        status = "200 OK" if self.connections else f"302 Found\r\nLocation: {self.target}"
        self.connections.append(host)
        return httpcore.MockStream([f"HTTP/1.1 {status}\r\nConnection: close\r\n\r\n<html>Tea".encode()])


def crawl(start, target, resolver=NAMES.__getitem__, **settings):
    access = access_for([start], CrawlSettings(robots=False, rate=1000, **settings), resolver)
    network = Network(target)
    with Crawler("tea", access, LocalRateLimiter(), uuid4().hex, network=network) as crawler:
        (response,) = crawler.fetch([Request(start)])
        return response, crawler.subrequest(Subrequest(target, "GET", {}, None)), network.connections


@pytest.mark.parametrize("target", [*(f"http://{host}/" for host in PRIVATE_HOSTS), "file:///notes.html"])
def test_a_public_site_leads_to_nothing_private(target):
    response, reply, connections = crawl("http://tea.test/", target)
    assert (response.kind, reply, connections) == ("failed", None, [PUBLIC])
    assert response.problem.message.startswith("refused")


def test_a_name_that_turns_private_is_refused():
    answers = iter([[PUBLIC], [PUBLIC]])
    response, _, connections = crawl("http://tea.test/", "/next", lambda _: next(answers, ["10.0.0.5"]))
    assert "private address" in response.problem.message
    assert connections == [PUBLIC]


def test_a_proxy_is_not_asked_for_a_private_address(monkeypatch):
    monkeypatch.setenv("TEA_PROXY", "http://proxy.test:3128")
    response, reply, connections = crawl("http://tea.test/", "http://inner.test/", proxy_env="TEA_PROXY")
    assert (response.kind, reply, connections) == ("failed", None, ["proxy.test"])


@pytest.mark.parametrize(
    ("host", "kind"), [("10.0.0.6", "page"), ("tea.test", "page"), ("169.254.0.9", "failed")]
)
def test_a_private_site_may_lead_anywhere_but_to_link_local_addresses(host, kind):
    assert crawl("http://inner.test/", f"http://{host}/")[0].kind == kind


@pytest.mark.parametrize(
    "target", ["http://[broken", "//[broken", "http://tea.test:99999/", "http://xn--/", "http:"]
)
def test_a_malformed_redirect_fails_the_page(target):
    response, reply, connections = crawl("http://tea.test/", target, lambda host: NAMES.get(host, []))
    assert (response.kind, reply, connections) == ("failed", None, [PUBLIC])
