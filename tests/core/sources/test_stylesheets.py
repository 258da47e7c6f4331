from dataclasses import replace

from melva_core.document.page import Page
from melva_core.sources.stylesheets import missing_stylesheets


def test_sheets_are_missing_until_all_are_there():
    html = b"""<LINK REL=StyleSheet href="css/a.css?v=2"><link rel=stylesheet media=print href=print.css>
    <link rel="alternate stylesheet" href=alt.css><style>@import url(https://a.test/f?w=1;2);</style>"""
    page = Page("site", "/site/page.html", html)
    assert missing_stylesheets(page) == ["/site/css/a.css", "https://a.test/f?w=1;2"]
    page = replace(
        page, stylesheets=(("/site/css/a.css", b"@import 'b.css';"), ("https://a.test/f?w=1;2", b""))
    )
    assert missing_stylesheets(page) == ["/site/css/b.css"]
    page = replace(page, stylesheets=(*page.stylesheets, ("/site/css/b.css", b"@import 'a.css';")))
    assert missing_stylesheets(page) == []


def test_a_web_page_cannot_name_a_local_sheet():
    html = (
        b"<base href=file:///site/><link rel=stylesheet href=file:///site/a.css><link rel=stylesheet href=/b>"
    )
    assert missing_stylesheets(Page("site", "https://a.test/", html)) == ["https://a.test/b"]
