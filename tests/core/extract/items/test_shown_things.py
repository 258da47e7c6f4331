"""Pages whose metadata describes nothing, and what pages show beyond their metadata."""

import subprocess
import sys

import pytest

from melva_core.document.page import Page
from melva_core.extract.items.read import read_item
from tests.item_pages import PROSE, SENTENCE, URL, item, ld, meta

TEXT = f"<p>{SENTENCE}</p>"


def terms(**facts):
    return f"<dl>{''.join(f'<dt>{label}</dt><dd>{value}</dd>' for label, value in facts.items())}</dl>"


def test_a_books_labelled_facts_are_its_keys():
    facts = "<li>Autor: Ute Kern<li>Verlag: Möwe<li>ISBN-10: 3161484100<li>ISBN-13: 978-3-16-148410-0 (geb.)"
    assert item(f"<h1>Ebbe und Flut</h1><ul>{facts}<li>Seiten: 212</ul>{TEXT}", lang="de") == {
        "type": "Thing",
        "title": "Ebbe und Flut",
        "author": ["Ute Kern"],
        "publisher": "Möwe",
        "isbn": "978-3-16-148410-0",
        "seiten": "212",
    }


def test_a_job_has_its_salary_and_no_price():
    facts = terms(
        Employer="Canal Trust", Location="Leeds", Salary="£31,000", Posted="5 March 2031", Type="Permanent"
    )
    assert item(f"<h1>Lock keeper</h1>{facts}{PROSE}<a href=/apply>Apply now</a>") == {
        "type": "Thing",
        "title": "Lock keeper",
        "date": "2031-03-05",
        "company": "Canal Trust",
        "location": "Leeds",
        "salary": "£31,000",
        "type_2": "Permanent",
    }


def test_a_dated_advert_is_no_article():
    assert item(f"<h1>Lock keeper</h1><p>Posted 5 March 2031</p><a href=/apply>Apply now</a>{PROSE}") == {
        "type": "Thing",
        "title": "Lock keeper",
        "date": "2031-03-05",
    }


def test_a_place_has_its_own_address_and_number():
    own = "<p>12 Quay Lane<br>Salem, OR 97301</p><p><a href=tel:5035550142>(503) 555-0142</a></p>"
    own += "<p>Fax 503-555-0199</p>"
    frame = (
        "<header><a href=tel:8005550100>800-555-0100</a></header>{}<footer>1 Hill St, Bend, OR 97701</footer>"
    )
    assert item(frame.format(f"<main><h1>Quayside Clinic</h1>{own}{TEXT}</main>")) == {
        "type": "Thing",
        "title": "Quayside Clinic",
        "address": "12 Quay Lane Salem, OR 97301",
        "telephone": "(503) 555-0142",
    }


def test_an_events_date_is_no_telephone_number():
    facts = terms(Datum="02.08.2031", Beginn="20:00", Ort="Alte Werft", Eintritt="12,50 €")
    found = item(f"<h1>Shanty-Abend</h1>{facts}{TEXT}", lang="de")
    assert (found["date"], found["location"], found["price"]) == ("2031-08-02", "Alte Werft", "12.50")
    assert "telephone" not in found


def test_a_film_does_not_have_the_cinemas_number():
    facts = terms(Director="Ada Marsh", Genre="Drama")
    found = item(f"<h1>Ebb</h1>{facts}{TEXT}<p><a href=tel:01134960000>0113 496 0000</a></p>")
    assert found == {"type": "Thing", "title": "Ebb", "director": ["Ada Marsh"], "genre": "Drama"}


@pytest.mark.parametrize(
    "other",
    [
        "<p>Monday: 9 to 5</p>",
        "<p><b>Share:</b> <a href=#>Copy link</a></p>",
        f"<h3>Duties:</h3>{TEXT}",
        "<p hidden>Token: 4417</p>",
        "<div><p>Depth: 2 m</p></div><div><p>Depth: 3 m</p></div>",
        "<p>Keeper: N/A</p>",
    ],
)
def test_what_is_no_fact_of_the_thing_gives_no_key(other):
    found = item(f"<h1>Bingley lock</h1>{terms(Location='Bingley', Rise='18 m', Opened='1774')}{other}")
    assert list(found) == ["type", "title", "location", "rise", "opened"]


def test_labels_add_to_the_metadata_and_give_no_twins():
    job = {"@type": "JobPosting", "title": "Lock keeper", "hiringOrganization": "Canal Trust Ltd"}
    job |= {"jobLocation": "Leeds, GB", "identifier": "J7"}
    facts = terms(Company="Canal Trust", Location="Leeds", Reference="J7", Department="Waterways")
    found = item(f"<h1>Lock keeper</h1>{facts}", ld(job))
    assert list(found) == ["type", "title", "hiring_organization", "job_location", "identifier", "department"]


def test_an_article_needs_no_byline():
    assert item(f"<h1>How to read a tide table</h1>{PROSE}") == {
        "type": "Article",
        "title": "How to read a tide table",
    }


def test_a_headline_for_search_engines_yields_to_the_heading():
    story = {"@type": "Article", "headline": "Tide tables explained (2031 guide): best tips", "url": URL}
    found = item(
        f"<h1>How to read tide tables</h1>{PROSE}", ld(story) + "<title>How to read tide tables</title>"
    )
    assert found["title"] == "How to read tide tables"


def test_a_page_with_no_heading_has_its_stated_title():
    head = meta(
        og__type="article",
        og__title="Tides of the north | Harbour Post",
        article__published_time="2031-03-05",
    )
    assert item(PROSE, head)["title"] == "Tides of the north"


POST = (
    f"<div class=message><a href=/u/bo>bo</a> <time>5 March 2031</time>{TEXT}<a href=/reply>Reply</a></div>"
)
CARD = f"<li><h2><a href=/news/1>Gulls return</a></h2><time>5 March 2031</time>{TEXT}</li>"


@pytest.mark.parametrize(
    "body",
    [
        f"<h1>Which knot for a mooring line?</h1>{POST * 5}",
        f"<h1>Harbour news</h1><ul>{CARD * 5}</ul>",
        f"<h1>About us</h1>{TEXT}",
        "<h1>Page not found</h1>",
    ],
)
def test_a_thread_a_listing_or_a_page_of_the_site_has_no_item(body):
    assert item(body) is None


def test_the_main_text_is_added_on_request():
    frame = "<nav><a href=/>Home</a></nav><article>{}</article><footer>All rights reserved</footer>"
    last = "Nobody could remember a higher tide, not even the oldest of the pilots."
    page = Page("site", URL, frame.format(f"<h1>Tides</h1><p>By Ada Marsh</p>{PROSE}<p>{last}</p>").encode())
    text = read_item(page.document, with_text=True)["text"].value
    assert SENTENCE in text
    assert text.endswith(f"\n{last}")
    assert "Home" not in text
    assert "text" not in read_item(page.document)


def test_a_page_of_the_site_has_an_item_for_the_sake_of_its_text():
    page = Page("site", URL, f"<h1>About us</h1>{TEXT}".encode())
    found = read_item(page.document, with_text=True)
    assert (found["type"].value, found["title"].value) == ("Thing", "About us")
    assert SENTENCE.strip() in found["text"].value


def test_trafilatura_is_loaded_only_for_the_text():
    code = "import sys, melva_core.extract.items.read; sys.exit('trafilatura' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_an_article_with_no_title_keeps_its_other_keys():
    head = meta(og__type="article", article__published_time="2031-03-05")
    assert item(f"<article>{PROSE}</article>", head) == {"type": "Article", "date": "2031-03-05"}


def test_a_book_that_is_in_stock_is_a_product_with_its_labelled_facts():
    facts = terms(Author="Ada Marsh", Publisher="Gull Press", ISBN="9783161484100", Pages="212")
    found = item(f"<h1>Ebb and flow</h1><p class=price>£7.99</p><p>In stock</p>{facts}{TEXT}")
    assert [found[key] for key in ("type", "price", "availability", "publisher", "isbn")] == [
        *("Product", "7.99", "InStock", "Gull Press", "9783161484100")
    ]


def test_a_catalogues_record_has_the_title_that_it_labels():
    record = terms(Titel="Sturmflut : Roman / Ute Kern", Verlag="Möwe", ISBN="978-3-16-148410-0")
    body = f"<h1>Katalog der Stadtbücherei</h1><h3>Sturmflut : Roman</h3>{record}"
    assert item(body, "<title>Bücherei – Einzelansicht</title>", lang="de")["title"] == "Sturmflut : Roman"


def test_a_labelled_post_is_not_the_title():
    facts = terms(Title="Lock keeper", Department="Waterways", Telephone="01945 000111")
    assert (
        item(f"<h1>Ada Marsh</h1>{facts}{TEXT}", "<title>Ada Marsh | Canal Trust</title>")["title"]
        == "Ada Marsh"
    )


def test_an_article_is_not_searched_for_a_product(monkeypatch):
    monkeypatch.setattr("melva_core.extract.items.read.complete_product", None)
    assert item(f"<h1>Tides of the north</h1><p>By Ada Marsh</p>{PROSE}")["type"] == "Article"


def test_coloured_source_code_makes_no_listing():
    line = (
        "<span class=k>let</span> <span class=n>depth</span> <span class=o>=</span> <span class=m>12</span>\n"
    )
    assert item(f"<h1>Reckoning tides in Rust</h1>{PROSE}<pre>{line * 40}</pre>{PROSE}")["type"] == "Article"


def test_only_a_main_list_withholds_the_text_that_is_asked_for():
    links = "".join(f"<li><a href=/d/{number}>Sluice number {number}</a>" for number in range(30))
    document = Page("site", URL, f"<h1>Index</h1><ul>{links}</ul>{TEXT}".encode()).document
    assert read_item(document) is None
    assert SENTENCE.strip() in read_item(document, with_text=True)["text"].value
    assert read_item(document, 0.8, with_text=True) is None
