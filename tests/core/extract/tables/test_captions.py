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
