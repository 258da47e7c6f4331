import random
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import numpy as np
import pytest

from melva_core.extract.tables.genetic.kmeans import evaluate_batched
from melva_core.extract.tables.genetic.model import Splits
from melva_core.extract.tables.genetic.reference import evaluate_one_by_one
from melva_core.extract.tables.genetic.search import cluster_cells
from melva_core.settings import Clusterer, GeneticSettings

pytestmark = pytest.mark.filterwarnings("error")
DEFAULTS = GeneticSettings()
RESTLESS = GeneticSettings(cxpb=0.6, mutpb=0.8)


def table(rows, columns, seed=0):
    """The first row stands out in 20 features; 20 are noise and 20 are constant."""
    labels = np.arange(rows * columns) < columns
    features = np.random.default_rng(seed).random((len(labels), 60), dtype=np.float32) * 0.2
    features[labels, :20] += 0.8
    features[:, 40:] = 0.5
    return features, labels


def plain(clustering):
    return clustering.assignment.tolist(), clustering.mask.tolist(), *clustering[2:]


@pytest.mark.parametrize("clusterer", get_args(Clusterer))
def test_every_clusterer_finds_the_label_row(clusterer):
    features, labels = table(7, 4)
    found = cluster_cells(features, GeneticSettings(clusterer=clusterer, ngen=1))
    assert found.assignment.tolist() == labels.tolist()
    assert found.silhouette > 0.8
    assert found.mask[:20].any() and not found.mask[40:].any()


@pytest.mark.parametrize("clusterer", get_args(Clusterer))
@pytest.mark.parametrize("width", [1, 3])
def test_the_smallest_table_that_splits(clusterer, width):
    features = np.repeat([[0.0], [1.0], [0.0]], width, axis=1)
    found = cluster_cells(features, GeneticSettings(clusterer=clusterer, cxpb=0.5, mutpb=1))
    assert found.assignment.tolist() == [False, True, False]


@pytest.mark.parametrize("shape", [(0, 4), (1, 4), (2, 4), (5, 0), (9, 4), (500, 4)])
def test_too_few_or_identical_cells_are_one_cluster(shape):
    features = np.eye(*shape) if shape[0] < 3 else np.full(shape, 0.3)
    assert plain(cluster_cells(features, DEFAULTS)) == ([False] * shape[0], [False] * shape[1], 0, 0, 0)


@pytest.mark.parametrize("first", [0, 1])
def test_of_equal_clusters_the_first_cells_is_flagged(first):
    found = cluster_cells(np.array([[first], [1 - first]] * 2), DEFAULTS)
    assert found.assignment.tolist() == [True, False, True, False]
    assert found.silhouette == 1


@pytest.mark.parametrize(("features", "cause"), [(np.zeros(4), "matrix"), (np.full((4, 2), np.nan), "NaN")])
def test_bad_features_are_refused(features, cause):
    with pytest.raises(ValueError, match=cause):
        cluster_cells(features, DEFAULTS)


@pytest.mark.parametrize("seed", range(5))
def test_the_search_is_the_same_mask_by_mask(seed):
    features = np.random.default_rng(seed).random((20 + 35 * seed, 30)) ** 4
    settings = GeneticSettings(seed=seed, cxpb=0.3, mutpb=0.2)
    batched = cluster_cells(features, settings)
    assert plain(batched) == plain(cluster_cells(features, settings, evaluate_one_by_one))


def test_no_mask_is_scored_twice():
    seen = []

    def evaluate(points, masks):
        seen.extend(mask.tobytes() for mask in masks)
        return evaluate_batched(points, masks)

    found = cluster_cells(table(6, 4)[0], RESTLESS, evaluate)
    assert found.evaluations == len(seen) == len(set(seen)) > RESTLESS.psize


@pytest.mark.parametrize(("gain", "generations"), [(0, RESTLESS.es), (0.01, RESTLESS.ngen)])
def test_the_search_stops_early_unless_it_improves(gain, generations):
    calls = []

    def evaluate(points, masks):
        calls.append(masks)
        scores = np.tile([gain * len(calls), 1, 1], (len(masks), 1))
        return Splits(evaluate_batched(points, masks).assignments, scores)

    settings = GeneticSettings(cxpb=0, mutpb=1)
    assert cluster_cells(table(6, 4)[0], settings, evaluate).generations == generations


def test_the_seed_decides_and_global_random_state_plays_no_part():
    features, _ = table(6, 4)
    state = random.getstate()
    expected = plain(cluster_cells(features, RESTLESS))
    assert random.getstate() == state

    def meddling(points, masks):
        random.random()
        return evaluate_batched(points, masks)

    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda _: plain(cluster_cells(features, RESTLESS, meddling)), range(16))
    assert list(results) == [expected] * 16
    assert plain(cluster_cells(features, RESTLESS.model_copy(update={"seed": 1}))) != expected


def test_cells_outside_the_sample_join_the_nearest_cluster_without_a_copy_of_the_table():
    features, labels = table(10_000, 10)
    labels[50_000:50_010] = True
    features[50_000:50_010] = features[:10]
    tracemalloc.start()
    found = cluster_cells(features, DEFAULTS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_array_equal(found.assignment, labels)
    assert peak < features.nbytes / 2


def test_k_means_loads_neither_scikit_learn_nor_scipy_nor_deaps_creator():
    script = """
import sys, numpy
from melva_core.settings import GeneticSettings
from melva_core.extract.tables.genetic.search import cluster_cells
cluster_cells(numpy.eye(5), GeneticSettings())
print(*{"sklearn", "scipy", "deap.creator", "deap.tools"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["deap.tools"]
