"""A site changes its whole design between two runs."""

import random

import pytest

from tests.refresh.project import OF_LAST_COMMAND, path_of

WORDS = ("Salt", "Tide", "Amber", "Winter", "Glass", "Hollow", "Iron", "Lantern")
THINGS = ("Road", "Harbour", "Orchard", "Letters", "Crossing")
NAMES = ("Marsh", "Fen", "Reed", "Okafor", "Lindqvist", "Duarte", "Haddad", "Novak", "Tanaka")
RELATIONS = ("title", "author", "price", "publisher")


def book(number):
    chance = random.Random(number)
    return {
        "title": f"The {WORDS[number % 8]} {THINGS[number // 8]}",
        "author": f"{chance.choice(['Ada', 'Ben', 'Cleo', 'Dev', 'Esme'])} {chance.choice(NAMES)}",
        "price": f"£{chance.randint(5, 40)}.{chance.randint(10, 99)}",
        "publisher": f"{chance.choice(['Heron', 'Quay', 'Northlight', 'Pebble'])} Press",
        "other": f"The {WORDS[(number + 3) % 8]} {THINGS[(number + 1) % 4]}",
    }


OLD = """<!doctype html><title>Quayside Books</title><div id="top"><a href="/">Quayside Books</a></div>
<div class="book"><h1 class="title">{title}</h1><dl class="facts"><dt>Author</dt><dd class="by">{author}</dd>
<dt>Price</dt><dd class="price">{price}</dd><dt>Publisher</dt><dd class="house">{publisher}</dd></dl></div>
<div class="also"><h3>Readers also liked</h3><p>{other}</p></div>"""
NEW = """<!doctype html><title>Quayside</title><nav class="x1"><ul><li>New</li><li>Offers</li></ul></nav>
<main><aside class="x2"><h4>You may like</h4><em>{other}</em></aside><article><header><section class="x3">
<h2>{title}</h2></section></header><ul class="x4"><li><b>Published by</b> <span class="x5">{publisher}</span>
</li><li><b>Written by</b> <span class="x6">{author}</span></li></ul><footer><section><small>Our price</small>
<strong class="x7">{price}</strong></section></footer></article></main>"""
HOPELESS = """<!doctype html><title>Quayside</title><center><h5>Our catalogue has moved to our app</h5>
<blockquote>Thank you for twenty years of reading. Ask at the counter for help.</blockquote></center>"""


def shop(design, books):
    index = "<!doctype html><title>Catalogue</title>" + "".join(
        f'<a href="{path}">See</a> ' for path in books
    )
    return {"/": index} | {path: design.format(**facts) for path, facts in books.items()}


def write_seeds(project, site, books, relations):
    lines = [
        f"{site.url}{path},{name},{books[path][name]}"
        for path in ("/books/0", "/books/9")
        for name in relations
    ]
    (project.folder / "seeds.csv").write_text("\n".join(["page,relation,value", *lines]))


def triples(project):
    return {(path_of(url), *rest) for url, *rest in project.rows("select url, relation, object from triples")}


def truth(books, relations=RELATIONS):
    return {(path, name, facts[name]) for path, facts in books.items() for name in relations}


def share_right(found, expected):
    """Both a wrong triple and a missing one count against it."""
    return len(found & expected) / max(len(found), len(expected))


@pytest.mark.slow
def test_patterns_are_relearnt_after_a_redesign_or_the_data_is_kept_and_marked_stale(project, origin):
    books = {f"/books/{number}": book(number) for number in range(30)}
    site = origin(shop(OLD, books))
    project.configure(shop={"start": site.url, "seeds": "seeds.csv", "topic": "books"})
    write_seeds(project, site, books, RELATIONS[:3])
    project.run()
    assert triples(project) == truth(books, RELATIONS[:3])

    write_seeds(project, site, books, RELATIONS)  # New seeds need no new download.
    site.take_log()
    project.run()
    assert triples(project) == truth(books)
    assert {request.status for request in site.log if request.path in books} == {304}
    assert (
        project.rows(f"select relation, kind from changes where {OF_LAST_COMMAND}")
        == [("publisher", "added")] * 30
    )

    # With new prices and new books, so that keeping the old triples cannot pass for relearning.
    repriced = [f"/books/{number}" for number in range(0, 30, 5)]
    old_prices = {(path, "price", books[path]["price"]) for path in repriced}
    books |= {path: books[path] | {"price": f"£4{index}.05"} for index, path in enumerate(repriced)}
    books |= {f"/books/{number}": book(number) for number in range(30, 36)}
    site.pages = shop(NEW, books)
    project.run()
    relearnt = triples(project)
    assert share_right(relearnt, truth(books)) >= 0.95
    assert project.rows("select site, stale from sites") == [("shop", None)]
    changed = [(path, kind) for path, kind, _, _ in project.last_changes() if kind != "added"]
    assert sorted(changed) == sorted((path, "changed") for path in repriced)
    past = project.rows("select url, relation, object from triples_history where valid_to is not null")
    assert old_prices <= {(path_of(url), *rest) for url, *rest in past}

    site.pages = shop(HOPELESS, books)
    for _ in range(2):  # The second run gets only 304s, and the site is no less stale.
        done = project.run(expect=1)
        assert (triples(project), project.last_changes()) == (relearnt, [])
        assert project.value("select stale from sites")
        assert "stale" in done.stderr.lower()
    assert "stale" in project.melva("status").stdout.lower()

    site.pages = shop(NEW, books)
    project.run()
    assert (triples(project), project.value("select stale from sites")) == (relearnt, None)
