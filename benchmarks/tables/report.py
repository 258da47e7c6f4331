"""`python -m benchmarks.tables.report CORPUS`: the accuracy and the speed of reading tables."""

import sys
from pathlib import Path

from benchmarks.tables import paper, speed
from benchmarks.tables.accuracy import CrossValidation, below_threshold
from benchmarks.tables.corpus import SETS, measures

THRESHOLDS = (0.5, 0.7)


def print_accuracy(corpus: Path) -> None:
    print("| Role F1 | " + " | ".join(SETS) + " |\n|---" + "|---" * len(SETS) + "|")
    outcomes = {}
    for name, outcomes[name] in CrossValidation(corpus).variants():
        _print_row(name, measures(outcomes[name].results))
    for name, figures in paper.by_features(corpus):
        _print_row(f"Paper, located, {name}", figures)
    for name, outcome in CrossValidation(corpus, by_kind=True).clusterings():
        _print_row(f"Kind left out, {name}", measures(outcome.results))
    default = outcomes["default"]
    figures = measures(default.results)
    for measure in ("layout", "locate"):
        web, wiki = figures[f"web.{measure}"], figures[f"wiki.{measure}"]
        print(f"{measure.capitalize()}: web {web:.3f}, wiki {wiki:.3f}")
    print(f"The genetic search ran on {default.searched:.1%} of the tables")
    for most in THRESHOLDS:
        tables, misread, loss = below_threshold(default.results, most)
        print(
            f"Confidence below {most}: {tables:.0%} of tables, {misread:.0%} of misread, {loss:.0%} of loss"
        )


def _print_row(name: str, figures: dict[str, float]) -> None:
    print(f"| {name} | " + " | ".join(f"{figures[each]:.3f}" for each in SETS) + " |", flush=True)


def print_speed(corpus: Path) -> None:
    print(f"Bytes to records: {speed.against_pandas(corpus):.2f} times the CPU time of pandas.read_html")
    ratio, batched, reference = speed.genetic_speedup(corpus)
    print(
        f"Genetic clustering: {ratio:.0f} times as fast as mask by mask; F1 {batched:.3f} and {reference:.3f}"
    )
    ratio, megabytes = speed.growth()
    print(f"100,000 cells: {ratio:.1f} times the time of 10,000, and {megabytes:.0f} MB")
    print(f"One small file, whole process: {speed.start_up():.2f} times a pandas script")


if __name__ == "__main__":
    print_speed(Path(sys.argv[1]))
    print_accuracy(Path(sys.argv[1]))
