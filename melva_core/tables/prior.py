"""The small general prior that ships with Melva. `make prior` refits it."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from melva_core.tables.forest import Forest

PRIOR_FILE = Path(__file__).with_name("prior.json")


@dataclass(frozen=True, slots=True)
class Prior:
    label: Forest  # Whether a cell is a label.
    data: Forest  # Whether a table holds data.

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(Forest.from_data(data["label"]), Forest.from_data(data["data"]))


@cache
def shipped_prior() -> Prior:
    return Prior.from_data(json.loads(PRIOR_FILE.read_bytes()))
