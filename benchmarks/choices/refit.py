"""`python -m benchmarks.choices.refit CORPUS [MODULE ...]` writes the shipped weights, and each fold's.

Each module of `tasks/` has a function `tasks(corpus)`, which gives its choices with their labelled cases.
"""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from benchmarks.choices import tasks
from benchmarks.choices.fitting import Task, fit
from benchmarks.choices.folds import FOLDS, fold_of, folder_without
from melva_core.scoring import shipped
from melva_core.scoring.scorer import Scorer


def refit(task: Task) -> None:
    """Also prints how often the choice is right on unseen sites."""
    scorers = [fit(task, [c for c in task.cases if fold_of(c.site) != fold]) for fold in range(FOLDS)]
    for fold, scorer in enumerate(scorers):
        _save(scorer, folder_without(fold) / f"{task.name}.json")
    _save(whole := fit(task, task.cases), shipped.FOLDER / f"{task.name}.json")
    shipped.scorer_of.cache_clear()
    print(f"{task.name}: {_figures(task, scorers)}; threshold {whole.threshold}", flush=True)


def _figures(task: Task, scorers: Sequence[Scorer]) -> str:
    cases = [case for case in task.cases if case.is_scored]
    choices = [
        scorers[fold_of(case.site)].choose((is_right, features) for features, is_right in case.candidates)
        for case in cases
    ]
    given = [each.candidate for each in choices if each]
    wanted = sum(case.has_answer for case in cases)
    within_reach = sum(any(is_right for _, is_right in case.candidates) for case in cases)
    return (
        f"F1 {2 * sum(given) / (len(given) + wanted):.3f}, precision {sum(given) / max(len(given), 1):.3f}; "
        f"{sum(given)} right of {wanted}, and {within_reach} among the candidates"
    )


def _save(scorer: Scorer, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(asdict(scorer), ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    for name in sys.argv[2:] or tasks.ORDER:
        for task in import_module(f"{tasks.__name__}.{name}").tasks(Path(sys.argv[1])):
            refit(task)
