import pytest

from melva_core.crawl.links import followed_links
from melva_core.document.page import Page


def links(url, *targets):
    return followed_links(Page("tea", url, "".join(f'<a href="{t}">x</a>' for t in targets).encode()))


def test_each_page_of_the_site_comes_once():
    targets = ("b", "b#brew", "#top", "/c?page=2", "https://TEA.test:443", "http://tea.test/d", "green tea")
    assert links("https://tea.test/teas/a", *targets) == [
        "https://tea.test/teas/b",
        "https://tea.test/c?page=2",
        "https://tea.test/",
        "http://tea.test/d",
        "https://tea.test/teas/green%20tea",
    ]


def test_downloads_and_what_is_no_web_page_are_left():
    targets = ("mailto:shop@tea.test", "list.PDF", "http://[broken")
    assert links("https://tea.test/", *targets) == []


def test_a_saved_page_leads_nowhere():
    assert links("shop/a.html", "b.html", "https://tea.test/") == []


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("..\\c\\d", "https://tea.test/a/c/d"),
        ("\\\\other.test\\c", "https://other.test/c"),
        ("https:\\\\other.test\\c?q=\\", "https://other.test/c?q=\\"),
        ("https://other.test/c\\d", "https://other.test/c/d"),
        ("https:c", "https://tea.test/a//c"),
        ("c//d", "https://tea.test/a//c//d"),
    ],
)
def test_slashes_are_read_as_by_a_browser(target, expected):
    assert links("https://tea.test/a//b", target) == [expected]


@pytest.mark.parametrize(
    ("encoding", "query"),
    [("windows-1251", "%F7%E0%E9"), ("utf-8", "%D1%87%D0%B0%D0%B9"), ("utf-16", "%D1%87%D0%B0%D0%B9")],
)
def test_a_query_is_in_the_encoding_of_its_page_and_a_path_in_utf_8(encoding, query):
    page = Page(
        "tea", "https://tea.test/", '<a href="/я?q=чай">'.encode(encoding), f"text/html; charset={encoding}"
    )
    assert followed_links(page) == [f"https://tea.test/%D1%8F?q={query}"]
