"""The trained Siamese network, and the energy that it gives a pair."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from melva_core.extract.triples.model import Instance
from melva_core.extract.triples.siamese.embeddings import Embeddings, Vectors
from melva_core.extract.triples.siamese.inputs import network_inputs
from melva_core.settings import Method

WIDTHS = (96, 96, 96, 96, 128)
_NEAREST = 3
_CHUNK = 2048  # Instances whose inputs are in memory at once.


class FeatureMap(nn.Module):
    """The paper's G: the layers that both sides of a pair pass through, which give a unit vector."""

    def __init__(self, inputs: int, random: torch.Generator) -> None:
        super().__init__()
        self.layers = nn.Sequential()
        for before, after in pairwise((inputs, *WIDTHS)):
            # A layer's own initialisation would draw on torch's global random state.
            linear = nn.Linear(before, after, device="meta").to_empty(device="cpu")
            nn.init.normal_(linear.weight, std=before**-0.5, generator=random)
            nn.init.zeros_(linear.bias)
            self.layers.extend([nn.ELU(), linear] if self.layers else [linear])

    def forward(self, inputs: Tensor) -> Tensor:
        return nn.functional.normalize(self.layers(inputs), dim=1)


@dataclass(frozen=True, slots=True, eq=False)
class Network:
    embeddings: Embeddings
    method: Method
    feature_map: FeatureMap
    relations: tuple[str, ...]
    references: tuple[Vectors, ...]  # For each relation, the points of its examples.
    threshold: float  # An instance whose energy is no higher is similar.

    def embed(self, instances: Sequence[Instance]) -> Vectors:
        """A unit vector for each instance."""
        points = np.empty((len(instances), WIDTHS[-1]), dtype=np.float32)
        with one_thread(), torch.no_grad():
            for start in range(0, len(instances), _CHUNK):
                inputs = network_inputs(instances[start : start + _CHUNK], self.embeddings, self.method)
                points[start : start + _CHUNK] = self.feature_map(torch.from_numpy(inputs)).numpy()
        return points

    def energies(self, instances: Sequence[Instance]) -> Vectors:
        """A row for each instance and a column for each relation, from 0 for alike to 1."""
        points = torch.from_numpy(self.embed(instances))
        found = np.empty((len(instances), len(self.relations)), dtype=np.float32)
        with one_thread():
            for column, references in enumerate(self.references):
                found[:, column] = energy_to_nearest(points, torch.tensor(references)).numpy()
        return found


def pair_energies(left: Tensor, right: Tensor) -> Tensor:
    """The squared distance of every pair of unit vectors, halved, and capped at the paper's bound of 1."""
    return (1 - left @ right.T).clamp(0, 1)


def energy_to_nearest(points: Tensor, references: Tensor) -> Tensor:
    """The mean energy to the nearest few references, so that one wrong example attracts little."""
    count = min(_NEAREST, len(references))
    return pair_energies(points, references).topk(count, dim=1, largest=False).values.mean(dim=1)


@contextmanager
def one_thread() -> Iterator[None]:
    """Limits torch to one thread. Split sums round differently, and other workers need the other cores."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
