from melva_core.crawl.frontier import Frontier
from melva_core.settings import CrawlSettings


def urls(*paths):
    return [f"https://huts.example/{path}" for path in paths]


def test_levels_come_in_order_each_url_once_and_only_of_the_site():
    frontier = Frontier(urls(""), [], CrawlSettings(depth=2, exclude=("/private*",)))
    frontier.offer([*urls("a", "", "private", "b", "a"), "https://elsewhere.example/"], 1)
    assert frontier.next_level() == (1, urls("a", "b"))
    frontier.offer(urls("b", "c"), 2)
    frontier.offer(urls("d"), 3)
    assert [frontier.next_level(), frontier.next_level()] == [(2, urls("c")), (0, [])]
    assert frontier.notices() == []


def test_known_pages_come_before_new_ones_under_the_limit():
    frontier = Frontier(urls(""), [], CrawlSettings(depth=1, max_pages=3))
    frontier.remember(*urls("known"), 1, counts=True)
    frontier.remember(*urls("dead"), 1, counts=False)
    frontier.offer(urls("a", "b"), 1)
    assert frontier.next_level() == (1, urls("known", "dead", "a"))
    assert "stopped following links at 3 pages" in frontier.notices()[0]


def test_the_site_is_also_where_its_start_url_led():
    frontier = Frontier(["https://old.example/"], urls(""), CrawlSettings(depth=1))
    assert frontier.offer(urls("a"), 1) == urls("a")


def test_a_claim_takes_the_place_of_the_newest_link_but_not_of_a_known_page():
    frontier = Frontier(urls(""), [], CrawlSettings(depth=1, max_pages=5))
    frontier.remember(*urls("known"), 1, counts=True)
    frontier.reserve(1)
    frontier.offer(urls("a", "b", "c"), 1)
    for url in urls("?page=2", "?page=3"):
        frontier.claim(url)
    assert (frontier.room, frontier.next_level(), frontier.room) == (1, (1, urls("known", "a")), 0)
