"""Tables and triples, as the Python API returns them and the commands print them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from melva_core.extract.records import Cell, Record, RecordSet
from melva_core.extract.tables.model import Layout

if TYPE_CHECKING:
    import pandas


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
        from melva_core.report.drawing import table_html

        about = {name: getattr(self, name) for name in ("caption", "index", "layout", "confidence")}
        return table_html(self.cells, records=len(self.records), **about)


@dataclass(frozen=True, slots=True)
class Triple:
    """One value of one page. `xpath` leads to the element or attribute that holds it."""

    source: str
    subject: str | None
    relation: str
    object: str
    confidence: float
    xpath: str


def table_of(source: str, found: RecordSet) -> Table:
    layout, records = cast(Layout, found.layout), tuple(found.records())
    return Table(source, found.index, layout, found.caption, found.confidence, found.cells, records)


def triples_of(source: str, found: RecordSet) -> list[Triple]:
    return [
        Triple(source, row.label, value.column, value.text or "", value.confidence or 0.0, value.xpath or "")
        for row in found.rows
        for value in row.values
    ]
