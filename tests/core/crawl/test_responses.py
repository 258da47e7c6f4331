"""Responses that a browser understands."""

import pytest

from melva_core.crawl.request import Request
from melva_core.document.page import Page

NEW = (200, {"ETag": '"new"'}, "<p>New")


def refresh(content):
    return f'<meta content="{content}" http-equiv="Refresh"><p>Old'


def fetch(crawler, site, path="/", **settings):
    return next(crawler(site.url, **settings).fetch([Request(site.url + path)]))


@pytest.mark.parametrize(
    ("page", "path"),
    [
        (refresh("0; URL=new"), "/new"),
        (refresh("5;url='/hop'"), "/new"),
        ((200, {"Refresh": "1; url=/new"}, "<p>Old"), "/new"),
        (refresh("300; url=/new"), "/"),
        (refresh("5"), "/"),
        (refresh("5; url=/?PHPSESSID=1"), "/"),
        (refresh("5; url=/slide"), "/"),
        (refresh("2; url=/prices.pdf"), "/"),
        (refresh("0; url=mailto:shop@tea.test"), "/"),
        (f"<noscript>{refresh('0; url=/new')}</noscript><!-- {refresh('0; url=/new')} -->", "/"),
    ],
)
def test_a_quick_refresh_to_another_page_is_a_redirect(serve, crawler, page, path):
    site = serve({"/": page, "/new": NEW, "/hop": refresh("0; url=/new"), "/slide": refresh("5; url=/")})
    response = fetch(crawler, site)
    assert (response.page.url, b"New" in response.page.body) == (site.url + path, path == "/new")
    assert response.etag is None  # The 304 of the first address must not stand for the second.


@pytest.mark.parametrize(
    ("header", "markup", "expected"),
    [
        ("noindex, NOFOLLOW", "", True),
        ("none", "", True),
        ("melva: noarchive, nofollow", "", True),
        (["otherbot: noindex", "nofollow"], "", True),
        ("otherbot: noindex, nofollow", "", False),
        ("max-image-preview: none", "", False),
        (None, '<meta content="noindex,nofollow" name="ROBOTS">', True),
        (None, '<meta name="melva" content="none">', True),
        (None, '<meta name="otherbot" content="nofollow">', False),
        (None, '<meta name="robots" content="max-image-preview:none">', False),
    ],
)
def test_a_page_can_forbid_following_its_links(serve, crawler, header, markup, expected):
    site = serve({"/": (200, {"X-Robots-Tag": header}, f"{markup}<p>Tea")})
    assert fetch(crawler, site).nofollow is expected
    assert not fetch(crawler, site, robots=False).nofollow


@pytest.mark.parametrize(
    "types",
    [
        ["text/html", "text/html; charset=koi8-r"],
        ["text/html; charset=koi8-r", "text/html"],
        ["application/pdf; charset=utf-8", "text/html; charset=koi8-r", "*/*"],
    ],
)
def test_several_content_types(serve, crawler, types):
    page = fetch(crawler, serve({"/": (200, {"Content-Type": types}, "<p>Чай".encode("koi8-r"))})).page
    assert (page.content_type, page.html) == ("text/html; charset=koi8-r", "<p>Чай")


@pytest.mark.parametrize(
    ("url", "content_type", "cells"),
    [("-", "application/xhtml+xml", [None, "9"]), ("a.xhtml", None, [None, "9"]), ("-", "text/html", [])],
)
def test_in_xhtml_any_element_can_close_itself(url, content_type, cells):
    body = b'<html><head><title/><script src="a/b.js" /></head><table><tr><td/><td>9<br/></td></tr></table>'
    root = Page("tea", url, body, content_type).document.root
    assert [cell.text for cell in root.iter("td")] == cells
    assert len(root.findall(".//br")) == bool(cells)


def test_a_page_behind_a_standing_redirect_is_asked_for_conditionally(serve, crawler):
    site = serve({"/": (301, {"Location": "/new"}, ""), "/new": (304, {}, "")})
    [response] = crawler(site.url).fetch([Request(f"{site.url}/", '"new"', page_url=f"{site.url}/new")])
    assert (response.kind, site.log[-1].headers["If-None-Match"]) == ("unchanged", '"new"')


def test_two_slashes_in_a_path_are_requested(serve, crawler):
    site = serve({"/a//b": (302, {"Location": "c//d"}, ""), "/a//c//d": NEW})
    assert fetch(crawler, site, "/a//b").page.url == f"{site.url}/a//c//d"
