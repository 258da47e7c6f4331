"""The first rows of a typed view."""

from dataclasses import dataclass

from melva_core import limits
from melva_core.report.snippets import identifier
from melva_core.report.source import Row, Source

_NUMBERS = ("BIGINT", "HUGEINT", "INTEGER", "DECIMAL", "DOUBLE")


@dataclass(frozen=True, slots=True)
class Preview:
    columns: list[Row]  # Each with its name, its type, and whether that is `numeric`.
    rows: list[Row]  # Each with its `url`, and its `values` as text.
    hidden_columns: int


def preview(source: Source, view: str, sample: tuple[str, int] | None = None) -> Preview:
    """The rows of the sample table come first, and those of other pages fill up."""
    name = f"data.{identifier(view)}"
    types = {row["column_name"]: row["column_type"] for row in source.rows(f"DESCRIBE {name}")}
    listed = source.rows("SELECT column_name FROM data_columns WHERE view_name = ? ORDER BY position", view)
    names = [row["column_name"] for row in listed if row["column_name"] not in ("url", "table_index")]
    shown = names[: limits.REPORT_VIEW_COLUMNS]
    texts = ", ".join(f"left({identifier(each)}::VARCHAR, {limits.REPORT_CELL_CHARS + 1})" for each in shown)

    def select(most: int, condition: str, *values: object) -> list[Row]:
        order = ", ".join(key for key in ("url", "table_index", "record_index") if key in types)
        query = f'SELECT url, [{texts}] AS "values" FROM {name} WHERE {condition} ORDER BY {order}'
        return source.rows(f"{query} LIMIT {most}", *values) if most else []

    most = limits.REPORT_VIEW_ROWS
    if sample is None:
        rows = select(most, "true")
    else:
        own = ("url = ? AND table_index = ?", *sample) if "table_index" in types else ("url = ?", sample[0])
        rows = select(most, *own)
        rows += select(most - len(rows), "url <> ?", sample[0])
    columns = [
        {"name": each, "type": types[each], "numeric": types[each].startswith(_NUMBERS)} for each in shown
    ]
    return Preview(columns, rows, len(names) - len(shown))
