import csv
import io

import pytest

from melva_core.export.text import csv_lines, spreadsheet_safe


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+1", "@SUM(A1)", " =1", "\t1", "＝1", "-2*PI()", "-A1"])
def test_a_formula_becomes_text(text):
    assert spreadsheet_safe(text) == "'" + text


@pytest.mark.parametrize("text", ["-5", "+1.5", "-1,200.50", "-1e-3", "-3%", "-€4", "-5 °C", "-", "a=b", ""])
def test_numbers_and_plain_text_are_untouched(text):
    assert spreadsheet_safe(text) == text


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize(
    "text",
    ["Mug;=1+1", "Mug\t@SUM(A1)", "Mug\n+A1", "Mug\r\n=1", 'Mug;"=1+1', "a; -A1;＝1", "a;-5\t+A1", ";=1;=2"],
)
def test_no_cell_is_a_formula_wherever_the_line_is_split(text, delimiter):
    written = "".join(csv_lines(["id", "name"], [[1, text]]))
    cells = [
        cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=delimiter) for cell in row
    ]
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@＝"))]
    assert list(csv.reader(io.StringIO(written, newline="")))[1][1].replace("'", "") == text


@pytest.mark.parametrize("text", ["5; -3; +8", "Mug; blue", "a=1;b=2", "Low\n-5 °C\nHigh", "Mug, =1+1"])
def test_numbers_and_words_after_a_separator_are_untouched(text):
    assert spreadsheet_safe(text) == text
