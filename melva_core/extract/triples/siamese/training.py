"""Trains the network on examples, and calibrates its threshold on those that it has not yet seen."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Generator, Tensor

from melva_core.extract.triples.model import Instance
from melva_core.extract.triples.siamese.embeddings import Embeddings, Vectors
from melva_core.extract.triples.siamese.network import (
    FeatureMap,
    Network,
    Part,
    column_parts,
    energy_to_nearest,
    network_inputs,
    one_thread,
    pair_energies,
)
from melva_core.settings import LearningSettings

BACKGROUND = -1  # The class of examples that have no relation.

_BATCH, _BACKGROUND_BATCH = 48, 32
_LEARNING_RATE = 0.001
_STEPS, _FINAL_STEPS = 80, 30  # Before calibration, and after it with every example.
_HOLD_ONE_IN = 4
_DROPOUT = {Part.PATHS: 0.5, Part.LABEL: 0.4, Part.OBJECT: 0.3, Part.WORDING: 0.3, Part.SHAPE: 0.1}
_SLACK = 0.01  # Around the equal error rate.
_ROUNDING = 1e-4  # An instance's energy to itself is not exactly 0.


class LabelledInstance(NamedTuple):
    instance: Instance
    relation: str | None  # None for background: an impostor to every relation, and genuine with nothing.
    site: str
    page: str


def train_network(
    examples: Sequence[LabelledInstance], embeddings: Embeddings, settings: LearningSettings, effort: int = 1
) -> Network:
    """Trains and calibrates a network. Raises `ValueError` if no example has a relation.

    `effort` multiplies the number of steps, which suits the examples of a few sites.
    """
    relations = tuple(sorted({each.relation for each in examples if each.relation is not None}))
    if not relations:
        raise ValueError("The network needs at least one example of a relation.")
    classes = torch.tensor(
        [BACKGROUND if e.relation is None else relations.index(e.relation) for e in examples]
    )
    inputs = network_inputs([each.instance for each in examples], embeddings, settings.method)
    parts = torch.from_numpy(column_parts(embeddings, settings.method)) == torch.arange(len(Part))[:, None]
    dropout = torch.tensor([0.0 if settings.method == "paper" else _DROPOUT[part] for part in Part])
    held, chances = torch.tensor(held_out(examples)), torch.tensor(_chances(examples))
    with one_thread():
        trainer = _Trainer(torch.from_numpy(inputs), classes, parts.float(), dropout, settings.seed % 2**32)
        trainer.train(chances * ~held, effort * _STEPS)
        threshold = _calibrate(trainer.points(), classes, held)
        trainer.train(chances, effort * _FINAL_STEPS)
        points = trainer.points()
    references = tuple(points[classes == number].numpy() for number in range(len(relations)))
    return Network(embeddings, settings.method, trainer.feature_map, relations, references, threshold)


def held_out(examples: Sequence[LabelledInstance]) -> list[bool]:
    """Every fourth page of each relation, or every fourth example where it has one page. Never its first."""
    pages: defaultdict[str | None, dict[tuple[str, str], int]] = defaultdict(dict)
    for each in examples:
        pages[each.relation].setdefault((each.site, each.page), len(pages[each.relation]))
    seen: Counter[str | None] = Counter()
    held = []
    for each in examples:
        numbers = pages[each.relation]
        number = numbers[each.site, each.page] if len(numbers) > 1 else seen[each.relation]
        held.append(number % _HOLD_ONE_IN == 1)
        seen[each.relation] += 1
    return held


def _chances(examples: Sequence[LabelledInstance]) -> list[float]:
    """Each example's weight in a draw: relations weigh the same, and so do the sites within each."""
    sizes = Counter((each.relation, each.site) for each in examples)
    sites = Counter(relation for relation, _ in sizes)
    return [1 / (sizes[each.relation, each.site] * sites[each.relation]) for each in examples]


def _calibrate(points: Tensor, classes: Tensor, held: Tensor) -> float:
    """A threshold from held-out examples. Trained ones stand in for a kind that has none."""
    numbers = torch.arange(int(classes.max()) + 1)
    energies = torch.stack(
        [energy_to_nearest(points, points[(classes == n) & ~held]) for n in numbers], dim=1
    )
    own = classes[:, None] == numbers
    genuine, impostor = (
        energies[unseen if (unseen := kind & held[:, None]).any() else kind].numpy() for kind in (own, ~own)
    )
    if not len(impostor):  # Nothing says what differs, so only what is as close as the examples is similar.
        return float(genuine.max()) + _ROUNDING
    return calibrated_threshold(genuine, impostor)


def contrastive_loss(points: Tensor, classes: Tensor) -> Tensor:
    """Equations 2 to 4 with Q = 1. Each kind of pair is averaged apart, as impostors are far more."""
    energies = pair_energies(points, points)
    same = classes[:, None] == classes
    genuine = (same & (classes != BACKGROUND)).fill_diagonal_(False)
    return _mean(2 * energies**3, genuine) + _mean(torch.exp(-energies), ~same)


class _Trainer:
    """A feature map in training. `parts` masks groups of columns, and `dropout` is the rate for each."""

    def __init__(self, inputs: Tensor, classes: Tensor, parts: Tensor, dropout: Tensor, seed: int) -> None:
        self._inputs, self._classes, self._parts, self._dropout = inputs, classes, parts, dropout
        self._random = Generator().manual_seed(seed)
        self.feature_map = FeatureMap(inputs.shape[1], self._random)
        self._optimizer = torch.optim.Adam(self.feature_map.parameters(), lr=_LEARNING_RATE, fused=True)

    def train(self, chances: Tensor, steps: int) -> None:
        """Takes some steps, on batches that are drawn by these weights."""
        background = self._classes == BACKGROUND
        pools = [(chances * ~background, _BATCH), (chances * background, _BACKGROUND_BATCH)]
        pools = [(weights, count) for weights, count in pools if weights.any()]
        for _ in range(steps):
            rows = torch.cat([torch.multinomial(*pool, True, generator=self._random) for pool in pools])
            # Another site keeps some parts and loses others, so no one of them may be relied on.
            kept = torch.rand(len(rows), len(self._dropout), generator=self._random) >= self._dropout
            batch = self._inputs[rows] * (kept.float() @ self._parts)
            torch.autograd.backward(contrastive_loss(self.feature_map(batch), self._classes[rows]))
            self._optimizer.step()
            self._optimizer.zero_grad()

    def points(self) -> Tensor:
        with torch.no_grad():
            points: Tensor = self.feature_map(self._inputs)
        return points


def _mean(losses: Tensor, chosen: Tensor) -> Tensor:
    return (losses * chosen).sum() / chosen.sum().clamp(min=1)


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
