"""How often the main list is found, and no false one claimed, with the ranking cross-validated by site."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import mean
from zlib import crc32

from benchmarks.lists.corpus import Example, records_f1
from benchmarks.lists.fitting import fit, rows_of
from melva_core.analysis.groups.find import Group, find_groups

FOLDS = 10


def held_out_groups(examples: Sequence[Example]) -> Iterator[tuple[Example, list[Group]]]:
    """Each page's groups, by a ranking that has not seen its site."""
    rows = rows_of(examples)
    rankings = [fit([row for row in rows if _fold(row.site) != fold]) for fold in range(FOLDS)]
    for example in examples:
        yield example, find_groups(example.doc, ranking=rankings[_fold(example.site)])


def _fold(site: str) -> int:
    return crc32(site.encode()) % FOLDS


def judged(example: Example, groups: Sequence[Group]) -> tuple[str, float]:
    """The measure that a page counts towards, and its score."""
    cards = next((group.cards for group in groups if group.main), ())
    if example.records is None:
        return f"{example.set}: listings with a main list", bool(cards)
    if example.records:
        return f"{example.set}: records", records_f1(example.doc, cards, example.records)
    return f"{example.set}: quiet", not cards


def print_accuracy(examples: Sequence[Example]) -> None:
    scores = defaultdict(list)
    for example, groups in held_out_groups(examples):
        measure, score = judged(example, groups)
        scores[measure].append(float(score))
    for measure, each in scores.items():
        print(f"{measure:42} {mean(each):.3f} over {len(each)} pages")
