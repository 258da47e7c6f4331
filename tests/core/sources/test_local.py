import gzip
import os
from pathlib import Path

import pytest

from melva_core import limits
from melva_core.sources.local import read_local
from melva_core.sources.sites import Site

HTML = b"<!DOCTYPE html><p>Sencha</p>"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, body=HTML):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(body)


def read(*paths, **options):
    return list(read_local(Site("key", "shop", paths), **options))


def test_a_folder_gives_its_pages_sorted_and_once():
    for name in ("b.HTM", "a.html", "deep/c.html", "item.php?id=7", ".cache/d.html", "._a.html"):
        write(f"shop/{name}")
    write("shop/notes.txt", b"Buy more <table> salt")
    Path("shop/deep/up").symlink_to("..")
    os.mkfifo("shop/pipe.html")
    urls = [page.url for page in read("./shop", "shop/a.html")]
    assert urls == ["./shop/a.html", "./shop/b.HTM", "./shop/item.php?id=7", "./shop/deep/c.html"]


def test_absolute_paths_do_not_depend_on_the_spelling():
    write("shop/a.html")
    Path("link").symlink_to("shop")
    urls = {read(path, absolute=True)[0].url for path in ("shop", "link/a.html", "shop/../shop/a.html")}
    assert urls == {str(Path("shop/a.html").resolve())}


def test_gzip_is_known_by_its_content():
    write("packed.html", gzip.compress(HTML))
    write("plain.html.gz")
    assert [page.body for page in read("packed.html", "plain.html.gz")] == [HTML, HTML]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (gzip.compress(HTML)[:-9], "cut short"),
        (b"\x1f\x8bnot gzip at all", "damaged"),
        (gzip.compress(bytes(2**21)), "larger than the limit of 1 MiB"),
    ],
    ids=["missing", "empty", "cut", "damaged", "large"],
)
def test_a_bad_file_is_named_and_the_rest_delivered(body, cause, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGE_BYTES", 2**20)
    if body is not None:
        write("bad.html", body)
    write("good.html")
    problem, page = read("bad.html", "good.html")
    assert (problem.url, problem.failure, page.body) == ("bad.html", True, HTML)
    assert cause in problem.message


def test_an_empty_folder_says_so():
    write("shop/logo.png", b"\x89PNG")
    assert [(p.url, p.message) for p in read("shop")] == [
        ("shop", "the folder holds no HTML, WARC, JSON, CSV or Excel file")
    ]


def test_pages_are_read_only_when_asked_for():
    write("a.html")
    pages = read_local(Site("key", "shop", ("a.html", "b.html")))
    next(pages)
    write("b.html", b"<p>Late</p>")
    assert next(pages).body == b"<p>Late</p>"


def test_only_style_sheets_are_attached(monkeypatch):
    monkeypatch.setattr(limits, "MAX_STYLESHEET_BYTES", 100)
    links = ("css/main.css", "missing.css", "private.txt", "pipe.css", "huge.css")
    write("shop/a.html", "".join(f'<link rel="stylesheet" href="{link}">' for link in links).encode())
    write("shop/css/main.css", b'@import "more.css";')
    write("shop/css/more.css", b'@import "main.css"; td { color: red }')
    write("shop/private.txt", b"not for the database")
    write("shop/huge.css", b" " * 101)
    os.mkfifo("shop/pipe.css")
    (page,) = read("shop/a.html")
    assert [Path(path).name for path, _ in page.stylesheets] == ["main.css", "more.css"]
