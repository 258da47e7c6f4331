import gzip
from io import BytesIO

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from melva_core.document.page import Page
from melva_core.errors import Problem
from melva_core.sources.local import read_local
from melva_core.sources.sites import Site

HOME = "http://tea.test/"


def archive(*responses, zipped=False):
    out = BytesIO()
    writer = WARCWriter(out, gzip=zipped)
    writer.write_record(writer.create_warcinfo_record("tea.warc", {"software": "test"}))
    for path, body, options in responses:
        headers = {"Content-Type": "text/html"} | options
        http = StatusAndHeaders(headers.pop("status", "200 OK"), list(headers.items()), protocol="HTTP/1.1")
        payload = {"payload": BytesIO(body), "length": len(body), "http_headers": http}
        writer.write_record(writer.create_warc_record(HOME + path, "response", **payload))
    return out.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(*archives):
        paths = [tmp_path / f"{number}.warc" for number in range(len(archives))]
        for path, body in zip(paths, archives, strict=True):
            path.write_bytes(body)
        return list(read_local(Site("key", "tea", tuple(map(str, paths)))))

    return read


def test_the_language_of_a_response_is_kept(read):
    [page] = read(archive(("a", b"<p>Tee", {"Content-Language": "de-CH"})))
    assert page.language == "de-CH"


@pytest.mark.parametrize("packing", ["plain", "each record", "whole"])
def test_html_responses_come_with_their_style_sheets(read, packing):
    html = b'<link rel="stylesheet" href="/s.css"><p>Sencha</p>'
    body = archive(
        ("a", html, {"Content-Type": "text/html; charset=koi8-r"}),
        ("gone", b"<p>Not found</p>", {"status": "404 Not Found"}),
        ("logo", b"\x89PNG", {"Content-Type": "image/png"}),
        ("s.css", b"p { color: red }", {"Content-Type": "text/css"}),
        zipped=packing == "each record",
    )
    sheets = ((HOME + "s.css", b"p { color: red }"),)
    expected = Page("tea", HOME + "a", html, "text/html; charset=koi8-r", sheets)
    assert read(gzip.compress(body) if packing == "whole" else body) == [expected]


def test_transfer_and_content_encodings_are_undone(read):
    packed = gzip.compress(b"<p>Sencha</p>")
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
    (page,) = read(archive(("a", chunked, {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"})))
    assert page.body == b"<p>Sencha</p>"


def test_one_unreadable_page_leaves_the_others(read):
    problem, page = read(archive(("a", b"??", {"Content-Encoding": "zstd"}), ("b", b"<p>B</p>", {})))
    assert (problem.url, page.url) == (HOME + "a", HOME + "b")
    assert "damaged" in problem.message


def test_a_page_captured_twice_comes_once(read):
    first = archive(("a", b"<p>Old</p>", {}), ("a", b"<p>New</p>", {}))
    page, notice = read(first, archive(("a", b"<p>Other</p>", {})))
    assert page.body == b"<p>New</p>"
    assert "another capture" in notice.message


@pytest.mark.parametrize("zipped", [False, True])
def test_an_archive_cut_anywhere_gives_its_whole_pages_and_says_so(read, zipped):
    first = ("a", b"<p>Sencha</p>", {})
    body = archive(first, ("b", b"<p>Gyokuro</p>", {}), zipped=zipped)
    start = len(archive(first, zipped=zipped))
    for length in range(start + 20, len(body) - 20):  # The margins allow for random record ids.
        page, problem = read(body[:length])
        assert page.body == b"<p>Sencha</p>"
        assert isinstance(problem, Problem)
        assert problem.failure


def test_an_archive_with_no_page_says_so(read):
    assert [problem.message for problem in read(archive())] == ["the archive holds no HTML page"]
