"""Trains the cell classifier, and returns its weights as plain lists."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

_MEMBERS = 3
_WIDTHS = (48, 16)
_EPOCHS = 14
_BATCH = 512
# Every batch is shifted at random, as another site's habits would shift it.
_SHIFT = 0.25


def train(
    features: NDArray[np.float32], targets: NDArray[np.bool_], weights: NDArray[np.float64]
) -> list[Any]:
    """The weights and biases of each layer: several networks side by side, whose answers are averaged."""
    members = [_member(features, targets, weights, seed) for seed in range(_MEMBERS)]
    first, second, last = ([layer.weight.T for layer in layers] for layers in zip(*members, strict=True))
    biases = [torch.cat([layer.bias for layer in layers]) for layers in zip(*members, strict=True)]
    joined = [
        (torch.cat(first, dim=1), biases[0]),
        (torch.block_diag(*second), biases[1]),
        (torch.cat(last) / _MEMBERS, biases[2].mean(0, keepdim=True)),
    ]
    return [[_rounded(weight), _rounded(bias)] for weight, bias in joined]


def _member(
    features: NDArray[np.float32], targets: NDArray[np.bool_], weights: NDArray[np.float64], seed: int
) -> list[nn.Linear]:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    inputs = torch.tensor(features)
    centre, spread = inputs.mean(0), inputs.std(0).clamp(min=0.15)
    inputs = (inputs - centre) / spread
    wanted, shares = torch.tensor(targets).float(), torch.tensor(weights / weights.mean()).float()
    first, second, last = nn.Linear(len(centre), _WIDTHS[0]), nn.Linear(*_WIDTHS), nn.Linear(_WIDTHS[1], 1)
    network = nn.Sequential(first, nn.ReLU(), nn.Dropout(0.15), second, nn.ReLU(), last)
    steps = len(inputs) // _BATCH
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=_EPOCHS * steps)
    for _ in range(_EPOCHS):
        for batch in torch.randperm(len(inputs))[: steps * _BATCH].view(steps, _BATCH):
            given = network(inputs[batch] + _SHIFT * torch.randn(1, len(centre)))[:, 0]
            optimiser.zero_grad()
            torch.autograd.backward(
                nn.functional.binary_cross_entropy_with_logits(given, wanted[batch], shares[batch])
            )
            optimiser.step()
            schedule.step()
    with torch.no_grad():  # Folds the scaling into the first layer, so that raw features can be fed to it.
        first.weight /= spread
        first.bias -= first.weight @ centre
    return [first, second, last]


def _rounded(values: torch.Tensor) -> Any:
    return values.detach().double().round(decimals=3).tolist()
