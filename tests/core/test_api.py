import pytest

from melva_core import MelvaError, Table, read_tables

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
