from melva_core.document.links import canonical_link
from melva_core.document.page import Page


def load(html):
    return Page("site", "https://a.test/", html.encode()).document


def test_the_canonical_link_is_the_first_that_names_an_address():
    document = load("<link rel=canonical href><link rel=next href=n><link rel=Canonical href=c>")
    assert canonical_link(document).url == "https://a.test/c"
    assert canonical_link(load("<a rel=canonical href=c>")) is None


def test_it_is_resolved_against_the_base():
    assert canonical_link(load("<base href=/x/><link rel=canonical href=a#1>")).url == "https://a.test/x/a#1"
