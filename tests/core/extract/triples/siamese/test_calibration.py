import numpy as np
import pytest

from melva_core.extract.triples.siamese.training import calibrated_threshold, equal_error_rate


@pytest.mark.parametrize(
    ("genuine", "impostor", "rate"),
    [
        ([0.0, 0.2], [0.8, 1.0], 0.0),
        ([0.1, 0.2, 0.3, 0.7], [0.4, 0.6, 0.8, 0.9], 0.25),
        ([0.3], [0.3], 0.5),
        ([0.8], [0.2], 1.0),
    ],
)
def test_equal_error_rate(genuine, impostor, rate):
    assert equal_error_rate(np.array(genuine), np.array(impostor)) == pytest.approx(rate)


@pytest.mark.parametrize("mislabelled", [0, 5])
def test_the_threshold_stays_in_the_middle_of_a_gap(mislabelled):
    genuine, impostor = np.linspace(0, 0.02, 100), np.linspace(0.8, 1, 200)
    impostor[:mislabelled] = 0.01
    assert calibrated_threshold(genuine, impostor) == pytest.approx(0.41, abs=0.01)
