"""Turns problems into exceptions and warnings."""

import warnings
from collections.abc import Iterator

from melva_core.errors import PageError, Problem, UsageError, log_problem
from melva_core.extract.triples.summary import Summary


class Notices:
    """Held until the end, so that each warning points at the caller's line."""

    def __init__(self, errors: str) -> None:
        if errors not in ("raise", "warn"):
            raise UsageError(f"errors must be 'raise' or 'warn', not {errors!r}")
        self.raises = errors == "raise"
        self.messages: list[str] = []

    def report(self, problem: Problem) -> None:
        self.messages.append(f"{problem.url}: {problem.message}")
        log_problem(problem)
        if problem.failure and self.raises:
            raise PageError(self.messages[-1])

    def warn(self) -> None:
        for message in self.messages:
            warnings.warn(message, stacklevel=3)


def gaps_of(summary: Summary) -> Iterator[Problem]:
    """A notice, if a seeded relation was found on no page of the site."""
    if missing := summary.missing():
        message = f"nothing found for {', '.join(missing)}"
        yield Problem(summary.site, summary.site, "triples", message, failure=False)
