"""Finds what is odd in a table's records, and hints that its cells were given the wrong roles."""

from collections.abc import Iterator
from itertools import chain, islice

from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.roles.assignment import Roles
from melva_core.extract.text_features import describe_text

_ROWS, _COLUMNS = 40, 12  # So that a large table costs no more than a small one.
_ODD = 0.45  # For each oddity. One is enough to have a table checked.
_INTERRUPTED = 0.6  # A spanning row among the data may be a section, a note or a record.


def plausibility(grid: Grid, roles: Roles) -> float:
    """Returns the share of a table's confidence that is left once its records have been looked at."""
    first_row = min(set(range(len(grid.rows))).difference(roles.spanning_rows), default=0)
    is_interrupted = any(row > first_row for row in roles.spanning_rows)
    return _ODD ** len([*_oddities(grid, roles)]) * (_INTERRUPTED if is_interrupted else 1.0)


def _oddities(grid: Grid, roles: Roles) -> Iterator[str]:
    """Yields the name of each kind of oddity that the values show."""
    texts, skipped = grid.texts, roles.header_rows.union(roles.spanning_rows)
    rows = list(islice((line for row, line in enumerate(grid.rows) if row not in skipped), _ROWS))
    values = [[p for p in line[:_COLUMNS] if texts[p] and p not in roles.labels] for line in rows]
    if any(len(set(line)) < len(line) for line in values):
        yield "a value under several labels"
    labels = {texts[position] for position in roles.labels}
    if not labels.isdisjoint(map(texts.__getitem__, chain.from_iterable(values))):
        yield "a label among the values"
    if grid.slots.shape[1] > 2 and any(line == [row[0]] for line, row in zip(values, rows, strict=True)):
        yield "a record with nothing but its name"

    def are_figures(line: list[int]) -> Iterator[bool]:
        return (describe_text(texts[position])[0].digits > 0.3 for position in set(line))

    if any(len(set(line)) > 1 and not any(are_figures(line)) for line in values):
        figures = list(chain.from_iterable(map(are_figures, values)))
        if 2 * sum(figures) > len(figures):
            yield "a row of words among rows of figures"
