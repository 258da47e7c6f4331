"""Lists with "Load more" that never hold all their records at once."""

import pytest

from tests.scripted.sites import HEAD, ROW, Fleet, page
from tests.scripted.test_widgets import boats_in

pytestmark = pytest.mark.slow
IN_SIGHT = """const from = Math.floor(pane.scrollTop / 40), shown = all.slice(from, from + 9);
    room.style.height = 40 * all.length + 'px'; list.style.top = 40 * from + 'px';
    rows.innerHTML = shown.map(row).join('')"""
PANE = """<style>tr { height: 40px } table { position: absolute; border-spacing: 0 }</style>
    <div id=pane style='height: 280px; overflow: auto' onscroll=draw()>
    <div id=room style='position: relative; overflow: hidden'>LIST</div></div>"""
LISTS = {  # What is around the table, how it is drawn, and how many records come at a time.
    "only the rows in sight": (PANE, IN_SIGHT, 25),
    "all in sight at first": (PANE, IN_SIGHT, 9),
    "those in sight of the last 30": (PANE, f"all = all.slice(-30); {IN_SIGHT}", 25),
    "only the last 25": ("LIST", "rows.innerHTML = all.slice(-25).map(row).join('')", 10),
    "only the last batch": ("LIST", "rows.innerHTML = all.slice(-10).map(row).join('')", 10),
}


@pytest.mark.parametrize("kind", LISTS)
def test_every_row_is_read_and_a_failed_press_retires_nothing(project, origin, kind):
    fleet, (around, draw, size) = Fleet(70), LISTS[kind]
    script = f"""{ROW} let all = [], n = 0; function draw() {{ {draw} }}
      async function more() {{
        const boats = await (await fetch('/api?from=' + n)).json();
        n += boats.length; all.push(...boats); on.hidden = n >= 70; draw() }} more()"""
    table = f"<table id=list><thead>{HEAD}</thead><tbody id=rows></tbody></table>"
    body = f"{around.replace('LIST', table)}<button id=on onclick=more()>Load more</button>"
    api = fleet.api(lambda query: fleet.boats[int(query["from"]) :][:size])
    site = origin({"/": page(f"{body}<script>{script}</script>"), "/api?*": api})
    project.configure(boats={"start": site.url, "depth": 0, "follow": "pages"})
    names = sorted(each["name"] for each in fleet.boats)

    assert "cut short" not in project.run().stderr
    assert [name for name, *_ in boats_in(project)[0]] == names

    fleet.is_down = lambda query: int(query["from"]) >= 50
    project.run(expect=1)
    assert [name for name, *_ in boats_in(project)[0]] == names
