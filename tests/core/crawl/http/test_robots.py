import pytest

from melva_core.crawl.http import robots


def allowed(text):
    rules = robots.parse(text.encode())
    return [path for path in "abc" if rules.can_fetch(f"https://tea.test/{path}", robots.PRODUCT)]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "name", ["Melva", "Melva/0.1.0", "MELVA/9 (+https://tea.test)", "melva*", "Melva#us"]
)
def test_a_group_that_names_the_product_is_obeyed(name, end):
    lines = ["User-agent: *", "Disallow: /a", f" user-agent :{name}", "User-agent: Other", "Disallow: /b"]
    assert allowed(end.join(lines)) == ["a", "c"]


@pytest.mark.parametrize(
    "name", ["Mel", "M*", "Melvabot", "Melva-News/1", "Melva2", "*va", "Bot (not Melva)", ""]
)
def test_a_group_for_another_product_is_not(name):
    assert allowed(f"User-agent: {name}\nDisallow: /b\n\nUser-agent: * # all\nDisallow: /a") == ["b", "c"]


def test_all_groups_for_the_product_are_one():
    groups = "User-agent: Melva\nDisallow: /a\nUser-agent: Melva/0.1.0\nDisallow: /b\nCrawl-delay: 2"
    assert allowed(groups) == ["c"]
    assert robots.delay_before("https://tea.test/c", robots.parse(groups.encode())) == 2
