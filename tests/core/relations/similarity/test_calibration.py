import numpy as np
import pytest

from melva_core.relations.similarity.calibration import equal_error


@pytest.mark.parametrize(
    ("genuine", "impostor", "threshold", "rate"),
    [
        ([0.0, 0.2], [0.8, 1.0], 0.5, 0.0),
        ([0.1, 0.2, 0.3, 0.7], [0.4, 0.6, 0.8, 0.9], 0.5, 0.25),
        ([0.3], [0.3], 0.3, 0.5),
    ],
)
def test_equal_error(genuine, impostor, threshold, rate):
    assert equal_error(np.array(genuine), np.array(impostor)) == pytest.approx((threshold, rate))
