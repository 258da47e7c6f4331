"""Vectors for text that no vocabulary holds."""

import re
from collections.abc import Iterable
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

_WORD = re.compile(r"\w+")
_DIGIT = re.compile(r"\d")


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
    """Of each word with its edges, whatever its case and whichever its digits."""
    plain = _DIGIT.sub("0", text.casefold())
    return [
        f"<{word}>"[at : at + 3] for word in _WORD.findall(plain) or plain.split() for at in range(len(word))
    ]
