import gzip
import json
import os
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from melva_cli.main import main

MELVA = [sys.executable, "-m", "melva_cli"]
DEMO = Path(__file__).parents[2] / "data"
TEAS = "<table><caption>Teas</caption><tr><th>Tea<th>Price<tr><td>煎茶<td>9<tr><td>Keemun<td>7</table>"
POTS = "<table><tr><th>Pot<th>Price<tr><td>Clay<td>30<tr><td>Iron<td>55</table>"


@pytest.fixture(autouse=True)
def pages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("teas.html").write_text(TEAS, encoding="utf-8")
    Path("pots.html").write_text(POTS.replace("<table>", "<table hidden>") + POTS)


def test_jsonl_has_the_documented_shape(capsys):
    assert main(["tables", "teas.html", "--format", "jsonl"]) == 0
    table = json.loads(capsys.readouterr().out)
    assert 0 <= table.pop("confidence") <= 1
    assert table.pop("cells")[2] == {"index": 2, "row": 1, "col": 0, "text": "煎茶", "role": "value"}
    assert table == {
        "source": "teas.html",
        "index": 0,
        "layout": "horizontal",
        "caption": "Teas",
        "records": [{"Tea": "煎茶", "Price": "9"}, {"Tea": "Keemun", "Price": "7"}],
    }


def test_csv_has_one_header_for_all_tables(capsys):
    main(["tables", "teas.html", "--format", "csv", "pots.html"])
    assert capsys.readouterr().out.splitlines() == [
        "_source,_table,Tea,Price,Pot",
        "teas.html,0,煎茶,9,",
        "teas.html,0,Keemun,7,",
        "pots.html,1,,30,Clay",
        "pots.html,1,,55,Iron",
    ]


def test_a_failed_source_gives_status_1_and_the_rest(capsys):
    assert main(["tables", "lost.html", "teas.html"]) == 1
    out, err = capsys.readouterr()
    assert err == "error: lost.html: no such file or directory\n"
    assert "Keemun  7" in out


def test_a_page_with_no_table_is_no_failure(capsys):
    Path("prose.html").write_text("<p>Tea</p>")
    assert main(["tables", "prose.html"]) == 0
    assert capsys.readouterr() == ("", "note: prose.html: no data table\n")


def test_hidden_tables_are_listed_or_kept_on_request(capsys):
    main(["tables", "pots.html", "--rejected"])
    assert capsys.readouterr().err.startswith("rejected: pots.html: table 0: ")
    main(["tables", "pots.html", "--keep-hidden"])
    assert capsys.readouterr().out.count("Clay") == 2


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("ngens=3", "no setting genetic.ngens; did you mean ngen?"),
        ("lambda=-1", "genetic.lambda cannot be '-1'"),
    ],
)
def test_a_wrong_setting_gives_status_2(capsys, setting, message):
    assert main(["tables", "teas.html", "--genetic", setting]) == 2
    assert message in capsys.readouterr().err


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"melva {version('melva')}\n"


def test_standard_input_gives_utf8_in_any_locale():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    out = subprocess.check_output(
        [*MELVA, "tables", "-"], input=gzip.compress(TEAS.encode()), env=environment
    )
    assert "煎茶" in out.decode()


def test_no_heavy_library_is_loaded():
    script = "import sys, melva_cli.main as cli; cli.main(['tables', 'teas.html']); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split())
    heavy = {"prefect", "dask", "distributed", "torch", "gensim", "sklearn", "pandas", "duckdb"}
    assert "numpy" in loaded
    assert not loaded & (heavy | {"httpx", "playwright", "warcio"})


@pytest.mark.parametrize(("ending", "status"), [("closed pipe", 141), ("interrupt", 130)])
def test_tables_stream_and_an_early_end_is_quiet(ending, status):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job hands down SIG_IGN.
    with subprocess.Popen([*MELVA, "tables", "teas.html", "-"], **pipes) as process:
        signal.signal(signal.SIGINT, before)
        assert process.stdout.readline().startswith(b"teas.html")  # While it still waits for its input.
        if ending == "interrupt":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
            process.stdin.write(POTS.encode())
            process.stdin.close()
        # An interrupt that falls within an `exec`, as in an import, makes Python end by the signal itself.
        in_shell = {-signal.SIGINT: 130}.get(process.wait(), process.returncode)
        assert (in_shell, process.stderr.read()) == (status, b"")


def test_the_demo_shows_every_layout(capsys):
    assert main(["tables", str(DEMO), "--format", "jsonl"]) == 0
    tables = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert {table["layout"] for table in tables} == {"horizontal", "vertical", "matrix"}
    written = {str(page) for page in DEMO.rglob("*.html") if "<table" in page.read_text()}
    assert sorted(table["source"] for table in tables) == sorted({*written, f"{DEMO}/kiln-lane/classes.html"})
