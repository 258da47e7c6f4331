"""Values that are set in several cells, and tables that are set in several parts."""

import pytest

BOATS = [
    {"Boat": "Tern", "Port": "Hull", "Crew": "4"},
    {"Boat": "Skua", "Port": "Leith", "Crew": "12"},
    {"Boat": "Auk", "Port": "Wick", "Crew": "7"},
]
HEAD = "*Boat|*Port|*Crew"
BODY = ["|".join(boat.values()) for boat in BOATS]


def only(result):
    [found] = result.tables
    return list(found.records)


def figures(records):
    return [value for record in records for key, value in record.items() if key not in ("row", "column")]


def test_signs_join_their_figures_and_spanning_figures_come_once(records):
    found = records(
        "|*2031>3|*2030>3",
        "Fares|£|9,100||£|8,300|",
        "Fuel|410>2||395>2|",
        "Fines|(31>2|)|(7>2|)",
        "Margin|12>2|%|(3>2|)%",
    )
    assert figures(found) == ["£9,100", "£8,300", "410", "395", "(31)", "(7)", "12%", "(3)%"]


def test_a_currency_may_follow_its_figure(records):
    found = records("|*2031>2|*2030>2", "Miete|1.200|€|1.150|€", "Strom|90|€|85|€", "Gas|70|€|60|€")
    assert figures(found)[:4] == ["1.200€", "1.150€", "90€", "85€"]


@pytest.mark.parametrize(
    ("rows", "values"),
    [
        (["Miete||1.200||900", "Strom|−|90|△|85"], ["1.200", "900", "−90", "△85"]),
        (["Miete|12|,5|9|", "Strom|-3|,25|8|,1"], ["12,5", "9", "-3,25", "8,1"]),
        (["Miete|120|EUR|9|EUR", "Strom|30|EUR|8|EUR"], ["120 EUR", "9 EUR", "30 EUR", "8 EUR"]),
        (["Miete|4|12|7|9", "Strom|-|90|.5|85"], ["4", "12", "7", "9", "-", "90", ".5", "85"]),
    ],
    ids=["minus", "decimals", "unit", "values"],
)
def test_parts_of_a_figure_in_a_column_of_their_own(records, rows, values):
    found = figures(records("|*2031>2|*2030>2", *rows))
    assert [value for value in found if value not in ("Miete", "Strom")] == values


def test_signs_under_their_own_label_stay_apart(records):
    found = records("*Shop|*Currency|*Price", "Oban|£|12", "Cork|€|14", "Reno|$|15")
    assert found[1] == {"Shop": "Cork", "Currency": "€", "Price": "14"}


def test_a_header_in_the_table_before(read, table):
    [found] = read(f"<div>{table(HEAD)}</div><div>{table(*BODY)}</div>").tables
    assert (found.index, list(found.records)) == (1, BOATS)


def test_text_between_two_tables_keeps_them_apart(read, table):
    result = read(f"{table(HEAD)}<p>None today. Elsewhere:</p>{table(*BODY)}")
    assert not any("Boat" in record for found in result.tables for record in found.records)


def aria_row(number, cells):
    role = "columnheader" if number == 1 else "gridcell"
    inner = "".join(f"<div role={role} aria-colindex={col}>{text}</div>" for col, text in cells if text)
    return f"<div role=row aria-rowindex={number}>{inner}</div>"


def test_pinned_columns_gaps_and_missing_rows(read):
    lines = [list(enumerate(line.split("|"), 1)) for line in ("Boat|Port|Crew", *BODY[:2], "Auk||7")]
    parts = (slice(1), slice(1, 3))
    rows = "".join(aria_row(n, line[part]) for part in parts for n, line in enumerate(lines, 1))
    result = read(f"<div role=grid aria-rowcount=50>{rows}</div>")
    assert only(result) == [*BOATS[:2], {**BOATS[2], "Port": None}]
    [notice] = result.problems
    assert "lacks 46 of the rows" in notice.message
    assert not notice.failure


def test_a_grid_around_tables_is_read_once(read, table):
    html = (table(HEAD) + table(*BODY)).replace("<tr", "<tr role=row")
    html = html.replace("<th", "<th role=columnheader").replace("<td", "<td role=gridcell")
    assert only(read(f"<div role=grid>{html}</div>")) == BOATS


def test_a_section_ends_with_its_indent(records):
    found = records(
        "|*2031|*2030",
        "Ferries||",
        "<p style='margin:0 0 0 9pt'>Cars</p>|510|480",
        "Barges:||",
        "&nbsp;&nbsp;Cars|35|41",
        "All traffic|545|521",
    )
    assert [record["row"] for record in found[::2]] == ["Ferries / Cars", "Barges / Cars", "All traffic"]


@pytest.mark.parametrize(
    "cars",
    ["<td class=in>Cars", "<td><a id=x></a><div><span class=in>Cars</span></div>", "<td class=first>Cars"],
)
def test_indents_by_a_class(read, cars):
    rows = f"<td>Ferries<td><td><tr>{cars}<td>510<td>480<tr><td>Barges<td>35<td>41"
    style = "<style>td{padding:4px} .in{padding-left:1rem} .first{text-indent:9pt}</style>"
    found = only(read(f"{style}<table><tr><td><th>2031<th>2030<tr>{rows}</table>"))
    assert [record["row"] for record in found[::2]] == ["Ferries / Cars", "Barges"]


@pytest.mark.parametrize(("last", "label"), [("585|560", "All"), ("12|11", "Barges / All")])
def test_a_grand_total_leaves_the_last_section(records, last, label):
    step = "&nbsp;" * 2
    found = records(
        "|*2031|*2030",
        "Ferries:||",
        f"{step}Cars|510|480",
        "Barges:||",
        f"{step}Cars|80|90",
        f"{step}Refunds|(5)|(10)",
        f"{step * 2}Sum|75|80",
        f"{step * 3}All|{last}",
    )
    assert [record["row"] for record in found[-4::2]] == ["Barges / Sum", label]


def test_a_footer_is_in_no_section(read, table):
    html = table(HEAD, "*North>3", *BODY[:2], "*South>3", BODY[2], "All||20")
    found = only(read("<tfoot><tr>".join(html.rsplit("<tr>", 1))))
    assert [record["section"] for record in found] == ["North", "North", "South", None]


def test_a_number_under_two_labels_comes_once_and_a_word_under_both(records):
    found = records("*Boat|*Port|*Deck|*Hold", "Tern|Hull|4|9", "Skua|Leith|12>2", "Auk|Wick|closed>2")
    assert [(each["Deck"], each["Hold"]) for each in found] == [
        ("4", "9"),
        ("12", None),
        ("closed", "closed"),
    ]


@pytest.mark.parametrize("aria", [False, True])
def test_struck_cells_keep_their_place_and_struck_rows_go(read, table, aria):
    html = table(HEAD, *BODY, "Loon|Ayr|3").replace("<tr><td colspan=1>Loon", "<tr class=old><td>Loon")
    html = html.replace("colspan=1>Hull", "class=old>Hull")
    if aria:
        for tag, role in {"table": "table", "tr": "row", "th": "columnheader", "td": "cell"}.items():
            html = html.replace(f"<{tag}", f"<div role={role}").replace(f"</{tag}", "</div")
    found = only(read("<style>.old{text-decoration:line-through}</style>" + html))
    assert found == [{**BOATS[0], "Port": None}, *BOATS[1:]]


def test_a_row_after_each_record_is_its_note(records):
    notes = ["In dock", "At sea", "For sale"]
    rows = [row for line, note in zip(BODY, notes, strict=True) for row in (line, f"{note}>3")]
    assert records(HEAD, *rows) == [{**boat, "note": note} for boat, note in zip(BOATS, notes, strict=True)]


@pytest.mark.parametrize(
    "rows",
    [
        [HEAD, "*<input>|*<select><option>Any</select>|*", *BODY],
        ["*|*A|*B|*C", "*1|<b>Boat</b>|<b>Port</b>|<b>Crew</b>"]
        + [f"*{n}|{line}" for n, line in enumerate(BODY, 2)],
        [HEAD] + ["|".join(f"<i>{key}:</i> {value}" for key, value in boat.items()) for boat in BOATS],
        [HEAD, *BODY[:2], "*Boat|*Wick|*Crew", BODY[2]],
    ],
    ids=["filters", "sheet", "labels in cells", "near repeat"],
)
def test_furniture_gives_no_values(records, rows):
    assert records(*rows) == BOATS


def test_another_measure_renames_its_column(records):
    assert records(HEAD, *BODY[:2], "*Boat|*Port|*Berths", BODY[2], "Loon|Ayr|3")[-1]["Berths"] == "3"


def test_labels_from_attributes(read):
    rows = ("".join(f"<td data-label={key}>{value}" for key, value in boat.items()) for boat in BOATS)
    assert only(read(f"<table><tr>{'<tr>'.join(rows)}</table>")) == BOATS


def test_tables_with_the_same_spans_and_blanks_keep_their_own_labels(read, table):
    listing = table("*Hut|*Area", "Corrour|Lochaber", "Shenavall|Ross")
    facts = table("*Name|Corrour", "*Beds|12", "*Area|Lochaber")
    assert [each.layout for each in read(f"{listing}<p>And</p>{facts}").tables] == ["horizontal", "vertical"]
