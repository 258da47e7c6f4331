"""Counts a run's pages and tells their notices once, although a page may be read twice."""

from collections.abc import Iterable
from dataclasses import replace

from melva_core.errors import Problem
from melva_core.store import packing
from melva_core.store.package import Counts, Tables


class Tally:
    """The pages and notices of one site's run. A page is read twice if its site overturns its own reading."""

    def __init__(self) -> None:
        self._cards: dict[str, int] = {}  # For each page that was read.
        self._told: set[Problem] = set()
        self._empty: dict[str, Problem] = {}

    def counts(self, tables: Tables) -> Counts:
        cards = packing.cards_by_page(tables)
        earlier = {url: self._cards[url] for url in cards if url in self._cards}
        self._cards |= cards
        counts = packing.counts_of(packing.split(tables, earlier)[1] if earlier else tables)
        return replace(counts, cards=sum(cards.values()) - sum(earlier.values()))

    def due(self, problems: Iterable[Problem]) -> list[Problem]:
        """Those to tell now. That a page is empty waits, as a template may yet find a lone card on it."""
        due = []
        for problem in problems:
            if problem.code == "empty page":
                self._empty[problem.url] = problem
            elif problem.failure or problem not in self._told:
                self._told.add(problem)
                due.append(problem)
        return due

    def last_notices(self) -> list[Problem]:
        waiting, self._empty = self._empty, {}
        return [notice for url, notice in waiting.items() if not self._cards.get(url)]
