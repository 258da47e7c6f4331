from datetime import date, timedelta
from itertools import combinations, product

import pytest

from melva_core.crawl.scope import Scope
from melva_core.crawl.urls import page_url
from melva_core.settings import CrawlSettings

HOME = "https://tea.test"


def test_one_spelling():
    assert page_url("HTTPS://me:pw@Tea.test:443/a/../b?utm_source=x&id=1&gclid=2#top") == f"{HOME}/b?id=1"
    assert page_url(f"{HOME}?utm_medium=x") == f"{HOME}/"


@pytest.mark.parametrize(
    ("url", "stored"),
    [
        ("http://Tea.test:80?", "http://tea.test/"),
        ("http://tea.test:443/A//b/?b=2&a=1&&a", None),
        ("https://tea.test/%7e%2F%27%5E%5C%25%zz?%41=%c3%a9+%27", None),
        ("https://tea.test/o'a^b|c\\d[e]?q=O'Brien^{}\\", None),
        ("https://thé.test/thé vert?q=é è", "https://xn--th-cja.test/th%C3%A9%20vert?q=%C3%A9%20%C3%A8"),
        ("http://me:pw@[::1]:8000/", "http://[::1]:8000/"),
        ("http://me:pw@[broken/", "http://[broken/"),
        ("shop/a b.html", None),
    ],
)
def test_the_spelling_that_databases_hold_does_not_change(url, stored):
    assert page_url(url) == page_url(page_url(url)) == (stored or url)


def test_include_and_exclude():
    scope = Scope(
        [HOME], CrawlSettings(include=("/teas/*", "/list", f"{HOME}/thé?id=*"), exclude=("*sort=*",))
    )
    allowed = ["/", "/teas/green/sencha", "/list?page=2", "/th%C3%A9?id=1"]
    others = ["/shop/teas/", "/lists", "/list?page=2&sort=price"]
    assert [path for path in allowed + others if scope.allows(HOME + path)] == allowed
    assert scope.allows("http://www.tea.test/list")
    assert not scope.allows("https://shop.tea.test/list")


def days(step):
    return [date.today() + timedelta(step * number) for number in range(5000)]


@pytest.mark.parametrize(
    "paths",
    [
        [f"/item?id={number}" for number in range(20000)],
        [f"/item?id={number}&lang={lang}" for number in range(5000) for lang in ("en", "fr", "de")],
        [f"/item/{number}" for number in range(20000)],
        [f"/news/{day:%Y/%m/%d}/{day.toordinal()}" for day in days(-5)],
        [f"/weather/{day}" for day in days(-1)],
    ],
    ids=range(5),
)
def test_honest_catalogues_are_whole(paths):
    scope = Scope([HOME], CrawlSettings())
    assert all(scope.admit(HOME + path) for path in paths)
    assert scope.capped == []


@pytest.mark.parametrize(
    "paths",
    [
        [f"/events/{day}" for day in days(1)],
        [f"/cal?year={year}&month={month}" for year in range(2000, 2900) for month in range(1, 13)],
        [f"/cal/{year}/{month}/" for year in range(2020, 1200, -1) for month in range(1, 13)],
        ["/list?a={}&b={}&c={}&d={}".format(*values) for values in product(range(10), repeat=4)],
        ["/list?" + "=1&".join(names) for names in combinations("abcdefghijklmno", 6)],
        ["/a/b" * depth for depth in range(1, 50)],
        ["/" + "x" * 500 * length for length in range(1, 50)],
    ],
    ids=range(7),
)
def test_endless_supplies_are_cut_and_reported(paths):
    scope = Scope([HOME], CrawlSettings())
    assert 0 < sum(scope.admit(HOME + path) for path in paths) < len(paths) / 4
    assert scope.capped
    assert scope.admit(HOME + paths[0])
