"""`python -m benchmarks.triples.against_release CORPUS`: `melva triples` now, and in the last release."""

import compileall
import csv
import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.release import RELEASE, release_environment
from benchmarks.triples.scoring import f1_by_relation
from benchmarks.triples.sites import GoldSite, topics_of
from melva_core.extract.triples.model import Relations

_MOST = 0.33  # Of the release's CPU time.
_REPEATS = 2


class Run(NamedTuple):
    cpu_seconds: float
    f1: float


def report(corpus: Path) -> None:
    """On the camera sites, which have the most pages. Whole processes take turns, and the quickest counts."""
    sites = topics_of(corpus)["camera"]
    for package in ("melva_core", "melva_cli"):  # As the release's are.
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    with release_environment() as release:
        turns = [(_run(sites, release), _run(sites, os.environ)) for _ in range(_REPEATS)]
    then, now = map(min, zip(*turns, strict=True))
    ratio = now.cpu_seconds / then.cpu_seconds
    print(
        f"melva triples on the camera sites: {ratio:.2f} of the CPU time of {RELEASE}"
        f" ({now.cpu_seconds:.1f} s and {then.cpu_seconds:.1f} s; F1 {now.f1:.3f} and {then.f1:.3f})"
    )
    if ratio > _MOST or now.f1 < then.f1:
        raise SystemExit(f"It must take at most {_MOST} of the release's time, and be as accurate")


def _run(sites: Sequence[GoldSite], environment: Mapping[str, str]) -> Run:
    with TemporaryDirectory() as folder:
        seeds = Path(folder, "seeds.csv")
        with seeds.open("w", newline="", encoding="utf-8") as file:
            rows = ((seed.page, seed.relation, seed.value) for site in sites for seed in site.seeds())
            csv.writer(file).writerows([("page", "relation", "value"), *rows])
        words = ["triples", *(site.folder for site in sites), "--seeds", seeds, "--format", "jsonl"]
        start = _cpu_of_children()
        done = subprocess.run(
            [sys.executable, "-m", "melva_cli", *words], env=environment, capture_output=True, check=True
        )
        seconds = _cpu_of_children() - start
    triples = [json.loads(line) for line in done.stdout.splitlines()]
    return Run(seconds, mean(f1 for site in sites for f1 in _scores(site, triples)))


def _scores(site: GoldSite, triples: Sequence[dict[str, str]]) -> list[float]:
    found: dict[str, Relations] = {page: {} for page in site.gold["values"]}
    for triple in triples:
        if (source := Path(triple["source"])).parent == site.folder:
            found[source.name].setdefault(triple["relation"], []).append(triple["object"])
    return list(f1_by_relation(site, found, site.relations).values())


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


if __name__ == "__main__":
    report(Path(sys.argv[1]).resolve())
