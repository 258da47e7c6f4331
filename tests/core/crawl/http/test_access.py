import pickle

import pytest

from melva_core.browser.subrequests import Subrequest
from melva_core.crawl.http.access import access_for
from melva_core.crawl.request import Request
from melva_core.errors import UsageError
from melva_core.settings import CrawlSettings

SECRETS = {"headers_env": {"X-Key": "TEA_KEY"}, "cookies_env": "TEA_COOKIES"}


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("TEA_KEY", "hush-key-1")
    monkeypatch.setenv("TEA_COOKIES", "id=hush-cookie")


def test_secrets_go_to_the_site_and_nowhere_else(serve, crawler):
    other = serve({})
    away = (302, {"Location": f"{other.url}/there"}, "")
    page = (200, {"Set-Cookie": "id=hush-renewed"}, f"<link rel=stylesheet href={other.url}/s.css><p>Tea")
    site = serve({"/": page, "/away": away})
    start = site.url.replace("://", "://me:hush-word@")
    client = crawler(start, robots=False, **SECRETS)
    responses = [*client.fetch([Request(start)]), *client.fetch([Request(f"{start}/away")])]
    client.subrequest(Subrequest(f"{other.url}/s.js", "GET", {}, None))
    client.subrequest(Subrequest(f"{site.url}/away", "GET", {"authorization": "hush"}, None))
    assert [request.headers["Cookie"] for request in site.log[:2]] == ["id=hush-cookie", "id=hush-renewed"]
    assert all(each.headers["X-Key"] == "hush-key-1" and each.headers["Authorization"] for each in site.log)
    assert other.paths == ["/s.css", "/there", "/s.js", "/there"]
    assert not any(each.headers[name] for each in other.log for name in ("X-Key", "Cookie", "Authorization"))
    assert "hush" not in repr([(response.page, response.problem) for response in responses])


def test_a_proxy_carries_the_requests(serve, crawler, monkeypatch):
    site = serve({})
    proxy = serve({f"{site.url}/": "<p>Tea"})
    monkeypatch.setenv("TEA_PROXY", proxy.url.replace("://", "://me:hush@"))
    assert next(crawler(site.url, proxy_env="TEA_PROXY").fetch([Request(site.url)])).kind == "page"
    assert (site.log, proxy.log[-1].headers["Proxy-Authorization"]) == ([], "Basic bWU6aHVzaA==")


def test_access_travels_but_shows_nothing():
    access = access_for(["https://me:hush@127.0.0.1/"], CrawlSettings(**SECRETS))
    assert pickle.loads(pickle.dumps(access)) == access
    assert "hush" not in repr(access)
    assert list(access.headers) == ["https://127.0.0.1"]


@pytest.mark.parametrize("value", ["", "hush\nX: y"])
@pytest.mark.parametrize("setting", ["cookies_env", "proxy_env"])
def test_a_bad_variable_is_named_but_not_shown(monkeypatch, setting, value):
    monkeypatch.setenv("TEA_BAD", value)
    with pytest.raises(UsageError, match="TEA_BAD") as caught:
        access_for(["http://127.0.0.1/"], CrawlSettings(**{setting: "TEA_BAD"}))
    assert "hush" not in str(caught.value)
