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
seeds = "origins.csv"
learning = { network = false }
"""


@pytest.fixture
def served(melva_command, tmp_path):
    """The running command, and a function that waits for a pattern in what it prints."""
    shutil.copytree(DATA / "leaf-and-kettle", tmp_path / "leaf-and-kettle")
    shutil.copy(DATA / "seeds.csv", tmp_path)
    lines = (DATA / "seeds.csv").read_text().splitlines()
    (tmp_path / "origins.csv").write_text(
        "\n".join([lines[0], *(line for line in lines if ",origin," in line)])
    )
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
def test_a_schedule_fires_and_what_seed_expand_is_taught_lasts_until_it_is_withdrawn(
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

    def deployed(name, *parameters):
        """The message of the run's state, once it has completed."""
        before = len(re.findall(rf"{name}  (?!Cancelled)\w+  ", printed(r"(?s)(.*)")))
        subprocess.run(
            [prefect, "deployment", "run", name, *(f"--param={each}" for each in parameters)],
            env=os.environ | {"PREFECT_API_URL": api},
            cwd=tmp_path / "leaf-and-kettle",
            check=True,
        )
        ending = printed(
            rf"(?s)(?>.*?{name}  (?!Cancelled)\w+  ){{{before}}}.*?{name}  (?!Cancelled)(\w+  [^\n]*)\n"
        )
        assert ending.startswith("Completed"), printed(r"(?s)(.*)")
        return ending

    def relations():
        query = "select distinct relation from triples order by 1"
        return melva_process("sql", query, "--format", "csv").stdout.split()[1:]

    prefect = Path(melva_command).with_name("prefect")
    deployed("seed-expand/default", "seeds=seeds.csv")
    assert httpx.post(f"{api}/artifacts/count").json() >= 2
    assert {"name", "origin", "price"} <= set(taught := relations())
    (tmp_path / "seeds.csv").unlink()
    deployed("site-refresh/shop")
    assert relations() == taught
    deployed("seed-expand/default", 'withdraw=["price"]')
    assert relations() == [name for name in taught if name != "price"]
    assert "origin on shop" in deployed("seed-expand/default", "taught=true")

    family = psutil.Process(process.pid).children(recursive=True)
    process.terminate()
    assert process.wait(60) == 143
    assert not [member for member in family if member.is_running() and member.status() != "zombie"]
    assert "Traceback" not in printed(r"(?s)(.*)")
    assert (tmp_path / "melva.duckdb.prefect" / "prefect.db").exists()
    query = """select object, data->>'Origin' from triples join records on subject = (data->>'Tea')
               where subject = 'Dragon Well' and relation = 'origin'"""
    assert "China,China" in melva_process("sql", query, "--format", "csv").stdout
