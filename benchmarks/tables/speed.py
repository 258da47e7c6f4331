"""`python -m benchmarks.tables.speed CORPUS`: speed and memory of reading tables, as ratios in one run."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.processes import environment, least_cpu_seconds
from benchmarks.tables.corpus import load, pages_of, role_f1
from melva_core.extract.tables.genetic.reference import evaluate_one_by_one
from melva_core.extract.tables.paper import read_by_vote
from melva_core.extract.tables.records import build_record_set
from melva_core.extract.tables.roles.features import clustering_input, describe_slots
from melva_core.settings import Settings

STATIC = Settings(render="never")
_MELVA = [sys.executable, "-m", "melva_cli", "tables", "--format", "jsonl"]
# Each is a process of its own, timed from its second page on: no cache is warm, and no import is counted.
_READ_TABLES = """
import sys, time, warnings
from melva_core import read_tables
import melva_core.extract.lists.stages, melva_core.extract.tables.genetic.search
warnings.simplefilter("ignore")
read_tables(sys.argv[1], render="never")
start = time.process_time()
records = sum(len(table.records) for table in read_tables(*sys.argv[2:], render="never"))
print(time.process_time() - start, records)
"""
_READ_HTML = """
import sys, time, pandas
def read(path):
    try:
        return pandas.read_html(path, flavor="lxml")
    except ValueError:  # Its way of saying that a page has no table.
        return []
read(sys.argv[1])
start = time.process_time()
records = sum(len(table) for path in sys.argv[2:] for table in read(path))
print(time.process_time() - start, records)
"""
# Not `ru_maxrss`, which starts at that of the parent.
_PEAK = "print(open('/proc/self/status').read().partition('VmHWM:')[2].split()[0])"


def print_speed(corpus: Path) -> None:
    paths = [page.url for name in ("web", "wiki") for page in pages_of(corpus, name)]
    print(f"read_tables: {call_against_pandas(paths):.2f} times the CPU time of pandas.read_html")
    print(f"`melva tables`, whole process: {command_against_pandas(paths):.2f} times a pandas script")
    ratio, batched, reference = genetic_speedup(corpus)
    print(
        f"Genetic clustering: {ratio:.0f} times as fast as mask by mask; F1 {batched:.3f} and {reference:.3f}"
    )
    ratio, megabytes = growth()
    print(f"100,000 cells: {ratio:.1f} times the time of 10,000, and {megabytes:.0f} MB")
    print(f"One small file, whole process: {start_up():.2f} times a pandas script")


def call_against_pandas(paths: list[str]) -> float:
    """From files to records, with BLAS left as a caller finds it."""
    times = [[_one_pass(paths, script)[0] for script in (_READ_TABLES, _READ_HTML)] for _ in range(5)]
    return min(ours for ours, _ in times) / min(theirs for _, theirs in times)


def command_against_pandas(paths: list[str]) -> float:
    """The command also prints every cell and record. The script only reads."""
    script = [sys.executable, "-c", _READ_HTML, *paths]
    ours, theirs = least_cpu_seconds([*_MELVA, "--render", "never", *paths], script)
    return ours / theirs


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


def _one_pass(paths: list[str], script: str = _READ_TABLES) -> tuple[float, float]:
    """The seconds that the script reports, and its peak megabytes."""
    command = [sys.executable, "-c", script + _PEAK, *paths]
    output = subprocess.check_output(command, env=environment(one_thread=False))
    seconds, records, kilobytes = map(float, output.split())
    if not records:
        raise SystemExit("no record was read, so the time means nothing")
    return seconds, kilobytes / 1000


def _wall_seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, env=environment(one_thread=False))
    return time.perf_counter() - start


if __name__ == "__main__":
    print_speed(Path(sys.argv[1]))
