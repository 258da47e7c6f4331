"""`melva serve` with its own Prefect server, driven from a second terminal."""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import httpx
import psutil
import pytest

DATA = Path(__file__).parents[2] / "data"
CONFIG = """
[sites.shop]
start = "leaf-and-kettle"
schedule = "* * * * * */5"
"""


@pytest.fixture
def served(melva_command, tmp_path):
    """The running command, and a function that waits for a pattern in what it prints."""
    shutil.copytree(DATA / "leaf-and-kettle", tmp_path / "leaf-and-kettle")
    shutil.copy(DATA / "seeds.csv", tmp_path)
    (tmp_path / "melva.toml").write_text(CONFIG)
    (tmp_path / "flows").mkdir()
    for name in ("tasks.py", "flows/__init__.py", "distributed.py"):
        (tmp_path / name).write_text("raise SystemExit('imported from the current folder')")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    log = tmp_path / "serve.log"

    def printed(pattern):
        deadline = time.monotonic() + 240
        while not (found := re.search(pattern, log.read_text())):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        return found[1]

    command = [melva_command, "serve", "--port", "0", "--workers", "1"]
    with (
        log.open("w") as errors,
        subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=errors) as process,
    ):
        yield process, printed
        process.terminate()


@pytest.mark.slow
def test_a_schedule_fires_and_seed_expand_runs_through_prefects_own_command(
    served, melva_command, melva_process, tmp_path
):
    process, printed = served
    api = printed(r"export PREFECT_API_URL=(\S+)\n")
    assert "<html" in httpx.get(printed(r"Prefect UI: (\S+)\n"), follow_redirects=True).text
    services = httpx.get(f"{api}/admin/settings").json()["server"]["services"]
    assert "flow_runs" in services["db_vacuum"]["enabled"]
    assert "another `melva serve`" in melva_process("serve").stderr
    assert printed(r"site-refresh/shop  (?!Cancelled)(\w+)  ") == "Completed", printed(r"(?s)(.*)")
    shop = httpx.get(f"{api}/deployments/name/site-refresh/shop").json()["id"]
    httpx.post(f"{api}/deployments/{shop}/pause_deployment").raise_for_status()  # Leaves the cores free.

    prefect = Path(melva_command).with_name("prefect")
    subprocess.run(
        [prefect, "deployment", "run", "seed-expand/default", "--param", "seeds=seeds.csv"],
        env=os.environ | {"PREFECT_API_URL": api},
        cwd=tmp_path / "leaf-and-kettle",
        check=True,
    )
    assert printed(r"seed-expand/default  (\w+)  ") == "Completed", printed(r"(?s)(.*)")
    assert httpx.post(f"{api}/artifacts/count").json() >= 2

    family = psutil.Process(process.pid).children(recursive=True)
    process.terminate()
    assert process.wait(60) == 143
    assert not [member for member in family if member.is_running() and member.status() != "zombie"]
    assert "Traceback" not in printed(r"(?s)(.*)")
    assert (tmp_path / "melva.duckdb.prefect" / "prefect.db").exists()
    query = """select object, data->>'Origin' from triples join records on subject = (data->>'Tea')
               where subject = 'Dragon Well' and relation = 'origin'"""
    assert "China,China" in melva_process("sql", query, "--format", "csv").stdout
