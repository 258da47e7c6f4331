"""From markup to typed views, through the command line."""

import pytest

from melva_cli.main import main
from melva_cli.notes import Notes
from melva_core.errors import Problem
from tests import storing


def table(caption, labels, *rows):
    head = "".join(f"<th>{label}</th>" for label in labels)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return f"<table><caption>{caption}</caption><thead><tr>{head}</thead><tbody>{body}</table>"


@pytest.fixture
def run(store, tmp_path):
    def run(body, attributes="lang=en"):
        page = tmp_path / "page.html"
        page.write_text(f"<html {attributes}><meta charset=utf-8>{body}")
        assert main(["run", str(page), "--db", str(store.database)]) == 0

    return run


def test_xml_lang_decides_the_decimal_mark(store, run):
    run(table("Docks", ["Dock", "Area"], ["East", "12,500"], ["West", "7,250"]), 'xml:lang="en-GB"')
    assert store.column("select area from data.docks") == [12500, 7250]


def test_links_stand_beside_their_column(store, run):
    one, two = (f'<a href="https://example.org/{n}">Plan</a>' for n in (1, 2))
    run(table("Ships", ["Ship", "Plans", "Crew"], ["Tern", f"{one} {two}", 4], ["Auk", "None", 6]))
    assert store.rows("select * exclude (url, table_index, is_total, plans) from data.ships") == [
        ("Tern", "https://example.org/1", ["https://example.org/1", "https://example.org/2"], 4),
        ("Auk", None, [], 6),
    ]


def test_summaries_after_a_total_are_totals(store):
    rows = [("2001", "3"), ("2002", "4"), ("2003", "9"), ("Total", "16"), ("Best two", "13")]
    store.land({"a": [store.table(["Year", "Cups"], *rows, caption="T")]})
    assert store.rows("select sum(cups), max(year) from data.t where not is_total") == [(16, 2003)]


def test_the_totals_of_sections_are_marked(store):
    rows = [("In / Fares", "7"), ("In / Food", "4"), ("In / Total in", "11")]
    rows += [("Out / Fuel", "5"), ("Out / Food", "3"), ("Out / Total out", "8")]
    store.land({"a": [storing.matrix(["2020"], *rows, caption="T")]})
    assert store.column("select _2020 from data.t where is_total") == [11, 8]


@pytest.mark.parametrize(
    ("caption", "scale"),
    [
        ("Fares (In millions, except per share)", "In millions, except per share"),
        ("Umsatz in Mio. Euro", "in Mio. Euro"),
        ("Fares (£'000)", "£'000"),
        ("売上(単位:百万円)", "単位:百万円"),
        ("Towns (over 1 million)", None),
        ("Wrecks (per thousand)", None),
    ],
)
def test_a_stated_scale_stands_beside_the_figures(store, caption, scale):
    store.land({"a": [store.table(["Scale", "Sum"], ["Local", "12"], caption=caption)]})
    [row] = store.rows(f"select * exclude (url, table_index, is_total) from data.{min(store.views())}")
    assert row == (("Local", 12, scale) if scale else ("Local", 12))


def test_two_labels_do_not_join_tables_of_other_subjects(store):
    def glossary(caption, label="Name"):
        return store.table([label, "Meaning"], ["bow", "The front"], caption=caption)

    figures = [store.table(["Year", "Trips"], ["2020", "4"], caption=port) for port in ("Oban", "Uig")]
    titled = [glossary(title) for title in ("Table 1. Knots", "Table 2. Flags", "Table 3. More flags")]
    store.land({"a": [*titled, *figures, glossary("Hint", "Sail"), glossary("Hint", "Rope")]})
    assert sorted(store.views().values()) == [1, 1, 1, 2, 2]


def test_a_matrix_keeps_repeated_labels_and_empty_cells(store, run):
    rows = [("North", "", 1, 5, 2), ("Mid", "", "", "", ""), ("South", 7, 3, 8, 4)]
    body = "".join(f"<tr><th>{name}" + "".join(f"<td>{n}" for n in rest) for name, *rest in rows)
    run(f"<table><caption>Trips</caption><tr><td><th>2020<th>Change<th>2024<th>Change{body}</table>")
    assert store.rows("select * exclude (url, table_index, is_total) from data.trips") == [
        tuple(cell or None for cell in row) for row in rows
    ]


@pytest.mark.parametrize("text", ["HIGH water", "almanac"])
def test_status_finds_a_view_by_label_or_caption(store, capsys, text):
    tides = store.table(
        ["Port", "High water"], ["Oban", "4"], caption="Tides of the north and west: an almanac"
    )
    store.land({"tides.html": [tides], "b": [store.table(["Ferry", "Crew"], ["Auk", "4"], caption="Fleet")]})
    assert main(["status", "--db", str(store.database), "--search", text]) == 0
    printed = capsys.readouterr().out
    assert "tides.html" in printed
    assert "data.fleet" not in printed


def test_notes_are_summed_up_by_kind_but_failures_are_not():
    notes = Notes()
    many = [Problem("s", f"p{n}", "crawl", f"sheet /{n}.css is missing", failure=False) for n in range(50)]
    rare = Problem("s", "p", "crawl", "the page limit was reached", failure=False)
    failures = [Problem("s", "p", "crawl", "refused")] * 5
    assert list(filter(notes.admit, [*many, rare, *failures])) == [*many[:3], rare, *failures]
    assert list(notes.summary()) == ["note: 47 more notes like this: sheet /0.css is missing"]
