"""The layouts of a data table, and the rejection of any other table."""

from dataclasses import dataclass
from typing import Literal

TableLayout = Literal["horizontal", "vertical", "matrix"]


@dataclass(frozen=True, slots=True)
class Rejection:
    """A table that gave no records, and why."""

    index: int
    reason: str
    failure: bool = False  # True when it may hold data but could not be read.
