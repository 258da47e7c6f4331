"""Gradient descent on the paper's loss, over all pairs within each batch."""

from itertools import pairwise

import torch
from torch import Generator, Tensor
from torch.optim.adam import adam

from melva_core.relations.similarity.network import WIDTHS, feature_map, pair_energies

BACKGROUND = -1

_EXAMPLES, _BACKGROUND_EXAMPLES = 48, 32  # In one batch.
_RATE = 0.001


def new_layers(inputs: int, random: Generator) -> list[Tensor]:
    layers = []
    for before, after in pairwise((inputs, *WIDTHS)):
        layers += [torch.randn(after, before, generator=random) / before**0.5, torch.zeros(after)]
    return [layer.requires_grad_() for layer in layers]


def contrastive_loss(points: Tensor, classes: Tensor) -> Tensor:
    """Equations 2 to 4 with Q = 1. Each kind of pair is averaged apart, as impostors are far more."""
    energies = pair_energies(points, points)
    same = classes[:, None] == classes
    genuine = (same & (classes != BACKGROUND)).fill_diagonal_(False)
    return _mean(2 * energies**3, genuine) + _mean(torch.exp(-energies), ~same)


class Descent:
    """Layers in training. `parts` masks groups of columns; `hiding` is each one's chance to be hidden."""

    def __init__(self, inputs: Tensor, classes: Tensor, parts: Tensor, hiding: Tensor, seed: int) -> None:
        self._inputs, self._classes, self._parts, self._hiding = inputs, classes, parts, hiding
        self._random = Generator().manual_seed(seed)
        self.layers = new_layers(inputs.shape[1], self._random)
        self._means = [torch.zeros_like(layer) for layer in self.layers]
        self._squares = [torch.zeros_like(layer) for layer in self.layers]
        self._steps = [torch.zeros(()) for _ in self.layers]

    def run(self, chances: Tensor, steps: int) -> None:
        """`chances` weighs each example's draw."""
        background = self._classes == BACKGROUND
        pools = [(chances * ~background, _EXAMPLES), (chances * background, _BACKGROUND_EXAMPLES)]
        pools = [(weights, count) for weights, count in pools if weights.any()]
        for _ in range(steps):
            rows = torch.cat([torch.multinomial(*pool, True, generator=self._random) for pool in pools])
            # Another site keeps some clues and loses others, so no one of them may be relied on.
            shown = torch.rand(len(rows), len(self._hiding), generator=self._random) >= self._hiding
            batch = self._inputs[rows] * (shown.float() @ self._parts)
            loss = contrastive_loss(feature_map(self.layers, batch), self._classes[rows])
            self._step(list(torch.autograd.grad(loss, self.layers)))

    def points(self) -> Tensor:
        with torch.no_grad():
            return feature_map(self.layers, self._inputs)

    def _step(self, gradients: list[Tensor]) -> None:
        # The class `Adam` imports torch's compiler, which takes longer than several trainings.
        with torch.no_grad():
            adam(
                self.layers, gradients, self._means, self._squares, [], self._steps, fused=True,
                lr=_RATE, beta1=0.9, beta2=0.999, eps=1e-8, weight_decay=0, amsgrad=False, maximize=False,
            )  # fmt: skip


def _mean(losses: Tensor, chosen: Tensor) -> Tensor:
    return (losses * chosen).sum() / chosen.sum().clamp(min=1)
