import pytest

from melva_core.export.text import spreadsheet_safe


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+1", "@SUM(A1)", " =1", "\t1", "＝1", "-2*PI()", "-A1"])
def test_a_formula_becomes_text(text):
    assert spreadsheet_safe(text) == "'" + text


@pytest.mark.parametrize("text", ["-5", "+1.5", "-1,200.50", "-1e-3", "-3%", "-€4", "-5 °C", "-", "a=b", ""])
def test_numbers_and_plain_text_are_untouched(text):
    assert spreadsheet_safe(text) == text
