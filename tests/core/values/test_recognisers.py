import pytest

from melva_core.analysis.images import image_reference
from melva_core.document.page import Page
from melva_core.values.date_mentions import is_date, lasting_text
from melva_core.values.prices import first_amount, is_price
from melva_core.values.ratings import drawn_rating, is_rating


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("£4.50", 4.5),
        ("1.299,00 €", 1299),
        ("From $1,299 a month", 1299),
        ("CHF 1'299.–", 1299),
        ("R$ 12,90", 12.9),
        ("1 255 000 kr", 1255000),
        ("1,980円", 1980),
        ("$5 – $9", 5),
    ],
)
def test_prices(text, amount):
    assert is_price(text)
    assert float(first_amount(text)) == amount


@pytest.mark.parametrize("text", ["12", "5 kroner stories", "How I made $500 in one short week", "3 hrs"])
def test_other_texts_are_no_prices(text):
    assert not is_price(text)


def test_dates():
    dates = [
        "2026-05-01",
        "1.5.2026",
        "May 1st",
        "1 de mayo de 2026",
        "2026年5月1日",
        "vor 3 Tagen",
        "2 days ago",
    ]
    assert [text for text in dates if not is_date(text)] == []
    assert not any(
        map(is_date, ["1.2.3", "3 markers", "24-1095", "What the council decided on 1 May and why"])
    )


def test_a_relative_date_gives_way_to_its_attribute():
    assert (
        lasting_text("3 godziny", "2026-05-03") == lasting_text("Today 10:15", "2026-05-03") == "2026-05-03"
    )
    assert lasting_text("3 maja 2026", "2026-05-03") == "3 maja 2026"


@pytest.mark.parametrize(
    ("attributes", "rating"),
    [
        ({"aria-label": "Rated 4.5 out of 5"}, "Rated 4.5 out of 5"),
        ({"class": "stars stars-45"}, "4.5"),
        ({"class": "rating", "data-rating": "3.7"}, "3.7"),
        ({"class": "stars-fill", "style": "width: 80%"}, "4"),
        ({"class": "progress", "style": "width: 80%"}, None),
        ({"class": "rating-count", "title": "4"}, None),
        ({"aria-label": "Slide 1 out of 5"}, None),
    ],
)
def test_drawn_ratings(attributes, rating):
    assert drawn_rating(attributes) == rating


def test_a_number_is_a_rating_only_under_that_name():
    assert is_rating("4.5", "rating")
    assert not is_rating("4.5", "weight")
    assert not is_rating("399 stars")


@pytest.mark.parametrize(
    "markup",
    [
        "<img src=/spinner.gif data-original=/a.jpg>",
        "<img src='data:,' srcset='/s.jpg 100w, /a.jpg 800w'>",
        "<picture><source srcset=/a.jpg><img></picture>",
        "<img data-echo=/a.jpg>",
    ],
)
def test_a_lazy_image_gives_its_real_address(markup):
    doc = Page("s", "https://s.example/", markup.encode()).document.text_index
    assert image_reference(doc, doc.by_tag["img"][0]) == "/a.jpg"
