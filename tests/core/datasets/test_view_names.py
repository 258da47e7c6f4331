import pytest

from melva_cli.main import main
from tests.storing import rows

TABLE = "<table><caption>{}</caption><tr><th>Ferry<th>Seats<tr><td>Avocet<td>120<tr><td>Plover<td>85</table>"
CHEESE = """<li><a href="{0}.html"><h2>{0} wheel</h2>
<table><tr><th scope=row>Milk<td>{1}<tr><th scope=row>Valley<td>{0}dale</table></a></li>"""
PART = "<tr><td><input type=checkbox><td><a href=e{0}.html>Bolt {0}</a><button></button><td>live"


def run(tmp_path, body):
    (page := tmp_path / "index.html").write_text(body)
    database = tmp_path / "melva.duckdb"
    assert main(["run", str(page), "--db", str(database)]) == 0
    return database


@pytest.mark.parametrize(
    ("caption", "name"),
    [
        ("677 rows", "ferry_seats"),
        ("Showing 1-2 of 677 results", "ferry_seats"),
        ("2025 fleet", "fleet_2025"),
    ],
)
def test_a_view_is_not_named_by_a_count_or_with_a_digit_first(tmp_path, caption, name):
    assert rows(run(tmp_path, TABLE.format(caption)), "select view_name from data_views") == [(name,)]


def test_linked_cards_that_each_hold_a_table_get_a_view(tmp_path):
    cheeses = {"Alder": "Goat", "Birch": "Ewe", "Cedar": "Cow", "Damson": "Goat"}
    database = run(
        tmp_path, f"<h1>Cheeses</h1><ul>{''.join(CHEESE.format(*each) for each in cheeses.items())}</ul>"
    )
    wanted = [(f"{name} wheel", milk) for name, milk in cheeses.items()]
    assert rows(database, "select title, milk from data.cheeses order by title") == wanted


def test_a_table_whose_records_have_tick_boxes_and_buttons_gets_a_view(tmp_path):
    head = "<thead><tr><th><input type=checkbox><th>Part<th>State</thead>"
    database = run(tmp_path, f"<h1>Parts</h1><table>{head}{''.join(map(PART.format, range(5)))}</table>")
    assert rows(database, "select count(part) from data.parts") == [(5,)]


def test_a_list_is_not_named_after_a_folder_above_its_own(tmp_path):
    (folder := tmp_path / "invoices" / "2").mkdir(parents=True)
    cards = "".join(f'<li><h2><a href="{n}.html">Wheel no. {n}</a></h2><p>£{n}.50</p>' for n in range(1, 9))
    assert rows(run(folder, f"<ul>{cards}</ul>"), "select view_name from data_views") == [("listing",)]
