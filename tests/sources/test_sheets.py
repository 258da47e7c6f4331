"""CSV files and workbooks."""

import io
import json
import zipfile
from decimal import Decimal

import pytest

from melva_core import read_tables
from melva_core.errors import MelvaError
from tests.refresh.origin import answer

READ = [{"Boat": "Åsa", "Town": "Ely", "Fee": "1,5"}, {"Boat": "Bo", "Town": None, "Fee": "2"}]
_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def workbook(sheets, merged=(), extra=""):
    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return "" if value is None else f'<c r="{place}"><v>{value!r}</v></c>'

    def relations(*targets):
        listed = (
            f'<Relationship Id="r{n}" Type="{_RELATIONS}/{kind}" Target="{to}"/>'
            for n, (kind, to) in enumerate(targets)
        )
        return f"<Relationships>{''.join(listed)}</Relationships>"

    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        book.writestr("_rels/.rels", relations(("officeDocument", "xl/workbook.xml")))
        names = "".join(
            f'<sheet name="{name}" sheetId="{n + 1}" r:id="r{n}"/>' for n, name in enumerate(sheets)
        )
        book.writestr(
            "xl/workbook.xml", f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><sheets>{names}</sheets></workbook>'
        )
        parts = [("worksheet", f"worksheets/{n}.xml") for n in range(len(sheets))]
        book.writestr("xl/_rels/workbook.xml.rels", relations(*parts))
        merges = "".join(f'<mergeCell ref="{each}"/>' for each in merged)
        for n, rows in enumerate(sheets.values()):
            lines = (
                "".join(cell(f"{chr(65 + c)}{r}", each) for c, each in enumerate(row))
                for r, row in enumerate(rows, 1)
            )
            data = "".join(f"<row>{line}</row>" for line in lines) + extra
            body = f"<sheetData>{data}</sheetData><mergeCells>{merges}</mergeCells>"
            book.writestr(f"xl/worksheets/{n}.xml", f"<worksheet {_MAIN}>{body}</worksheet>")
    return file.getvalue()


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    return [list(table.records) for table in read_tables(tmp_path / name)]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.csv", 'Boat,Town,Fee\nÅsa,Ely,"1,5"\nBo,,2\n', "utf-8-sig"),
        ("a.csv", "Boat;Town;Fee\r\nÅsa;Ely;1,5\r\n;;\r\nBo;;2", "cp1252"),
        ("a.txt", "Boat\tTown\tFee\nÅsa\tEly\t1,5\nBo\t\t2\n", "utf-16"),
        ("a.csv", "sep=|\nBoat|Town|Fee\nÅsa|Ely|1,5\nBoat|Town|Fee\nBo||2\n", "utf-8"),
        ("a.csv", "Fees\nMade;2026-01-02\n\nBoat;Town;Fee\nÅsa;Ely;1,5\nBo;;2\n\nSource: us\n", "utf-8"),
    ],
)
def test_forms_of_csv(tmp_path, name, text, encoding):
    assert read(tmp_path, name, text.encode(encoding)) == [READ]


def test_a_first_row_of_values_is_a_record_and_one_of_years_a_header(tmp_path):
    assert len(read(tmp_path, "a.csv", b"Ada,3.5\nBo,4\n")[0]) == 2
    assert read(tmp_path, "a.csv", b"Town,2025\nEly,4\n") == [[{"Town": "Ely", "2025": "4"}]]


def test_a_row_of_units_belongs_to_the_header(tmp_path):
    assert read(tmp_path, "a.csv", b"Boat,Fee,Load\n,$,kg\nAda,3,4\n") == [
        [{"Boat": "Ada", "Fee / $": "3", "Load / kg": "4"}]
    ]
    assert read(tmp_path, "a.csv", b"Crew,Fee\n-,$\n3,4\n5,6\n")[0][0] == {"Crew": "3", "Fee / $": "4"}
    for blank in (b"NA,NA", b"-,-"):
        assert len(read(tmp_path, "a.csv", b"Fee,Load\n%b\n3,4\n" % blank)[0]) == 2


def test_the_errors_of_a_spreadsheet_are_missing_values_in_its_export(project):
    (project.folder / "boats.csv").write_text("Boat,Fee\nAda,#DIV/0!\nBo,4\nCy,#VALUE!\nDi,5\n")
    project.configure(harbour={"start": "boats.csv"})
    project.run()
    assert project.rows("select fee from data.boats") == [(None,), (4,), (None,), (5,)]


def test_merged_headings_name_their_columns(tmp_path):
    rows = [["Fees"], ["Boat", "Fee"], [None, "Day", "Week"], ["Ada", 0.1 + 0.2, 2], ["Bo", 1, 5]]
    [records] = read(tmp_path, "a.xlsx", workbook({"Sheet1": rows}, ["A1:C1", "A2:A3", "B2:C2"]))
    assert records[0] == {"Boat": "Ada", "Fee / Day": "0.3", "Fee / Week": "2"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b'a,b\n1,2\n"3,4\n5,6\n', "line 3 is never closed"),
        ("a.xlsx", workbook({"A": [["a"]]})[:-40], "not a workbook"),
        ("a.xlsx", workbook({"A": [["a"]]}, extra='<row><c r="XFD999999"><v>1</v></c></row>'), "limit"),
    ],
    ids=["quote", "cut", "far"],
)
def test_bad_input_names_its_cause(tmp_path, name, content, cause):
    with pytest.raises(MelvaError, match=cause):
        read(tmp_path, name, content)


def test_each_sheet_of_a_download_is_a_view_that_is_kept_current(origin, project):
    def serve(name):
        boats = [["id", "name", "tons"], [1, name, 1.234], [2, "Bo", 849], [3, "Cy", 2]]
        content = workbook({"Boats": boats, "Towns": [["Town", "Code"], ["Ely", "007"]], "Blank": []})
        return answer(200, content, {"Content-Type": "application/octet-stream"})

    site = origin({"/export": serve("Ada")})
    project.configure(harbour={"start": f"{site.url}/export"})
    project.run()
    assert project.rows("select tons from data.boats") == [(Decimal("1.234"),), (849,), (2,)]
    assert project.rows("select town, code from data.towns") == [("Ely", "007")]
    site.pages["/export"] = serve("Eve")
    project.run()
    assert [kind for _, kind, *_ in project.last_changes()] == ["changed"]


def test_a_correction_turns_a_sheet(project):
    (project.folder / "boats.csv").write_text("Name,Ada,Bo\nTown,Ely,Rye\nFee,3,4\n")
    correction = {"labels": ["Name", "Town", "Fee"], "values": ["Ada"], "layout": "vertical"}
    lines = (f"{key} = {json.dumps(value)}" for key, value in correction.items())
    project.configure(harbour={"start": "boats.csv"})
    with (project.folder / "melva.toml").open("a") as config:
        config.write("\n".join(["", "[[sites.harbour.corrections]]", *lines]))
    project.run()
    assert project.rows("select name, town, fee from data.boats") == [("Ada", "Ely", 3), ("Bo", "Rye", 4)]


def test_an_open_document_sheet_is_read(tmp_path):
    def cell(text):
        return f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'

    lines = (("Boat", "Town"), ("Åsa", "Ely"), ("Bo", "Wick"))
    rows = "".join(f"<table:table-row>{''.join(map(cell, line))}</table:table-row>" for line in lines)
    sheet = f'<office:spreadsheet><table:table table:name="Fleet">{rows}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(path := tmp_path / "fleet.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        book.writestr("content.xml", f"<office:document-content>{sheet}</office:document-content>")
    [table] = read_tables(path)
    assert list(table.records) == [{"Boat": "Åsa", "Town": "Ely"}, {"Boat": "Bo", "Town": "Wick"}]
