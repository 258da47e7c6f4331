"""How often a page is parsed, counted at the parser."""

import re
from collections import Counter

import pytest
import turbohtml

from tests.refresh.origin import answer
from tests.refresh.pages import fleet

NAMES = [f"Petrel{letter}" for letter in "ABCDEFGH"]


def counter():
    """A nested function travels by value, so that a worker can run it without importing the tests."""

    def count_parses():
        """Starts to count in this process, and returns the counts by page since the last call."""
        if not hasattr(turbohtml.parse, "counts"):
            counts, parse = Counter(), turbohtml.parse

            def counting(text, **options):
                counts.update(re.findall(r"<title>(Petrel\w)", text))
                return parse(text, **options)

            counting.counts, turbohtml.parse = counts, counting
        found = Counter(turbohtml.parse.counts)
        turbohtml.parse.counts.clear()
        return found

    return count_parses


def site_of(price):
    pages = {"/": fleet("home", links=[f"/{name}" for name in NAMES]), "/site.css": ".old { display: none }"}
    for number, name in enumerate(NAMES):
        head = f'<title>{name}</title><link rel="stylesheet" href="/site.css">'
        head += f'<link rel=canonical href="/{name}">'
        facts = f"<dl><dt>Fare</dt><dd>£{price + number}.50</dd><dt>Keel</dt><dd>19{70 + number}</dd></dl>"
        pages[f"/{name}"] = head + fleet(name, f'{facts}<a href="/">Home</a>')
    return pages


@pytest.fixture(params=["inline", pytest.param("prefect", marks=pytest.mark.slow)])
def engine(request, new_project, monkeypatch):
    """A project, and a function that gives the counts."""
    monkeypatch.setattr(turbohtml, "parse", turbohtml.parse)
    count_parses = counter()
    count_parses()
    if request.param == "inline":
        yield new_project(), count_parses
        return
    from distributed import Client

    scheduler = request.getfixturevalue("scheduler_address")
    with Client(scheduler, set_as_default=False) as client:
        client.run(count_parses)
        yield new_project(scheduler), lambda: sum(client.run(count_parses).values(), count_parses())


def test_a_refresh_parses_each_page_once_for_styles_links_tables_and_triples(engine, origin):
    project, parses = engine
    site = origin(site_of(10))
    seeds = f"page,relation,value\n{site.url}/PetrelA,fare,£10.50\n{site.url}/PetrelB,fare,£11.50\n"
    (project.folder / "seeds.csv").write_text(seeds)
    project.configure(isles={"start": site.url, "seeds": "seeds.csv", "learning": {"network": False}})

    project.run()
    first = parses()
    assert {first[name] for name in NAMES[2:]} == {2}  # All are sampled for learning.
    assert {first[name] for name in NAMES[:2]} <= {3, 4}  # The seeds may be those of a list.

    site.pages = site_of(30)
    project.run()
    assert parses() == dict.fromkeys(NAMES, 1)
    assert project.value("select min(object) from triples") == "£30.50"

    project.run()
    assert parses() == {}


def test_a_page_that_comes_whole_again_is_parsed_only_if_it_or_a_sheet_has_changed(
    project, origin, monkeypatch
):
    monkeypatch.setattr(turbohtml, "parse", turbohtml.parse)
    parses = counter()
    parses()
    head = '<link rel=stylesheet href="/a.css"><link rel=stylesheet href="/late.css">'
    hidden = f'<div class="old">{fleet("old")}</div>'
    pages = {name: f"<title>{name}</title>{head}{fleet(name, hidden)}".encode() for name in NAMES[:2]}
    site = origin({f"/{name}": answer(200, page) for name, page in pages.items()})
    site.pages |= {"/": fleet("home", links=list(site.pages)), "/a.css": "@import 'b.css';", "/b.css": "a {}"}
    project.configure(isles=site)

    def refresh(**changes):
        site.pages |= {f"/{path.replace('_', '.')}": page for path, page in changes.items()}
        if project.run(expect=None).returncode:  # A sheet has hidden rows.
            project.run("--accept-loss")
        return set(parses()), project.value("select count(*) from records")

    assert refresh() == (set(pages), 15)
    assert refresh() == (set(), 15)
    assert project.last_run("fetched", "unchanged_pages") == (2, 3)
    assert refresh(PetrelA=answer(200, pages["PetrelA"].replace(b"Wick", b"Uig"))) == ({"PetrelA"}, 15)
    assert refresh(b_css=".old { display: none }") == (set(pages), 9)
    assert refresh(late_css=".old { display: block }") == (set(pages), 15)
