"""`python -m benchmarks.triples.report CORPUS`: what each part of the method adds, and its cost."""

import gc
import subprocess
import sys
from pathlib import Path
from statistics import mean

from benchmarks.triples import against_release, expansion, variants
from benchmarks.triples.accuracy import neighbour_outcomes, seeded_f1, transfer_f1
from benchmarks.triples.checks import foreign_triples, subject_agreement
from benchmarks.triples.cost import applying_ratio, learning_ratio
from benchmarks.triples.equal_error import equal_error_rates
from benchmarks.triples.further_sites import further_topics
from benchmarks.triples.sites import topics_of
from melva_core.settings import LearningSettings

VARIANTS = {
    "default": LearningSettings(),
    "a constant for the network": LearningSettings(network=False),
    "paper": LearningSettings(method="paper"),
}


def print_accuracy(corpus: Path) -> None:
    print("| F1 | " + " | ".join(VARIANTS) + " |\n|---" + "|---" * len(VARIANTS) + "|")
    for mode, measure in (("seeded", seeded_f1), ("transfer", transfer_f1)):
        figures = [
            {topic: measure(sites, settings) for topic, sites in topics_of(corpus).items()}
            for settings in VARIANTS.values()
        ]
        print(f"| {mode} | " + " | ".join(f"{mean(each.values()):.3f}" for each in figures) + " |")
        print(f"| {mode}, recipes | " + " | ".join(f"{each['recipe']:.3f}" for each in figures) + " |")
    topics = further_topics(corpus).values()
    outcomes = [each for sites in topics for each in neighbour_outcomes(sites, LearningSettings())]
    wrong, score = sum(is_given and f1 < 0.3 for f1, is_given in outcomes), mean(f1 for f1, _ in outcomes)
    print(f"Transfer on further sites: F1 {score:.3f}; {wrong} of {len(outcomes)} wrong")
    for mode in ("oneshot", "discover"):
        command = [corpus.parent / "score", mode, "--command", f"{sys.executable} -m melva_cli"]
        print(subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1])


def main(corpus: Path) -> None:
    gc.set_threshold(50_000)  # As the command does. All the sites stay parsed.
    print_accuracy(corpus)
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
    against_release.report(corpus)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
