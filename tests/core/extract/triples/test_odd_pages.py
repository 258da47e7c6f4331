"""Which pages stand out from their site."""

import pytest

from melva_core.extract.triples.model import OWN_ITEM
from melva_core.extract.triples.odd_pages import summary_of
from melva_core.extract.triples.summary import Finding, PageFindings


def page(number, kind=None, **facts):
    values = [Finding(name, text, "a pattern") for name, texts in facts.items() for text in texts.split("|")]
    return PageFindings(
        f"https://shop.example/p/{number}", values + [Finding("type", kind, OWN_ITEM)] * bool(kind)
    )


def usual(count, kind=None):
    return [page(n, kind, name=f"Kite {n}", price=f"£{5 + 7 * n}.50") for n in range(count)]


def odd(pages):
    return [oddity.describe() for oddity in summary_of("shop", [], lambda: pages).oddities]


def test_one_page_in_200_is_named_and_counted_exactly():
    lines = list(summary_of("shop", [], lambda: [*usual(199), page(199, name="Kite 199")]).lines())
    assert lines[1:3] == ["  odd: price is missing on 1 of 200 pages", "      https://shop.example/p/199"]
    assert lines[5].startswith("  price: 199 of 200 pages")


@pytest.mark.parametrize(
    ("price", "found"),
    [
        ("£3.00|£4.00", ["price has several values on 1 of 21 pages"]),
        ("Add to basket", ["price has another shape than “£5.50” on 1 of 21 pages"]),
        ("£1,204.00", []),
    ],
)
def test_a_value_unlike_the_others(price, found):
    assert odd([*usual(20), page(20, name="Kite 20", price=price)]) == found


def test_a_relation_that_is_optional_or_a_list_makes_no_page_odd():
    assert odd([page(n, name="Kite", **({"tags": "red|blue"} if n % 2 else {})) for n in range(20)]) == []


def test_a_page_that_lacks_several_relations_is_named_once():
    assert odd([*usual(20), page(20, colour="red")]) == ["name, price are missing on 1 of 21 pages"]


def test_a_page_is_compared_with_those_of_its_type():
    assert odd([*usual(20, "Product"), page(20, "Article", name="How to fly")]) == []


@pytest.mark.parametrize(
    ("path", "blank", "is_named"),
    [
        ("p/77", "by address", True),
        ("about", "by address", False),
        ("about", "alike", True),
        ("p/77", None, False),
    ],
)
def test_a_page_that_gave_nothing_is_named_if_it_is_like_the_others(path, blank, is_named):
    found = odd([*usual(9), PageFindings(f"https://shop.example/{path}", blank=blank)])
    assert found == ["nothing found on 1 of 10 pages that are alike"] * is_named
