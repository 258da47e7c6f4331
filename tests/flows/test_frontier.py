from melva_flows.frontier import Frontier

SITE = "http://ferries.test"


def test_each_url_comes_once_and_the_limit_cuts_in_link_order():
    frontier = Frontier([SITE], max_pages=3)
    assert frontier.next_level() == [SITE]
    frontier.add({f"{SITE}/": [f"{SITE}/", f"{SITE}/a", f"{SITE}/a"]})
    assert frontier.next_level() == [f"{SITE}/a"]
    assert not frontier.cut_short
    frontier.add({f"{SITE}/a": [f"{SITE}/", f"{SITE}/c", f"{SITE}/b"]})
    assert frontier.next_level() == [f"{SITE}/c"]
    assert frontier.cut_short


def test_urls_given_by_name_are_never_cut():
    assert Frontier([f"{SITE}/a", f"{SITE}/b"], max_pages=1).next_level() == [f"{SITE}/a", f"{SITE}/b"]


def test_only_a_start_page_can_redirect_the_crawl_to_another_host():
    frontier = Frontier([SITE], max_pages=10)
    frontier.next_level()
    frontier.add({"http://www.ferries.test/": ["http://www.ferries.test/out"]})
    assert frontier.next_level() == ["http://www.ferries.test/out"]
    frontier.add({"http://other.test/": ["http://other.test/more"]})
    assert frontier.next_level() == []
