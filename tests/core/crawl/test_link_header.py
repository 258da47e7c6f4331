import pytest

from melva_core.crawl.request import Request
from melva_core.document.content_hash import content_hash
from melva_core.sources.link_header import next_link

URL = "https://tea.test/teas/all?page=1"


@pytest.mark.parametrize(
    ("headers", "found"),
    [
        (['<?page=2>; rel="next"'], "all?page=2"),
        (["<a.css>;rel=preload;as=style,<2,3;x>;REL = Next"], "2,3;x"),
        (['<1>; rel="prev"', '<https://tea.test/teas/9>; rel="last  next"'], "9"),
        (['<1>; title="a, <b>; rel=next \\" c"; rel=prev, <2#top>; title="d;e"; rel=next'], "2"),
        (['<2>; rel=next; anchor=""'], "2"),
        (['<2>; rel=next; anchor="/other"', "<3>; rel=prev; rel=next", "<4>; rev=next"], None),
        (["<2>; rel=next-archive", "<file:///2>; rel=next", "<>; rel=next", "2; rel=next", ""], None),
    ],
)
def test_the_header_is_read_by_rfc_8288(headers, found):
    assert next_link(headers, URL) == (found and f"https://tea.test/teas/{found}")


@pytest.mark.parametrize("status", [200, 304])
def test_a_page_has_changed_when_only_its_next_page_has(serve, crawler, status):
    def answer(status, target):
        return status, {"ETag": '"1"', "Link": target and f"<{target}>; rel=next"}, "<p>Tea" * (status == 200)

    site = serve({"/": answer(200, "/2")})
    fetch = crawler(site.url, robots=False).fetch
    first = next(fetch([Request(f"{site.url}/")]))
    assert first.page.next_link == f"{site.url}/2"
    again = Request(first.url, first.etag, None, first.url, None, first.fingerprint, content_hash(first.page))
    site.pages["/"] = [answer(status, "/2"), answer(304, None), answer(status, "/3"), answer(200, "/3")]
    same, silent, other = (next(fetch([again])) for _ in range(3))
    assert (same.kind, silent.kind, other.page.next_link) == ("unchanged", "unchanged", f"{site.url}/3")
