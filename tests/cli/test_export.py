import io
import subprocess
from pathlib import Path

import pytest
from pyarrow.parquet import read_table

from melva_cli.main import main
from melva_core import read
from melva_core.store.connection import writing

QUERY = "select 'Oban' as port"
CSV = b"port\r\nOban\r\n"


@pytest.fixture(autouse=True)
def database(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with writing(path := tmp_path / "melva.duckdb"):
        pass
    return path


@pytest.mark.parametrize(
    ("arguments", "name", "content"),
    [
        (["out.CSV"], "out.CSV", CSV),
        (["--output", "out.jsonl"], "out.jsonl", b'{"port": "Oban"}\n'),
        (["--format", "csv", "out.txt"], "out.txt", CSV),
    ],
)
def test_the_suffix_or_the_option_gives_the_format(arguments, name, content, capsys):
    assert main(["export", QUERY, *arguments]) == 0
    assert Path(name).read_bytes() == content
    assert capsys.readouterr() == ("", f"Wrote 1 row to {name}.\n")


def test_a_pipe_takes_text_and_parquet(melva_command):
    def piped(*arguments):
        return subprocess.run([melva_command, "export", QUERY, *arguments], capture_output=True).stdout

    assert piped("-") == CSV
    assert read_table(io.BytesIO(piped("--format", "parquet"))).to_pylist() == [{"port": "Oban"}]


def test_a_late_failure_leaves_the_old_file_and_nothing_else(database):
    (old := database.with_name("out.csv")).write_text("old")
    query = "select case when range = 299999 then error('late') end from range(300000)"
    assert main(["export", query, "out.csv"]) == 2
    assert old.read_text() == "old"
    assert set(database.parent.iterdir()) == {database, old}


def test_a_replaced_file_keeps_its_mode_and_the_links_to_it():
    (old := Path("old.csv")).touch(0o600)
    Path("latest.csv").symlink_to(old)
    assert main(["export", QUERY, "latest.csv"]) == 0
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (CSV, 0o600)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["melva.duckdb", "--format", "csv"], "never written over"),
        (["melva.duckdb.wal", "--format", "csv"], "never written over"),
        (["link.csv"], "never written over"),
        (["out.xlsx"], ".parquet, .csv"),
        (["lost/out.csv"], "does not exist"),
        (["."], "is a folder"),
        ([], "name a FILE"),
        (["a.csv", "--output", "b.csv"], "not both"),
    ],
)
def test_a_wrong_destination_is_refused(database, arguments, cause, capsys):
    (link := database.with_name("link.csv")).symlink_to(database)
    before = database.read_bytes()
    assert main(["export", QUERY, *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert database.read_bytes() == before
    assert set(database.parent.iterdir()) == {database, link}


def test_sql_shows_typed_values_plainly(capsys):
    query = "select -0.00000001 as a, date '2025-05-01' as b, false as c, [date '2025-05-02'] as d"
    assert main(["sql", query]) == 0
    assert capsys.readouterr().out.split()[-4:] == ["-0.00000001", "2025-05-01", "false", '["2025-05-02"]']


def test_all_typed_views_go_to_a_folder(database, capsys):
    assert main(["export", "--all", "out"]) == 2
    assert "no typed view" in capsys.readouterr().err and not Path("out").exists()
    html = """<table><caption>Ports</caption><tr><th>Port<th>Berths<tr><td>Oban<td>3<tr><td>Uig<td>1</table>
        <table><caption>Fares</caption><tr><th>Ticket<th>Fare<tr><td>Adult<td>£4.50<tr><td>Child<td>£2</table>"""
    views = read(html=html, db=database)
    assert main(["export", "--all", "out/today"]) == 0
    assert capsys.readouterr().err == "Wrote 2 views, with 4 rows, to out/today.\n"
    files = {file.stem: read_table(file) for file in Path("out/today").iterdir()}
    assert files == {name: views[name].to_arrow() for name in ("ports", "fares")}
    assert main(["export", "history.fares", "fares.csv"]) == 0
    assert "valid_from" in Path("fares.csv").read_text()
    for wrong in (["--all", "fares.csv"], ["--all", "out", "fares"], ["--all", "out", "--format", "nt"], []):
        assert main(["export", *wrong]) == 2
