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
