import gzip
import html
import json
from base64 import b64encode
from urllib.parse import quote, quote_plus

import pytest

from melva_core.browser.subrequests import Subrequest
from melva_core.crawl.http.access import access_for
from melva_core.crawl.request import Request
from melva_core.settings import CrawlSettings

TOKEN = "hush/5e1c+9&'x\"=="
ESCAPES = {
    "none": str,
    "html": html.escape,
    "decimal": lambda text: "".join(f"&#{ord(each)};" for each in text),
    "hex": lambda text: "".join(each if each.isalnum() else f"&#X{ord(each):04x};" for each in text),
    "url": lambda text: quote(text, safe=""),
    "form": quote_plus,
    "json": lambda text: json.dumps(text)[1:-1].replace("/", "\\/").replace("&", "\\u0026"),
    "script": lambda text: "".join(f"\\x{ord(each):02X}" for each in text),
    "css": lambda text: "".join(each if each.isalnum() else f"\\{ord(each):x} " for each in text),
}


@pytest.fixture
def secrets(monkeypatch):
    def of(header, value, url="http://127.0.0.1/"):
        monkeypatch.setenv("TEA", value)
        return access_for([url], CrawlSettings(headers_env={header: "TEA"})).secrets

    return of


@pytest.mark.parametrize("outer", ESCAPES)
def test_a_secret_is_masked_under_two_escapes_and_the_rest_is_kept(secrets, outer):
    masked = secrets("Authorization", f"Bearer {TOKEN}").masked
    for inner in ("none", "html", "hex", "url", "form", "json"):
        before, echo, after = (ESCAPES[outer](ESCAPES[inner](each)) for each in ("<a b>50%", TOKEN, "&c/d"))
        assert masked(f"{before}{echo}{after}{echo}") == f"{before}***TEA***{after}***TEA***"


@pytest.mark.parametrize(
    ("header", "value", "text", "shown"),
    [
        ("Cookie", "theme=dark; k=9f2c81d7", "dark 9f2c81d7", "dark ***TEA.k***"),
        ("Cookie", 'sid="swordfish"', "a swordfish", "a ***TEA.sid***"),
        (
            "Cookie",
            "connect.sid=s%3Aab.cd",
            "s:ab.cd s%3Aab.cd",
            "***TEA.connect_sid*** ***TEA.connect_sid***",
        ),
        (
            "Cookie",
            "session=abc",
            "abc session=abc; session=abcd",
            "abc session=***TEA.session***; session=abcd",
        ),
        ("Cookie", "PHPSESSID=40417788", "40417788", "***TEA.PHPSESSID***"),
        ("X-Api-Key", "k3y4u2", "k3y4u2", "***TEA***"),
        ("X-Team", "correct horse battery", "correct+horse%20battery", "***TEA***"),
        ("X-Team", "QmFzZVNpeHR5", "QmFzZVNpeHR5", "***TEA***"),
        ("Authorization", "Bearer abc", "abc Bearer abc", "abc Bearer ***TEA***"),
        ("Authorization", 'Token token="a1b2c3d4", realm=shop', "shop a1b2c3d4", "shop ***TEA.token***"),
        ("Authorization", f"Basic {b64encode(b'me:hunter2').decode()}", "me hunter2", "me ***"),
    ],
)
def test_each_secret_part_of_a_value_is_masked(secrets, header, value, text, shown):
    assert secrets(header, value).masked(text) == shown


@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("Cookie", "currency=EUR; theme=dark; consent=accepted; per_page=100; plz=10115; store=london-01"),
        (
            "Cookie",
            "zona=Europe/Madrid; since=2026-05-01; land=Deutschland; ort=New%20York; author=Stevenson",
        ),
        (
            "Cookie",
            "tz=America/New_York; sort=price-low-to-high; session_country=Portugal; sort_key=popularity",
        ),
        ("Accept-Language", "de-DE,de;q=0.9,en;q=0.8"),
        ("Referer", "https://tea.test/green/teas"),
        ("X-Requested-With", "XMLHttpRequest"),
        ("X-Shop", "Highlands"),
        ("Cookie", "id=1207; auth=1"),
    ],
)
def test_a_preference_is_no_secret(secrets, header, value):
    assert secrets(header, value).masked(f"{header}: {value}") == f"{header}: {value}"


def test_a_password_is_masked_but_not_a_word_that_the_site_has_anyway(secrets, monkeypatch):
    monkeypatch.setenv("http_proxy", "me:pr0xy%2Fword@127.0.0.1:1")
    masked = secrets("Accept", "*/*", "http://me:tea@127.0.0.1/").masked
    assert masked("tea, me:tea, bWU6dGVh, pr0xy/word") == "tea, me:***, ***, ***"
    assert (
        secrets("Accept", "*/*", "http://me:chocolate@127.0.0.1/chocolate").masked("chocolate") == "chocolate"
    )


@pytest.mark.parametrize("charset", ["utf-8", "utf-16", "utf-16-be", "koi8-r", "windows-1251", "shift_jis"])
def test_a_page_in_any_charset_is_masked_and_stays_in_it(secrets, charset):
    known = secrets("X-Key", "9f2c81d7", f"http://me:{quote('пароль-77')}@127.0.0.1/")
    body = "<p>Чай 9f2c81d7 пароль-77 да".encode(charset)
    assert (
        known.masked_bytes(body, f"text/html; charset={charset}").decode(charset) == "<p>Чай ***TEA*** *** да"
    )


def test_an_echo_is_masked_in_all_that_comes_and_goes_back_only_to_the_site(serve, crawler, monkeypatch):
    monkeypatch.setenv("TEA", "hush/5e1c")
    other, path = serve({}), "/in?key=hush%2F5e1c"
    headers = {"ETag": '"hush/5e1c"', "Link": f"<{path}&page=2>; rel=next", "Content-Language": "hush/5e1c"}
    site = serve(
        {
            "/": (302, {"Location": path}, ""),
            path: (200, headers, "<link rel=stylesheet href=/s.css?hush%2F5e1c><p>hush/5e1c"),
            "/s.css?hush%2F5e1c": (200, {"Content-Type": "text/css"}, "p::after { content: 'hush/5e1c' }"),
            "/data": (403, {"X-Seen": "hush/5e1c"}, '{"key": "hush\\/5e1c"}'),
            "/away": (302, {"Location": other.url + path}, ""),
            "/odd": (200, {"Content-Type": "hush/5e1c"}, "?"),
            "/sitemap.xml": gzip.compress(b"<urlset><url><loc>/map?hush%2F5e1c</loc></url></urlset>"),
        }
    )
    client = crawler(site.url, headers_env={"X-Key": "TEA"})
    first, *failed = client.fetch([Request(site.url + each) for each in ("/", "/away", "/odd")])
    reply = client.subrequest(Subrequest(f"{site.url}/data", "GET", {"x-echo": "***TEA***"}, None))
    assert site.log[-1].headers["X-Echo"] == "hush/5e1c"
    client.subrequest(Subrequest(f"{other.url}/?hush/5e1c", "GET", {"x-echo": "hush/5e1c"}, None))
    listed, _ = client.sitemap_urls([site.url])
    assert (len(first.page.stylesheets), reply.status, [*listed]) == (1, 403, [f"{site.url}/map?***TEA***"])
    assert "hush" not in repr([first, failed, reply, [(each.path, str(each.headers)) for each in other.log]])
    next(client.fetch([Request(first.page.next_link, etag=first.etag)]))
    assert (site.log[-1].path, site.log[-1].headers["If-None-Match"]) == (f"{path}&page=2", '"hush/5e1c"')
