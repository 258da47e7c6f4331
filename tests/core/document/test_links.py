from melva_core.document.links import canonical_link, page_links
from melva_core.document.page import Page


def load(html):
    return Page("site", "https://a.test/", html.encode()).document


def test_links_have_an_absolute_url_relations_and_visible_text():
    document = load(
        "<base href=/x/><a name=top></a><a href=a#1 rel='NEXT nofollow'><b>More</b> <i hidden>x</i></a>"
        "<a href=mailto:a@a.test><img alt=Mail></a><area href=/b>"
    )
    assert [(link.url, link.rel, link.text) for link in page_links(document)] == [
        ("https://a.test/x/a#1", {"next", "nofollow"}, "More"),
        ("mailto:a@a.test", set(), "Mail"),
        ("https://a.test/b", set(), ""),
    ]


def test_the_canonical_link_is_the_first_that_names_an_address():
    document = load("<link rel=canonical href><link rel=next href=n><link rel=Canonical href=c>")
    assert canonical_link(document).url == "https://a.test/c"
    assert canonical_link(load("<a rel=canonical href=c>")) is None
