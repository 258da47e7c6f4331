"""How often a main list is right, by its confidence, on sites that the weights have not seen."""

import json
import subprocess
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from statistics import mean
from types import SimpleNamespace
from typing import Any

_RIGHT = 0.8  # F1 of records.
_BANDS = {"0.9 or more": (0.9, 2), "0.7 to 0.9": (0.7, 0.9), "Less": (0, 0.7)}
_SETS = ("open", "subjects")


def _held_out(_: object, *words: object) -> list[dict[str, Any]]:
    command = [sys.executable, "-m", "benchmarks.choices.held_out", *map(str, words), "--format", "jsonl"]
    return list(map(json.loads, subprocess.run(command, capture_output=True).stdout.splitlines()))


def main_lists(corpus: Path, name: str) -> Iterator[tuple[float, bool]]:
    """The confidence of each, and whether the corpus's own scorer finds it right."""
    scores = import_module("open_scores")
    for gold, page in scores.read_pages(SimpleNamespace(corpus=corpus, only=None), name, _held_out):
        main = next((each for each in page.get("lists", ()) if each["main"]), None)
        if main and gold["is"] not in ("unclear", "table"):
            f1 = scores.list_scores(gold["records"], main["records"])[0] if gold["is"] == "list" else 0
            yield main["confidence"], f1 > _RIGHT


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    sys.path.append(str(folder.parent))
    found = {name: list(main_lists(folder, name)) for name in _SETS}
    found["both"] = [each for name in _SETS for each in found[name]]
    for band, (low, high) in _BANDS.items():
        for name, lists in found.items():
            if own := [is_right for confidence, is_right in lists if low <= confidence < high]:
                print(f"Confidence {band.lower()}, {name}: {mean(own):.3f} of {len(own)} are right")
