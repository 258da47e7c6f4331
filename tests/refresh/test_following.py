"""`follow` in a refresh: where a chain ends, and what that does to the stored pages."""

import re
from decimal import Decimal

import pytest

from melva_core.pipeline.updater import SiteUpdater
from tests.refresh.origin import answer, redirect
from tests.refresh.pages import table
from tests.refresh.shop import Mug, card, listing, mugs, page

pytestmark = pytest.mark.slow

STAND_IN = "<title>Wartung</title><center>Gleich wieder da</center>"


def started(project, origin, pages, **settings):
    site = origin(pages)
    configure(project, site, **settings)
    return site, project.run().stderr


def configure(project, site, **settings):
    settings = {"start": f"{site.url}/mugs", "depth": 0, "follow": "pages"} | settings
    project.configure(kiln={name: value for name, value in settings.items() if value is not None})


def titles(project):
    return sorted(title for (title,) in project.rows("select columns('^(title|mug)$') from data.mugs"))


def names(stock):
    return sorted(mug.name for mug in stock)


def changed(project):
    records = ((kind, new or old) for _, kind, old, new in project.last_changes())
    return sorted((kind, record.get("title") or record["Mug"]) for kind, record in records)


def asked(site):
    return [(each.path, each.status) for each in site.take_log() if each.path != "/robots.txt"]


def as_table(stock, **options):
    def row(mug):
        return f'<tr><td>Stoneware<td><a href="{mug.path}">{mug.name}</a><td>{mug.price}'

    head = table(("Clay", '<a href="/mugs?sort=name">Mug</a>', "Price"), ()).removesuffix("</tbody></table>")
    return listing(stock, card=row, frame=head + "{}</tbody></table>", **options)


def with_cursors(pages, edition):
    def renamed(text):
        for number in range(len(pages), 1, -1):
            text = text.replace(f"?page={number}", f"?after={edition}{'xyzuvwrst'[number - 2]}q")
        return text

    return {renamed(path): renamed(text) for path, text in pages.items()}


def endless(pages, beyond):
    """Its last page has a next link too, and each page after it is what `beyond` makes of that one."""
    count, last = len(pages), list(pages)[-1]

    def leading_on(text, number):
        start, _, _ = text.replace("</main>", "<p><a>").partition("<p><a")
        return f'{start}<p><a href="/mugs?page={number + 1}">Next</a></p></main></html>'

    later = {f"/mugs?page={n}": leading_on(beyond(pages), n) for n in range(count + 1, count + 9)}
    return pages | {last: leading_on(pages[last], count)} | later


def details(stock):
    def own(mug):
        facts = (
            f"<table><tr><th>Name<td>{mug.name}<tr><th>Clay<td>Stoneware<tr><th>Price<td>{mug.price}</table>"
        )
        return page(f'{facts}<a rel=next href="/reviews?page=2">Next page</a>', mug.name)

    return {mug.path: own(mug) for mug in stock}


@pytest.mark.parametrize("engine", ["inline", pytest.param("prefect", marks=pytest.mark.slow)])
def test_a_shop_of_ten_pages_gains_a_product_and_changes_three_prices(engine, new_project, origin, request):
    project = new_project(request.getfixturevalue("scheduler_address") if engine == "prefect" else None)
    stock = mugs(39)
    site, said = started(project, origin, listing(stock))
    assert (titles(project), len(asked(site))) == (names(stock), 10)
    assert "note" not in said

    dearer = [stock[n] for n in (3, 17, 38)]
    expected = sorted((mug.name, Decimal(mug.pence) / 100, Decimal(mug.pence + 50) / 100) for mug in dearer)
    for mug in dearer:
        mug.pence += 50
    stock.insert(0, Mug("Raku bowl", 2400))
    site.pages = listing(stock)
    project.run()
    assert changed(project) == [("added", "Raku bowl"), *sorted(("changed", mug.name) for mug in dearer)]
    assert expected == project.rows(
        """select new.title, old.price, new.price from history.mugs old
           join history.mugs new on old.link = new.link and old.valid_to = new.valid_from order by all"""
    )
    assert len(asked(site)) == 10


def test_pages_that_answer_304_still_lead_on_to_pages_and_items(project, origin):
    stock = mugs(9)
    site, _ = started(project, origin, listing(stock) | details(stock), follow="items")
    assert sorted(asked(site)) == sorted((path, 200) for path in site.pages)

    site.pages[stock[8].path] = site.pages[stock[8].path].replace("Stoneware", "Porcelain")
    project.run()
    assert sorted(asked(site)) == sorted((path, 200 if path == stock[8].path else 304) for path in site.pages)

    left = stock.pop(2)
    site.pages |= listing(stock)
    project.run()
    assert project.paths("pages") == {"/mugs", *(mug.path for mug in stock)}
    assert left.path not in dict(asked(site))


BEYOND = {
    "last page": lambda pages: list(pages.values())[-1],
    "first page": lambda pages: pages["/mugs"],
    "empty list": lambda _: page("<p>Nothing here.</p>"),
}


@pytest.mark.parametrize("beyond", BEYOND)
def test_an_endless_table_ends_where_no_new_row_comes_also_once_it_is_shorter(project, origin, beyond):
    stock = mugs(20)
    site, _ = started(project, origin, endless(as_table(stock), BEYOND[beyond]))
    assert (titles(project), len(asked(site))) == (names(stock), 6)

    site.pages = endless(as_table(stock[:8]), BEYOND[beyond])
    project.run()
    assert titles(project) == names(stock[:8])
    assert changed(project) == [("removed", name) for name in names(stock[8:])]


@pytest.mark.parametrize("ending", [redirect("/mugs"), redirect("/mugs?page=2"), answer(404)])
def test_a_last_link_that_leads_back_or_nowhere_is_no_failure(project, origin, ending):
    stock = mugs(8)
    started(project, origin, listing(mugs(9)) | {"/mugs?page=3": ending})
    project.run()
    assert (titles(project), project.value("select count(*) from pages")) == (names(stock), 2)


@pytest.mark.parametrize("depth", [0, 3])
def test_pages_beyond_a_plain_end_are_retired_if_they_only_repeat_it(project, origin, depth):
    stock = mugs(16)
    site, _ = started(project, origin, listing(stock), depth=depth, sitemaps=False, include="/mugs")
    site.pages = dict.fromkeys(site.pages, site.pages["/mugs"]) | listing(stock[:8])
    project.run()
    assert changed(project) == [("removed", name) for name in names(stock[8:])]
    project.run()
    assert titles(project) == names(stock[:8])


@pytest.mark.parametrize("most", [99, 3])
def test_new_cursors_replace_the_old_ones(project, origin, most):
    stock = mugs(16)
    site, _ = started(project, origin, with_cursors(as_table(stock), "a"), max_pages=most)
    stock[5].pence += 1
    site.pages |= with_cursors(as_table(stock), "b")
    project.run()
    assert (titles(project), changed(project)) == (names(stock[: 4 * most]), [("changed", stock[5].name)])


BREAKS = {
    "error": lambda _: answer(503),
    "stand-in": lambda _: STAND_IN,
    "hole": lambda _: answer(404),
    "first page": lambda pages: pages["/mugs"],
}


@pytest.mark.parametrize(
    ("layout", "fault"),
    [*((listing, fault) for fault in BREAKS), (as_table, "error")],
    ids=[*BREAKS, "table"],
)
def test_a_chain_that_breaks_off_retires_nothing(project, origin, layout, fault):
    stock = mugs(15)
    site, _ = started(project, origin, layout(stock))
    pages = layout([Mug("Raku bowl", 2400), *stock])
    site.pages = pages | {"/mugs?page=3": BREAKS[fault](pages)}
    assert "data.mugs keeps its last good rows" in project.run(expect=1).stderr
    assert (titles(project), project.value("select count(*) from pages")) == (names(stock), 4)

    site.pages = pages
    project.run()
    assert titles(project) == sorted([*names(stock), "Raku bowl"])
    assert project.value("select count(*) from history.mugs") == 16


def test_a_site_that_answers_every_page_with_its_first_is_not_believed_unasked(project, origin):
    stock = mugs(12)
    site, _ = started(project, origin, listing(stock))
    site.pages = dict.fromkeys(site.pages, site.pages["/mugs"])
    assert "--accept-loss" in project.run(expect=1).stderr
    assert titles(project) == names(stock)
    project.run("--accept-loss")
    assert titles(project) == names(stock[:4])


@pytest.mark.parametrize(
    ("settings", "option"), [({"max_pages": 2}, "--max-pages 2"), ({"follow": None}, "--follow pages")]
)
def test_a_run_that_goes_less_far_keeps_the_view_and_says_so_each_time(project, origin, settings, option):
    stock = mugs(15)
    site, _ = started(project, origin, listing(stock))
    site.pages = listing([Mug("Raku bowl", 2400), *stock])
    configure(project, site, **settings)
    for _ in range(2):
        said = project.run(expect=1).stderr
        assert (said.count(option), titles(project)) == (1, names(stock))
        assert "keeps its last good rows" in said
    project.run("--accept-loss")
    assert len(titles(project)) == project.value("select 4 * count(*) from pages") <= 8


def counting_down(stock):
    """The first page has no number, and the oldest has the number 1."""
    pages = listing(stock)

    def renumbered(text):
        return re.sub(r"page=(\d)", lambda match: f"page={len(pages) + 1 - int(match[1])}", text)

    return {renumbered(path): renumbered(text) for path, text in pages.items()}


def test_a_listing_that_counts_down_is_followed_also_once_it_has_a_new_page(project, origin):
    stock = mugs(20)
    site, _ = started(project, origin, counting_down(stock[4:]))
    assert titles(project) == names(stock[4:])

    site.pages = counting_down(stock)
    project.run()
    assert changed(project) == [("added", name) for name in names(stock[:4])]
    assert project.rows("select row_count, stale from data_views") == [(20, None)]


def test_a_listing_that_depth_reads_in_full_gets_no_notice(project, origin):
    settings = {"follow": None, "sitemaps": False, "include": "/mugs"}
    site, said = started(project, origin, listing(mugs(16)), depth=1, **settings)
    assert said.count("--follow pages") == 1
    configure(project, site, depth=3, **settings)
    assert "--follow" not in project.run().stderr


def test_next_pages_do_not_count_towards_depth_and_come_before_other_links(project, origin):
    stock = mugs(16)
    pages = listing(stock) | details(stock) | {"/": page('<a href="/mugs">Mugs</a>', "Home")}
    site = origin(pages)
    configure(project, site, start=site.url, depth=2, max_pages=7, sitemaps=False)
    project.run()
    assert (titles(project), len(asked(site))) == (names(stock), 7)


def test_the_limit_is_shared_between_a_tables_pages_and_its_items(project, origin):
    stock = mugs(40)
    pages = as_table(stock) | details(stock)
    pages["/mugs"] = pages["/mugs"].replace(stock[0].path, f"{origin({}).url}/elsewhere")
    site, said = started(project, origin, pages, follow="items", max_pages=9)
    paths = [path for path, _ in asked(site)]
    assert (paths[:5], sorted(paths[5:])) == (list(pages)[:5], sorted(mug.path for mug in stock[1:5]))
    assert (said.count("--max-pages 9"), said.count("off the site")) == (2, 1)


def test_an_interrupted_run_reads_its_listing_again_from_the_start(project, origin, monkeypatch):
    monkeypatch.setattr("melva_core.pipeline.follower.BATCH_SECONDS", 0)
    stock = mugs(20)
    site = origin(listing(stock))
    configure(project, site)
    with monkeypatch.context() as patch:
        write = SiteUpdater.write

        def interrupted(updater, result, *rest):
            if any(url.endswith("=4") for url in result.leads):
                raise KeyboardInterrupt
            write(updater, result, *rest)

        patch.setattr(SiteUpdater, "write", interrupted)
        project.run(expect=130)
    site.pages = listing(stock[2:])
    project.run()
    assert titles(project) == names(stock[2:])


def test_a_page_that_says_nofollow_is_obeyed_on_every_run(project, origin):
    pages = listing(mugs(8))
    pages["/mugs"] = pages["/mugs"].replace("<title>", "<meta name=robots content=nofollow><title>")
    started(project, origin, pages)
    assert "nofollow" in project.run().stderr
    assert project.value("select count(*) from pages") == 1


def test_load_more_is_named_and_then_pressed(project, origin):
    stock = mugs(12)
    script = "fetch('/rest').then(r => r.text()).then(t => { shelf.innerHTML += t; this.remove() })"
    first = f'<ul class="products" id=shelf>{"".join(map(card, stock[:8]))}</ul>'
    pages = {
        "/mugs": page(f'{first}<button onclick="{script}">Load more</button>'),
        "/rest": "".join(map(card, stock[8:])),
    }
    site, said = started(project, origin, pages, follow=None)
    assert "--follow pages" in said
    configure(project, site)
    assert "note" not in project.run().stderr
    assert titles(project) == names(stock)
