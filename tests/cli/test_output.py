import csv
import json
import subprocess
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from rich.cells import cell_len

from melva_cli.alignment import aligned_lines
from melva_cli.output import print_rows, report
from melva_core.errors import Problem

UNRULY = "\x1b[2J\x9b1m\u202e[bold]tea[/]\u2028"
SPELT_OUT = r"\u001b[2J\u009b1m\u202e[bold]tea[/]\u2028"


def test_a_table_shows_control_characters_and_markup_as_text(capsys):
    print_rows([UNRULY], [[UNRULY]], "table")
    header, _, row = capsys.readouterr().out.splitlines()
    assert header == row == SPELT_OUT


def test_a_problem_is_one_inert_line(capsys):
    report(Problem("tea", f"a\n{UNRULY}", "read", "first\nsecond"))
    assert capsys.readouterr() == ("", f"error: a\\n{SPELT_OUT}: first second\n")


def test_jsonl_loses_nothing(capsys):
    row = [UNRULY, Decimal("12345678901234567890.12"), date(2025, 5, 1), [float("nan"), {1: None}]]
    print_rows(["a", "a", "day", "nested"], [row], "jsonl")
    line = capsys.readouterr().out
    assert SPELT_OUT in line
    expected = {"a": UNRULY, "a_2": row[1], "day": "2025-05-01", "nested": ["nan", {"1": None}]}
    assert json.loads(line, parse_float=Decimal) == expected


def test_csv_runs_nothing_and_keeps_numbers(capsys):
    print_rows(["=A1", "b", "c", "d"], [["=1+1", -4.5, None, '\x1b"a,b"']], "csv")
    rows = list(csv.reader(capsys.readouterr().out.splitlines()))
    assert rows == [["'=A1", "b", "c", "d"], ["'=1+1", "-4.5", "", r'\u001b"a,b"']]


def test_jsonl_prints_a_row_before_it_asks_for_the_next(capsys):
    def rows():
        yield [1]
        yield [capsys.readouterr().out]

    print_rows(["a"], rows(), "jsonl")
    assert json.loads(capsys.readouterr().out) == {"a": '{"a": 1}\n'}


def test_long_cells_wrap_to_the_screen_and_lose_nothing():
    lines = list(aligned_lines([["Tea", "Notes"], ["茶" * 30, "hay " * 30]], 40))
    assert max(map(cell_len, lines)) <= 40
    assert ("".join(lines).count("茶"), "".join(lines).count("hay")) == (30, 30)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("rows", [3, 2000], ids=["at the last flush", "midway"])
def test_output_to_a_full_disk_gives_one_line(melva_command, rows):
    page = "<table><tr><th>Tea<th>Price" + "".join(f"<tr><td>Tea {n}<td>{n}" for n in range(rows))
    with Path("/dev/full").open("w") as full:
        command = [melva_command, "tables", "-", "--format", "csv"]
        done = subprocess.run(command, input=page, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "melva: no space left on device\n")
