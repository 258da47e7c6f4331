import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from melva_core.extract.tables.genetic.kmeans import evaluate_batched
from melva_core.extract.tables.genetic.model import MAX_CALINSKI_HARABASZ
from melva_core.extract.tables.genetic.reference import evaluate_one_by_one

pytestmark = pytest.mark.filterwarnings("error")
seeded = settings(derandomize=True, deadline=None, max_examples=30, database=None)
shapes = given(seed=st.integers(0, 2**32), cells=st.integers(3, 90), width=st.integers(1, 40))


def random_masks(random, width):
    masks = random.random((4, width)) < 0.5
    masks[np.arange(4), random.integers(width, size=4)] = True
    return masks


@seeded
@shapes
def test_clusters_and_scores_equal_scikit_learns(seed, cells, width):
    random = np.random.default_rng(seed)
    points, masks = random.random((cells, width)), random_masks(random, width)
    batched, reference = evaluate_batched(points, masks), evaluate_one_by_one(points, masks)
    np.testing.assert_array_equal(batched.assignments, reference.assignments)
    np.testing.assert_allclose(batched.scores, reference.scores, rtol=1e-6, atol=1e-6)


@seeded
@shapes
def test_flags_with_ties_and_repeats_reach_a_fixed_point_and_score_alike(seed, cells, width):
    random = np.random.default_rng(seed)
    points, masks = random.integers(2, size=(cells, width)).astype(float), random_masks(random, width)
    points[0] = 1 - points[1]
    for mask, split, scores in zip(masks, *evaluate_batched(points, masks), strict=True):
        projected = points[:, mask]
        inside, outside = (np.square(projected - projected[s].mean(0)).sum(1) for s in (split, ~split))
        assert (np.where(split, inside - outside, outside - inside) < 1e-6).all()
        assert scores[0] == pytest.approx(metrics.silhouette_score(projected, split), abs=1e-6)
        assert scores[1] == pytest.approx(metrics.davies_bouldin_score(projected, split), abs=1e-6)
        if np.minimum(inside, outside).any():
            assert scores[2] == pytest.approx(metrics.calinski_harabasz_score(projected, split))


@pytest.mark.parametrize("evaluate", [evaluate_batched, evaluate_one_by_one])
def test_clusters_without_spread_score_best(evaluate):
    points = np.array([[0.1, 0.7]] * 3 + [[0.9, 0.3]] * 4)
    scores = evaluate(points, np.ones((1, 2), bool)).scores
    np.testing.assert_allclose(scores, [[1, 0, MAX_CALINSKI_HARABASZ]], atol=1e-6)
