"""Decides which of the pages that would cost rows are stand-ins, by what they were and by each other."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from melva_core.pipeline.guards.absence import doubt_of_rows
from melva_core.pipeline.guards.comparison import Comparison, likeness
from melva_core.pipeline.guards.remains import Remains

_MANY = 3  # Addresses with one body.
_MOST_VALUES = 0.8
_SAME_DESIGN = 0.6
_MOST_DESIGNS = 20


@dataclass(frozen=True, slots=True)
class Case:
    """A stored page with rows, and the page that came in its place."""

    stored: str
    came: str  # Another URL than `stored`, if the address now leads elsewhere.
    comparison: Comparison
    has_fewer: bool  # Some column has fewer values.
    is_cut: bool = False
    failed_request: str | None = None  # One that did not fail for the stored page.
    came_is_stored: bool = False
    opening: str = ""  # Of the page that came.
    remains: Remains = Remains()  # noqa: RUF009

    @property
    def loss(self) -> str:
        return f"stand-in {self.opening} {self.stored}"


def verdicts(cases: Sequence[Case], pages_with_rows: int) -> dict[Case, str]:
    """The stand-ins, each with the reason. `pages_with_rows` counts those of the whole site."""
    doubted = [case.comparison for case in cases if case.comparison.rows < 1 / 2]
    bodies = Counter(each.body for each in doubted)
    many = max(min(_MANY, pages_with_rows), 2)
    redesigned = (each for case in cases if (each := case.comparison).rows >= 1 / 2 and not each.has_frame)
    designs = list(dict.fromkeys(each.skeleton for each in redesigned))[:_MOST_DESIGNS]
    reasons = {}
    for case in cases:
        alike = bodies[case.comparison.body]
        reason = _is_incomplete(case) or _is_another(case, alike if alike >= many else 0, designs)
        if reason := reason or doubt_of_rows(case.remains):
            reasons[case] = (
                reason if case.came == case.stored else f"it now leads to {case.came}, and {reason}"
            )
    return reasons


def _is_incomplete(case: Case) -> str | None:
    now = case.comparison
    if case.is_cut and now.values < 1 and not now.adds_markup:
        return "the page is cut short"
    if case.failed_request and (now.rows < 1 / 2 or (case.has_fewer and now.values < 1)):
        return f"rows are missing, and {case.failed_request} could not be loaded"
    if now.gained_password and case.has_fewer and now.values < _MOST_VALUES:
        return "the page asks for a password"
    return None


def _is_another(case: Case, alike: int, designs: Sequence[frozenset[str]]) -> str | None:
    now = case.comparison
    if now.rows >= 1 / 2 or now.lost_password:
        return None
    if case.came != case.stored:
        is_successor = not case.came_is_stored and now.columns > 1 / 2
        return None if is_successor else "that page does not have its rows"
    if now.has_labels and not now.columns:  # An empty list looks alike on all its pages.
        return None
    if alike:
        return f"{alike} addresses answer with one and the same page"
    if now.has_labels or now.columns > 1 / 2 or now.has_frame or now.has_markup:
        return None
    if any(likeness(now.skeleton, design) >= _SAME_DESIGN for design in designs):
        return None
    return "the page has lost its template along with its rows"
