"""From markup to typed views, through the command line."""

from datetime import date, datetime
from decimal import Decimal
from io import BytesIO

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from melva_cli.main import main
from melva_core.errors import Problem
from melva_core.extract.records import RecordSet, Row, Value
from melva_core.notes import Notes
from melva_core.store.pages import stored_pages
from tests import storing


def table(caption, labels, *rows, footer=""):
    head = "".join(f"<th>{label}</th>" for label in labels)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return f"<table><caption>{caption}</caption><thead><tr>{head}</thead><tbody>{body}<tfoot>{footer}</table>"


@pytest.fixture
def run(store, tmp_path):
    def run(body, attributes="lang=en", options=()):
        page = tmp_path / "page.html"
        page.write_text(f"<html {attributes}><meta charset=utf-8>{body}")
        assert main(["run", str(page), "--db", str(store.database), *options]) == 0

    return run


def test_xml_lang_decides_the_decimal_mark(store, run):
    run(table("Docks", ["Dock", "Area"], ["East", "12,500"], ["West", "7,250"]), 'xml:lang="en-GB"')
    assert store.column("select area from data.docks") == [12500, 7250]


def test_marks_and_breaks_give_the_right_number_or_text(store, run):
    columns = {
        "Homes": (["3,250<sup>1</sup>", "7,010", "980"], [3250, 7010, 980]),
        "Boats": (["3250<sup>2</sup>", "70", "98"], ["3250^2", "70", "98"]),
        "Germs": (["10<sup>5</sup>", "10<sup>1</sup>", "98"], ["10^5", "10^1", "98"]),
        "Crew": (["14<sup>m</sup>", "9", "11<sup>g</sup>"], ["14^m", "9", "11^g"]),
        "Shares": (["<sup>(1)</sup>", "52,300", "41"], [None, 52300, 41]),
        "Lines": (["12<br>345", "8<br>200", "60"], ["12; 345", "8; 200", "60"]),
        "Piers": (["<ul><li>4<li>210</ul>", "5", "6"], ["4; 210", "5", "6"]),
        "Rise": (["△2", "0", "△7"], ["△2", "0", "△7"]),
        "Fare": (["Rp 12.000", "Rp 30.000", "Rp 8.000"], [12000, 30000, 8000]),
        "Debt": (["2.400,75-", "10,00", "3,20-"], [Decimal("-2400.75"), 10, Decimal("-3.2")]),
        "Souls": (["٣٬٢٥٠", "٧٠", "٩٨"], [3250, 70, 98]),
    }
    islands = ["Mull", "Coll", "Eigg"]
    run(
        "".join(
            table(name, ["Isle", name], *zip(islands, cells, strict=True))
            for name, (cells, _) in columns.items()
        )
    )
    found = {name: store.column(f"select {name} from data.{name}") for name in columns}
    assert found == {name: values for name, (_, values) in columns.items()}


def test_the_language_of_the_header_outlasts_reading_a_stored_page_again(store, tmp_path):
    html = table("Docks", ["Dock", "Area"], ["East", "12.500"], ["West", "7.250"]).encode()
    http = StatusAndHeaders("200 OK", [("Content-Type", "text/html"), ("Content-Language", "de")], "HTTP/1.1")
    with (path := tmp_path / "docks.warc").open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        payload = {"payload": BytesIO(html), "length": len(html), "http_headers": http}
        writer.write_record(writer.create_warc_record("http://docks.test/", "response", **payload))
    assert main(["run", str(path), "--db", str(store.database)]) == 0
    assert store.column("select area from data.docks") == [12500, 7250]
    [site] = store.column("select site from sites")
    assert [page.language for page in stored_pages(store.database, site)] == ["de"]


def time(value, text):
    return f'<time datetime="{value}">{text}</time>'


def test_a_time_element_gives_its_datetime_to_the_view_alone(store, run):
    rows = [
        (
            ship,
            time(day, "lately"),
            time(f"{day}T08:30Z", "at dawn"),
            time("PT2H", "2 hours"),
            f"Not {time(day, 'then')}",
        )
        for ship, day in (("Tern", "2024-05-02"), ("Auk", "2024-05-09"))
    ]
    run(table("Trips", ["Ship", "Left", "Back", "Took", "Remark"], *rows))
    assert store.rows("select left_, back, back_zone, took, remark from data.trips limit 1") == [
        (date(2024, 5, 2), datetime(2024, 5, 2, 8, 30), "Z", 2, "Not then")
    ]
    assert store.column("select data->>'Left' from records") == ["lately", "lately"]


def test_a_datetime_does_not_change_the_type_of_a_column(store):
    for moment in (None, "2024-05-02T08:30"):
        row = Row((Value("Built", "2024", datetime=moment),))
        store.land({"a": [RecordSet(0, "horizontal", (row,), "T")]})
    assert store.column("select built from data.t") == [2024]


def test_footer_rows_are_totals_unless_they_are_records(store, run):
    footers = {
        "spanning": ("<td colspan=2>Whole coast<td>31", [True]),
        "blank": ("<td>Whole coast<td><td>31", [True]),
        "headed": ("<th>Whole coast<td>Any<td>31", [True]),
        "summed": ("<td>Whole coast<td>Any<td>72", [True]),
        "named": ("<td>Median<td>Any<td>20<tr><td>Busiest<td>Any<td>40", [True, True]),
        "record": ("<td>Rum<td>West<td>31", [False]),
        "both": ("<td>Rum<td>West<td>31<tr><td>Total<td><td>103", [False, True]),
        "header": ("<th>Isle<th>Side<th>Calls", []),
    }
    rows = ["Mull", "West", 12], ["Coll", "West", 20], ["Bute", "East", 40]
    labels = ["Isle", "Side", "Calls"]
    run("".join(table(name, labels, *rows, footer=f"<tr>{cells}") for name, (cells, _) in footers.items()))
    found = store.rows("select caption, list(is_total) from data.isle_side group by caption")
    assert dict(found) == {name: [False] * 3 + marks for name, (_, marks) in footers.items()}


def test_the_name_of_a_footer_row_leaves_its_column_typed(store, run):
    rows = [2001, 3], [2002, 4], [2003, 9]
    run(table("Cups", ["Year", "Won"], *rows, footer="<tr><td>Best 2 years<td>13"))
    assert store.rows("select year, won, total_label from data.cups where is_total") == [
        (None, 13, "Best 2 years")
    ]


def test_words_across_a_row_leave_its_columns_typed(store):
    labels = ["Laps", "Buoys", "Points"]
    sailed = (
        Value("Boat", "Tern", cell=0),
        *(Value(label, "4", cell=n) for n, label in enumerate(labels, 1)),
    )
    absent = (Value("Boat", "Auk", cell=4), *(Value(label, "Did not start", cell=5) for label in labels))
    store.land({"a": [RecordSet(0, "horizontal", (Row(sailed), Row(absent)), "Race")]})
    assert store.rows("select boat, laps, points, is_total, remark from data.race") == [
        ("Tern", 4, 4, False, None),
        ("Auk", None, None, False, "Did not start"),
    ]


def test_a_score_sheet_has_a_row_for_each_boat(store, run):
    def header(corner):
        return "<tr>" + "".join(f"<th scope=col>{label}" for label in (corner, "Laps", "Buoys", "Points"))

    def boats(*names):
        return "".join(f"<tr><th scope=row>{name}<td>{len(name)}<td>5<td>7" for name in names)

    absent = "".join(f"<tr><th scope=row>{name}<td colspan=3>Did not start" for name in ("Rook", "Wren"))
    head = f"<caption>Race</caption><thead><tr><th><th colspan=3>Scores{header('Yachts')}</thead>"
    run(f"<table>{head}{boats('Tern', 'Auk', 'Skua')}{header('Dinghies')}{boats('Stint')}{absent}</table>")
    assert store.column("select scores_laps from data.race") == [4, 3, 4, 5, None, None]


def test_a_table_in_a_comment_is_noted_and_can_be_read(store, run):
    hidden = table("", ["Rope", "Fathoms"], ["Warp", 30], ["Sheet", 8])
    page = f"<h2>Ropes</h2><!-- {hidden} -->" + table("Flags", ["Flag", "Count"], ["Red", 1], ["Blue", 2])
    run(page)
    assert store.rows("select table_index, caption from tables") == [(0, "Flags")]
    run(page, options=["--keep-hidden"])
    assert store.rows("select table_index, caption from tables order by 1") == [(0, "Flags"), (1, "Ropes")]
    assert store.column("select fathoms from data.ropes") == [30, 8]
    assert store.column("select run_id from problems where message like '%HTML comment%'") == [1]


def test_the_labels_of_a_matrix_have_links(store, run):
    body = "".join(f'<tr><th><a href="https://example.org/{n}">{n}</a><td>4<td>7' for n in ("Oban", "Uig"))
    run(f"<table><caption>Calls</caption><tr><td><th>2020<th>2021{body}</table>")
    assert store.rows("select #3, #4 from data.calls") == [
        (name, f"https://example.org/{name}") for name in ("Oban", "Uig")
    ]


def test_the_values_of_triples_have_links(store):
    row = Row((Value("yard", "Ailsa", ("https://example.org/ailsa",)), Value("crew", "4")), "Tern", "a")
    store.land({"a": [RecordSet(0, "entity", (row,))]})
    assert store.rows("select yard, yard_link, crew from data.ferries") == [
        ("Ailsa", "https://example.org/ailsa", 4)
    ]


def test_new_columns_come_after_those_that_a_view_has(store):
    store.land({"a": [store.table(["Ship", "Fares"], ["Tern", "4"], caption="Fleet")]})
    row = Row((Value("Ship", "Tern", ("https://example.org/",)), Value("Fares", "$4")))
    store.land({"a": [RecordSet(0, "horizontal", (row,), "Fleet (in thousands)")]}, retype=True)
    assert store.column("select column_name from (describe data.fleet)") == [
        *("url", "table_index", "ship", "fares", "is_total"),
        *("ship_link", "fares_currency", "scale"),
    ]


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


def test_neither_a_short_title_nor_a_few_figures_join_subjects(store):
    titles = ["Parts", "Hull parts", "Mast parts", "Engine parts"]
    parts = [store.table(["Name", "Use"], ["pin", "Holds"], caption=title) for title in titles]
    codes = store.table(["Code", "Meaning", "Sample"], ["a", "Ahoy", "aa"], caption="Signals")
    times = store.table(["Sample", "Meaning"], ["04:05", "Dawn"], caption="Watches")
    store.land({"a": [*parts, codes, times]})
    assert sorted(store.views().values()) == [1, 1, 1, 1, 2]


def test_a_view_whose_labels_are_taken_is_named_by_what_its_captions_share(store):
    titles = ["Big sea birds", "Small sea birds", "Old deck tools", "New deck tools"]
    store.land({"a": [store.table(["Name", "Use"], ["pin", "Holds"], caption=title) for title in titles]})
    assert store.views() == {"name_use": 2, "deck_tools": 2}


def test_a_search_shows_the_caption_and_page_that_it_found(store, capsys):
    store.land(
        {f"{p}.html": [store.table(["Year", "Trips"], ["2020", "4"], caption=p)] for p in ("Oban", "Uig")}
    )
    assert main(["status", "--db", str(store.database), "--search", "uig"]) == 0
    assert "Uig.html and 1 more" in capsys.readouterr().out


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


@pytest.mark.parametrize(("text", "found"), [("net SALES", ["trade"]), ("skua", ["fleet"]), ("Tiree", [])])
def test_status_finds_a_view_by_the_label_of_a_row(store, run, capsys, text, found):
    run(
        "<table><caption>Trade</caption><tr><td><th>2020<th>2024"
        "<tr><th>Net sales<td>5<td>6<tr><th>Costs<td>3<td>4</table>"
        "<table><caption>Fleet</caption><tr><th>Ferry<th>Port<tr><td>Auk<td>Oban<tr><td>Skua<td>Tiree</table>"
    )
    capsys.readouterr()
    assert main(["status", "--db", str(store.database), "--search", text]) == 0
    printed = capsys.readouterr().out
    assert [name for name in ("trade", "fleet") if f"data.{name}" in printed] == found


def test_notes_are_summed_up_by_kind_but_failures_are_not():
    notes = Notes()
    many = [Problem("s", f"p{n}", "crawl", f"sheet /{n}.css is missing", failure=False) for n in range(50)]
    rare = Problem("s", "p", "crawl", "the page limit was reached", failure=False)
    failures = [Problem("s", "p", "crawl", "refused")] * 5
    assert list(filter(notes.admit, [*many, rare, *failures])) == [*many[:3], rare, *failures]
    assert list(notes.summary()) == ["note: 47 more notes like this: sheet /0.css is missing"]
