"""What may happen to a scripted listing from one day to the next."""

import json

import pytest

from melva_core import limits
from tests.scripted.sites import HEAD, ROW, Fleet, boat, page
from tests.scripted.test_widgets import boats_in

pytestmark = pytest.mark.slow


@pytest.fixture
def start(project, origin):
    def first_run(widget, count=24):
        fleet = Fleet(count)
        site = origin(fleet.pages(widget))
        project.configure(boats={"start": site.url, "depth": 0, "follow": "pages"})
        project.run()
        return fleet, site

    return first_run


def was_rendered(site):
    return any(request.path.endswith(".js") for request in site.take_log())


def test_the_data_give_new_rows_and_a_new_count_and_the_page_wins_a_check(project, start, monkeypatch):
    fleet, site = start("datatables_by_its_server")
    assert was_rendered(site)
    fleet.boats += map(boat, range(24, 32))
    project.run()
    assert (len(boats_in(project)[0]), *boats_in(project)[1:], was_rendered(site)) == (32, 32, True, False)

    monkeypatch.setattr(limits, "MAX_FEED_USES", 1)
    site.pages["/"] = site.pages["/"].replace('{data: "crew"}', "{data: (b) => b.crew + (b.id == 100)}")
    assert "no longer agree" in project.run().stderr
    assert [kind for _, kind, *_ in project.last_changes()] == ["changed"]


@pytest.mark.parametrize("answer", [b'{"error": "try later", "data": []}', b'{"data": [{"na'])
def test_an_error_with_the_status_200_retires_nothing(project, start, answer):
    fleet, _ = start("datatables_in_the_browser")
    fleet.is_down, fleet.outage = lambda _: True, (200, answer)
    project.run(expect=1)
    assert (len(boats_in(project)[0]), project.last_changes()) == (24, [])


def test_a_pager_that_is_missing_for_a_day_retires_nothing(project, start):
    fleet, site = start("routes")
    site.pages["/"] = site.pages["/"].replace("${bar.join(' ')}", "").replace("'/api", "'/data")
    site.pages["/data?*"] = site.pages.pop("/api?*")
    assert "the pager that led to them is gone" in project.run(expect=1).stderr
    assert len(boats_in(project)[0]) == 24

    del fleet.boats[7:]
    project.run()
    assert len(boats_in(project)[0]) == 7


def test_a_next_that_would_send_something_is_not_let_through(project, origin):
    rows = Fleet(6).rows_of_page(1)
    form = "<form method=post action=/send><input name=agree value=yes><button>Next</button></form>"
    site = origin({"/": page(f"<table>{HEAD}{rows}</table>{form}"), "/send": page("Thank you")})
    project.configure(boats={"start": site.url, "depth": 0, "follow": "pages"})
    project.run()
    assert "/send" not in [request.path for request in site.log]
    assert len(boats_in(project)[0]) == 6


def test_each_of_two_tables_is_turned_by_its_own_numbers(project, origin):
    boats = Fleet(20).boats
    script = f"""{ROW} const boats = {json.dumps(boats)};
      function show(place, all, n) {{
        const bar = [0, 1, 2, 3].filter((k) => 4 * k < all.length).map((k) => `<button>${{k + 1}}</button>`);
        place.innerHTML = `<table>{HEAD}${{all.slice(4 * n, 4 * n + 4).map(row).join('')}}</table>
          <p class=pagination>${{bar.join('')}}</p>`;
        place.querySelectorAll('button').forEach((each, k) => each.onclick = () => show(place, all, k));
      }} show(a, boats.slice(0, 7), 0); show(b, boats.slice(7), 0)"""
    site = origin({"/": page(f"<div id=a></div><div id=b></div><script>{script}</script>")})
    project.configure(boats={"start": site.url, "depth": 0, "follow": "pages"})
    project.run()
    assert [name for name, *_ in boats_in(project)[0]] == sorted(each["name"] for each in boats)


def test_a_plain_element_turns_the_page_to_rows_that_come_late(project, origin):
    script = f"""{ROW} const boats = {json.dumps(Fleet(12).boats)}; let n = 0;
      const show = () => rows.innerHTML = boats.slice(n, n += 6).map(row).join(''); show();
      document.querySelector('.next').addEventListener('click', () => {{
        if (n == 12) return;
        rows.innerHTML = '<tr><td>…<td>…<td>…<td>…'.repeat(6);
        const timer = setInterval(() => {{ clearInterval(timer); show() }}, 600) }})"""
    pager = "<p class=pager><span class=next style='cursor: pointer'>›</span></p>"
    table = f"<table><thead>{HEAD}</thead><tbody id=rows></tbody></table>"
    site = origin({"/": page(f"{table}{pager}<script>{script}</script>")})
    project.configure(boats={"start": site.url, "depth": 0, "follow": "pages"})
    project.run()
    assert len(boats_in(project)[0]) == 12


def test_a_pane_that_holds_many_screens_of_rows_at_a_time_is_scrolled_to_its_end(project, origin):
    script = f"""{ROW} const boats = {json.dumps(Fleet(90).boats)};
      const room = (count) => `<tr style="height: ${{20 * count}}px"></tr>`;
      (pane.onscroll = () => {{
        const first = pane.scrollTop > 1000 ? 30 : 0;
        rows.innerHTML = room(first) + boats.slice(first, first + 60).map(row).join('') + room(30 - first);
      }})()"""
    style = "<style>table { border-spacing: 0 } td { height: 20px; padding: 0 }</style>"
    table = f"<table><thead>{HEAD}</thead><tbody id=rows></tbody></table>"
    pane = f"<div id=pane style='height: 160px; overflow: auto; overflow-anchor: none'>{table}</div>"
    site = origin({"/": page(f"{style}{pane}<script>{script}</script>")})
    project.configure(boats={"start": site.url, "depth": 0, "follow": "pages"})
    project.run()
    assert len(boats_in(project)[0]) == 90


def test_a_pane_that_loads_as_it_scrolls_keeps_what_was_read_at_the_limit(project, origin):
    site = origin(Fleet(400).pages("tabulator_that_loads_as_it_scrolls"))
    project.configure(boats={"start": site.url, "depth": 0, "follow": "pages", "max_pages": 3})
    project.run()
    boats, _, complete = boats_in(project)
    assert 60 <= len(boats) <= 160
    assert complete is False


def test_a_grid_with_a_copy_of_its_header_after_its_rows_keeps_its_names(project, origin):
    def row(number, role, *texts):
        cells = "".join(f"<div role={role}>{text}</div>" for text in texts)
        return f"<div role=row aria-rowindex={number}>{cells}</div>"

    head = f"<div>{row(1, 'columnheader', 'Boat', 'Crew', 'Fare')}</div>"
    rows = "".join(
        row(n + 2, "gridcell", b["name"], b["crew"], b["fare"]) for n, b in enumerate(Fleet(6).boats)
    )
    grid = f"<div role=grid aria-rowcount=-1><div style='visibility: hidden'>{head}</div>"
    grid += f"<div>{rows}</div>{head}</div>"
    site = origin({"/": page(f"<div id=app></div><script>app.innerHTML = {json.dumps(grid)}</script>")})
    project.configure(boats={"start": site.url, "depth": 0, "follow": "pages"})
    project.run()
    assert len(boats_in(project)[0]) == 6


def test_rows_that_a_script_puts_directly_into_a_table_are_read(project, origin):
    script = f"""const boats = {json.dumps(Fleet(12).boats)}; let at = 0;
      const make = (tag, ...held) => {{ const e = document.createElement(tag); e.append(...held); return e }};
      const row = (tag, ...texts) => make('tr', ...texts.map((text) => make(tag, text)));
      const show = () => grid.replaceChildren(row('th', 'Boat', 'Crew', 'Fare'),
        ...boats.slice(at, at + 6).map((b) => row('td', b.name, b.crew, b.fare)));
      show(); next.onclick = () => {{ at += 6; show(); next.disabled = true }}"""
    body = f"<table id=grid></table><p class=pager><button id=next>Next</button></p><script>{script}</script>"
    project.configure(boats={"start": origin({"/": page(body)}).url, "depth": 0, "follow": "pages"})
    project.run()
    assert len(boats_in(project)[0]) == 12


def test_a_next_that_brings_nothing_is_not_taken_for_the_end(project, origin):
    table = f"<table>{HEAD}{Fleet(6).rows_of_page(1)}</table>"
    site = origin({"/": page(f"{table}<p class=pager><button onclick=void(0)>Next</button></p>")})
    project.configure(boats={"start": site.url, "depth": 0, "follow": "pages"})
    assert "Chromium did not turn it to its end" in project.run().stderr
    assert boats_in(project)[2] is False


def test_the_data_are_used_only_while_they_give_the_fields_of_ones_own(project, origin):
    fleet = Fleet(16)
    site = origin(fleet.pages("react_with_a_cursor"))
    site.pages["/"] = site.pages["/"].replace("key: b.id,", "key: b.id, 'data-sum': b.id * b.crew,")
    settings = {"start": site.url, "depth": 0, "follow": "pages"}
    number = {"name": "own", "css": "a", "attribute": "href", "regex": r"\d+$"}
    for field, value, needs_chromium in (
        (number, lambda b: b["id"], False),
        ({"name": "own", "attribute": "data-sum"}, lambda b: b["id"] * b["crew"], True),
    ):
        project.configure(boats=settings | {"fields": [field]})
        project.run()
        assert was_rendered(site)
        fleet.boats.append(boat(len(fleet.boats)))
        project.run()
        assert was_rendered(site) == needs_chromium
        [(view,)] = project.rows("select view_name from data_views")
        assert sorted(project.rows(f"select own from data.{view}")) == sorted(
            (value(b),) for b in fleet.boats
        )
