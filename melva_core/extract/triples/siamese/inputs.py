"""What the network reads: the paper's concatenation and, by default, features that hold on other sites."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from melva_core.extract.triples.model import Instance
from melva_core.extract.triples.siamese.embeddings import Embeddings, Vectors, hashed, label_slot, trigrams
from melva_core.settings import Method

_HASH_SIZE = 192
_READ_CHARS = 80


class Part(IntEnum):
    PATHS = 0
    LABEL = 1
    OBJECT = 2
    WORDING = 3  # Label and names in one space: one site's label is another's class.
    SHAPE = 4


# In the order of `Part`. Ten tags would otherwise drown one label, and the label is in the wording too.
_WEIGHTS = np.array([0.1, 0.5, 1, 1, 1.5], dtype=np.float32)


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
