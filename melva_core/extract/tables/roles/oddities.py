"""Finds what is odd in a table's records, and hints that its cells were given the wrong roles."""

from collections.abc import Iterator
from itertools import islice

from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.roles.assignment import Roles
from melva_core.extract.text_features import describe_text

_ROWS, _COLUMNS = 40, 12  # So that a large table costs no more than a small one.


def oddities(grid: Grid, roles: Roles) -> Iterator[str]:
    """Yields the name of each kind of oddity that the values show."""
    texts, skipped = grid.texts, roles.header_rows.union(roles.spanning_rows)
    lines = islice((line for row, line in enumerate(grid.rows) if row not in skipped), _ROWS)
    values = [[p for p in line[:_COLUMNS] if texts[p] and p not in roles.labels] for line in lines]
    if any(len(set(line)) < len(line) for line in values):
        yield "a value under several labels"
    labels = {texts[position] for position in roles.labels}
    if any(texts[position] in labels for line in values for position in line):
        yield "a label among the values"
    figures = [[describe_text(texts[p])[0].digits > 0.3 for p in set(line)] for line in values]
    mostly_figures = 2 * sum(map(sum, figures)) > sum(map(len, figures))
    if mostly_figures and any(len(row) > 1 and not any(row) for row in figures):
        yield "a row of words among rows of figures"
