"""Tables and triples, as the Python API returns them and the commands print them."""

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, cast

from melva_core.errors import UsageError
from melva_core.export.frames import data_frame, require_pandas
from melva_core.extract.records import Cell, Record, RecordSet
from melva_core.extract.tables.model import TableLayout

if TYPE_CHECKING:
    import pandas


class _Records(tuple[Record, ...]):
    """Also has what types are decided from. As fields of `Table`, these would show in `asdict`."""

    origin: RecordSet
    language: str | None


@dataclass(frozen=True, slots=True)
class Table:
    """A data table: its cells with their roles, and the records that they make."""

    source: str
    index: int
    layout: TableLayout | Literal["records"]  # The last is that of JSON, which has no cells.
    caption: str | None
    confidence: float
    cells: tuple[Cell, ...]
    records: tuple[Record, ...]

    def to_pandas(self, *, typed: bool = False) -> "pandas.DataFrame":
        """The records as a data frame of text, just as the page wrote it.

        If `typed`, it is the table's typed view instead, with the names and types that SQL would have.
        """
        if not typed:
            return require_pandas().DataFrame(list(self.records), dtype="string")
        from melva_core.datasets.single_table import typed_rows

        if not isinstance(self.records, _Records):
            raise UsageError("typed=True needs the records as read_tables gave them")
        rows, notices = typed_rows(self.source, self.records.origin, self.records.language)
        for notice in notices:
            warnings.warn(f"{self.source}: {notice.message}", stacklevel=2)
        return data_frame(rows)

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


def table_of(source: str, found: RecordSet, language: str | None) -> Table:
    layout, records = cast(TableLayout, found.layout), _Records(found.records())
    records.origin, records.language = found, language
    return Table(source, found.index, layout, found.caption, found.confidence, found.cells, records)


def triples_of(source: str, found: RecordSet) -> list[Triple]:
    return [
        Triple(source, row.label, value.column, value.text or "", value.confidence or 0.0, value.xpath or "")
        for row in found.rows
        for value in row.values
    ]
