import pytest

from melva_core.analysis.regions import in_boilerplate
from melva_core.analysis.title import find_title, shared_titles, subject_of, title_text
from melva_core.document.page import Page


def index_of(html):
    return Page("kiln", "https://kilnlane.example/p/7", html.encode()).document.text_index


def test_boilerplate_goes_by_tag_role_and_name_and_a_side_bar_may_hold_facts():
    doc = index_of(
        "<nav><a>a</a></nav><div class=relatedItems><p>b</div><p role=banner>c</p>"
        "<aside class=sidebar>d</aside><p class=has-comments>e"
    )
    assert [each.text for each in doc.text_nodes if in_boilerplate(doc, each.node)] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("body", "title"),
    [
        ("<h1>Ash mug</h1><h2>Care</h2>", "Ash mug"),
        ("<h1>Kiln Lane</h1><h2>Ash mug</h2>", "Ash mug"),
        ("<h1 class=logo>Pots</h1><b>Ash mug</b>", "Ash mug"),
        ("<h1 hidden>Basket</h1><h1>A grey beaker</h1>", "A grey beaker"),
        ("<div><h1>Cups</h1></div><div><h1>Jugs</h1></div>", None),
        ("<h1>Ash mug <small>New!</small></h1>", "Ash mug"),
        ("<h2>Care</h2>", None),
    ],
)
def test_the_title_is_the_heading_that_names_the_page(body, title):
    doc = index_of(f"<title>Ash mug | Kiln Lane</title>{body}")
    assert ((at := find_title(doc)) and title_text(doc, at)) == title


def test_a_heading_that_a_sites_pages_share_is_no_subject():
    docs = [index_of(f"<title>Pots</title><h1>Our pots</h1><h2>{name}</h2>") for name in ("Jug", "Cup")]
    assert [subject_of(doc, shared_titles(docs)) for doc in docs] == ["Jug", "Cup"]


def test_a_stated_title_may_open_with_the_site():
    doc = index_of(
        "<title>Kiln Lane Pottery - Ash mug</title><h2>Kiln Lane Pottery</h2><div><h2>Ash mug</h2></div>"
    )
    assert subject_of(doc) == "Ash mug"
