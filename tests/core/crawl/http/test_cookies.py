import pytest

from melva_core.browser.subrequests import ScriptCookie
from melva_core.crawl.http.cookies import CookieJar
from melva_core.crawl.request import Request

HOME = "https://tea.test/"


@pytest.mark.parametrize("value", ["voilà".encode(), "thé".encode("latin-1")])
def test_a_cookie_that_is_not_ascii_goes_back_as_it_came(serve, crawler, value):
    cookie = f"word={value.decode('latin-1')}"
    site = serve({"/": (200, {"Set-Cookie": [f"{cookie}; Path=/", "b=1"]}, "<p>Tea"), "/next": "<p>Mate"})
    client = crawler(site.url)
    responses = [next(client.fetch([Request(site.url + path)])) for path in ("/", "/next", "/")]
    assert [(each.kind, each.sets_cookies) for each in responses] == [("page", True), *[("page", False)] * 2]
    assert sorted(site.log[-1].headers["Cookie"].split("; ")) == ["b=1", cookie]


def test_scripts_neither_see_nor_replace_what_is_not_theirs():
    jar = CookieJar()
    jar.receive(HOME, ["login=1; HTTPOnly", "token=2", "old=3", "wide=4; Domain=tea.test"])
    jar.receive("https://other.test/", ["theirs=5"])
    assert {each.name for each in jar.shown_to(HOME)} == {"token", "old", "wide"}
    assert jar.header("https://shop.tea.test/") == "wide=4"

    changes = {"login": "9", "token": "8", "old": None}
    jar.set_by(HOME, [ScriptCookie(name, value, "tea.test", "/", False) for name, value in changes.items()])
    assert sorted(jar.header(HOME).split("; ")) == ["login=1", "token=8", "wide=4"]


@pytest.mark.parametrize(
    ("attributes", "sent"),
    [
        ("Domain=", "a=new"),
        ("Domain=.", "a=new"),
        ("Max-Age=3600.0", "a=new"),
        ("Max-Age=; Expires=never; Version=1; Port=1", "a=new"),
        (f"Max-Age={'9' * 5000}", "a=new"),
        ("Max-Age=0.0; Expires=Thu, 01 Jan 1970 00:00:00 GMT", None),
        ("Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT", "a=new"),
        ("Max-Age=60; max-age=-1", None),
        ("Path=shop", "a=new"),
        ("Path=/else; Path=", "a=new"),
        ("Path=/else", "a=old"),
        ("Expires=Thu, 01-Jan-70 00:00:01 GMT", None),
        ("expires=Friday, 31-Dec-99 23:59:59 UTC", None),
        ("Expires=Sun Nov  6 08:49:37 1994", None),
        ("Expires=Tue, 01-Jan-69 00:00:01 GMT", "a=new"),
        ("Expires=31 Feb 1990 00:00:01", "a=new"),
    ],
)
def test_an_attribute_is_read_or_ignored_as_rfc_6265_says(attributes, sent):
    jar = CookieJar()
    for line in ("a=old", f"a=new; {attributes}"):
        jar.receive(f"{HOME}teas/green", [line])
    assert jar.header(f"{HOME}teas/black") == sent


@pytest.mark.parametrize(
    ("host", "domain", "other", "receivers"),
    [
        ("www.tea.co.uk", "TEA.co.uk", "shop.tea.co.uk", 2),
        ("tea.co.uk", "co.uk", "mate.co.uk", 0),
        ("tea.com.au", ".com.au", "mate.com.au", 0),
        ("tea.github.io", "github.io", "mate.github.io", 0),
        ("github.io", "github.io", "mate.github.io", 1),
        ("tea.test", "test", "mate.test", 0),
        ("greentea.test", "tea.test", "tea.test", 0),
        ("localhost", "localhost", "a.localhost", 1),
        ("127.0.0.1", "127.0.0.1", "127.0.0.2", 1),
        ("127.0.0.1", "0.0.1", "127.1.0.0.1", 0),
    ],
)
def test_a_cookie_is_shared_only_within_a_registered_domain(host, domain, other, receivers):
    jar = CookieJar()
    jar.receive(f"https://{host}/", [f"a=1; Domain={domain}"])
    assert [each for each in (host, other) if jar.header(f"https://{each}/")] == [host, other][:receivers]
