import gzip
import sys
import zipfile
from io import BytesIO
from types import SimpleNamespace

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


def record(path, message, day=1, kind="response", **fields):
    """One record, byte for byte. `fields` are further WARC headers."""
    fields = {"Type": kind, "Target_URI": HOME + path, "Date": f"2031-05-{day:02}T08:00:00Z"} | fields
    head = "".join(f"WARC-{name.replace('_', '-')}: {value}\r\n" for name, value in fields.items())
    return f"WARC/1.1\r\n{head}Content-Length: {len(message)}\r\n\r\n".encode() + message + b"\r\n\r\n"


def response(body, *headers, status="200 OK", kind="text/html"):
    lines = [f"HTTP/1.1 {status}", *([f"Content-Type: {kind}"] if kind else []), *headers]
    return "\r\n".join([*lines, "", ""]).encode() + body


def zip_of(**members):
    out = BytesIO()
    with zipfile.ZipFile(out, "w") as package:
        package.writestr("datapackage.json", "{}")
        for name, body in members.items():
            package.writestr(f"archive/{name}.warc.gz", gzip.compress(body))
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
    [page] = read(gzip.compress(body) if packing == "whole" else body)
    assert page.changed(served_at=None) == expected


def test_transfer_and_content_encodings_are_undone(read):
    packed = gzip.compress(b"<p>Sencha</p>")
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
    (page,) = read(archive(("a", chunked, {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"})))
    assert page.body == b"<p>Sencha</p>"


def test_one_unreadable_page_leaves_the_others(read):
    problem, page = read(archive(("a", b"??", {"Content-Encoding": "zstd"}), ("b", b"<p>B</p>", {})))
    assert (problem.url, page.url) == (HOME + "a", HOME + "b")
    assert "damaged" in problem.message


def test_the_newest_capture_wins_wherever_it_stands(read):
    old, new = (record("a", response(b"<p>%d" % day), day) for day in (1, 2))
    for archives in ([old + new], [new + old], [old, new], [new, old]):
        assert [page.body for page in read(*archives)] == [b"<p>2"]


def test_of_two_captures_in_one_second_the_last_wins(read):
    assert [page.body for page in read(*(record("a", response(text)) for text in (b"A", b"B")))] == [b"B"]


def test_a_style_sheet_may_be_in_another_archive(read):
    sheets = (record("s.css", response(b"/*%d*/" % day, kind="text/css"), day) for day in (2, 1))
    page, note = read(record("a", response(b'<link rel="stylesheet" href="s.css">')), b"".join(sheets))
    assert page.stylesheets == ((HOME + "s.css", b"/*2*/"),)
    assert (note.message, note.failure) == ("the archive holds no HTML page", False)


def test_a_page_that_later_failed_is_read_with_a_note(read):
    page, note = read(record("a", response(b"<p>A")) + record("a", response(b"", status="404 Not Found"), 9))
    assert (page.body, note.failure) == (b"<p>A", False)
    assert note.message == "read as captured on 2031-05-01; on 2031-05-09 it answered 404"


@pytest.mark.parametrize(
    "reference",
    [
        {"Payload_Digest": "sha1:AAAA"},
        {"Refers_To": "<urn:first>"},
        {"Refers_To_Target_URI": HOME + "a", "Refers_To_Date": "2031-05-01T08:00:00Z"},
    ],
)
@pytest.mark.parametrize("message", [response(b""), b""], ids=["with headers", "bare"])
def test_a_revisit_stands_for_the_content_that_it_names(read, reference, message):
    first = record("a", response(b"<p>Spring"), Payload_Digest="sha1:AAAA", Record_ID="<urn:first>")
    second = record("a", response(b"<p>Sale"), 2)
    revisits = b"".join(record(path, message, 3, "revisit", **reference) for path in "ab")
    pages = read(revisits, first + second)
    assert [(page.url, page.body) for page in pages] == [(HOME + path, b"<p>Spring") for path in "ab"]

    [problem] = [each for each in read(second + revisits) if each.url == HOME + "a"]
    assert problem.failure
    assert "revisit" in problem.message


def test_a_revisit_that_was_not_modified_stands_for_the_capture_before_it(read):
    unchanged = record("a", response(b"", status="304 Not Modified", kind=None), 3, "revisit")
    assert [page.body for page in read(record("a", response(b"<p>A")) + unchanged)] == [b"<p>A"]


CHUNKED = "Transfer-Encoding: chunked"


@pytest.mark.parametrize(
    ("partial", "cause"),
    [
        (record("a", response(b"<p>12", "Content-Length: 7"), 2), "5 of 7 bytes"),
        (record("a", response(b"7\r\n<p>12", CHUNKED), 2), "chunks break off"),
        (record("a", response(b"5\r\n<p>12\r\n", CHUNKED), 2), "chunks break off"),
        (record("a", response(b"4\r\n<p>12\r\n0\r\n\r\n", CHUNKED), 2), "chunks break off"),
        (record("a", response(b"<p>12"), 2, Truncated="length"), "(length)"),
        (record("a", response(b"<p>12"), 2, Segment_Number=1), "segments"),
    ],
    ids=["short", "cut chunk", "no last chunk", "wrong size", "truncated", "segment"],
)
def test_a_part_of_a_page_is_refused_and_no_older_capture_stands_in(read, partial, cause):
    problem, page = read(record("a", response(b"<p>Old")) + partial + record("b", response(b"<p>B")))
    assert (problem.url, problem.failure, page.body) == (HOME + "a", True, b"<p>B")
    assert cause in problem.message


@pytest.mark.parametrize(
    "message",
    [
        response(b"<html>Tea", kind=None),
        response(gzip.compress(b"<html>Tea"), "Content-Encoding: gzip", kind=None),
        response(b"", "Link: </s.css>", status="103 Early Hints", kind=None) + response(b"<html>Tea"),
        response(b"6;x=1\r\n<html>\r\n3\r\nTea\r\n0\r\nExpires: 0\r\n\r\n", CHUNKED),
        response(b"<html>Tea", CHUNKED),
    ],
    ids=["no type", "no type, gzip", "early hints", "trailer", "chunks undone"],
)
def test_an_unusual_response_is_read(read, message):
    untyped_image = record("logo", response(b"\x89PNG", kind=None))
    assert [page.body for page in read(record("a", message) + untyped_image)] == [b"<html>Tea"]


def test_a_wacz_file_is_read_in_a_folder_and_from_a_pipe(tmp_path, monkeypatch):
    body = zip_of(one=record("a", response(b"<p>New"), 2), two=record("a", response(b"<p>Old")))
    (tmp_path / "crawl.wacz").write_bytes(body)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=BytesIO(body)))
    for source in (str(tmp_path), "-"):
        assert [page.body for page in read_local(Site("key", "tea", (source,)))] == [b"<p>New"]


def test_a_bad_zip_file_is_named(read):
    empty, cut = read(zip_of(), zip_of(one=record("a", response(b"<p>A")))[:-30])
    assert "holds no WARC file" in empty.message
    assert "cannot be read" in cut.message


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


def test_a_page_has_the_next_link_of_its_newest_capture(read):
    first = response(b"<p>Tea", "Link: </s.css>; rel=preload", 'link: <?page=2>; rel="next"')
    revisit = record("b", response(b"", "Link: <b/3>; rel=next"), day=2, kind="revisit")
    pages = read(record("a", first) + record("b", first) + revisit + record("c", response(b"<p>Mate")))
    assert [page.next_link for page in pages] == [f"{HOME}a?page=2", f"{HOME}b/3", None]
