"""Which number on a page is believed to count its listing."""

import pytest

from melva_core.document.page import Page
from melva_core.extract.leads import listing_leads
from melva_core.extract.lists.stages import read_lists
from melva_core.pipeline.following.counting import take_census
from melva_core.settings import Settings
from tests.refresh.shop import card, mugs, page


def stated(before, after="", *, title="Mugs", has_ended=False):
    html = page(f'{before}<ul class="products">{"".join(map(card, mugs(6)))}</ul>{after}', title)
    doc = Page(
        "kiln", "https://kiln.example/mugs", html.encode(), "text/html; charset=utf-8"
    ).document.text_index
    leads = listing_leads(doc, read_lists(doc, Settings())[0], ())
    return take_census([leads], None, has_ended=has_ended).stated


@pytest.mark.parametrize(
    "text",
    [
        "Showing 1-6 of 1,204 products",
        "<b>1</b> &ndash; <b>6</b> von <b>1.204</b>",
        "1 à 6 sur 1&nbsp;204",
        "Sýni 1-6 af 1204",
        "7-12 / 1204",
        "1,204件中 1～6件を表示",
        "١-٦ من ١٢٠٤",
        "Showing 6 of 1,204",
        "1,204 results",
        "<span>1.204</span> Treffer",
        "Найдено 1 204 товара",
        "共1204条",
        "Results: 1204",
        "Page 1 of 201 (1,204 items)",
        "1,204 results for “mug”",
    ],
)
def test_a_count_is_read_in_any_language(text):
    assert stated(f"<p>{text}</p>") == 1204


def test_a_heading_or_a_control_may_have_the_count():
    assert stated("", title="Keramik (18)") == 18
    assert stated("", "<button>Alle 18 anzeigen</button>") == 18


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Page 1 of 30</p>",
        "<p>24 items per page</p>",
        "<p>12 items in your basket</p>",
        "<p>Free delivery on products over £50</p>",
        "<p>Fair: 1-6 March 2026</p>",
        "<p>240 reviews</p>",
        "<p>18 million results</p>",
        "<p>12 more products</p>",
        "<p>Open 365 days</p>",
        "<select><option>48 results</option></select>",
        '<a href="/mugs?clay=1">Stoneware (40)</a>',
        "<button>Show 24</button>",
        "<p hidden>99 results</p>",
    ],
)
def test_other_numbers_are_no_count(markup):
    assert (stated(markup), stated("", markup)) == (None, None)


def test_a_number_in_unknown_or_further_words_is_believed_if_it_is_right():
    texts = ("6 mukia", "9 mukia", "We stock over 5,000 products")
    assert [stated(f"<p>{text}</p>", has_ended=True) for text in texts] == [6, None, None]
