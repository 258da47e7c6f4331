"""Turns problems into exceptions and warnings."""

import warnings

from melva_core.errors import PageError, Problem, UsageError, log_problem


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
