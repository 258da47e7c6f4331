"""The energy at which false accepts are as common as false rejects."""

from typing import NamedTuple

import numpy as np

from melva_core.relations.similarity.hashing import Vectors


class EqualError(NamedTuple):
    threshold: float
    rate: float


def equal_error(genuine: Vectors, impostor: Vectors) -> EqualError:
    """Both need one energy or more. Where a gap parts them, the threshold is its middle."""
    levels = np.unique(np.concatenate([genuine, impostor]))
    cuts = np.append((levels[:-1] + levels[1:]) / 2, levels[-1])
    rejected = 1 - np.searchsorted(np.sort(genuine), levels, side="right") / len(genuine)
    accepted = np.searchsorted(np.sort(impostor), levels, side="right") / len(impostor)
    best = np.abs(rejected - accepted).argmin()
    return EqualError(float(cuts[best]), float(rejected[best] + accepted[best]) / 2)
