import pytest

from melva_core import MelvaError, limits, read, read_tables
from melva_core.config.model import load_config
from melva_core.document import search
from melva_core.document.page import Page
from melva_core.errors import PageError, UsageError
from melva_core.extract.lists.columns.seeded_parts import learn_part
from melva_core.extract.own_fields import OwnValue, parts_of, read_field
from melva_core.settings import OwnField

CARDS = """<!doctype html><main id="shop"><h2>Pots</h2><ul>
<li id="pot-11" data-size="S"><a href="../a">Ash <i>pot</i></a><div id="14-2"><b>4</b><b>5</b></div>
<p hidden>Sold</p>
<li id="pot-12" data-size="M"><a href="b"><img src="b.png" alt="Birch pot"></a><div id="15-77"><b>6</b></div>
<p>Sold</p>
<li id="pot-13" @click="x"><o:p>Cedar</o:p> by <svg viewBox="0 0"><linearGradient/></svg>Ann</ul></main>"""


def in_cards(html=CARDS, **field):
    document = Page("shop", "https://pots.example/all/", html.encode()).document
    cards = [[each] for each in document.root.iter("li")]
    return [
        [each.text for each in found] for found in read_field(OwnField(name="x", **field), document, cards)
    ]


def test_ids_that_tell_the_parts_of_a_card_apart_are_taken_as_they_are():
    html = '<ul><li><b id="tab1">a</b><b id="tab2">b</b><li><b id="tab1">c</b></ul>'
    assert in_cards(html, css="#tab2") == [["b"], []]


FIRST_FIGURES = [["4"], ["6"], []]
LINKS = [["https://pots.example/a"], ["https://pots.example/all/b"], []]


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ({"css": "a"}, [["Ash pot"], ["Birch pot"], []]),
        ({"css": "b"}, [["4", "5"], ["6"], []]),
        ({"css": "p"}, [[], ["Sold"], []]),
        ({"xpath": "p/text()"}, [["Sold"], ["Sold"], []]),
        ({"css": "li"}, [[], [], []]),
        ({"css": "li", "attribute": "data-size"}, [["S"], ["M"], []]),
        ({"attribute": "id", "regex": r"\d+"}, [["11"], ["12"], ["13"]]),
        ({"regex": r"by (\w+)"}, [[], [], ["Ann"]]),
        ({"css": "> a", "attribute": "href"}, LINKS),
        ({"xpath": "a/@href"}, LINKS),
        ({"css": "a:has(img) + div > b"}, [[], ["6"], []]),
        ({"xpath": "count(.//b)"}, [["2"], ["1"], ["0"]]),
        ({"xpath": "preceding::h2[1]"}, [["Pots"]] * 3),
        ({"xpath": "//b[1]"}, FIRST_FIGURES),
        ({"css": "div:nth-child(2) > b:nth-child(1)"}, FIRST_FIGURES),
        # As browsers copy them.
        ({"css": "#shop > ul > li:nth-child(2) > div > b:nth-child(1)"}, FIRST_FIGURES),
        ({"css": "#pot-99 > div > b:nth-child(1)"}, FIRST_FIGURES),
        ({"css": r"#\31 4-2 > b:nth-child(1)"}, FIRST_FIGURES),
        ({"xpath": "/html/body/main/ul/li[7]/div/b[1]"}, FIRST_FIGURES),
        ({"xpath": '//*[@id="pot-11"]/div/b[1]'}, FIRST_FIGURES),
    ],
)
def test_what_a_field_reads_in_each_card(field, expected):
    assert in_cards(**field) == expected


@pytest.mark.parametrize(
    "field",
    [
        {"regex": r"(a+)+b"},
        {"xpath": "self::*" + "[count(ancestor::*/descendant::*" * 7 + ") > 0]" * 7},
    ],
)
def test_no_expression_hangs_and_one_that_keeps_overrunning_is_given_up(field, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SEARCH_SECONDS", 0.3)
    monkeypatch.setattr(limits, "OVERRUNS_BEFORE_REST", 1)
    monkeypatch.setattr(search, "_SEARCH", own := search._Search())
    html = "<ul>" + f"<li><b>{'a' * 60}</b>" * 200
    for message in ("takes more than 0.3 seconds$", "was not tried"):
        with pytest.raises(PageError, match=message):
            in_cards(html, **field)
    monkeypatch.setattr(limits, "MAX_SEARCH_SECONDS", 60)
    assert in_cards(css="i") == [["pot"], [], []]
    own.close()


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('css = "a["', r"sites.shop.fields\[0\].css: in the field size, invalid CSS .* at position 2"),
        ('css = "a::text"', "has a pseudo-element"),
        ('css = "//a"', "An XPath goes into xpath"),
        ('xpath = "a[@b and foo()]"', "unknown function 'foo'"),
        ('xpath = "count(//a)"', "begin each inner path with a dot"),
        ('regex = "a(b"', r"in the field size, invalid regular expression .* at position 1"),
        ('css = "a"\nxpath = "a"', "either css or xpath"),
        ('selector = "a"', r"there is no setting sites.shop.fields\[0\].selector"),
        ("", "say where it is"),
        ('css = "a"\n[[sites.shop.fields]]\nname = "size"\ncss = "b"', "two fields are called size"),
    ],
)
def test_a_wrong_field_is_refused_with_its_place(tmp_path, lines, message):
    file = tmp_path / "melva.toml"
    file.write_text(f'[sites.shop]\nstart = "pages"\n[[sites.shop.fields]]\nname = "size"\n{lines}')
    with pytest.raises(UsageError, match=message):
        load_config(file)


@pytest.mark.parametrize(
    ("seeds", "texts", "expected"),
    [
        (["Ely"], ["Acme Ltd | Ely | Full time", "Bo | St Ives | Casual"], ["Ely", "St Ives"]),
        (["Acme Ltd"], ["Acme Ltd · Ely", "Bo · St Ives", "Cole & Co"], ["Acme Ltd", "Bo", "Cole & Co"]),
        (["Ann Lee"], ["by Ann Lee on 4 May 2026", "by Bo on 11 June 2026"], ["Ann Lee", "Bo"]),
        (["950 m²"], ["Barn 950 m² to let", "Old mill 1,200 m²"], ["950 m²", "1,200 m²"]),
        (["Hall"], ["9:00 AM Hall", "11:30 PM Old barn", "10:00 Town hall"], ["Hall", "Old barn", None]),
        (["Ely"], ["Acme Ely", "Bo St Ives", "Cole and Co March"], None),
    ],
)
def test_seeds_cut_a_text_only_where_something_marks_the_place(seeds, texts, expected):
    if (part := learn_part("x", seeds, {"line": texts})) is None:
        assert expected is None
        return
    found = parts_of(
        OwnField(name="x", column="line", regex=part.regex), [[OwnValue(each)] for each in texts]
    )
    assert [each[0].text if each else None for each in found] == expected


TABLE = "<table><tr><th>Mill<th>Built<tr><td>Abbey<td>about 1790<tr><td>Bridge<td>1821 (rebuilt)</table>"
YEAR = {"name": "year", "column": "built", "regex": r"\d{4}"}


def test_read_tables_takes_parts_of_columns():
    [table] = read_tables(html=TABLE, fields=[YEAR])
    assert [record["year"] for record in table.records] == ["1790", "1821"]
    with pytest.raises(MelvaError, match="names a column that no table"):
        read_tables(html=TABLE, fields=[YEAR | {"column": "bult"}])
    with pytest.raises(MelvaError, match="names no column of a table"):
        read_tables(html=TABLE, fields=[{"name": "year", "css": "td"}])


def test_read_takes_fields_and_cards():
    fields = [{"name": "size", "attribute": "data-size"}]
    [view] = read(html=CARDS, cards="#shop > ul > li:nth-child(1)", fields=fields).values()
    assert view.to_pandas()["size"].fillna("").tolist() == ["S", "M", ""]


def test_a_part_of_a_column_of_json_gets_a_type(tmp_path):
    (file := tmp_path / "mills.json").write_text(
        '[{"id": 1, "built": "c. 1790"}, {"id": 2, "built": "1821?"}]'
    )
    [view] = read(file, fields=[YEAR]).values()
    assert view.to_pandas()["year"].tolist() == [1790, 1821]
