"""`python -m benchmarks.triples.report CORPUS`: what each part of the method adds, and its cost."""

import re
import subprocess
import sys
from pathlib import Path

from benchmarks.triples import expansion, variants
from benchmarks.triples.checks import foreign_triples, subject_agreement
from benchmarks.triples.cost import applying_ratio, learning_ratio
from benchmarks.triples.equal_error import equal_error_rates

VARIANTS = {"default": [], "no network": ["--learning", "network=false"], "paper": ["--method", "paper"]}


def scored(corpus: Path, mode: str, flags: list[str]) -> dict[str, float]:
    """The figures of the corpus's own scorer."""
    command = [corpus.parent / "score", mode, "--command", f"{sys.executable} -m melva_cli", "--", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return {name: float(value) for name, value in re.findall(r"(\S+)=(\S+)", done.stdout.splitlines()[-1])}


def main(corpus: Path) -> None:
    print("| F1 | " + " | ".join(VARIANTS) + " |\n|---" + "|---" * len(VARIANTS) + "|")
    for mode in ("seeded", "transfer", "discover"):
        figures = [scored(corpus, mode, flags) for flags in VARIANTS.values()]
        for name in ("mean", "recipe") if mode == "seeded" else ("mean",):
            print(
                f"| {mode}, {name} | " + " | ".join(f"{each[name]:.3f}" for each in figures) + " |",
                flush=True,
            )
    expansion.report(corpus)
    variants.report(corpus)
    for method, by_topic in equal_error_rates(corpus).items():
        rates = by_topic["mean"]
        print(
            f"Equal error rate, {method}: {rates.seen:.3f} on pages left out,"
            f" {rates.unseen_relation:.3f} on relations left out, {rates.unseen_site:.3f} on sites left out"
        )
    print(f"Subject agrees with the unseeded gold name on {subject_agreement(corpus):.1%} of pages")
    print(f"Book seeds on the nbaplayer sites give: {dict(foreign_triples(corpus, 'book', 'nbaplayer'))}")
    print(f"Applying patterns, parsing included: {applying_ratio(corpus):.2f} times the CPU time of parsing")
    print(f"Learning on 2,000 pages: {learning_ratio(corpus):.2f} times the CPU time on 200")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
