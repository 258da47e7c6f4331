"""From the energies of genuine and impostor pairs to an error rate and a threshold."""

import numpy as np

from melva_core.extract.triples.siamese.hashing import Vectors

_SLACK = 0.01


def equal_error_rate(genuine: Vectors, impostor: Vectors) -> float:
    """The rate where false accepts are as common as false rejects. Each kind needs one energy or more."""
    levels = np.unique(np.concatenate([genuine, impostor]))
    rejected = 1 - np.searchsorted(np.sort(genuine), levels, side="right") / len(genuine)
    accepted = np.searchsorted(np.sort(impostor), levels, side="right") / len(impostor)
    best = np.abs(rejected - accepted).argmin()
    return float(rejected[best] + accepted[best]) / 2


def calibrated_threshold(genuine: Vectors, impostor: Vectors) -> float:
    """The middle of the energies at which both errors are within a point of the equal error rate.

    The exact crossing is brittle: a few true values among the background pull it to almost 0.
    """
    error = min(equal_error_rate(genuine, impostor) + _SLACK, 1)
    return float(np.quantile(genuine, 1 - error) + np.quantile(impostor, error)) / 2
