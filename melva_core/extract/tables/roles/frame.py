"""The frame of a sample: its spans and blanks, without its texts and styles.

Many tables have the same frame, so what follows from it alone is worked out once.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from melva_core.extract.tables.grid import Slots

KEPT_FRAMES = 128
_EXCLUSIVE = np.array([[0], [1], [0], [1]])


@dataclass(frozen=True, slots=True, eq=False)  # Hashed by identity, as a cache key.
class Frame:
    slots: Slots  # With the cells numbered from 0.
    filled: NDArray[np.bool_]
    # One entry for each cell with text:
    first_slot: NDArray[np.intp]  # Its top left slot, in the flattened sample.
    extent: NDArray[np.intp]  # Top, bottom, left and right, the second of each pair exclusive.


@lru_cache(maxsize=KEPT_FRAMES)
def frame_of(slots: tuple[int, ...], width: int, has_text: tuple[bool, ...]) -> Frame:
    """Takes the number of the cell in each slot, row by row, and whether each of those cells has text."""
    ends = {cell: slot for slot, cell in enumerate(slots)}
    written = [cell for cell, is_written in enumerate(has_text) if is_written]
    corners = np.array([list(map(slots.index, written)), [ends[cell] for cell in written]], np.intp)
    numbers = np.array(slots, np.intp).reshape(-1, width)
    extent = np.concatenate(np.divmod(corners, width)) + _EXCLUSIVE
    return Frame(numbers, np.array(has_text)[numbers], corners[0], extent)
