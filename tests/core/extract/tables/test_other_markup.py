"""Headers, filters, icons and margins that are marked up in unusual ways."""

import pytest

BOATS = [
    {"Boat": "Petrel", "Port": "Oban"},
    {"Boat": "Skua", "Port": "Wick"},
    {"Boat": "Tern", "Port": "Uig"},
]
BODY = "Petrel|Oban", "Skua|Wick", "Tern|Uig"


@pytest.mark.parametrize(
    ("head", "frame"),
    [("<b>Boat</b>|<b>Port</b>", "<div>{}</div>"), ("Boat|Port", "<div style='overflow:auto'>{}</div>")],
)
def test_a_header_of_plain_cells_in_a_table_of_its_own(read, table, head, frame):
    [found] = read(table(head) + frame.format(table(*BODY))).tables
    assert list(found.records) == BOATS


def test_a_rule_above_the_second_row_marks_the_header(read, table):
    [found] = read(
        "<style>tr:nth-child(2) td{border-top:1px solid}</style>" + table("Boat|Port", *BODY)
    ).tables
    assert list(found.records) == BOATS


def test_rows_with_words_and_figures_are_records(read):
    head = "<thead><tr><th colspan=3><th colspan=3>Catch"
    head += "<tr><th>Trip<th>Boat<th>Sea<th>Cod<th>Ling<th>Hake</thead>"
    rows = "".join(
        f"<tr><th scope=row>{n}<td>{boat['Boat']}<td>{boat['Port']}<td>{n}1<td>{n}4<td>{n}9"
        for n, boat in enumerate(BOATS, 4)
    )
    [found] = read(f"<table>{head}{rows}</table>").tables
    assert (found.layout, found.records[0]["Catch / Ling"]) == ("horizontal", "44")


FILTERS = "<input placeholder=Search>|<select><option>All</option></select>"


def test_a_row_of_filters_in_the_body_is_no_record(records):
    assert records("*Boat|*Port", FILTERS, *BODY) == BOATS


@pytest.mark.parametrize("row", [FILTERS, "|"])
@pytest.mark.parametrize("style", ["", "<style>.head tr + tr { display: none }</style>"])
def test_a_header_in_a_table_of_its_own_may_have_a_row_for_filters(read, table, row, style):
    [found] = read(f"{style}<div class=head>{table('*Boat|*Port', row)}</div>{table(*BODY)}").tables
    assert list(found.records) == BOATS


def test_a_row_of_fields_with_values_is_a_record(records):
    assert records("*Boat|*Port", "<input value=Petrel>|<input value=Oban>", *BODY[1:]) == BOATS


@pytest.mark.parametrize(
    ("icon", "text"),
    [
        ('<span role=img aria-label="Included"><svg><path/></svg></span>', "Included"),
        ('<svg class="lucide lucide-check"><path/></svg>', "✓"),
        ('<svg><use href="/sprite.svg#icon-close"></use></svg>', "✗"),
        ("<i data-feather=check></i>", "✓"),
        ("<ion-icon name=checkmark-outline></ion-icon>", "✓"),
    ],
)
def test_an_icon_gives_its_name(records, icon, text):
    assert records("*Boat|*Cabins", f"Petrel|{icon}", "Skua|None")[0]["Cabins"] == text


@pytest.mark.parametrize("letters", ["*|*|*", "*|*A|*B"])
def test_a_sheets_row_numbers_are_no_column_though_rows_are_hidden(records, letters):
    rows = (f"*{n}|{row}" for n, row in zip((2, 5, 6), BODY, strict=True))
    assert records(letters, "*1|<b>Boat</b>|<b>Port</b>", *rows) == BOATS


def test_a_masked_mail_address_is_no_text(records):
    masked = '<a href=/mail><span data-cfemail="00">[email&#160;protected]</span></a>'
    assert records("*Boat|*Mail", f"Petrel|{masked}", "Skua|None")[0]["Mail"] is None


def test_a_tip_that_is_not_seen_and_a_copy_off_the_screen_are_no_part_of_a_cell(records):
    tip = '7<span style="position:absolute;opacity:0">Since May</span>'
    twice = '<p aria-hidden=true>9</p><p style="position:absolute;left:-999em">9</p>'
    assert [row["Crew"] for row in records("*Boat|*Crew", f"Petrel|{tip}", f"Skua|{twice}")] == ["7", "9"]


def test_a_transparent_text_that_stands_for_a_picture_is_read(records):
    stars = '<i class=stars><span style="position:absolute;opacity:0">4 of 5</span></i>'
    assert records("*Boat|*Rating", f"Petrel|{stars}", "Skua|None")[0]["Rating"] == "4 of 5"


@pytest.mark.parametrize(
    "rows",
    [
        ("*|*|*", "*1|Petrel|Oban", "*2|Skua|Wick", "*3|Tern|Uig"),
        ("|A|B|C", "1|Art|Latin|Music", "2|Music|Art|Latin"),
    ],
)
def test_numbered_rows_are_no_sheet_if_the_first_is_like_the_others(read, table, rows):
    cells = {cell.text: cell.role for found in read(table(*rows)).tables for cell in found.cells}
    assert cells["1"] != "context"


def test_a_streamed_block_whose_place_has_gone_is_left_out(records):
    cell = "<!--$?--><template id=a></template><!--$?--><template id=b></template>…<!--/$--><!--/$-->"
    late = '<div hidden id=x>Oban</div><div hidden id=y>Wick</div><script>go("a","x");go("b","y")</script>'
    assert records("*Boat|*Port", f"Petrel|{cell}", f"Skua|Uig{late}")[0]["Port"] == "Oban"
