import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

HEAD = "<tr><th>Hut<th>Area<th>Beds"


def places(found):
    return {cell.text: (cell.row, cell.col) for cell in found.cells}


def test_a_row_span_stops_at_the_end_of_its_group(read):
    [found] = read(
        f"<table>{HEAD}<tr><td rowspan=9>A<td>North<td>1<tr><td>West<td>2<tbody><td>B<td>South<td>3"
    ).tables
    assert [record["Hut"] for record in found.records] == ["A", "A", "B"]


def test_a_row_span_of_zero_fills_its_group(read):
    [found] = read(f"<table>{HEAD}<tr><td rowspan=0>A<td>North<td>1<tr><td>West<td>2<tr><td>East<td>3").tables
    assert [record["Hut"] for record in found.records] == ["A", "A", "A"]


def test_the_footer_is_drawn_last_wherever_it_is_written(read):
    html = f"<table><tfoot><td>All<td>Both<td>3<tbody><td>A<td>North<td>1<tr><td>B<td>West<td>2<thead>{HEAD}"
    [found] = read(html).tables
    assert [record["Hut"] for record in found.records] == ["A", "B", "All"]
    assert (found.cells[0].text, found.cells[0].row) == ("All", 3)


def test_hidden_rows_and_cells_take_no_slot_but_keep_their_index(read):
    html = (
        f"<table>{HEAD}<tr hidden><td>X<td>Y<td>0<tr><td hidden>17<td>A<td>North<td>1<tr><td>B<td>West<td>2"
    )
    [found] = read(html).tables
    assert found.records[0] == {"Hut": "A", "Area": "North", "Beds": "1"}
    assert [cell.index for cell in found.cells] == list(range(13))
    assert places(found)["A"] == (1, 0)


def test_a_spacer_column_under_a_wide_label_adds_no_key(records):
    assert records("*Hut|*Beds>2", "Corrour||12", "Shenavall||9")[0] == {"Hut": "Corrour", "Beds": "12"}


def test_a_grid_past_the_limit_is_refused_and_the_next_table_read(read, table):
    huge = "<table><tr>" + "<th>a" * 3000 + "<tr><td>1" * 3000 + "</table>"
    page = read(huge + table("*Hut|*Beds", "Corrour|12", "Shenavall|9"))
    assert [found.index for found in page.tables] == [1]
    [problem] = page.problems
    assert problem.failure
    assert "table 0" in problem.message
    assert "over the limit" in problem.message


CELLS = st.tuples(
    st.sampled_from(["td", "th"]),
    st.sampled_from([1, 1, 1, 2, 3, 0]),
    st.sampled_from([1, 1, 1, 2, 3]),
    st.sampled_from(["", "", "word {}", "{}.5", "Label {}:"]),
)


@pytest.mark.parametrize("method", ["default", "paper"])
@settings(derandomize=True, max_examples=150, deadline=None)
@given(rows=st.lists(st.lists(CELLS, max_size=5), min_size=1, max_size=6))
def test_every_value_cell_reaches_a_record(read, method, rows):
    numbers = iter(range(100, 200))
    html = "<table>" + "".join(
        "<tr>"
        + "".join(f"<{tag} rowspan={r} colspan={c}>{text.format(next(numbers))}" for tag, r, c, text in row)
        for row in rows
    )
    page = read(html, method=method)
    assert len(page.tables) + len(page.rejections) == 1
    for found in page.tables:
        delivered = {value for record in found.records for value in record.values()}
        assert {cell.text for cell in found.cells if cell.role == "value"} <= delivered
        assert len(found.cells) == sum(map(len, rows))
