"""The first rows of a typed view."""

from dataclasses import dataclass

from melva_core import limits
from melva_core.report.snippets import identifier
from melva_core.report.source import Listing, Row, Source

_NUMBERS = ("BIGINT", "HUGEINT", "INTEGER", "DECIMAL", "DOUBLE")
# Without those that only say where a row is from.
_COLUMNS = """
SELECT column_name AS name, type, doubt FROM _melva.view_columns JOIN _melva.views USING (view_id)
WHERE view_name = ? AND (field IS NOT NULL OR column_name NOT IN ('url', 'table_index', 'caption'))
ORDER BY position"""


@dataclass(frozen=True, slots=True)
class Preview:
    columns: (
        Listing  # Each with its name and type, whether it is `numeric`, and any `doubt` that kept it text.
    )
    rows: list[Row]  # Each with its `url`, and its `values` as text.
    own_rows: int  # How many of them are from the sample table.


def preview(source: Source, view: str, sample: tuple[str, int] | None = None) -> Preview:
    """The rows of the sample table come first, and those of other pages fill up."""
    columns = source.rows(_COLUMNS, view)
    shown = [
        row | {"numeric": row["type"].startswith(_NUMBERS)} for row in columns[: limits.REPORT_VIEW_COLUMNS]
    ]
    texts = (f"left({identifier(row['name'])}::VARCHAR, {limits.REPORT_CELL_CHARS + 1})" for row in shown)
    query = f'SELECT url, [{", ".join(texts)}] AS "values" FROM {_qualified(source, view)}'
    most = limits.REPORT_VIEW_ROWS
    if sample is None:
        own, others = [], source.rows(f"{query} LIMIT {most}")
    else:
        own = source.rows(f"{query} WHERE url = ? AND table_index = ? LIMIT {most}", *sample)
        others = source.rows(f"{query} WHERE url <> ? LIMIT {most - len(own)}", sample[0])
    return Preview(Listing(shown, len(columns)), own + others, len(own))


def _qualified(source: Source, view: str) -> str:
    """In full, because `data` alone is ambiguous in a file called data.duckdb."""
    [row] = source.rows("SELECT current_database() AS name")
    return f"{identifier(row['name'])}.data.{identifier(view)}"
