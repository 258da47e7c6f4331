"""Speed and memory of reading tables, as ratios within one run."""

import io
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import pandas

from benchmarks.tables.corpus import load, pages_of, role_f1
from benchmarks.timing import cpu_seconds
from melva_core.extract.tables.genetic.reference import evaluate_one_by_one
from melva_core.extract.tables.paper import read_by_vote
from melva_core.extract.tables.records import build_record_set
from melva_core.extract.tables.roles.features import clustering_input, describe_slots
from melva_core.settings import Settings

STATIC = Settings(render="never")
_MELVA = [sys.executable, "-m", "melva_cli", "tables", "--format", "jsonl"]
# A process of its own, timed from its second page on, so that no cache is warm and no import is counted.
_ONE_PASS = """
import sys, time
from melva_core.document.page import Page
from melva_core.settings import Settings
from melva_core.pipeline.batch import Job
from melva_core.pipeline.read import read_pages
import melva_core.extract.tables.genetic.search
first, *pages = [Page("site", path, open(path, "rb").read()) for path in sys.argv[1:]]
job = Job("site", Settings(render="never"))
list(read_pages([first], job))
start = time.process_time()
read = read_pages(pages, job)
records = sum(len(table.records) for page in read for table in page.found_tables())
print(time.process_time() - start, records)
"""


def against_pandas(corpus: Path) -> float:
    """From bytes to records, on the whole pages."""
    pages = pages_of(corpus, "web") + pages_of(corpus, "wiki")

    def with_pandas() -> None:
        for page in pages[1:]:
            with suppress(ValueError):  # Its way of saying that a page has no table.
                pandas.read_html(io.BytesIO(page.body), flavor="lxml")

    times = [(_one_pass([page.url for page in pages])[0], cpu_seconds(with_pandas, 1)) for _ in range(3)]
    return min(ours for ours, _ in times) / min(theirs for _, theirs in times)


def genetic_speedup(corpus: Path) -> tuple[float, float, float]:
    """On every third data table, with the default's features: the ratio, and F1 batched and mask by mask."""
    golds = [(g.grid, g.roles) for g in load(corpus, STATIC) if g.grid and g.is_data and g.roles.strip("-")][
        ::3
    ]
    features = [describe_slots(grid, grid.slots) for grid, _ in golds]
    seconds, scores = [], []
    for evaluate in (None, evaluate_one_by_one):
        read_by_vote(features[0], STATIC.genetic, evaluate, clustering_input)  # Pays for the imports.
        start = time.process_time()
        found = [read_by_vote(each, STATIC.genetic, evaluate, clustering_input) for each in features]
        seconds.append(time.process_time() - start)
        pairs = zip(golds, found, strict=True)
        scores.append(mean(role_f1(gold, build_record_set(grid, roles)) for (grid, gold), roles in pairs))
    return seconds[1] / seconds[0], scores[0], scores[1]


def growth() -> tuple[float, float]:
    """The time of 100,000 cells over that of 10,000, and the peak megabytes of the larger."""
    with TemporaryDirectory() as folder:
        warm, small, large = (_write_table(Path(folder, f"{rows}.html"), rows) for rows in (3, 999, 9999))
        runs = [[_one_pass([warm, path]) for path in (small, large)] for _ in range(3)]
    return min(run[1][0] for run in runs) / min(run[0][0] for run in runs), runs[0][1][1]


def start_up() -> float:
    """The clock time of the whole command on one small file, over that of a pandas script."""
    with TemporaryDirectory() as folder:
        path = _write_table(Path(folder, "small.html"), 5)
        script = [sys.executable, "-c", "import pandas, sys; print(pandas.read_html(sys.argv[1]))"]
        times = [[_wall_seconds([*command, path]) for command in (_MELVA, script)] for _ in range(7)]
    return min(ours for ours, _ in times) / min(theirs for _, theirs in times)


def _write_table(path: Path, rows: int) -> str:
    head = "".join(f"<th>Measure {letter}" for letter in "ABCDEFGHI")
    body = (
        f"<tr><td>Station {row}" + "".join(f"<td>{row * 9 + col:,}.5" for col in range(9))
        for row in range(rows)
    )
    path.write_text(f"<!doctype html><table><tr><th>Station{head}{''.join(body)}</table>")
    return str(path)


def _one_pass(paths: list[str]) -> tuple[float, float]:
    with subprocess.Popen([sys.executable, "-c", _ONE_PASS, *paths], stdout=subprocess.PIPE) as process:
        seconds, records = process.stdout.read().split() if process.stdout else (b"", b"")
        usage = os.wait4(process.pid, 0)[2]
    if not int(records):
        raise SystemExit("no record was read, so the time means nothing")
    return float(seconds), usage.ru_maxrss / 1000


def _wall_seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start
