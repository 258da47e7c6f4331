"""Takes a total out of the section that it stands in, if it also adds up rows before that section."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from melva_core.extract.tables.figures import is_signed_figure
from melva_core.extract.tables.grid import NO_CELL, Grid

_NEGATIVE = re.compile(r"\D*[-–−(（△▲]")
_LONGEST_FIGURE = 30
_MOST_TERMS = 100


class _Term(NamedTuple):
    """A row that no total has taken in yet."""

    start: int  # The first of the rows that it adds up, or its own.
    amounts: list[int]


def without_grand_totals(
    grid: Grid, sections: dict[int, str], data_rows: list[int], separator: str
) -> dict[int, str]:
    """Returns the section at each row where it changes. A total is in the one that holds all its terms."""
    paths: list[list[str]] = [[]]
    for row in range(len(grid.rows)):
        paths.append(sections[row].split(separator) if row in sections else paths[-1])
    ended = dict(sections)
    for start, row in _totals(grid, data_rows):
        pairs = zip(paths[start + 1], paths[row + 1], strict=False)
        shared = [name for name, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
        if shared != paths[row + 1]:
            ended[row] = separator.join(shared)
    if len(set(filter(None, sections.values()))) > 1:  # A footer is that of the whole table.
        ended |= {row: "" for row in data_rows if grid.cells[max(grid.rows[row])].box.group == "tfoot"}
    return ended


def _totals(grid: Grid, data_rows: list[int]) -> Iterator[tuple[int, int]]:
    """Yields the first row that each total adds up, and its own row."""
    terms: list[_Term] = []
    for above, row in zip([NO_CELL, *data_rows], data_rows, strict=False):
        term = _Term(row, [_amount(grid.texts[position]) for position in grid.rows[row][1:]])
        if above == row - 1 and _is_set_apart(grid, row) and (count := _count_terms(terms, term.amounts)):
            term = term._replace(start=terms[-count].start)
            del terms[-count:]
            yield term.start, row
        terms.append(term)


def _count_terms(terms: list[_Term], amounts: list[int]) -> int:
    """Returns how many of the last rows add up to the amounts. Half will do, since rates do not add up."""
    sums = [0] * len(amounts)
    stated = sum(map(bool, amounts))
    for count, term in enumerate(reversed(terms[-_MOST_TERMS:]), 1):
        sums = [a + b for a, b in zip(sums, term.amounts, strict=True)]
        if 0 < stated <= 2 * sum(a == b != 0 for a, b in zip(sums, amounts, strict=True)):
            return count
    return 0


def _is_set_apart(grid: Grid, row: int) -> bool:
    """Whether a row is bold, or indented unlike the one above. Any other is a sum only by chance."""
    above, own = grid.rows[row - 1][0], grid.rows[row][0]
    if own == NO_CELL:
        return False
    return grid.indents.get(own) != grid.indents.get(above) or grid.cells[own].content.bold_share > 0.9


def _amount(text: str) -> int:
    """Returns a figure's digits with its sign, since those of a column have equally many decimals."""
    if len(text) > _LONGEST_FIGURE or not is_signed_figure(text):
        return 0
    digits = int("".join(filter(str.isdecimal, text)) or 0)
    return -digits if _NEGATIVE.match(text) else digits
