"""What a set of values looks like, and how much two such sets resemble each other."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from melva_core.extract.text_features import Lexical, describe_text
from melva_core.values.currencies import SYMBOLS

_WEIGHTS = {"length": 3.0, "words": 1.0, "digits": 1.5, "has_digit": 1.0, "capitals": 0.5, "unit_sign": 1.0}
_WEIGHTS |= {"year": 0.6, "starts_digit": 0.4, "ends_digit": 0.2, "starts_capital": 0.3, "title_case": 0.2}
_WEIGHTS |= {"commas": 0.2, "bracketed": 0.1, "sentence": 0.3, "colon": 1.0, "inner_colon": 0.4, "wide": 0.3}
_WEIGHT_VECTOR = np.array([*(_WEIGHTS.get(name, 0.0) for name in Lexical._fields), 3.0])
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^\w\s]")
_ADDRESS = re.compile(r"(https?://|/)\S+$")
_MOST_VALUES = 40
_USUAL_FIT = 0.5


@dataclass(frozen=True, slots=True)
class ValueShape:
    features: NDArray[np.float64]
    tokens: dict[str, float]  # Of unit length. A number counts by its length, so `$12` is like `$95`.
    usual_words: tuple[str, ...]  # Those that nearly all values have.

    @property
    def digits(self) -> float:
        """The share of values that have a digit."""
        return float(self.features[Lexical._fields.index("has_digit")])

    def similarity(self, other: "ValueShape") -> float:
        return math.exp(-float(np.abs(self.features - other.features) @ _WEIGHT_VECTOR))

    def shared_tokens(self, other: "ValueShape") -> float:
        return sum(weight * other.tokens.get(token, 0.0) for token, weight in self.tokens.items())


def shape_of(values: Sequence[str]) -> ValueShape:
    values = list(dict.fromkeys(values))
    described = [_described(value) for value in values[:: len(values) // _MOST_VALUES + 1]]
    seen = Counter(token for _, tokens in described for token in tokens)
    # A word that values share, such as a unit, says more than a shared comma or length of number.
    counts = {
        token: count * (1.0 if token[0].isalpha() or re.fullmatch(f"[{SYMBOLS}%]", token) else 0.6)
        for token, count in seen.items()
    }
    norm = math.sqrt(sum(count**2 for count in counts.values())) or 1.0
    features = sum((features for features, _ in described[1:]), described[0][0]) / len(described)
    usual = tuple(
        t for t, count in seen.items() if t.isalpha() and len(t) > 1 and count >= max(2, 0.8 * len(described))
    )
    return ValueShape(features, {token: count / norm for token, count in counts.items()}, usual)


def fit(value: str, examples: Sequence[str]) -> float:
    """From 0 to 1: how like the nearest of the examples a value is."""
    return _fit(value, tuple(examples[:_MOST_VALUES]))


@lru_cache(maxsize=2**12)
def _fit(value: str, examples: tuple[str, ...]) -> float:
    distances = np.abs(np.array([_described(example)[0] for example in examples]) - _described(value)[0])
    return math.exp(-float((distances @ _WEIGHT_VECTOR).min()))


def has_shape_of(value: str, examples: Sequence[str]) -> bool:
    """Whether a value could be another one of the examples' field, as one price is of prices."""
    shapes = {describe_text(example)[1] for example in examples}
    is_figure = any(map(str.isdigit, value)) and describe_text(value)[1] in shapes
    return is_figure or fit(value, examples) >= _USUAL_FIT


@lru_cache(maxsize=2**15)
def _described(value: str) -> tuple[NDArray[np.float64], tuple[str, ...]]:
    found = _TOKEN.findall(value[:200].casefold())
    tokens = dict.fromkeys("9" * len(token) if token.isdigit() else token for token in found)
    return np.array([*describe_text(value)[0], _ADDRESS.match(value) is not None], np.float64), tuple(tokens)
