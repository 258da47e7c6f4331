"""The record set: what every extractor gives, and all that the store needs to know of one."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Literal, NamedTuple

Role = Literal["label", "value", "context", "empty"]
Record = dict[str, str | None]
ListRecord = dict[str, str | list[str] | None]
Layout = Literal["horizontal", "vertical", "matrix", "entity", "list", "records"]
Footer = Literal["distinct", "alike"]  # How a row of a `tfoot` looks beside those of the body.

# People see these rows value by value, as measurements or as triples.
MELTED_LAYOUTS = ("matrix", "entity")
# It opens a `datetime` that the page does not state, and that was worked out from a relative date.
WORKED_OUT = "~"
# Among values whose source states their types, the `type` of one that is to be read as a page's text is.
UNSTATED = "unstated"


@dataclass(frozen=True, slots=True)
class Cell:
    """One `td` or `th`. `row` and `col` are its top left slot in the grid, from 0."""

    index: int
    row: int
    col: int
    text: str
    role: Role
    links: tuple[str, ...] = ()
    rowspan: int = 1
    colspan: int = 1

    def __reduce__(self) -> tuple[object, ...]:
        """Several times quicker than what a frozen dataclass does."""
        return Cell, _CELL_FIELDS(self)


_CELL_FIELDS = attrgetter(*(each.name for each in fields(Cell)))


class Value(NamedTuple):
    """A text with its links, and the place on the page that it came from."""

    column: str  # Unique in a row, except for an entity's relation and a card's repeated field.
    text: str | None
    links: tuple[str, ...] = ()
    cell: int | None = None  # Its index among the cells of a table, or within a card's repeated field.
    heading: str | None = None  # The label of a matrix's column as written, which others may share.
    # Where a pattern found it:
    xpath: str | None = None
    confidence: float | None = None
    round: int | None = None
    pattern_index: int | None = None
    datetime: str | None = None  # Of the `time` element that the whole text is.
    type: str | None = None  # Where its source states one, as JSON does. See `json_fields.JsonField`.


class Row(NamedTuple):
    """A record of a table or a list, a whole row of a matrix, or all the triples of a page."""

    values: tuple[Value, ...]
    label: str | None = None  # What the values are about: the label of a matrix's row, or a subject.
    key: str | None = None  # Identifies it from one refresh to the next. With none, its content does.
    label_links: tuple[str, ...] = ()
    label_datetime: str | None = None
    footer: Footer | None = None


@dataclass(frozen=True, slots=True)
class RecordSet:
    """The rows of one table or list, or the one row of what a page is about."""

    index: int  # Tells it from the others that its extractor found on the page.
    layout: Layout
    rows: tuple[Row, ...]
    caption: str | None = None
    confidence: float = 1.0
    cells: tuple[Cell, ...] = ()
    template: str | None = None  # Names a kind of list, whose record sets share a typed view.

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(value.column for row in self.rows for value in row.values))

    def records(self) -> list[Record]:
        """A table's rows as the view `records` has them: a matrix gives one for each value."""
        if self.layout != "matrix":
            return [{value.column: value.text for value in row.values} for row in self.rows]
        return [
            {"row": row.label, "column": value.heading, "value": value.text}
            for row in self.rows
            for value in row.values
            if value.text is not None
        ]


def list_record(values: Iterable[tuple[str, str | None, int | None]]) -> ListRecord:
    """A card's record, from the `column`, `text` and `cell` of its values."""
    record: ListRecord = {}
    repeated: dict[str, list[str]] = {}
    for column, text, cell in values:
        if cell is None or text is None:
            record[column] = text
        else:
            record[column] = repeated.setdefault(column, [])
            repeated[column].append(text)
    return record


def card_record(row: Row) -> ListRecord:
    return list_record((value.column, value.text, value.cell) for value in row.values)
