"""The trained Siamese network, and the energy that it gives a pair."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from melva_core.extract.triples.model import Instance
from melva_core.extract.triples.siamese.embeddings import Embeddings
from melva_core.extract.triples.siamese.hashing import Vectors
from melva_core.extract.triples.siamese.inputs import network_inputs
from melva_core.settings import Method

WIDTHS = (96, 96, 96, 96, 128)
_NEAREST = 3
_CHUNK = 2048  # Instances whose inputs are in memory at once.


@dataclass(frozen=True, slots=True, eq=False)
class Network:
    embeddings: Embeddings
    method: Method
    layers: tuple[Vectors, ...]  # A weight and a bias for each layer in turn.
    relations: tuple[str, ...]
    references: tuple[Vectors, ...]  # For each relation, the points of its examples.
    threshold: float  # An instance whose energy is no higher is similar.

    def embed(self, instances: Sequence[Instance]) -> Vectors:
        """A unit vector for each instance."""
        layers = [torch.tensor(layer) for layer in self.layers]
        points = np.empty((len(instances), WIDTHS[-1]), dtype=np.float32)
        with one_thread():
            for start in range(0, len(instances), _CHUNK):
                inputs = network_inputs(instances[start : start + _CHUNK], self.embeddings, self.method)
                points[start : start + _CHUNK] = feature_map(layers, torch.from_numpy(inputs)).numpy()
        return points

    def energies(self, instances: Sequence[Instance]) -> Vectors:
        """Instances by relations, from 0 for alike to 1."""
        points = torch.from_numpy(self.embed(instances))
        found = np.empty((len(instances), len(self.relations)), dtype=np.float32)
        with one_thread():
            for column, references in enumerate(self.references):
                found[:, column] = energy_to_nearest(points, torch.tensor(references)).numpy()
        return found


def feature_map(layers: Sequence[Tensor], inputs: Tensor) -> Tensor:
    """The paper's G: both sides of a pair pass through these same layers."""
    values = functional.linear(inputs, layers[0], layers[1])
    for weight, bias in zip(layers[2::2], layers[3::2], strict=True):
        values = functional.linear(functional.elu(values), weight, bias)
    return functional.normalize(values, dim=1)


def pair_energies(left: Tensor, right: Tensor) -> Tensor:
    """The squared distance of every pair of unit vectors, halved, and capped at the paper's bound of 1."""
    return (1 - left @ right.T).clamp(0, 1)


def energy_to_nearest(points: Tensor, references: Tensor) -> Tensor:
    """A mean over a few, so that one wrong example attracts little."""
    count = min(_NEAREST, len(references))
    return pair_energies(points, references).topk(count, dim=1, largest=False).values.mean(dim=1)


@contextmanager
def one_thread() -> Iterator[None]:
    """Sums split among threads round differently, and the other cores belong to other workers."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
