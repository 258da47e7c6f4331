"""How a caller follows the work."""

from collections.abc import Sequence

from melva_core.errors import Problem
from melva_core.extract.triples.summary import Summary
from melva_core.store.package import Counts


class Observer:
    """Does nothing. A subclass overrides what it wants to hear of."""

    def progress(self, totals: Counts, problems: Sequence[Problem]) -> None:
        """Something was written. `totals` are those of the run so far, and `problems` the newest."""

    def refreshed(self, totals: Counts) -> None:
        """A refresh has ended. Learning may follow."""

    def learning(self) -> None:
        """The expansion of a topic begins."""

    def learnt(self, totals: Counts, summaries: Sequence[Summary]) -> None:
        """The expansion of a topic has ended."""

    def alerted(self, alert: str, changes: int) -> None:
        """An alert's message has been delivered."""
