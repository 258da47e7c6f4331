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


if __name__ == "__main__":
    speed.print_speed(Path(sys.argv[1]))
    print_accuracy(Path(sys.argv[1]))
