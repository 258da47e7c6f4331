"""Skip-gram vectors for tag sequences: label path, label, value path, value. Unseen text is hashed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from melva_core.extract.triples.model import Instance
from melva_core.settings import LearningSettings

Vectors = NDArray[np.float32]

_WORD = re.compile(r"\w+")
_DIGIT = re.compile(r"\d")
_TEXT_CHARS = 60  # A text's beginning stands for it.
_SEQUENCES = 2500
_TRAINED_TOKENS = 60_000  # Over all epochs.
_EPOCHS = 20


@dataclass(frozen=True, slots=True, eq=False)
class Embeddings:
    tokens: tuple[str, ...]
    vectors: Vectors  # One row for each token.
    length: int

    @property
    def dimensions(self) -> int:
        return int(self.vectors.shape[1])

    def concatenate(self, instances: Sequence[Instance]) -> Vectors:
        """One row for each instance: the vectors of its sequence, end to end."""
        learned = dict(zip(self.tokens, self.vectors, strict=True))

        @cache
        def vector(token: str) -> Vectors:
            # Spelling keeps `tr[9]` near `tr[8]` and "Authors" near "Author", seen or not.
            spelled = hashed(_pieces(token), self.dimensions)
            known = learned.get(token, learned.get(_without_index(token)))
            return spelled if known is None else unit(known + spelled)

        rows = [vector(token) for instance in instances for token in tag_sequence(instance, self.length)]
        return np.array(rows, dtype=np.float32).reshape(len(instances), self.length * self.dimensions)


def tag_sequence(instance: Instance, length: int) -> list[str]:
    """Exactly `length` tokens. Paths are trimmed or padded at the root, so each slot keeps its meaning."""
    slot = label_slot(length)
    return [
        *_nearest_tags(instance.label_path, slot),
        instance.label[:_TEXT_CHARS].casefold(),
        *_nearest_tags(instance.path, length - slot - 2),
        instance.text[:_TEXT_CHARS].casefold(),
    ]


def label_slot(length: int) -> int:
    return (length - 2) // 2


def train_embeddings(
    instances: Sequence[Instance], settings: LearningSettings, effort: int = 1
) -> Embeddings:
    """`effort` multiplies the number of sequences that are read, which suits a few sites."""
    from gensim.models import Word2Vec  # Slow to import, and only training needs it.

    sample = Random(settings.seed).sample(instances, min(len(instances), effort * _SEQUENCES))
    sequences = [[token for token in tag_sequence(each, settings.length) if token] for each in sample]
    model = Word2Vec(
        sg=1,
        vector_size=settings.dimensions,
        window=3,
        min_count=2,
        sample=0.01,
        workers=1,  # More would make the result depend on timing.
        seed=settings.seed % 2**32,
    )
    model.build_vocab(sequences)
    if not len(model.wv):
        return Embeddings((), np.zeros((0, settings.dimensions), dtype=np.float32), settings.length)
    epochs = min(max(effort * _TRAINED_TOKENS // sum(map(len, sequences)), 1), _EPOCHS)
    model.train(sequences, total_examples=len(sequences), epochs=epochs)
    # Vectors from a small corpus all lean one way; what tells them apart is the rest.
    centred = model.wv.vectors - model.wv.vectors.mean(axis=0)
    return Embeddings(tuple(model.wv.index_to_key), np.array([unit(row) for row in centred]), settings.length)


def _nearest_tags(path: tuple[str, ...], count: int) -> list[str]:
    return [""] * (count - len(path)) + [f"<{tag}>" for tag in path[-count:]]


def _is_tag(token: str) -> bool:
    return token.startswith("<") and token.endswith(">")


def _without_index(token: str) -> str:
    return token.partition("[")[0] + ">" if _is_tag(token) and "[" in token else token


def _pieces(token: str) -> list[str]:
    return [token, _without_index(token)] if _is_tag(token) else trigrams(token)


def hashed(pieces: Iterable[str], size: int) -> Vectors:
    """A unit vector, or zeros for no pieces. Unlike `hash`, CRC-32 is the same in every process."""
    sums = [0] * size
    for piece in pieces:
        code = crc32(piece.encode(errors="replace"))
        sums[(code >> 1) % size] += 1 if code & 1 else -1
    return unit(np.array(sums, dtype=np.float32))


def unit(vector: Vectors) -> Vectors:
    length = float(vector @ vector) ** 0.5
    return vector / length if length else vector


def trigrams(text: str) -> list[str]:
    """The trigrams of each word with its edges, whatever its case and whichever its digits."""
    plain = _DIGIT.sub("0", text.casefold())
    return [
        f"<{word}>"[at : at + 3] for word in _WORD.findall(plain) or plain.split() for at in range(len(word))
    ]
