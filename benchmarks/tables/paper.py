"""The published method on the tables that it locates, with each choice of features."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.tables.corpus import load, measures
from melva_core.extract.tables.paper import read_by_vote, without_duplicates
from melva_core.extract.tables.records import build_record_set
from melva_core.extract.tables.roles.contrast import contrast_input
from melva_core.extract.tables.roles.features import Features, Floats, clustering_input, describe_slots
from melva_core.settings import Settings

PAPER = Settings(render="never", method="paper")


def position_alone(features: Features) -> Floats:
    """A baseline: nearness to the top or left edge."""
    return (1 / (1 + np.minimum(*np.nonzero(features.filled))))[:, None].astype(np.float32)


def by_features(corpus: Path) -> Iterator[tuple[str, dict[str, float]]]:
    located = [(gold, without_duplicates(gold.grid)) for gold in load(corpus, PAPER) if gold.grid]
    tables = [(gold, grid, describe_slots(grid, grid.slots)) for gold, grid in located if gold.is_data]
    choices = {
        "contrasts": contrast_input,
        "all features": clustering_input,
        "position alone": position_alone,
    }
    for name, points_of in choices.items():
        results = [
            (gold, build_record_set(grid, read_by_vote(features, PAPER.genetic, None, points_of)))
            for gold, grid, features in tables
        ]
        yield name, measures(results)
