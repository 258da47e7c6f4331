import pytest

from melva_core.settings import Correction

HUTS = ("*Hut|*Area|*Beds", "Corrour|Lochaber|12", "Shenavall|Ross|9")


def link(text):
    return f"<a href='{text}.html'>{text}</a>"


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ((f"{link('Home')}|{link('Huts')}", f"{link('Maps')}|{link('Help')}"), "menu"),
        (("Name:|<input>", "Town:|<input>", "|<button>Send</button>"), "form"),
        (("Welcome|to the hills",), "framing"),
        (("|", "|"), "empty"),
        ((f"Hill Stores|{link('Buy')}", "£14.90, post free>2"), "form"),
    ],
)
def test_a_rejected_table_keeps_its_reason(read, table, rows, reason):
    page = read(table(*rows))
    assert not page.tables
    assert page.rejections[0].reason.startswith(f"{reason}:")
    assert [(problem.message, problem.failure) for problem in page.problems] == [
        ("no data table (1 rejected)", False)
    ]


def test_data_is_found_inside_a_frame(read, table):
    page = read(table("<h1>Huts</h1>>2", f"{link('Home')}|X").replace("X", table(*HUTS)))
    assert [found.index for found in page.tables] == [1]
    assert page.rejections[0].reason.startswith("framing")


def test_a_listing_with_a_button_in_each_row_is_data(records):
    found = records(
        "*Hut|*Beds|*Book", "Corrour|12|<button>Book</button>", "Shenavall|9|<button>Book</button>"
    )
    assert [record["Beds"] for record in found] == ["12", "9"]


def test_a_table_called_menu_may_be_data(read, table):
    [found] = read(table("*Dish|*Price", "Soup|£4", "Pie|£9").replace("<table", "<table class=menu")).tables
    assert found.records[1] == {"Dish": "Pie", "Price": "£9"}


def test_a_single_labelled_row_or_column_is_data(records):
    assert records("*Weight|3 kg") == [{"Weight": "3 kg"}]
    assert records("*Hut", "Corrour", "Shenavall") == [{"Hut": "Corrour"}, {"Hut": "Shenavall"}]


def test_hidden_tables_are_kept_on_request(read, table):
    page = f"<div hidden>{table(*HUTS).replace('12', '<span hidden>0012</span>12')}</div>"
    assert read(page).rejections[0].reason.startswith("hidden")
    assert read(page, keep_hidden=True).tables[0].records[0]["Beds"] == "12"


def test_aria_tables_are_numbered_after_the_others(read, table):
    def row(role, *texts):
        return (
            "<div role=row>" + "".join(f"<div><b role={role}>{text}</b></div>" for text in texts) + "</div>"
        )

    grid = (
        row("columnheader", "Hut", "Beds") + row("gridcell", "Corrour", 12) + row("gridcell", "Shenavall", 9)
    )
    first, second = read(
        f"<div role=grid aria-label=Beds><div role=rowgroup>{grid}</div></div>{table(*HUTS)}"
    ).tables
    assert (first.index, second.index, second.caption) == (0, 1, "Beds")
    assert second.records[0] == {"Hut": "Corrour", "Beds": "12"}


def test_a_correction_brings_back_the_like_tables_of_its_own_page(read, table):
    def related(*names):
        return table(f"{link('Huts')}|{link('Maps')}", *(f"{link(name)}|{link('Map')}" for name in names))

    html = related("Corrour", "Ben Alder") + related("Shenavall", "Suileag")
    assert not read(html).tables
    assert [
        each.index
        for each in read(html, corrections=[Correction(page="page.html", table=0, data=True)]).tables
    ] == [0, 1]


def test_a_warning_beside_its_icon_is_not_data(read):
    icon = "<td rowspan=2><img src=sign.png alt='[Achtung]'>"
    page = read(f"<table><tr>{icon}<th>Achtung<tr><td>Die Hütte ist im Winter geschlossen.</table>")
    assert page.rejections[0].reason.startswith("framing")


@pytest.mark.parametrize(
    "row",
    [
        "<th>Beds<td>12",
        "<td><b>Beds</b>:&nbsp;<td>12",
        "<td><img alt='Beds:'><td>12",
        "<td data-label=Beds>12<td data-label=Hut>Corrour",
    ],
)
def test_a_single_row_is_data_if_anything_labels_it(read, row):
    [found] = read(f"<table><tr>{row}</table>").tables
    assert found.records[0]["Beds"] == "12"
