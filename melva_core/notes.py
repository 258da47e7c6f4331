"""Keeps a run's notes short: a few of each kind are shown, and the rest are counted."""

import re
from collections import Counter
from collections.abc import Iterator

from melva_core.errors import Problem

_SHOWN = 3
# What differs between notes of one kind: quotations, addresses and other dotted names, and numbers.
_PARTICULARS = re.compile(r"""(?<!\w)'[^']*'|"[^"]*"|\S+[./]\w\S*|\d+""")
_TELLING_WORDS = 6


class Notes:
    def __init__(self) -> None:
        self._counts: Counter[tuple[str, ...]] = Counter()
        self._examples: dict[tuple[str, ...], str] = {}

    def admit(self, problem: Problem) -> bool:
        """Counts a problem, and tells whether to show it. A failure is always shown."""
        if problem.failure:
            return True
        words = re.findall(r"\w+", _PARTICULARS.sub("", problem.message))
        kind = problem.stage, *words[:_TELLING_WORDS]
        self._counts[kind] += 1
        self._examples.setdefault(kind, " ".join(problem.message.split()))
        return self._counts[kind] <= _SHOWN

    def summary(self) -> Iterator[str]:
        """A line for each kind of which some were not shown."""
        for kind, count in self._counts.most_common():
            if (more := count - _SHOWN) > 0:
                noun = "note" if more == 1 else "notes"
                yield f"note: {more:,} more {noun} like this: {self._examples[kind]}"
