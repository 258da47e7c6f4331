"""Stored pages to which a site's sources no longer lead."""

import melva_core
from tests.refresh.origin import answer
from tests.refresh.pages import flat_site, fleet, page
from tests.refresh.shop import listing, mugs
from tests.refresh.test_absence import counted
from tests.refresh.test_following import started

PATHS = ["/north", "/south"]


def stale(project):
    return project.paths("pages", "stale is not null")


def test_an_excluded_page_keeps_its_rows_as_stale_until_it_is_read_again(project, origin):
    site = origin(flat_site(PATHS))
    project.configure(isles=site)
    project.run()
    first = project.content()

    project.configure(isles={"start": site.url, "exclude": ["/south"]})
    assert "/south: the site's sources no longer lead to it, or it is excluded" in project.run().stderr
    assert (project.content(), project.last_changes(), stale(project)) == (first, [], {"/south"})
    assert "/south" in project.value("select stale from data_views")
    assert "stale" in project.melva("status").stdout

    project.configure(isles=site)
    project.run()
    assert project.rows("select stale from data_views union select stale from sites") == [(None,)]


def test_pages_that_were_dropped_are_retired_once_that_was_shown_and_is_accepted(project, origin):
    site = origin(flat_site(PATHS))
    project.configure(isles=site)
    project.run()

    project.configure(isles={"start": site.url, "depth": 0})
    project.run("--accept-loss")
    assert (project.paths("records"), stale(project)) == ({"/", *PATHS}, set(PATHS))

    project.run("--accept-loss")
    assert (project.paths("records"), stale(project)) == ({"/"}, set())
    assert sorted(change[:2] for change in project.last_changes()) == sorted(
        [(path, "removed") for path in PATHS] * 3
    )


def test_a_listing_that_was_dropped_is_stale_with_all_its_pages(project, origin):
    shop = listing(mugs(12))
    site, _ = started(project, origin, shop | {"/fleet": fleet("home")})
    project.configure(kiln={"start": f"{site.url}/fleet", "depth": 0, "follow": "pages"})
    project.run()
    assert project.value("select count(stale) from pages") == 3
    views = "select row_count, stale is not null from data_views order by all"
    assert project.rows(views) == [(3, False), (12, True)]


def test_a_folder_that_was_dropped_is_stale(project):
    for name in ("north", "south"):
        (project.folder / name).mkdir()
        (project.folder / name / "fleet.html").write_text(fleet(name))
        project.configure(isles={"start": name})
        project.run()
    assert stale(project) == {str((project.folder / "north/fleet.html").resolve())}
    assert project.value("select count(*) from records") == 6


def test_what_only_a_failed_page_leads_to_is_stale_but_no_loss_to_accept(project, origin):
    site = origin({"/": page('<iframe src="/frame"></iframe>'), "/frame": fleet("frame")})
    project.configure(isles={"start": site.url, "depth": 0})
    project.run()
    site.pages["/"] = answer(503)
    project.run(expect=1)
    project.run("--accept-loss", expect=1)
    assert (project.paths("records"), stale(project)) == ({"/frame"}, {"/", "/frame"})


def test_a_run_of_a_part_of_a_site_says_nothing_of_the_rest_unless_it_excludes_it(project, origin):
    site = origin(flat_site(PATHS))
    project.configure(isles=site)
    project.run()
    first = project.content()

    project.run(f"{site.url}/north", "--site", "isles")
    project.run("--depth", "0")
    project.run("--include", "/north")
    melva_core.read(f"{site.url}/north", site="isles", db=project.database)
    assert (project.content(), stale(project), project.rows("from problems")) == (first, set(), [])

    project.run(site.url, "--site", "isles", "--depth", "1", "--rate", "1000", "--exclude", "/south")
    assert (project.content(), stale(project)) == (first, {"/south"})


def test_a_run_of_another_address_keeps_a_listing_s_count_and_its_held_view(project, origin):
    whole = counted(listing(mugs(12)), 12)
    site = origin(whole | {"/north": fleet("north")})
    project.configure(shop={"start": f"{site.url}/mugs", "follow": "pages", "depth": 0})
    project.run()
    site.pages["/mugs?page=2"] = answer(503)
    project.run(expect=1)
    state = "select row_count, stated_rows, complete, stale from data_views where kind = 'list'"
    [held] = project.rows(state)
    assert held[:3] == (12, 12, False)

    project.run(f"{site.url}/north", "--site", "shop", expect=None)
    assert project.rows(state) == [held]

    site.pages |= whole
    project.run()
    assert project.rows(state) == [(12, 12, True, None)]
