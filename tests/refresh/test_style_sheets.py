"""A style sheet decides what a page shows, also while the page itself answers 304."""

import pytest

from melva_core.pipeline.extractors.tables import TableExtractor
from tests.refresh.origin import answer, statuses
from tests.refresh.pages import FARES, page, table

WINTER, SUMMER = ".summer { display: none }", ".winter { display: none }"
FARE = '<span class="winter">12</span> <span class="summer">15</span>'
ROUTES = [("Oban to Coll", FARE, "6"), ("Uig to Harris", "9", "4"), ("Wick to Hoy", "14", "7")]
LINK = '<link rel=stylesheet href="/site.css">'


def fares(project, origin, head=LINK, **sheets):
    pages = {path: head + page(table(FARES, ROUTES), path, links=["/more"]) for path in ("/", "/more")}
    site = origin(pages | {f"/{name}.css": sheet for name, sheet in sheets.items()})
    project.configure(isles={"start": site.url, "sitemaps": False, "robots": "nofollow" in head})
    project.run()
    site.take_log()
    return site


def adult(project):
    query = "select distinct data->>'Adult' from records where (data->>'Route') = 'Oban to Coll'"
    return project.value(query)


@pytest.mark.parametrize(
    ("head", "before", "after"),
    [
        (LINK, {"site": WINTER}, {"/site.css": SUMMER}),
        (LINK, {"site": "@import 'season.css';", "season": WINTER}, {"/season.css": SUMMER}),
        (f"{LINK}<meta name=robots content=nofollow>", {"site": WINTER}, {"/site.css": SUMMER}),
        (LINK, {}, {"/site.css": SUMMER}),
    ],
    ids=["linked", "imported", "nofollow", "was missing"],
)
def test_a_change_in_a_sheet_alone_is_read(project, origin, head, before, after):
    site = fares(project, origin, head, **before)
    assert adult(project) == ("12" if before else "12 15")

    site.pages |= after
    project.run()
    assert adult(project) == "15"
    assert statuses(site.take_log(), "/site.css") == [200]

    project.run()
    assert statuses(site.log, "/") == [304]
    assert statuses(site.log, "/site.css") == [200]
    assert project.last_run("fetched", "extracted") == (0, 0)


@pytest.mark.parametrize("comes_whole", [False, True])
def test_a_sheet_that_is_down_for_a_day_changes_nothing(project, origin, comes_whole):
    site = fares(project, origin, site=WINTER)
    if comes_whole:
        site.pages["/"] = answer(200, site.pages["/"].encode(), {"Content-Type": "text/html; charset=utf-8"})
    site.pages["/site.css"] = answer(503)
    project.run()
    assert (adult(project), project.last_changes()) == ("12", [])

    site.pages["/site.css"] = SUMMER
    project.run()
    assert adult(project) == "15"


def test_the_sheets_are_still_known_after_a_new_extractor_has_read_the_stored_pages(
    project, origin, monkeypatch
):
    site = fares(project, origin, site=WINTER)
    monkeypatch.setattr(TableExtractor, "version", lambda *_: "next")
    project.run()
    assert statuses(site.log, "/") == [304]

    site.pages["/site.css"] = SUMMER
    project.run()
    assert adult(project) == "15"
