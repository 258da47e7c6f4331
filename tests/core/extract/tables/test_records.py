from hypothesis import given, settings
from hypothesis import strategies as st

from melva_core.extract.tables.records import unique_keys


def test_labels_of_several_levels_are_joined(records):
    assert records("*Hut|*Beds>2", "*Hut|*Summer|*Winter", "Corrour|12|4", "Ben Alder|20|6")[0] == {
        "Hut / Hut": "Corrour",
        "Beds / Summer": "12",
        "Beds / Winter": "4",
    }


def test_a_table_with_no_labels_numbers_its_columns(records):
    assert records(
        "Corrour|Lochaber|12", "Shenavall|Ross|9", "Kearvaig|Sutherland|21", "Peanmeanach|Ardnish|7"
    )[0] == {
        "column_1": "Corrour",
        "column_2": "Lochaber",
        "column_3": "12",
    }


def test_a_total_row_styled_as_the_header_stays_data(records):
    found = records("*Hut|*Beds", "Corrour|12", "Shenavall|9", "*Total|*21", "Kearvaig|3", "*All|*24")
    assert [record["Beds"] for record in found] == ["12", "9", "21", "3", "24"]


def test_a_second_header_renames_the_rows_under_it(records):
    found = records(
        "*Hut|*Beds", "Corrour|12", "Shenavall|9", "*Camp|*Pitches", "Sligachan|80", "Glenbrittle|120"
    )
    assert found[1:3] == [{"Hut": "Shenavall", "Beds": "9"}, {"Camp": "Sligachan", "Pitches": "80"}]


def test_a_remark_under_a_row_is_not_the_section_of_the_next(read, table):
    rows = (
        "*Hut|*Area|*Beds",
        "Corrour|Lochaber|12",
        "Closed in May>3",
        "Shenavall|Ross|9",
        "Kearvaig|Cape|3",
    )
    [found] = read(table(*rows)).tables
    assert all("section" not in record for record in found.records)
    assert [cell.role for cell in found.cells if cell.text == "Closed in May"] == ["context"]


def test_a_column_called_section_keeps_its_values(records):
    found = records("*section|*Beds", "*North>2", "A|12", "B|9", "*South>2", "C|3")
    assert found[2] == {"section": "C", "Beds": "3", "section_2": "South"}


def test_a_row_with_only_its_key_is_a_record(records):
    assert records("*Hut|*Area|*Beds", "Corrour|Lochaber|12", "Shenavall||", "Kearvaig|Cape|3")[1] == {
        "Hut": "Shenavall",
        "Area": None,
        "Beds": None,
    }


def test_a_comparison_gives_a_record_for_each_column(records):
    found = records(
        "|*Trail 2|*Ridge 3", "*Weight|1.9 kg|2.4 kg", "*Fabric|Nylon|Polyester", "*Colour|Green|Red"
    )
    assert found == [
        {"column": "Trail 2", "Weight": "1.9 kg", "Fabric": "Nylon", "Colour": "Green"},
        {"column": "Ridge 3", "Weight": "2.4 kg", "Fabric": "Polyester", "Colour": "Red"},
    ]


def test_a_matrix_row_carries_its_section(records):
    found = records("|*2023|*2024", "*Huts>3", "*North|14|9", "*South|17|8", "*Camps>3", "*North|3|5")
    assert found[-1] == {"row": "Camps / North", "column": "2024", "value": "5"}


def test_a_colon_in_a_cell_of_its_own_is_no_value(records):
    assert records("*Height|:|410 m", "*Built|:|1931", "*Owner|:|Estate") == [
        {"Height": "410 m", "Built": "1931", "Owner": "Estate"}
    ]


def test_pairs_side_by_side_in_a_long_table_make_one_record(records):
    [found] = records(*(f"*Left {n}|{n} m|*Right {n}|{n} kg" for n in range(40)))
    assert found == {
        key: value for n in range(40) for key, value in [(f"Left {n}", f"{n} m"), (f"Right {n}", f"{n} kg")]
    }


def test_labels_are_found_in_any_script(records):
    assert (
        records("名前|高さ|年", "富士山|3,776|1936", "北岳|3,193|1964", "穂高岳|3,190|1934")[0]["高さ"]
        == "3,776"
    )
    assert records("الطول:|٤١", "العرض:|٩", "الميناء:|صور") == [
        {"الطول": "٤١", "العرض": "٩", "الميناء": "صور"}
    ]


def test_caption_then_title_then_heading(read, table):
    body = ("*Hut|*Beds", "Corrour|12", "Shenavall|9")
    captioned = table(*body).replace("<table>", "<table><caption>Own</caption>")
    page = f"<h2>Heading</h2><h3 hidden>Unseen</h3>{captioned}{table('*Title>2', *body)}{table(*body)}"
    assert [found.caption for found in read(page).tables] == ["Own", "Title", "Heading"]


def test_cells_keep_their_links(read, table):
    [found] = read(
        table("*Hut|*Beds", "<a href='https://huts.example/c'>Corrour</a>|12", "Shenavall|9")
    ).tables
    assert found.cells[2].links == ("https://huts.example/c",)


def test_to_pandas_keeps_the_text(read, table):
    [found] = read(table("*Code|*Beds", "007|12", "NA|")).tables
    frame = found.to_pandas()
    assert frame["Code"].tolist() == ["007", "NA"]
    assert frame["Beds"].isna().tolist() == [False, True]


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(["", "a", "a_2", "a_3", "a_2_2", "column_1", "column_2", "column_2_2"])))
def test_keys_never_collide(labels):
    assert len(set(unique_keys(labels))) == len(labels)


def test_a_section_may_be_as_bold_as_a_total(records):
    found = records(
        "*Posten|*2025|*2024",
        "<b>Anlagen</b>||",
        "Grundstücke|120|110",
        "Maschinen|80|70",
        "<b>Vorräte</b>||",
        "Rohstoffe|30|20",
        "Waren|10|15",
        "<b>Summe</b>|240|215",
    )
    assert [record["section"] for record in found[:4]] == ["Anlagen", "Anlagen", "Vorräte", "Vorräte"]


def test_one_row_of_words_under_its_labels_is_a_record_and_no_matrix(read, table):
    [found] = read(table("Description|Colour|Price", "Oak dining set for six|Black|$199.99")).tables
    assert found.layout == "horizontal"
    assert found.records[0] == {
        "Description": "Oak dining set for six",
        "Colour": "Black",
        "Price": "$199.99",
    }
