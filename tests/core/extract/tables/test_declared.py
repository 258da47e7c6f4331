"""The author's markup outranks the classifiers."""

import pytest

from melva_core.settings import Correction


def marked(head, *rows, first="td"):
    def line(row, tags):
        return "<tr>" + "".join(f"<{tag}>{text}" for tag, text in zip(tags, row.split("|"), strict=False))

    body = "".join(line(row, [first, *["td"] * 9]) for row in rows)
    return f"<table><thead>{line(head, ['th'] * 9)}<tbody>{body}</table>"


def test_one_column_under_a_thead_is_data_however_long_its_cells(read):
    knots = ["<p>Bowline<p>A fixed loop<p>Holds<p>Unties easily", "<a href=reef.html>Reef</a>"]
    [found] = read(marked("Knot", *knots)).tables
    assert list(found.records) == [{"Knot": "Bowline A fixed loop Holds Unties easily"}, {"Knot": "Reef"}]


def test_a_thead_over_one_row_of_links_is_data(read):
    [found] = read(marked("Ferry|Port", "<a href=p.html>Petrel</a>|<a href=o.html>Oban</a>")).tables
    assert list(found.records) == [{"Ferry": "Petrel", "Port": "Oban"}]


def test_a_listing_with_nothing_to_list_has_no_record(read):
    [found] = read(marked("Hut|Area|Beds", "X").replace("<td>X", "<td colspan=3>Keine Treffer")).tables
    assert (list(found.records), found.layout) == ([], "horizontal")


def test_a_listing_with_row_headers_is_not_turned(read):
    rows = ["Mull|3:05|12|4", "Iona|2:40|9|1", "Coll|4:15|14|0", "Eigg|X", "Rum|X"]
    html = marked("Boat|Time|Points|Faults", *rows, first="th").replace("<td>X", "<td colspan=3>Retired")
    [found] = read(html).tables
    assert found.records[0] == {"Boat": "Mull", "Time": "3:05", "Points": "12", "Faults": "4"}


def test_a_comparison_under_a_thead_is_still_read_by_its_columns(read):
    rows = ["Price|€4.00|€9.00", "Support|Email|Phone", "Seats|3|20", "Region|Europe|World"]
    [found] = read(marked("Plan|Basic|Team", *rows, first="th")).tables
    assert [(record["Plan"], record["Seats"]) for record in found.records] == [("Basic", "3"), ("Team", "20")]


def test_a_rule_under_the_first_row_makes_it_the_header(read, table):
    rows = ["<b>North Pier</b>|<b>Outer Basin</b>|<b>Harbour Office</b>"] * 4
    style = "<style>tr:first-child td { border-bottom: 1px solid }</style>"
    [found] = read(style + table("Name of the berth|Part of the port|Who lets it out", *rows)).tables
    assert list(found.records[0]) == ["Name of the berth", "Part of the port", "Who lets it out"]


def test_a_correction_still_overrules_a_thead(read):
    html = marked("Hut|Corrour", "Area|Lochaber", "Beds|12")
    [found] = read(html, corrections=[Correction(labels=["Hut", "Area"], values=["Corrour"])]).tables
    assert list(found.records) == [{"Hut": "Corrour", "Area": "Lochaber", "Beds": "12"}]


@pytest.mark.parametrize(
    ("rows", "is_data"),
    [
        (("*4.2 Gezeiten>4", "[Zurück]|[Hoch]|*Kapitel Vier|[Weiter]"), False),
        (("[Zurück]|[Hoch]|[Weiter]", "4.1 Wetter|[Anfang]|4.3 Strömung"), False),
        (("[<img alt=Back>]||[<img alt=On>]", "Part one|[<img alt=Start>]|Part three"), False),
        (("*Ferry|*Port", "[Petrel]|[Oban]"), True),
        (("*Visitors|[8.5]|[Reviews]", "*Critics|[7.0]|[Reviews]"), True),
    ],
)
def test_a_bar_of_links_is_no_data(read, table, rows, is_data):
    html = table(*rows).replace("[", "<a href=x.html>").replace("]", "</a>")
    assert bool(read(html).tables) is is_data
