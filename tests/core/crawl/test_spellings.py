import pytest

from melva_core.crawl.spellings import Spellings
from melva_core.crawl.urls import is_same_address
from melva_core.document.page import Page
from melva_core.document.urls import without_session

HOME = "https://tea.test"
ONE, TWO = "9f86d081884c7d659a2feaa0c55ad015", "60303ae22b998861bce3b28f33eec1be"


@pytest.mark.parametrize(
    ("url", "bare"),
    [
        ("/a?PHPSESSID=x1", "/a"),
        ("/a?b=1&phpsessid=x1&c=2#top", "/a?b=1&c=2#top"),
        ("/a;jsessionid=X1.node2?b=1", "/a?b=1"),
        ("/a;v=1;JSESSIONID=X1/b", "/a;v=1/b"),
        ("/a?PHPSESSID=x1;topic=5", "/a?topic=5"),
        ("/a.cfm?CFID=1&CFTOKEN=2", "/a.cfm"),
        ("/(S(lit3py55t21z5v55vlm25s55))/a.aspx", "/a.aspx"),
        (f"/a?session=2024&sid={ONE}&&next=", None),
        ("/Tea_(drink)?", None),
        ("/Tea_(drink)", None),
    ],
)
def test_well_known_session_ids_are_left_out_and_all_else_stays(url, bare):
    assert without_session(HOME + url) == HOME + (bare or url)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("/th%c3%a9?b=2&a=1", "/thé?a=1&b=2", True),
        ("/%7Eme?q=green+tea", "/~me?q=green%20tea", True),
        (f"/a?sid={ONE}", f"/a?sid={TWO}", True),
        ("/a?sid=1", "/a?sid=2", False),
        ("/a%2Fb", "/a/b", False),
        ("/a?q=1%2B1", "/a?q=1+1", False),
        ("/a?q=1%26r%3D2", "/a?q=1&r=2", False),
        ("/a?q=%E9", "/a?q=%E8", False),
        ("/a?sort=x&sort=y", "/a?sort=y&sort=x", False),
        ("/a", "/A", False),
    ],
)
def test_spellings_of_one_address(one, other, expected):
    assert is_same_address(HOME + one, HOME + other) is expected


@pytest.mark.parametrize("name", ["PHPSESSID", "sid", "shopSession"])
def test_an_address_keeps_its_stored_name_and_is_requested_with_the_new_id(name):
    stored, link = f"{HOME}/a?y=2&x=1&{name}={ONE}", f"{HOME}/a?{name}={TWO}&x=1&y=2"
    spellings = Spellings([stored])
    assert spellings.name_links([link, f"{HOME}/b?{name}={TWO}"]) == ([stored, f"{HOME}/b"], True)
    assert spellings.link(stored) == link


@pytest.mark.parametrize("is_known", [False, True])
def test_an_id_that_tells_pages_apart_is_no_session(is_known):
    stories = [f"{HOME}/story?sid={ONE}", f"{HOME}/story?sid={TWO}"]
    spellings, later = Spellings(stories * is_known), [f"{HOME}/story?sid={ONE[::-1]}"]
    if not is_known:
        assert spellings.name_links(stories) == (stories, False)
    assert spellings.name_links(later) == (later, False)


def test_the_links_of_values_lose_only_session_ids():
    hrefs = [f"/a?sess={ONE}", f"/b;jsessionid={ONE}", f"/story?sid={ONE}", f"/story?sid={TWO}"]
    document = Page("tea", HOME, "".join(f'<a href="{href}">x</a>' for href in hrefs).encode()).document
    assert list(map(document.resolve, hrefs)) == [HOME + path for path in ("/a", "/b", *hrefs[2:])]
