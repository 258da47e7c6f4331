"""Turns typed rows into a pandas data frame."""

from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas
    import pyarrow as pa

_FLOAT_DIGITS = 15  # Any decimal of so many digits comes back from a float unchanged.


def require_pandas() -> ModuleType:
    try:
        import pandas
    except ImportError as error:
        raise ImportError("to_pandas() needs pandas: pip install pandas") from error
    module: ModuleType = pandas
    return module


def data_frame(rows: "pa.Table") -> "pandas.DataFrame":
    """The frame that DuckDB makes of them, except that decimals which no float can hold stay `Decimal`."""
    import duckdb
    import pyarrow as pa
    import pyarrow.compute as pc

    pandas = require_pandas()
    with duckdb.connect() as connection:
        frame = connection.from_arrow(rows).df()
    for name, column in zip(rows.column_names, rows.columns, strict=True):
        values = pc.list_flatten(column) if pa.types.is_list(column.type) else column
        if pa.types.is_decimal(values.type) and _is_too_fine(values):
            frame[name] = pandas.Series(column.to_pylist(), dtype=object)
    return frame


def _is_too_fine(decimals: "pa.ChunkedArray") -> bool:
    import pyarrow.compute as pc

    largest = pc.max(pc.abs(decimals)).as_py()
    return largest is not None and largest.adjusted() + 1 + decimals.type.scale > _FLOAT_DIGITS
