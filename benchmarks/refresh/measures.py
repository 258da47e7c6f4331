"""One folder of pages, read by `melva run` and by the bare core."""

import json
import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.synchronize import Barrier
from pathlib import Path
from typing import NamedTuple

import duckdb
import psutil

from melva_cli.options import use_one_thread

_CHUNK_PAGES = 25
_SAMPLE_SECONDS = 0.25


class Measure(NamedTuple):
    seconds: float
    records: int
    flow_bytes: int = 0  # The peak of the flow's own process.
    peak_bytes: int = 0  # The peak of the flow and the Dask cluster together.


def measure_flow(site: Path, pages: int, workers: int) -> Measure:
    """The whole command, with its own Prefect server and cluster, into a new database."""
    config, database, log = (site.with_suffix(suffix) for suffix in (".toml", ".duckdb", ".log"))
    config.write_text(
        f"database = {json.dumps(str(database))}\nworkers = {workers}\n"
        f"[sites.harbours]\nstart = {json.dumps(str(site))}\nmax_pages = {pages}\n"
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    command = [sys.executable, "-m", "melva_cli", "run", "--config", str(config)]
    flow_bytes = peak_bytes = 0
    began = time.perf_counter()
    with log.open("wb") as said, subprocess.Popen(command, env=environment, stderr=said) as run:
        flow = psutil.Process(run.pid)
        while run.poll() is None:
            with suppress(psutil.NoSuchProcess):
                own = flow.memory_info().rss
                flow_bytes, peak_bytes = max(flow_bytes, own), max(peak_bytes, own + _cluster_bytes(flow))
            time.sleep(_SAMPLE_SECONDS)
    seconds = time.perf_counter() - began
    if run.returncode:
        raise SystemExit(f"melva run ended with status {run.returncode}:\n{log.read_text()}")
    with duckdb.connect(database, read_only=True) as connection:
        [(records,)] = connection.execute("SELECT count(*) FROM records").fetchall()
    return Measure(seconds, records, flow_bytes, peak_bytes)


def measure_core(files: Sequence[Path], workers: int) -> Measure:
    """From files to tables in memory, timed once every process has imported all and read a page."""
    use_one_thread()
    context = multiprocessing.get_context("spawn")
    ready = context.Barrier(workers + 1)
    chunks = [files[start : start + _CHUNK_PAGES] for start in range(0, len(files), _CHUNK_PAGES)]
    with context.Pool(workers, _warm_up, (files[0], ready)) as pool:
        ready.wait(timeout=120)
        began = time.perf_counter()
        records = sum(pool.imap_unordered(_count_records, chunks))
        return Measure(time.perf_counter() - began, records)


def _cluster_bytes(flow: psutil.Process) -> int:
    """The Prefect server is left out: its large, steady size would flatter the ratio."""
    children = flow.children(recursive=True)
    return sum(child.memory_info().rss for child in children if "prefect_server" not in str(child.cmdline()))


def _warm_up(file: Path, ready: Barrier) -> None:
    _count_records([file])
    ready.wait()


def _count_records(files: Sequence[Path]) -> int:
    from melva_core.pipeline.batch import Job
    from melva_core.pipeline.read import read_pages, site_pages
    from melva_core.sources.sites import group_sources

    [site] = group_sources([str(file) for file in files], "harbours")
    job = Job(site.name)
    items = read_pages(site_pages(site, job.settings, print), job)
    return sum(len(table.records) for item in items for table in item.found_tables())
