import pytest

TIP = "<div class=tip><h3>Hinweis</h3><p>Bring a torch.</div>"


@pytest.mark.parametrize(
    ("before", "caption"),
    [
        (f"<h2>Huts</h2>{TIP}<div><p class=title>Table 2. Beds</p><div>", "Table 2. Beds"),
        ("<h2>Huts</h2><p><b>Beds by area</b></p><p></p>", "Beds by area"),
        (f"<h2>Huts</h2>{TIP}", "Huts"),
        ("<h2>Huts</h2><div><h3>See also</h3><ul><li>Maps</ul></div><p>They are:</p>", "Huts"),
        ("<h1>Hills</h1><div><div><h2>Huts</h2><span>edit</span></div></div><p>They are:</p>", "Huts"),
        ("<h1>Hills</h1><div><h3>Huts</h3><p>Open all year</div>", "Huts"),
        ("<h2>Huts</h2><p><b>Book</b> before you go.</p>", "Huts"),
        ("<h2>Huts</h2><p><b>£12.00</b></p>", "Huts"),
        ("<h2>Huts</h2><p class=title hidden>Old title</p>", "Huts"),
        (TIP, "Hinweis"),
    ],
)
def test_a_table_gets_its_own_title(read, table, before, caption):
    [found] = read(before + table("*Hut|*Beds", "Corrour|12", "Shenavall|9")).tables
    assert found.caption == caption


FIGURES = ("Fares|9,100|8,300", "Fuel|410|395", "Fines|31|7")


@pytest.mark.parametrize(
    ("before", "top", "caption"),
    [
        ("<p><b>Costs</b><p>(In millions)<p>(audited)</p>", [], "Costs (In millions) (audited)"),
        ("<p><b>Costs</b><p><b>(In millions)</b></p><p>&#x200b;</p>", [], "Costs (In millions)"),
        ("<p><b>Costs</b><p>(In millions)</p>" + "<a id=x></a>" * 9, [], "Costs (In millions)"),
        ("<p>(In millions)<p><b>First half</b></p>", [], "First half (In millions)"),
        ("<p><b>Costs</b><br>(In millions)</p>", [], "Costs (In millions)"),
        ("<h2>Kosten</h2><p>Angaben in Tsd. €</p>", [], "Kosten (Angaben in Tsd. €)"),
        ("<h2>Costs</h2><p>They were as follows (in millions):</p>", [], "Costs (in millions)"),
        ("<h2>Costs</h2><p>They rose (by 3 million)</p>", [], "Costs"),
        ("<h2>Costs</h2><p>Enjoyed by millions</p>", [], "Costs"),
        ("", ["*Costs>3", "£'000>3"], "Costs (£'000)"),
        ("<h2>費用</h2>", ["||（単位：百万円）"], "費用 （単位：百万円）"),
    ],
)
def test_the_scale_joins_the_caption(read, table, before, top, caption):
    [found] = read(before + table(*top, "|*2031|*2030", *FIGURES)).tables
    assert found.caption == caption
    assert found.records[0] == {"row": "Fares", "column": "2031", "value": "9,100"}


@pytest.mark.parametrize(
    ("header", "caption"),
    [
        (["*dollars in millions|*2031|*2030"], "(dollars in millions)"),
        (["|*2031|*2030", "|*(in millions)>2"], "(in millions)"),
        (["|*2031|*2030", "|TEUR|TEUR"], "(TEUR)"),
        (["*Costs|*June|*June", "*(in millions)|*2031|*2030"], "(in millions)"),
        (["|*Sales|*Staff", "|*(in millions)|"], None),
    ],
)
def test_a_scale_in_the_header_must_be_that_of_all_columns(read, table, header, caption):
    [found] = read(table(*header, *FIGURES)).tables
    assert found.caption == caption
