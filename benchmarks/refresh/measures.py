"""One site, read over HTTP by `melva run` and by the bare core, and only downloaded."""

import multiprocessing
import os
import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from multiprocessing.synchronize import Barrier
from pathlib import Path
from typing import NamedTuple

import duckdb
import psutil

from melva_cli.options import use_one_thread
from melva_core.crawl.http.access import access_for
from melva_core.crawl.http.cache import FetchCache
from melva_core.crawl.http.client import HttpClient, HttpRequest
from melva_core.crawl.http.cookies import CookieJar
from melva_core.crawl.http.rate_limit import LocalRateLimiter
from melva_core.crawl.http.readers import read_page
from melva_core.crawl.http.transport import Transport
from melva_core.crawl.http.visitor import Visitor
from melva_core.crawl.request import Request
from melva_core.pipeline import stages
from melva_core.pipeline.batch import Batch, Job
from melva_core.pipeline.executor import InlineExecutor
from melva_core.settings import CrawlSettings

_RATE = 100_000  # Requests a second: no limit, in effect.
_SAMPLE_SECONDS = 0.5
_SERVER = "Prefect server"


class FlowMeasure(NamedTuple):
    seconds: float
    cpu: Counter[str]  # Seconds, by kind of process.
    flow_bytes: int  # The peak of the flow's own process.
    peak_bytes: int  # The peak of the flow and the Dask cluster together.
    database_bytes: int
    records: int  # Of the pages that this run extracted.
    extracted: int
    changes: int


class CoreMeasure(NamedTuple):
    seconds: float
    cpu_seconds: float
    records: int


def measure_flow(urls: Sequence[str], database: Path, workers: int) -> FlowMeasure:
    """The whole command, with its own Prefect server and cluster. It finds the pages in the sitemap."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    command = [sys.executable, "-m", "melva_cli", "run", urls[0], f"--db={database}", "--engine=prefect"]
    command += [f"--workers={workers}", f"--rate={_RATE}", "--depth=1", f"--max-pages={len(urls)}"]
    command += ["--include=*.html"]  # The menus lead nowhere.
    log, began = database.with_suffix(".log"), time.perf_counter()
    with log.open("wb") as said, psutil.Popen(command, env=environment, stderr=said) as flow:
        cpu, flow_bytes, peak_bytes = _usage(flow)
    seconds = time.perf_counter() - began
    if flow.returncode:
        raise SystemExit(f"melva run ended with status {flow.returncode}:\n{log.read_text()}")
    with duckdb.connect(database, read_only=True) as connection:
        [counts] = connection.execute(
            "SELECT records, extracted, changes FROM runs ORDER BY run_id DESC LIMIT 1"
        ).fetchall()
    return FlowMeasure(seconds, cpu, flow_bytes, peak_bytes, database.stat().st_size, *counts)


def measure_core(urls: Sequence[str], workers: int) -> CoreMeasure:
    """From addresses to record sets in memory, timed once every process has imported all and read a page."""
    use_one_thread()
    context = multiprocessing.get_context("spawn")
    ready = context.Barrier(workers + 1)
    with context.Pool(workers, _warm_up, (urls[0], ready)) as pool:
        ready.wait(timeout=120)
        began = time.perf_counter()
        cpu, records = zip(*pool.map(_read, [urls[start::workers] for start in range(workers)]), strict=True)
        return CoreMeasure(time.perf_counter() - began, sum(cpu), sum(records))


def fetching_cpu(urls: Sequence[str]) -> float:
    """The seconds that Melva's HTTP client takes to download each page, in one thread, and drop it."""
    access = access_for(urls[:1], CrawlSettings(rate=_RATE))
    client = HttpClient(Visitor(access, CookieJar()), LocalRateLimiter(), FetchCache(), Transport(access))
    began = time.thread_time()
    with closing(client):
        for url in urls:
            client.send(HttpRequest(url, read_page)).head.raise_for_status()
    return time.thread_time() - began


def _usage(flow: psutil.Popen) -> tuple[Counter[str], int, int]:
    """Samples the command's processes until it ends: their CPU time, and the two peaks of memory."""
    seconds: dict[tuple[str, int], float] = {}
    flow_bytes = peak_bytes = 0
    while flow.poll() is None:
        memory: Counter[str] = Counter()
        with suppress(psutil.NoSuchProcess):
            for kind, process in _processes(flow):
                seconds[kind, process.pid] = sum(process.cpu_times()[:2])
                memory[kind] += process.memory_info().rss
        del memory[_SERVER]  # Its large, steady size would flatter the ratio.
        flow_bytes, peak_bytes = max(flow_bytes, memory["flow"]), max(peak_bytes, memory.total())
        with suppress(psutil.TimeoutExpired):
            flow.wait(_SAMPLE_SECONDS)
    cpu: Counter[str] = Counter()
    for (kind, _), own in seconds.items():
        cpu.update({kind: own})
    return cpu, flow_bytes, peak_bytes


def _processes(flow: psutil.Process) -> list[tuple[str, psutil.Process]]:
    found = [("flow", flow)]
    for service in flow.children():
        command = str(service.cmdline())
        if "prefect_server" in command:
            found.append((_SERVER, service))
        elif "dask_cluster" in command:
            found += [("scheduler", service), *(("workers", each) for each in service.children())]
    return found


def _warm_up(url: str, ready: Barrier) -> None:
    _read([url])
    ready.wait()


def _read(urls: Sequence[str]) -> tuple[float, int]:
    """The CPU time and the records of the stages that a run passes, with the job that it gives them."""
    began, access = time.process_time(), access_for(urls[:1], CrawlSettings(rate=_RATE))
    with InlineExecutor() as executor:
        job = Job("harbours", lists="stored", open_crawler=executor.crawlers("harbours", access, "core"))
        batch = Batch(job, requests=list(map(Request, urls)))
        for stage in (stages.fetch, stages.render, stages.parse, stages.describe, stages.assign_roles):
            batch = stage(batch)
        found = (each for item in stages.build_records(batch).items for each in item.record_sets["tables"])
        records = sum(
            sum(len(row.values) for row in each.rows) if each.layout == "matrix" else len(each.rows)
            for each in found
        )
    return time.process_time() - began, records
