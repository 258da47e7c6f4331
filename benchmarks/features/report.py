"""The CPU time of each feature on 3 pages and on 300, against a script that only parses the same files."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.features.inputs import FEATURES
from benchmarks.processes import environment, least_cpu_seconds

_SIZES = (3, 300)
_MELVA = (sys.executable, "-m", "melva_cli")
_PARSE = """import sys, pathlib
for file in pathlib.Path(sys.argv[1]).iterdir():
    if file.suffix == ".html":
        import bs4
        bs4.BeautifulSoup(file.read_text(), "lxml")
    else:
        import pandas
        getattr(pandas, f"read_{file.suffix[1:]}")(file)"""
_PYTHON = "import sys, melva_core; melva_core.refresh(sys.argv[1])"
_COLUMNS = ("read", "run", "again", "report", "export", "Python", "deployment")


def _of_commands(config: Path) -> list[float]:
    """`melva read`, a first run, a run that finds no change, the report, an export, and `refresh()`."""
    given = ("--config", config)
    times = least_cpu_seconds(
        (*_MELVA, "read", config.with_name("site"), "--format", "jsonl"),
        *[(*_MELVA, "run", "--engine", "inline", *given)] * 2,
        (*_MELVA, "report", *given, "--output", config.with_name("report.html")),
        (*_MELVA, "export", *given, "--all", config.with_name("exports")),
        repeats=1,
    )
    config.with_name("melva.duckdb").unlink()
    return times + least_cpu_seconds((sys.executable, "-c", _PYTHON, config), repeats=1)


@contextmanager
def _serving(config: Path) -> Iterator[Callable[[str], float]]:
    """Gives the CPU time that a run of a site's deployment costs the server, the cluster and the flow."""
    env = {name: value for name, value in environment(one_thread=True).items() if "PREFECT_" not in name}
    log = config.with_name("serve.log")

    def said(pattern: str) -> str:
        while not (found := re.search(pattern, log.read_text())):
            if server.poll() is not None:
                raise SystemExit(log.read_text())
            time.sleep(0.2)
        return found[1]

    def used() -> float:
        return sum(sum(each.cpu_times()[:4]) for each in (server, *server.children(recursive=True)))

    def run(site: str) -> float:
        before, prefect = used(), Path(sys.executable).with_name("prefect")
        command = [prefect, "deployment", "run", f"site-refresh/{site}"]
        subprocess.run(command, env=os.environ | {"PREFECT_API_URL": api}, check=True, capture_output=True)
        if said(rf"site-refresh/{site}  (\w+)  ") != "Completed":
            raise SystemExit(log.read_text())
        return used() - before

    serve = (*_MELVA, "serve", "--config", config, "--port", "0")
    with log.open("wb") as file, psutil.Popen(serve, env=env, stdout=file, stderr=file) as server:
        try:
            api = said(r"PREFECT_API_URL=(\S+)")
            yield run
        finally:
            server.terminate()


def print_times(names: list[str], scratch: Path) -> None:
    sites = {}
    for name in names:
        for size in _SIZES:
            (folder := scratch / f"{name.replace(' ', '-')}-{size}" / "site").mkdir(parents=True)
            FEATURES[name].write(folder, size)
            settings = FEATURES[name].settings.replace("seeds.csv", str(folder.with_name("seeds.csv")))
            sites[folder] = f'[sites.{folder.parent.name}]\nstart = "{folder}"\n{settings}\n'
            folder.with_name("melva.toml").write_text(sites[folder])
    (scratch / "melva.toml").write_text(
        "".join(each + 'schedule = "0 0 29 2 *"\n' for each in sites.values())
    )
    with _serving(scratch / "melva.toml") as run:
        deployed = [run(folder.parent.name) for folder in sites]
    print(f"{'':16}{''.join(f'{name:>11}' for name in _COLUMNS)}")
    for folder, seconds in zip(sites, deployed, strict=True):
        [unit] = least_cpu_seconds((sys.executable, "-c", _PARSE, folder), repeats=2)
        times = (*_of_commands(folder.with_name("melva.toml")), seconds)
        print(f"{folder.parent.name:16}{''.join(f'{each / unit:11.1f}' for each in times)}   ({unit:.2f} s)")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        print_times(sys.argv[1:] or list(FEATURES), Path(temporary))
