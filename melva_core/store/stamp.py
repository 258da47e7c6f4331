"""Which run writes, and when, ready to stand in SQL."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Stamp:
    run_id: int
    at: datetime

    @property
    def run(self) -> str:
        return f"{self.run_id:d}"

    @property
    def now(self) -> str:
        return f"TIMESTAMP '{self.at}'"

    @property
    def change(self) -> str:
        """The columns that every row of `changes` starts with."""
        return f"{self.run} AS run_id, {self.now} AS changed_at"
