"""`--follow` for `melva read`, and among saved files."""

import json
import re

import pytest
import turbohtml

from tests.refresh.origin import answer
from tests.refresh.shop import listing, mugs, page
from tests.refresh.test_following import as_table
from tests.refresh.test_parsing import counter

STOCK = mugs(41)


def read(project, *arguments, expect=0):
    done = project.melva("read", "--format", "jsonl", "--rate", "1000", *arguments)
    assert done.returncode == expect, done.stderr
    return [json.loads(line)["source"] for line in done.stdout.splitlines()], done.stderr


def save(project, stock):
    """As `shop/page1.html` and so on, with each mug below `shop/mug/`."""
    (project.folder / "shop" / "mug").mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(listing(stock).values(), 1):
        text = re.sub(
            r'href="/(mug/[\w-]+)"', r'href="\1.html"', re.sub(r"/mugs\?page=(\d+)", r"page\1.html", text)
        )
        (project.folder / "shop" / f"page{number}.html").write_text(text)
    for mug in stock:
        (project.folder / f"shop{mug.path}.html").write_text(page(f"<p>{mug.price}</p>", mug.name))


def test_pages_print_in_the_order_of_their_chains_and_are_parsed_once(project, origin, monkeypatch):
    monkeypatch.setattr(turbohtml, "parse", turbohtml.parse)
    parses = counter()
    parses()
    pages = as_table(STOCK[:12], title="PetrelA") | as_table(STOCK[12:20], path="/cups", title="PetrelB")
    site = origin(pages)
    sources, said = read(project, f"{site.url}/mugs", f"{site.url}/cups", "--follow", "pages")
    assert (sources, said) == ([site.url + path for path in pages], "")
    assert parses() == {"PetrelA": 3, "PetrelB": 2}


def test_a_listing_that_goes_on_is_named_once_with_the_option(project, origin):
    site = origin(listing(STOCK[:12]))
    urls = [site.url + path for path in site.pages]
    assert read(project, *urls[:2])[1].count("--follow pages") == 1
    assert read(project, *urls)[1] == ""
    sources, said = read(project, urls[0], "--follow", "pages", "--max-pages", "2")
    assert (sources, said.count("--max-pages 2")) == (urls[:2], 1)


def test_following_obeys_robots_and_fails_where_a_page_does(project, origin):
    site = origin(listing(STOCK[:16]) | {"/robots.txt": "User-agent: *\nDisallow: /mugs?page=3"})
    site.pages["/mugs?page=4"] = answer(403)
    sources, said = read(project, f"{site.url}/mugs", "--follow", "pages")
    assert (len(sources), "cut short" in said) == (2, True)
    assert len(read(project, f"{site.url}/mugs", "--follow", "pages", "--ignore-robots", expect=1)[0]) == 3


def test_saved_files_are_followed_to_the_last_lone_card(project):
    save(project, STOCK)
    pages = [f"shop/page{number}.html" for number in range(1, 12)]
    assert read(project, pages[0], "--follow", "pages") == (pages, "")
    assert read(project, pages[0], "--follow", "items")[0] == pages + [
        f"shop{mug.path}.html" for mug in STOCK
    ]
    assert read(project, "shop", "--follow", "pages")[0][:11] == pages
    assert "--follow" not in read(project, "shop")[1]


@pytest.mark.parametrize("link", ["../page2.html", "linked2.html", "{url}/mugs?page=2"])
def test_a_file_leads_neither_out_of_its_folder_nor_onto_the_network(project, origin, link):
    site = origin(listing(STOCK))
    save(project, STOCK[:8])
    first, outside = project.folder / "shop" / "page1.html", project.folder / "page2.html"
    (first.parent / "page2.html").rename(outside)
    (first.parent / "linked2.html").symlink_to(outside)
    first.write_text(first.read_text().replace('page2.html">Next', f'{link.format(url=site.url)}">Next page'))
    sources, said = read(project, "shop/page1.html", "--follow", "pages")
    assert (sources, site.log, "not among the saved pages" in said) == (["shop/page1.html"], [], True)


@pytest.mark.slow
def test_a_run_follows_saved_files_and_retires_those_that_are_left_behind(project):
    for count, pages in ((12, 3), (12, 3), (8, 2)):
        (project.folder / "shop" / "page3.html").unlink(missing_ok=True)
        save(project, STOCK[:count])
        done = project.melva("run", "shop/page1.html", "--follow", "items", "--engine", "inline")
        assert done.returncode == 0, done.stderr
        assert project.value("select count(*) from data.mugs") == count
        assert project.value("select count(*) from pages") == pages + count
