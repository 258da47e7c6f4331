"""What a table leaves behind for its template to be judged by: small, and free of the order of roles."""

import json
from hashlib import blake2b
from typing import Any, NamedTuple, Self

from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.model import Layout
from melva_core.extract.tables.roles.sample import Sample
from melva_core.extract.tables.roles.structures import Margins, Structure

_ROWS, _COLUMNS, _CELLS = 3, 3, 8


class Decision(NamedTuple):
    """How the tables of a template are read."""

    structure: Structure | None = None
    layout: Layout | None = None
    data: bool | None = None
    correction: str = ""  # Names the correction that it came from. Empty if it came from evidence.

    @classmethod
    def from_data(cls, data: list[Any]) -> Self:
        return cls(data[0] and Structure(*data[0]), *data[1:])


class Lines(NamedTuple):
    """Digests of the texts where labels could be."""

    rows: tuple[tuple[str, ...], ...] = ()  # Of each cell of the top rows, beside the left column.
    columns: tuple[tuple[str, ...], ...] = ()  # Of each cell of the left columns, below the top row.
    width: int = 0


class Signature(NamedTuple):
    table: int
    template: str  # Its markup and its first text.
    place: str  # Its markup alone, for tables whose first text is no label.
    content: str = ""
    lines: Lines = Lines()
    margins: Margins = ()  # How far each structure trails its best, by the classifiers.
    used: Structure | None = None  # None for a rejected table.
    borrowed: bool = False  # It was read as one of a template, with no search of its own.
    claim: Decision | None = None  # From a correction that names this very table.
    obeyed: Decision | None = None  # The correction under which it was read.

    def to_json(self) -> str:
        return json.dumps(self, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        signature = cls(*json.loads(text))
        rows, columns, width = signature.lines
        return signature._replace(
            lines=Lines(tuple(map(tuple, rows)), tuple(map(tuple, columns)), width),
            margins=tuple((Structure(*structure), margin) for structure, margin in signature.margins),
            used=signature.used and Structure(*signature.used),
            claim=signature.claim and Decision.from_data(list(signature.claim)),
            obeyed=signature.obeyed and Decision.from_data(list(signature.obeyed)),
        )


def template_of(grid: Grid, body: list[int]) -> str:
    """Tables of one template share their markup, the spans of their top row and their first text."""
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
        tuple(tuple(digest(text) for text in row[1 : _CELLS + 1] if text) for row in texts[:_ROWS]),
        tuple(tuple(digest(text) for text in column if text) for column in columns),
        len(texts[0]),
    )


def digest(text: str, size: int = 4) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=size).hexdigest()
