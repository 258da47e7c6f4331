import pytest

from melva_core.errors import UsageError
from melva_core.extract.triples.seeds_file import page_key, read_seeds

PLAIN = 'page,relation,value\nbooks/1.html,title,"Thé, €5"\n'


@pytest.fixture
def read(tmp_path):
    def read(content, report=None):
        path = tmp_path / "seeds.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_seeds(path, report)

    return read


@pytest.mark.parametrize(
    ("content", "line"),
    [
        *(
            (PLAIN.encode(name), 2)
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
        ),
        (PLAIN.replace("\n", "\r"), 2),
        (PLAIN.replace("books/", ".\\books\\"), 2),
        (PLAIN + "Page,Relation,Value\n", 2),
        ("sep=;\r\npage;relation;value\r\nbooks/1.html;title;Thé, €5\r\n", 3),
        ('My "seeds\t\t\n\n Value \tNote\tPAGE\tRelation\n\t\t\t\nThé,  €5\tsure\tbooks/1.html\ttitle\n', 5),
        ('page, relation, value, note\n books/1.html , title , "Thé,\n€5" , sure\n', 2),
    ],
)
def test_every_way_of_saving_gives_the_same_seed(read, tmp_path, content, line):
    [seed] = read(content)
    assert (seed.line, seed.relation, seed.value) == (line, "title", "Thé, €5")
    assert seed.page == page_key(str(tmp_path / "books" / "1.html"))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("value", ["£5", "™ ½", "ÅÄÖ ÉÈ", "½ cup crème fraîche", "charset=koi8-r é"])
def test_a_short_or_odd_value_does_not_mislead_decoding(read, encoding, value):
    assert [seed.value for seed in read(f"relation,value\na,{value}\n".encode(encoding))] == [value]


def test_a_byte_of_an_unknown_code_page_costs_only_its_own_value(read):
    assert read(b"relation,value\na,\x81\x8d\nb,Salt\n")[1].value == "Salt"


def test_composed_and_decomposed_accents_are_one_relation(read):
    assert {seed.relation for seed in read("relation,value\nanne\u0301e,1\nann\xe9e,2\n")} == {"année"}


def test_a_seed_needs_no_page_and_a_relation_has_one_spelling(read):
    seeds = read('relation,value\nAuthor,"A.\nMarsh"\nauthor,B. Fen')
    assert [(seed.line, seed.page, seed.relation) for seed in seeds] == [
        (2, None, "Author"),
        (4, None, "Author"),
    ]


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        ("relation,value", "author,Marsh, A.", "unquoted comma"),
        ("relation,value,note", "author,Marsh, A.", "unquoted comma"),
        ("relation,value,note", "pages,1,240", "unquoted comma"),
        ("relation,value", "author,", "no value"),
        ("relation,value", ",Marsh", "no relation"),
    ],
)
def test_an_unusable_row_is_named_and_the_others_are_used(read, header, row, cause):
    problems = []
    assert [seed.value for seed in read(f"{header}\n{row}\ntitle,Salt\n", problems.append)] == ["Salt"]
    [problem] = problems
    assert problem.message.startswith("line 2") and cause in problem.message and not problem.failure


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("Seeds\npage,relation\na,b", "line 2: the header lacks 'value'"),
        ("relation,value,value\na,b,c", "'value' twice"),
        ("relation,value\n", "no usable seed"),
        ('relation,value\na,b\ntitle,"Salt\nauthor,Fen\n', "line 3: a quotation mark"),
        (b"PK\x03\x04", "workbook"),
        (PLAIN.encode("utf-16")[:-1], "the text is damaged"),
        (b"\xef\xbb\xbf" + PLAIN.encode("cp1252"), "the text is damaged"),
    ],
)
def test_a_malformed_file_names_the_cause(read, content, message):
    with pytest.raises(UsageError, match=message):
        read(content, print)


def test_a_page_has_one_key(tmp_path, monkeypatch):
    (tmp_path / "link").symlink_to(tmp_path / "books")
    monkeypatch.chdir(tmp_path)
    assert page_key("link/../link/1.html") == page_key(str(tmp_path / "books/1.html"))
    assert page_key("HTTP://Shop.Example:80#top") == page_key("http://shop.example/")
    assert page_key("http://shop.example/?id=1") != page_key("http://shop.example/?id=2")
