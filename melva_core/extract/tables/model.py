"""What roles a page's tables gives."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import pandas

Layout = Literal["horizontal", "vertical", "matrix"]
Role = Literal["label", "value", "context", "empty"]
Record = dict[str, str | None]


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


@dataclass(frozen=True, slots=True)
class Table:
    """A data table: its cells with their roles, and the records that they make."""

    source: str
    index: int
    layout: Layout
    caption: str | None
    confidence: float
    cells: tuple[Cell, ...]
    records: tuple[Record, ...]

    def to_pandas(self) -> "pandas.DataFrame":
        """The records as a data frame of text, just as the page wrote it."""
        try:
            import pandas
        except ImportError as error:
            raise ImportError("to_pandas() needs pandas: pip install pandas") from error
        return pandas.DataFrame(list(self.records), dtype="string")

    def _repr_html_(self) -> str:
        from melva_core.report.notebook import table_html

        return table_html(self)


@dataclass(frozen=True, slots=True)
class Rejection:
    """A table that gave no records, and why."""

    index: int
    reason: str
    failure: bool = False  # True when it may hold data but could not be read.
