from dataclasses import replace

from melva_core.document.links import link_urls, stylesheet_urls
from melva_core.document.page import Page


def test_sheets_are_asked_for_until_all_are_there():
    html = b"""<LINK REL=StyleSheet href="css/a.css?v=2"><link rel=stylesheet media=print href=print.css>
    <link rel="alternate stylesheet" href=alt.css><style>@import url(https://a.test/f?w=1;2);</style>"""
    page = Page("site", "/site/page.html", html)
    assert stylesheet_urls(page) == ["/site/css/a.css", "https://a.test/f?w=1;2"]
    page = replace(
        page, stylesheets=(("/site/css/a.css", b"@import 'b.css';"), ("https://a.test/f?w=1;2", b""))
    )
    assert stylesheet_urls(page) == ["/site/css/b.css"]
    page = replace(page, stylesheets=(*page.stylesheets, ("/site/css/b.css", b"@import 'a.css';")))
    assert stylesheet_urls(page) == []


def test_a_web_page_cannot_name_a_local_sheet():
    html = (
        b"<base href=file:///site/><link rel=stylesheet href=file:///site/a.css><link rel=stylesheet href=/b>"
    )
    assert stylesheet_urls(Page("site", "https://a.test/", html)) == ["https://a.test/b"]


def test_links_are_absolute_distinct_and_without_fragments():
    html = (
        b"<base href=/x/><a href=a#1><b>a</b></a><a href=a#2></a><a href=mailto:a@a.test></a><area href=/b>"
    )
    assert link_urls(Page("site", "https://a.test/", html)) == ["https://a.test/x/a", "https://a.test/b"]
