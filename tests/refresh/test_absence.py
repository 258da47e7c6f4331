"""Absence needs evidence. Each case is a site of its own, so that many share a run."""

import random
import re

import pytest

from melva_core.pipeline.updater import SiteUpdater
from tests.refresh.origin import answer, in_turn, redirect
from tests.refresh.pages import fleet, table
from tests.refresh.shop import card, listing, mugs, page
from tests.refresh.test_following import as_table, details, names
from tests.refresh.test_following_in_place import save

pytestmark = pytest.mark.slow

STOCK = mugs(12)
SECOND, THIRD = "/mugs?page=2", "/mugs?page=3"


def counted(pages, count):
    return {path: text.replace("</h1>", f"</h1><p>{count} Treffer</p>") for path, text in pages.items()}


def without_pager(pages):
    return pages | {"/mugs": re.sub("<p><a .*?Next</a></p>", "", pages["/mugs"])}


def shuffled(layout):
    return {path: layout(random.Random(n).sample(STOCK, 12))[path] for n, path in enumerate(layout(STOCK))}


def folded(layout, shown):
    [text] = layout(STOCK, per_page=12).values()
    for mug in STOCK[shown:]:
        start = max(text.rfind(tag, 0, text.index(f'{mug.path}"')) for tag in ("<li", "<tr")) + 3
        text = f"{text[:start]} hidden{text[start:]}"
    return {"/mugs": text}


def two_days(project, origin, cases, expect, **settings):
    """`cases` has each site's pages for both days."""
    sites = {name: origin(days[0]) for name, days in cases.items()}
    settings = {"depth": 0, "follow": "pages", "sitemaps": False} | settings
    project.configure(**{name: {"start": f"{site.url}/mugs"} | settings for name, site in sites.items()})
    said = project.run().stderr
    for name, site in sites.items():
        site.pages = cases[name][1]
        site.take_log()
    project.run(expect=expect)
    return sites, said


def views(project, columns, where="true"):
    return {
        site: tuple(rest)
        for site, *rest in project.rows(f"select site, {columns} from data_views where {where}")
    }


def failed(project):
    last = "run_id = (select max(run_id) from runs where flow = 'site-refresh')"
    return {site for (site,) in project.rows(f"select site from problems where failure and {last}")}


@pytest.mark.parametrize("layout", [listing, as_table])
def test_rows_that_were_only_missed_stay_as_stale_for_as_long_as_that_lasts(project, origin, layout):
    whole = layout(STOCK)
    nofollow = whole[SECOND].replace("<title>", "<meta name=robots content=nofollow><title>")
    shifted = counted(layout(STOCK[1:]), 11) | {"/mugs": counted(whole, 12)["/mugs"]}
    cases = {
        "pager": (whole, without_pager(whole)),
        "count": (counted(whole, 12), {"/mugs": without_pager(counted(whole, 12))["/mugs"]}),
        "later": (whole, {"/mugs": whole["/mugs"]}),
        "random": (whole, shuffled(layout)),
        "shift": (counted(whole, 12), shifted),
        "nofollow": (whole, whole | {SECOND: nofollow}),
        "folded": (folded(layout, 12), folded(layout, 5)),
    }
    two_days(project, origin, cases, expect=1)
    project.run(expect=1)
    assert views(project, "row_count, stale is not null, complete is true") == dict.fromkeys(
        cases, (12, True, False)
    )
    assert failed(project) == set(cases)
    assert project.value("select count(*) from sites where stale is null") == 0
    assert project.value("select count(*) from changes where kind = 'removed'") == 0


@pytest.mark.parametrize("layout", [listing, as_table])
def test_a_real_loss_lands_with_no_flag(project, origin, layout):
    whole, less = layout(STOCK), layout(STOCK[:8])

    def advertised(stock):
        """Each page of six opens with two of three advertisements."""
        adverts, pages = mugs(15)[12:] * 2, [stock[n : n + 4] for n in (0, 4, 8)]
        return layout([mug for n, own in enumerate(pages) for mug in adverts[n : n + 2] + own], per_page=6)

    cases = {
        "adverts": (advertised(STOCK), advertised(STOCK[:11])),
        "repeats": (whole, less | {THIRD: less[SECOND]}),
        "leftover": (counted(whole, 12), counted(whole, 12) | counted(less, 8)),
        "miscounted": (counted(whole, 14), counted(less, 14)),
        "single": (whole, whole | {THIRD: answer(404)}),
        "withdrawn": (counted(whole, 12), counted(whole, 12) | {THIRD: answer(410)}),
    }
    _, said = two_days(project, origin, cases, expect=0)
    assert ("12 of 12" in said, "12 of 14" in said) == (True, True)
    assert views(project, "row_count, stale, stated_rows, complete") == {
        "adverts": (14 if layout is listing else 17, None, None, None),
        "repeats": (8, None, None, None),
        "leftover": (8, None, 8, True),
        "miscounted": (8, None, 14, False),
        "single": (8, None, None, None),
        "withdrawn": (8, None, 12, False),
    }
    assert "8 of 8" in project.melva("status", "--format", "table").stdout


def test_without_follow_the_count_is_published_and_a_crawl_by_depth_is_guarded(project, origin):
    whole = listing(STOCK)
    cases = {
        "one": (counted(listing(STOCK, 12), 12),) * 2,
        "later": (whole, {"/mugs": whole["/mugs"]}),
        "pager": (counted(whole, 12), without_pager(counted(whole, 12))),
    }
    sites = {name: origin(days[0]) for name, days in cases.items()}
    settings = {
        name: {"start": f"{s.url}/mugs", "include": "/mugs", "sitemaps": False} for name, s in sites.items()
    }
    project.configure(**settings, first=settings["pager"] | {"depth": 0})
    project.run()
    assert views(project, "row_count, stated_rows, complete") == {
        "one": (12, 12, True),
        "later": (12, None, None),
        "pager": (12, 12, True),
        "first": (4, 12, False),
    }
    for name, site in sites.items():
        site.pages = cases[name][1]
    project.run(expect=1)
    assert (views(project, "row_count", "site <> 'first'"), failed(project)) == (
        dict.fromkeys(cases, (12,)),
        {"later"},
    )


def test_the_pages_of_records_stay_in_an_outage_and_keep_their_address_when_they_move(project, origin):
    stock = STOCK[:6]
    shop, items = listing(stock, 6), details(stock)
    old, new = stock[2].path, "/mug/renamed"
    renamed = {"/mugs": shop["/mugs"].replace(f'{old}"', f'{new}"'), new: items[old], old: redirect(new)}
    cases = {
        "outage": (shop | items, shop),
        "single": (shop | items, shop | items | {old: answer(404)}),
        "moved": (shop | items, items | renamed),
        "turned": (shop | items, listing(STOCK[6:], 6) | details(STOCK[6:])),
    }
    sites, _ = two_days(project, origin, cases, expect=1, follow="items", items=False)
    assert failed(project) == {"outage"}
    assert project.rows("select site, count(*), count(stale) from pages group by all order by all") == [
        ("moved", 7, 0),
        ("outage", 7, 6),
        ("single", 6, 0),
        ("turned", 7, 0),
    ]
    url = sites["moved"].url
    assert project.value(f"select page_url from _melva.addresses where url = '{url}{old}'") == url + new
    assert sum(request.path in items for request in sites["turned"].log) == 3


def test_a_records_old_page_stays_while_most_new_links_answer_404(project, origin):
    stock = STOCK[:6]
    shop, items = listing(stock, 6), details(stock)
    relinked = {"/mugs": shop["/mugs"].replace('href="/mug/', 'href="/ware/')}
    wares = {path.replace("/mug/", "/ware/"): text for path, text in items.items()}
    cases = {
        "dead": (shop | items, relinked),
        "single": (shop | items, relinked | dict(list(wares.items())[1:])),
    }
    two_days(project, origin, cases, expect=1, follow="items", items=False)
    pages = "select site, count(*), count(stale) from pages group by all order by all"
    assert (failed(project), project.rows(pages)) == ({"dead"}, [("dead", 7, 6), ("single", 6, 0)])
    said = project.run(expect=1).stderr
    assert "6 pages are gone at once, while their links still stand. Its rows are kept, but stale" in said

    project.run("--accept-loss")
    assert project.rows(pages) == [("dead", 1, 0), ("single", 6, 0)]


@pytest.mark.parametrize("layout", [listing, as_table])
def test_a_record_that_slips_between_two_pages_is_told_from_one_that_has_gone(project, origin, layout):
    whole, shifted = layout(STOCK), layout(STOCK[1:])
    cases = {
        "slipped": (whole, shifted | {"/mugs": in_turn(whole["/mugs"], shifted["/mugs"])}),
        "gone": (whole, layout(STOCK[:4] + STOCK[5:])),
    }
    two_days(project, origin, cases, expect=1)
    assert failed(project) == {"slipped"}
    assert views(project, "row_count, stale is not null") == {"slipped": (12, True), "gone": (11, False)}

    project.run()
    removed = "select site, coalesce(before->>'title', before->>'Mug'), kind from changes where run_id > 1"
    assert sorted(project.rows(removed)) == [
        ("gone", STOCK[4].name, "removed"),
        ("slipped", STOCK[0].name, "removed"),
    ]


def test_pages_that_the_limit_now_leaves_out_are_stale(project, origin):
    days = [listing(stock, 9) | details(stock) for stock in (STOCK[:4], STOCK[4:6] + STOCK[:4])]
    two_days(project, origin, {"kiln": days}, expect=0, follow="items", max_pages=5)
    assert project.paths("pages", "stale is not null") == {mug.path for mug in STOCK[2:4]}
    assert project.value("select stale is not null from data_views where kind = 'entities'")


def test_a_control_that_was_used_and_still_stands_is_evidence(project, origin):
    def shop(stock, label):
        script = "fetch('/rest').then(r => r.text()).then(t => { shelf.innerHTML += t; this.remove() })"
        first = f'<ul class="products" id=shelf>{"".join(map(card, stock[:6]))}</ul>'
        button = f'<button onclick="{script}">{label}</button>' * (len(stock) > 6)
        return {"/mugs": page(first + button), "/rest": "".join(map(card, stock[6:]))}

    before = shop(STOCK, "Mehr laden")
    cases = {"reworded": (before, shop(STOCK, "Stöbern")), "shrunk": (before, shop(STOCK[:6], ""))}
    two_days(project, origin, cases, expect=1)
    assert (views(project, "row_count"), failed(project)) == (
        {"reworded": (12,), "shrunk": (6,)},
        {"reworded"},
    )


def test_rows_that_go_to_another_section_of_their_page_are_gone(project, origin):
    def shop(sold):
        past = "".join(f"<p><i>{mug.name}</i>, <i>{mug.price}</i></p>" for mug in STOCK[:sold])
        [text] = as_table(STOCK[sold:], per_page=12).values()
        return {"/mugs": text.replace("</main>", f"<h2>Sold</h2>{past}</main>")}

    two_days(project, origin, {"kiln": (shop(0), shop(2))}, expect=0)
    assert views(project, "row_count") == {"kiln": (10,)}


def test_a_view_is_not_emptied_while_its_page_lists_other_records(project, origin):
    others = table(("Stück", "Glasur", "Euro"), [(mug.name, "matt", mug.pence) for mug in mugs(20)[12:]])
    two_days(project, origin, {"kiln": (as_table(STOCK, per_page=12), {"/mugs": page(others)})}, expect=1)
    assert project.value("select count(*) from data.mugs") == 12


@pytest.mark.parametrize("source", ["shop", "shop/page1.html"])
def test_saved_files_are_weighed_alike(project, source):
    def run():
        status = project.melva(
            "run", source, "--follow", "pages", "--no-items", "--engine", "inline"
        ).returncode
        return status, project.value("select count(*) from data.mugs")

    save(project, STOCK)
    assert run() == (0, 12)
    for number in (2, 3):
        (project.folder / "shop" / f"page{number}.html").unlink()
    assert run() == (1, 12)
    save(project, STOCK)
    (project.folder / "shop" / "page3.html").unlink()
    assert run() == (0, 8)


def test_only_the_loss_that_was_shown_is_accepted(project, origin):
    whole, notice = listing(STOCK), "<title>Wartung</title><center>Gleich wieder da</center>"
    closed = {"/mugs": "<h1>Closed for good</h1>"}
    cases = {
        "shown": (whole, without_pager(whole)),
        "other": (whole, whole),
        "worse": (listing(STOCK, 12), closed),
    }
    sites, _ = two_days(project, origin, cases, expect=1)
    sites["other"].pages = sites["worse"].pages = dict.fromkeys(whole, notice)
    assert "--site other --accept-loss" in project.run("--accept-loss", expect=1).stderr
    assert views(project, "row_count") == {"shown": (4,), "other": (12,), "worse": (12,)}
    titles = project.rows("select title from data." + views(project, "view_name")["shown"][0])
    assert sorted(title for (title,) in titles) == names(STOCK[:4])


def test_one_site_never_stops_another(project, origin, monkeypatch):
    site, finish = origin({"/": fleet("home")}), SiteUpdater.finish
    secret = {"start": site.url, "cookies_env": "MELVA_TEST_UNSET"}
    project.configure(secret=secret, folder={"start": "nowhere"}, crash=site, sound=site)
    monkeypatch.setattr(
        SiteUpdater, "finish", lambda own, **more: 1 / 0 if own.job.site == "crash" else finish(own, **more)
    )
    project.run(expect=1)
    assert (failed(project), views(project, "row_count")) == ({"secret", "folder", "crash"}, {"sound": (3,)})
    monkeypatch.undo()
    project.run("--site", "crash")
    assert project.value("select stale from sites where site = 'crash'") is None


def test_a_site_that_gives_no_row_says_why(project, origin):
    pages = {
        "a `login`": page("<form><input name=user><input type=password></form>", "Anmelden"),
        "rejected": page("<table><tr><td><a href=#a>Home</a><td><a href=#b>Shop</a></table>"),
        "no table": page("<p>Welcome.</p>"),
        "image/png": answer(200, b"\x89PNG", {"Content-Type": "image/png"}),
    }
    project.configure(**{f"s{n}": origin({"/": each}) for n, each in enumerate(pages.values())})
    project.run(expect=1)
    messages = project.rows("select message from problems where failure order by site")
    assert [why in message for why, (message,) in zip(pages, messages, strict=True)] == [True] * 4
