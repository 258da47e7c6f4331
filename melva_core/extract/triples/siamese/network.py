"""The Siamese network: what it reads, the energy that it gives a pair, and its stored form."""

import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import groupby, pairwise

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, nn

from melva_core.extract.triples.model import Instance
from melva_core.extract.triples.siamese.embeddings import Embeddings, Vectors, hashed, label_slot, trigrams
from melva_core.settings import Method

_HASH_SIZE = 192
_READ_CHARS = 80
# In the order of `Part`. Ten tags would otherwise drown one label, and the label is in the wording too.
_WEIGHTS = np.array([0.1, 0.5, 1, 1, 1.5], dtype=np.float32)
WIDTHS = (96, 96, 96, 96, 128)
_NEAREST = 3
_CHUNK = 2048  # Instances whose inputs are in memory at once.
_VERSION = 1  # Of the stored form.


class Part(IntEnum):
    PATHS = 0
    LABEL = 1
    OBJECT = 2
    WORDING = 3  # Label and names in one space: one site's label is another's class.
    SHAPE = 4


def column_parts(embeddings: Embeddings, method: Method) -> NDArray[np.int64]:
    """The `Part` that each column of the input belongs to."""
    slots = [Part.PATHS] * (embeddings.length - 1) + [Part.OBJECT]
    slots[label_slot(embeddings.length)] = Part.LABEL
    sequence = np.repeat(slots, embeddings.dimensions)
    if method == "paper":
        return sequence
    return np.concatenate([sequence, np.repeat([Part.WORDING, Part.SHAPE], _HASH_SIZE)])


def network_inputs(instances: Sequence[Instance], embeddings: Embeddings, method: Method) -> Vectors:
    sequences = embeddings.concatenate(instances)
    if method == "paper":
        return sequences
    wording = cache(lambda text: hashed(trigrams(text[:_READ_CHARS]), _HASH_SIZE))
    shape = cache(lambda text: hashed(_shape_pieces(text), _HASH_SIZE))
    features = [(wording(each.label) + wording(" ".join(each.names)), shape(each.text)) for each in instances]
    inputs = np.hstack([sequences, np.array(features, np.float32).reshape(len(instances), 2 * _HASH_SIZE)])
    inputs *= _WEIGHTS[column_parts(embeddings, method)]
    return inputs


def _shape_pieces(text: str) -> list[str]:
    """A text's outline, size and lengths of numbers. The outline of "May 25, 2010" is `Aa 0, 0`."""
    groups = [(kind, len(list(group))) for kind, group in groupby(text[:_READ_CHARS], _kind)]
    outline = "^" + "".join(kind for kind, _ in groups) + "$"
    pieces = {outline[at : at + size] for size in (1, 2, 3) for at in range(len(outline) - size + 1)}
    pieces.update(f"digits {count}" for kind, count in groups if kind == "0")
    size, words = len(text).bit_length(), len(text.split()).bit_length()
    return [*pieces, *[f"outline {outline}", f"size {size}", f"size {size + 1}", f"words {words}"] * 2]


def _kind(character: str) -> str:
    if character.isalpha():
        return "A" if character.isupper() else "a"
    return "0" if character.isdigit() else character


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


def to_bytes(network: Network) -> bytes:
    """The same bytes for the same network. Each layer is two arrays: its weight, then its bias."""
    header = {
        "version": _VERSION,
        "method": network.method,
        "relations": network.relations,
        "threshold": network.threshold,
        "tokens": network.embeddings.tokens,
        "length": network.embeddings.length,
    }
    arrays: dict[str, ArrayLike] = {
        "header": np.frombuffer(json.dumps(header).encode(), dtype=np.uint8),
        "vectors": network.embeddings.vectors,
        **{f"layer{n}": each.detach().numpy() for n, each in enumerate(network.feature_map.parameters())},
        **{f"references{number}": points for number, points in enumerate(network.references)},
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:  # With a fixed date.
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()
