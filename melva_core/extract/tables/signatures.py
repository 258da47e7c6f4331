"""Table signatures, and the decisions that they lead to: one structure for all tables of a template."""

from functools import cache, lru_cache
from typing import Any, NamedTuple, Self

from pydantic import TypeAdapter

from melva_core.extract.corrections import digest
from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.model import TableLayout
from melva_core.extract.tables.roles.sample import Sample
from melva_core.extract.tables.roles.structures import Margins, Structure

_ROWS, _COLUMNS, _CELLS = 3, 3, 8
_text_digest = lru_cache(maxsize=4096)(digest)  # Labels repeat, and the first cells are in two lines.


class Decision(NamedTuple):
    """The structure of a template's tables, and what a correction says of them."""

    structure: Structure | None = None
    layout: TableLayout | None = None
    data: bool | None = None
    correction: str = ""  # Names the correction that it came from. Empty if it came from evidence.

    def to_json(self) -> str:
        return _adapter(Decision).dump_json(self).decode()

    @classmethod
    def from_json(cls, text: str) -> Self:
        decoded: Self = _adapter(Decision).validate_json(text)
        return decoded


class Lines(NamedTuple):
    """Digests of the texts in the rows and columns that could hold labels."""

    rows: tuple[tuple[str, ...], ...] = ()  # Of each cell of the top rows, beside the left column.
    columns: tuple[tuple[str, ...], ...] = ()  # Of each cell of the left columns, below the top row.
    width: int = 0


class Signature(NamedTuple):
    """A small summary of a table, used to choose one structure for all tables of its template."""

    table: int
    template: str  # Its markup and its first text.
    place: str  # Its markup alone, for tables whose first text is no label.
    content: str = ""
    lines: Lines = Lines()
    margins: Margins = ()  # How far each structure trails the best, by the cell classifier.
    used: Structure | None = None  # None for a rejected table.
    borrowed: bool = False  # It relies on its template, and had no genetic search of its own.
    claim: Decision | None = None  # From a correction that names this very table.
    obeyed: Decision | None = None  # The correction under which it was read.

    def to_json(self) -> str:
        return _adapter(Signature).dump_json(self).decode()

    @classmethod
    def from_json(cls, text: str) -> Self:
        decoded: Self = _adapter(Signature).validate_json(text)
        return decoded


def template_of(grid: Grid, body: list[int]) -> str:
    """Returns the id of a table's template: a digest of its markup, top row's spans and first text."""
    top = grid.rows[body[0]]
    first = next(
        ((col, grid.texts[position]) for col, position in enumerate(top) if grid.texts[position]), None
    )
    return digest(repr((grid.markup, [top.index(position) for position in top], first)), 8)


def lines_of(grid: Grid, sample: Sample) -> Lines:
    texts = [
        [grid.texts[position] for position in row] for row in sample.features.slots[: _CELLS + 1].tolist()
    ]
    columns = list(zip(*texts[1:], strict=True))[:_COLUMNS]
    return Lines(
        tuple(tuple(map(_text_digest, filter(None, row[1 : _CELLS + 1]))) for row in texts[:_ROWS]),
        tuple(tuple(map(_text_digest, filter(None, column))) for column in columns),
        len(texts[0]),
    )


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    """Returns the JSON codec of a type. It is built on first use, since `melva tables` needs none."""
    return TypeAdapter(kind)
