import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from melva_core.document import tree as engine
from melva_core.document.content import read_content
from melva_core.document.page import Page
from melva_core.errors import PageError
from melva_core.limits import MAX_DEPTH


def load(html, url="/site/page.html"):
    return Page("site", url, html.encode()).document


def test_the_tree_is_a_browsers():
    root = load("<template><table></table></template><table><td>a<!--x-->b<?pi?>c\fd</table>").root
    assert [cell.text for cell in root.xpath("//table/tbody/tr/td")] == ["abc d"]
    assert len(root.xpath("//table")) == 1


@pytest.mark.parametrize(
    "odd", ["<o:p a:b=1>", '<a"b @click=x>', "<a:b:c>", "<p xmlns=x>", "<x:y xmlns:x=''>"]
)
def test_names_that_xml_forbids_lose_nothing(odd):
    document = load(f"<style>div b {{color: red}}</style><div>{odd}one &amp; \x01<b>two</b></div>")
    assert read_content(document, document.root).text == "one & two"
    assert document.style(document.root.find(".//b")).color == (255, 0, 0)


def test_nesting_is_read_up_to_the_limit_and_refused_past_it():
    table = "<table><td>deep</table>"
    document = load("<font>" * (MAX_DEPTH - 6) + table)
    assert document.root.xpath("//table//td/text()") == ["deep"]
    assert read_content(document, document.root).text == "deep"
    for depth in (MAX_DEPTH - 5, 20_000):
        with pytest.raises(PageError, match="deep"):
            load("<font>" * depth + table)


def test_too_many_elements_are_refused(monkeypatch):
    monkeypatch.setattr(engine, "MAX_ELEMENTS", 50)
    with pytest.raises(PageError, match="more than 50 elements"):
        load("<br>" * 51)


@pytest.mark.parametrize(
    ("url", "head", "href", "expected"),
    [
        ("https://a.test/x/y", "", " z?q=1 ", "https://a.test/x/z?q=1"),
        ("https://a.test/x/y", "<base href=/k/>", "z", "https://a.test/k/z"),
        ("https://a.test/%C3%A9/", "", "é f%20g?q='", "https://a.test/%C3%A9/é f%20g?q='"),
        ("https://a.test/x//y", "", "a\\b//c", "https://a.test/x//a/b//c"),
        ("https://a.test/", "", "//[bad", "//[bad"),
        ("/site/a#1/page.html", "", "../b%20c.html#top", "/site/b c.html#top"),
        ("/site/page.html", "<base href=https://a.test/>", "z", "https://a.test/z"),
        ("-", "", "z", "z"),
    ],
)
def test_references_resolve(url, head, href, expected):
    assert load(f"{head}<p>", url).resolve(href) == expected


def test_an_earlier_declaration_stands_in_for_an_invalid_one():
    document = load("<p style='color: red; color: nonsense; content: \"; color: blue;\" /*;color: blue;*/'>")
    assert document.style(document.root.find(".//p")).color == (255, 0, 0)


def test_language():
    assert load("<html lang=de-CH>").language == "de-CH"
    assert load("<meta http-equiv=Content-Language content='fr, en'>").language == "fr"
    assert load("<p>").language is None


def test_a_damaged_snapshot_is_refused():
    with pytest.raises(PageError, match="rendered page"):
        _ = Page("site", "page.html", b"<p>", snapshot="{}").document


CSS = "{ } ( ) [ ] ; : , ' \" \\ /* & * > td .a # @media @layer @import @supports not var(--a) --a: 1e999"
CSS += " color: font: border: background: font-size: font-weight: rgb( hsl( calc( 0 ² !important"


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(st.sampled_from([*CSS.split(), " "]), max_size=25).map("".join))
def test_no_style_sheet_makes_a_page_unreadable(css):
    document = load(f"<style>{css}</style><style>td{{{css}}}</style><table><td class=a>text</table>")
    assert read_content(document, document.root.find(".//td")).text == "text"


@pytest.mark.parametrize(
    ("doctype", "quirks"),
    [("", True), ("<!doctype html>", False), ('<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 3.2//EN">', True)],
)
def test_the_doctype_decides_quirks_mode(doctype, quirks):
    tree = Page("site", "-", f"{doctype}<p>".encode()).tree
    assert tree.quirks is quirks
    assert tree.select("p") == [tree.root.find("body/p")]


@pytest.mark.parametrize(
    ("html", "url"),
    [
        ("<link rel=canonical href><link rel=next href=n><link rel=Canonical href=c>", "https://a.test/c"),
        ("<base href=/x/><link rel=canonical href=a#1>", "https://a.test/x/a#1"),
        ("<a rel=canonical href=c>", None),
    ],
)
def test_the_canonical_url_is_that_of_the_first_link_that_names_one(html, url):
    assert Page("site", "https://a.test/", html.encode()).document.canonical_url() == url


def test_elements_that_are_written_alike_keep_the_styles_of_their_places():
    sheet = "li:nth-child(odd) {font-weight: bold} ol li {color: red} i + i {display: none}"
    document = load(f"<style>{sheet}</style><ul><li>a<li>b<li>c</ul><ol><li>d<li><i>e</i><i>f</i></ol>")
    styles = [document.style(item) for item in document.root.iter("li")]
    assert [style.bold for style in styles] == [True, False, True, True, False]
    assert [style.color[0] for style in styles] == [0, 0, 0, 255, 255]
    assert read_content(document, document.root).text == "a b c d e"
