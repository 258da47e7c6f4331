import pickle
from dataclasses import asdict, replace
from decimal import Decimal

import pytest

from melva_core import MelvaError, Table, read, read_tables

HTML = """<meta charset="shift_jis"><table><tr><th>Thé<th>Price
<tr><td>Sencha<td>9.80<tr><td>Keemun<td>7.10</table>"""
RECORDS = ({"Thé": "Sencha", "Price": "9.80"}, {"Thé": "Keemun", "Price": "7.10"})


@pytest.fixture
def page(tmp_path):
    path = tmp_path / "teas.html"
    path.write_text(HTML, encoding="utf-8-sig")
    return path


def test_paths_and_text_give_the_same_records(page):
    tables = read_tables(page, html=HTML) + read_tables(str(page.parent), genetic={"ngen": 2})
    assert [table.records for table in tables] == [RECORDS] * 3
    assert isinstance(tables[0], Table)


def test_a_failure_raises_or_warns_as_asked(page):
    with pytest.raises(MelvaError, match=r"lost\.html: no such file"):
        read_tables(page, "lost.html")
    with pytest.warns(UserWarning, match=r"lost\.html: no such file"):
        assert len(read_tables("lost.html", page, errors="warn")) == 1


def test_a_page_with_no_table_says_so():
    with pytest.warns(UserWarning, match="no data table"):
        assert read_tables(html="<p>Tea</p>") == []


@pytest.mark.parametrize(
    ("sources", "options", "message"),
    [
        ([], {}, "at least one source"),
        ([HTML], {}, "html="),
        (["a.html"], {"render": "yes"}, "render cannot be 'yes'"),
        (["a.html"], {"errors": "ignore"}, "'raise' or 'warn'"),
    ],
)
def test_a_wrong_call_is_explained(sources, options, message):
    with pytest.raises(MelvaError, match=message):
        read_tables(*sources, **options)


def test_a_typed_frame_is_the_view_that_a_run_makes():
    html = """<html lang=de><table><tr><th>Ort<th>Regen (mm)<th>Seit<th>Preis
    <tr><td>Kiel<td>9,9<td>03.04.2021<td>1.320 €<tr><td>Ulm<td>11,7<td>–<td>2.100 €</table>"""
    (table,) = pickle.loads(pickle.dumps(read_tables(html=html)))
    frame, (view,) = table.to_pandas(typed=True), read(html=html).values()
    assert frame.equals(view.to_pandas())
    assert (frame.regen_mm.max(), frame.preis.sum(), str(frame.seit[0].date())) == (11.7, 3420, "2021-04-03")
    assert table.to_pandas()["Regen (mm)"].max() == "9,9"
    assert asdict(table)["records"] == table.records
    with pytest.raises(MelvaError, match="as read_tables gave them"):
        replace(table, records=table.records[:1]).to_pandas(typed=True)


def test_a_typed_frame_bends_no_value():
    (table,) = read_tables(
        html="""<table><tr><th>Fund<th>Assets<th>Since<tr><td>North<td>9,007,199,254,740,993.25<td>03/04/2021
        <tr><td>South<td>1,000.50<td>05/06/2021</table>"""
    )
    with pytest.warns(UserWarning, match="since stays text"):
        frame = table.to_pandas(typed=True)
    assert list(frame.assets) == [Decimal("9007199254740993.25"), Decimal("1000.50")]
    assert list(frame.since) == ["03/04/2021", "05/06/2021"]
