from lxml import html

from melva_core import Table, limits
from melva_core.extract.records import Cell


def shown(*cells, caption=None):
    return html.fromstring(Table("a.html", 0, "horizontal", caption, 1.0, cells, ())._repr_html_())


def test_cells_keep_their_text_role_and_place():
    page = shown(
        Cell(0, 0, 0, "<script>x()</script>", "label", colspan=2),
        Cell(1, 1, 1, "a\u202eb", "value"),
        caption="<img src=x>",
    )
    assert [[(td.text, td.get("title"), td.get("colspan")) for td in tr] for tr in page.iter("tr")] == [
        [("<script>x()</script>", "label", "2")],
        [(None, "empty", None), ("a\\u202eb", "value", None)],
    ]
    assert not page.xpath("//script | //img")


def test_a_large_table_is_cut_with_its_spans():
    page = shown(Cell(0, 0, 0, "Wide", "label", colspan=500), Cell(1, 1, 0, "Tall", "value", rowspan=999))
    assert page.xpath("//td/@colspan") == [str(limits.NOTEBOOK_COLUMNS)]
    assert page.xpath("//td/@rowspan") == [str(limits.NOTEBOOK_ROWS - 1)]
    assert f"{1000 - limits.NOTEBOOK_ROWS} more rows not shown" in page.text_content()
    assert f"{500 - limits.NOTEBOOK_COLUMNS} more columns not shown" in page.text_content()
