"""The usual fields that are numbers get a number's type, as shops write them."""

from decimal import Decimal

import pytest

from tests import storing


@pytest.mark.parametrize(
    ("name", "texts", "values"),
    [
        ("review_count", ["(50)", "(1751)", "(0)"], [50, 1751, 0]),
        ("review_count", ["(7.6k)", "(19K)", "(158)"], [7600, 19000, 158]),
        ("review_count", ["1 Review", "83 Reviews", "(1,204 ratings)"], [1, 83, 1204]),
        ("review_count", ["3 Bewertungen", "1 Bewertung"], [3, 1]),
        ("review_count", ["2 weeks ago", "3 weeks ago"], ["2 weeks ago", "3 weeks ago"]),
        ("stock", ["(50)", "(7)"], ["(50)", "(7)"]),
        ("rating", ["4.5 out of 5 stars, details", "Score: 4 out of 5 stars. All:"], [Decimal("4.5"), 4]),
    ],
)
def test_each_is_typed_by_its_name(store, name, texts, values):
    cards = ({"title": f"Mug {n}", name: text} for n, text in enumerate(texts))
    store.land({"https://shop.test/mugs": [storing.cards(*cards)]}, lang="en")
    assert store.column(f"select {name} from data.stock order by title") == values
