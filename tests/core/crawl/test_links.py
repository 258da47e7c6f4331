from melva_core.crawl.links import same_site_links
from melva_core.document.page import Page


def links(url, *targets):
    return same_site_links(Page("tea", url, "".join(f'<a href="{t}">x</a>' for t in targets).encode()))


def test_each_page_of_the_site_comes_once():
    targets = ("b", "b#brew", "#top", "/c?page=2", "https://TEA.test:443", "http://tea.test/d", "green tea")
    assert links("https://tea.test/teas/a", *targets) == [
        "https://tea.test/teas/b",
        "https://tea.test/c?page=2",
        "https://tea.test/",
        "http://tea.test/d",
        "https://tea.test/teas/green%20tea",
    ]


def test_other_sites_and_downloads_are_left():
    targets = ("//other.test/", "//tea.test:8000/", "mailto:shop@tea.test", "list.PDF", "http://[broken")
    assert links("https://tea.test/", *targets) == []


def test_a_saved_page_leads_nowhere():
    assert links("shop/a.html", "b.html", "https://tea.test/") == []
