"""The labelled tables, and the measures of the corpus's README."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from melva_core.document.page import Page
from melva_core.extract.records import RecordSet
from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.locate import candidates
from melva_core.settings import Settings

SETS = ("web", "wiki", "reports", "grids")


@dataclass(frozen=True)
class Labelled:
    set: str
    page: str
    index: int
    group: str
    layouts: list[str] | None  # Empty for a table that is not data; None where only roles are known.
    roles: str
    grid: Grid | None  # None where a rule excluded the table.

    @property
    def is_data(self) -> bool:
        return self.layouts != []


def pages_of(corpus: Path, name: str) -> list[Page]:
    paths = sorted((corpus / "tables" / name / "pages").iterdir())
    return [Page(name, str(path), path.read_bytes()) for path in paths]


def load(corpus: Path, settings: Settings) -> Iterator[Labelled]:
    for name in SETS:
        gold = defaultdict(list)
        for line in (corpus / "tables" / name / "gold.jsonl").read_text().splitlines():
            entry = json.loads(line)
            gold[entry["page"]].append(entry)
        for page in pages_of(corpus, name):
            grids = {found.table: found.grid for found in candidates(page.document, settings)}
            for entry in gold[Path(page.url).name]:
                yield Labelled(name, **entry, grid=grids.get(entry["index"]))


def role_f1(roles: str, table: RecordSet | None) -> float:
    if table is None:
        return 0.0
    guesses = [{"label": "L", "value": "V"}.get(cell.role) for cell in table.cells]
    pairs = [(want, guess) for want, guess in zip(roles, guesses, strict=False) if want != "-"]
    pairs += [(want, None) for want in roles[len(guesses) :] if want != "-"]
    classes = {role for pair in pairs for role in pair} - {None}
    return mean(_f1((want == kind, guess == kind) for want, guess in pairs) for kind in classes)


def measures(results: Iterable[tuple[Labelled, RecordSet | None]]) -> dict[str, float]:
    """Role F1 by set, with `SET.layout` and `SET.locate` where the gold has layouts."""
    scores: dict[str, list[float]] = defaultdict(list)
    located: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for gold, table in results:
        if gold.is_data and gold.roles.strip("-"):
            scores[gold.set].append(role_f1(gold.roles, table))
        if gold.layouts:
            scores[f"{gold.set}.layout"].append(table is not None and table.layout in gold.layouts)
        if gold.layouts is not None:
            located[f"{gold.set}.locate"].append((gold.is_data, table is not None))
    return {name: mean(map(float, values)) for name, values in scores.items()} | {
        name: _f1(pairs) for name, pairs in located.items()
    }


def _f1(wanted_and_given: Iterable[tuple[bool, bool]]) -> float:
    pairs = list(wanted_and_given)
    total = sum(wanted + given for wanted, given in pairs)
    return 2 * sum(wanted and given for wanted, given in pairs) / total if total else 0.0
