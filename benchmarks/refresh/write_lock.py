"""How long a first run that makes 200 views of three rows locks the database, against the last release."""

import os
import sys
import time
from contextlib import suppress
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb
import psutil

from benchmarks.release import RELEASE, release_environment

_VIEWS = 200
_SAMPLE_SECONDS = 0.01


class Locked(NamedTuple):
    seconds: float  # Under the write lock.
    cpu_seconds: float  # Spent meanwhile.
    open_seconds: float  # Under either lock. That for reading keeps only writers out.


def page() -> str:
    """Tables that share no label, so that each has a view of its own."""

    def table(kind: str) -> str:
        head = "".join(f"<th>{label}{kind}" for label in ("Stop", "Riders", "Fare"))
        rows = "".join(f"<tr><td>{stop} {kind}<td>{7 * len(stop)}<td>${len(stop)}.50" for stop in stops)
        return f"<table><thead><tr>{head}<tbody>{rows}</table>"

    stops = "Quay", "Market", "Lighthouse"
    kinds = map("".join, islice(product(ascii_lowercase, repeat=2), _VIEWS))
    return "<!doctype html><title>Stops</title>" + "".join(map(table, kinds))


def measure(environment: dict[str, str]) -> Locked:
    """Over the whole of `melva run`, so with the landing of its batches."""
    with TemporaryDirectory(prefix="melva-lock-") as name:
        folder = Path(name).resolve()
        file, database, log = folder / "stops.html", folder / "melva.duckdb", folder / "log"
        file.write_text(page())
        command = [sys.executable, "-m", "melva_cli", "run", str(file), "--db", str(database)]
        with log.open("wb") as said, psutil.Popen(command, env=environment, stderr=said) as run:
            locked = _watch(run, database)
        if run.returncode:
            raise SystemExit(f"melva run ended with status {run.returncode}:\n{log.read_text()}")
        with duckdb.connect(database, read_only=True) as connection:
            made = connection.execute("SELECT row_count FROM data_views WHERE kind = 'tables'").fetchall()
    if made != [(3,)] * _VIEWS:
        raise SystemExit(f"expected {_VIEWS} views of three rows, not {made}")
    return locked


def _watch(run: psutil.Popen, database: Path) -> Locked:
    seconds = cpu_seconds = open_seconds = 0.0
    before = time.perf_counter(), 0.0
    while run.poll() is None:
        with suppress(psutil.Error):  # It has just ended.
            now = time.perf_counter(), sum(run.cpu_times()[:2])
            modes = {file.mode for file in run.open_files() if file.path == str(database)}
            if modes:
                open_seconds += now[0] - before[0]
            if modes - {"r"}:
                seconds += now[0] - before[0]
                cpu_seconds += now[1] - before[1]
            before = now
        time.sleep(_SAMPLE_SECONDS)
    return Locked(seconds, cpu_seconds, open_seconds)


if __name__ == "__main__":
    with release_environment() as released:
        old = measure(released)
    new = measure(dict(os.environ))
    ratios = Locked(*(ours / theirs for ours, theirs in zip(new, old, strict=True)))
    print(
        f"{_VIEWS} views hold the write lock for {new.seconds:.1f} s, and {old.seconds:.1f} s in release"
        f" {RELEASE}: {ratios.seconds:.2f} times as long, {ratios.cpu_seconds:.2f} by CPU time,"
        f" and {ratios.open_seconds:.2f} with the lock for reading"
    )
