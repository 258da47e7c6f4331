"""A page is parsed once, wherever it comes from."""

import pytest
import turbohtml

from melva_core.crawl.links import followed_links
from melva_core.crawl.request import Request
from melva_core.errors import PageError
from melva_core.settings import Settings
from melva_core.sources.local import read_local
from melva_core.sources.sites import Site
from tests.reading import render_pages

PAGE = "<!doctype html><link rel=stylesheet href=a.css><link rel=canonical href=tea><a href=next>More</a>"
SHEETS = {"a.css": "@import 'b.css';", "b.css": "a { font-weight: bold }"}


@pytest.fixture
def parsed(monkeypatch):
    """The texts that were parsed."""
    texts, parse = [], turbohtml.parse

    def counting(text, **options):
        texts.append(text)
        return parse(text, **options)

    monkeypatch.setattr(turbohtml, "parse", counting)
    return texts


def read_everything(page):
    [(page, problems)] = render_pages([page], Settings())
    followed_links(page)
    (link,) = page.document.root.iter("a")
    assert (page.document.style(link).bold, problems) == (True, [])
    assert page.document.canonical_url().endswith("/tea")


def saved(folder, html):
    for name, text in (SHEETS | {"tea.html": html}).items():
        (folder / name).write_text(text)
    (page,) = read_local(Site("tea", "tea", (str(folder / "tea.html"),)))
    return page


@pytest.mark.parametrize("paragraphs", [0, 30_000])
def test_a_file(tmp_path, parsed, paragraphs):
    read_everything(saved(tmp_path, PAGE + f"<p>{'Tea ' * 25}</p>" * paragraphs))
    assert len(parsed) == 1


def test_an_archive(tmp_path, parsed):
    record = (
        "WARC/1.0\r\nWARC-Type: resource\r\nWARC-Target-URI: https://tea.test/{}\r\n"
        "Content-Type: text/{}\r\nContent-Length: {}\r\n\r\n{}\r\n\r\n"
    )
    files = [("tea", "html", PAGE), *((name, "css", text) for name, text in SHEETS.items())]
    path = tmp_path / "tea.warc"
    path.write_bytes(
        "".join(record.format(name, kind, len(text), text) for name, kind, text in files).encode()
    )
    (page,) = read_local(Site("tea", "tea", (str(path),)))
    read_everything(page)
    assert parsed == [PAGE]


def test_fetched_pages_each_when_it_is_taken(serve, crawler, parsed):
    sheets = {f"/{name}": (200, {"Content-Type": "text/css"}, text) for name, text in SHEETS.items()}
    copy = f"{PAGE}<!-- from the menu -->"
    site = serve({"/tea": PAGE, "/tea?menu": copy, **sheets})
    responses = crawler(site.url).fetch([Request(f"{site.url}/tea"), Request(f"{site.url}/tea?menu")])
    read_everything(next(responses).page)
    assert parsed == [PAGE]
    page = next(responses).page
    read_everything(page)
    assert page.url == f"{site.url}/tea"
    assert parsed == [PAGE, copy, PAGE]  # The last is the canonical page, fetched to compare with.


def test_a_page_without_sheets_is_not_parsed_to_be_read(tmp_path, parsed):
    assert saved(tmp_path, "<link rel=icon href=i.png><p>Tea").body
    assert parsed == []


def test_a_refused_page_is_not_parsed_again(tmp_path, parsed):
    page = saved(tmp_path, PAGE + "<div>" * 600)
    with pytest.raises(PageError, match="deep"):
        _ = page.document
    assert len(parsed) == 1


def test_a_huge_deep_page_is_refused_by_its_start(tmp_path, parsed):
    with pytest.raises(PageError, match="deep"):
        _ = saved(tmp_path, "<div>" * 10**6).document
    assert sum(map(len, parsed)) < 10**6
