"""A fitted model of one choice: a linear part, which can weigh thousands of words, plus boosted trees."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from math import exp
from operator import mul
from typing import Any, Generic, NamedTuple, TypeVar

Chosen = TypeVar("Chosen")

# A feature that is missing is 0. A name with a colon is a word, as `class:author`, which no tree asks for.
Features = Mapping[str, float]
# A leaf's log-odds, or `[feature, bar, tree up to the bar, tree above it]`.
Tree = Any

_SUREST = 30.0  # Log-odds. Beyond them `exp` may overflow, and no probability changes.


class Choice(NamedTuple, Generic[Chosen]):
    candidate: Chosen
    probability: float


@dataclass(frozen=True, slots=True)
class Scorer:
    """Says how likely a candidate is to be right."""

    bias: float
    weights: Mapping[str, float]
    trees: Sequence[Tree]
    threshold: float  # The least probability at which a candidate is chosen.

    def log_odds(self, features: Features) -> float:
        weight, value = self.weights.get, features.get
        total = self.bias + sum(map(mul, map(weight, features, repeat(0.0)), features.values()))
        for node in self.trees:
            while type(node) is list:
                node = node[2] if value(node[0], 0.0) <= node[1] else node[3]
            total += node
        return total

    def probability(self, features: Features) -> float:
        return 1 / (1 + exp(min(-self.log_odds(features), _SUREST)))

    def rank(self, candidates: Iterable[tuple[Chosen, Features]]) -> list[Choice[Chosen]]:
        """All of them, the likeliest first. Equal ones keep their order."""
        scored = (Choice(candidate, self.probability(features)) for candidate, features in candidates)
        return sorted(scored, key=lambda each: -each.probability)

    def choose(self, candidates: Iterable[tuple[Chosen, Features]]) -> Choice[Chosen] | None:
        """The likeliest, unless even that is below the threshold."""
        return next((each for each in self.rank(candidates)[:1] if each.probability >= self.threshold), None)


def word_features(group: str, words: Iterable[str]) -> dict[str, float]:
    """A feature for each distinct word. Many words together weigh no more than a few do."""
    names = [f"{group}:{word}" for word in dict.fromkeys(words)]
    return dict.fromkeys(names, min(1.0, (4 / len(names)) ** 0.5)) if names else {}
