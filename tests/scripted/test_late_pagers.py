"""A pager that is not there once the page has come to rest."""

import pytest

from tests.scripted.sites import Fleet
from tests.scripted.test_widgets import boats_in

pytestmark = pytest.mark.slow
FLEET = Fleet(24)
SEEN = "show().then(() => new IntersectionObserver(([it]) => it.isIntersecting && draw()).observe(end))"
LATE = {
    "by a timer, for each page": FLEET.own_pager("show().then(() => late(draw))", turned="late(draw)"),
    "while the list is tried for more": FLEET.own_pager("show().then(() => late(draw, 350))"),
    "once it is in sight": FLEET.own_pager(SEEN, after="<div style='height: 2000px'></div><hr id=end>"),
    "below rows that the server sent": FLEET.own_pager("draw()", rows=FLEET.rows_of_page(1)),
}


def run(project, origin, pages):
    project.configure(boats={"start": origin(pages).url, "depth": 0, "follow": "pages"})
    return project.run().stderr


@pytest.mark.parametrize("drawn", LATE)
def test_it_is_turned_when_it_comes(project, origin, drawn):
    run(project, origin, LATE[drawn])
    assert [name for name, *_ in boats_in(project)[0]] == sorted(each["name"] for each in FLEET.boats)


def test_the_total_of_the_data_shows_that_one_is_lost(project, origin):
    assert "only 20 of the 24 records" in run(
        project, origin, FLEET.own_pager("show().then(draw)", turned="")
    )
    rows, stated, complete = boats_in(project)
    assert (len(rows), stated, complete) == (20, 24, False)


def test_one_that_a_script_takes_from_the_markup_is_told_of(project, origin):
    pager = "<p class=pager id=old><button>Next</button></p>"
    pages = FLEET.own_pager("old.remove()", rows=FLEET.rows_of_page(1), after=pager)
    assert "the listing may go on" in run(project, origin, pages)
