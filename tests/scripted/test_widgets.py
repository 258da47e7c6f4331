"""Every row of each widget lands once and typed, and a day's change is one change."""

from decimal import Decimal

import pytest

from tests.scripted.sites import Fleet

pytestmark = pytest.mark.slow
WIDGETS = {  # How many boats it shows, and whether it says so.
    "datatables_in_the_browser": (34, True),
    "datatables_by_its_server": (34, True),
    "ag_grid": (60, True),
    "ag_grid_with_pages": (45, True),
    "tabulator": (70, False),
    "tabulator_that_loads_as_it_scrolls": (110, False),
    "react_with_a_cursor": (25, False),
    "postback": (47, False),
    "select_in_a_form": (21, False),
    "custom_element": (34, True),
    "routes": (34, False),
    "embedded_state": (34, False),
}
POSTED = ("postback", "select_in_a_form")  # They have no data behind them.


def boats_in(project):
    [(view, stated, complete)] = project.rows("select view_name, stated_rows, complete from data_views")
    columns = {name for name, *_ in project.rows(f'describe data."{view}"')}
    wanted = "title, crew, price" if "title" in columns else "boat, crew, fare"
    return sorted(project.rows(f'select {wanted} from data."{view}"')), stated, complete


@pytest.mark.parametrize("widget", WIDGETS)
def test_all_rows_are_read_a_change_is_one_change_and_an_outage_retires_nothing(project, origin, widget):
    count, is_counted = WIDGETS[widget]
    fleet = Fleet(count)
    site = origin(fleet.pages(widget))
    project.configure(boats={"start": site.url, "depth": 0, "follow": "pages"})

    def expected():
        rows = sorted((b["name"], b["crew"], Decimal(str(b["fare"]))) for b in fleet.boats)
        return (rows, count, True) if is_counted else (rows, None, None)

    project.run()
    assert boats_in(project) == expected()

    fleet.boats[-2]["fare"] = 1234.5
    site.take_log()
    project.run()
    assert boats_in(project) == expected()
    assert project.value("select feed is not null from _melva.pages") == (widget not in POSTED)
    assert not [request.path for request in site.log if request.path.endswith(".js")]
    assert [kind for _, kind, *_ in project.last_changes()] == ["changed"]

    has_pages = widget not in ("datatables_in_the_browser", "embedded_state") and "grid" not in widget
    later = ("20", "c10", "Page$3", "3")
    fleet.is_down = lambda query: (
        widget == "tabulator"
        or not has_pages
        or any(query.get(key) in later for key in ("start", "after", "__EVENTARGUMENT", "p", "page"))
    )
    project.run(expect=1)
    assert boats_in(project)[0] == expected()[0]
    assert project.last_changes() == []
