"""Writes a query's result as Parquet, with one row group in memory at a time."""

from typing import IO

import pyarrow as pa
from duckdb import DuckDBPyRelation
from pyarrow.parquet import ParquetWriter

from melva_core.errors import UsageError
from melva_core.export.text import distinct_keys

_GROUP_ROWS = 65_536
# These reach Arrow as DuckDB's private bytes, or as a type that Parquet lacks.
_WITHOUT_EQUAL = ("interval", "bignum", "bit", "union")


def write_parquet(result: DuckDBPyRelation, file: IO[bytes]) -> int:
    """Writes the result to the file, and returns the number of rows."""
    names, kinds = distinct_keys(result.columns), result.types
    for name, kind in zip(names, kinds, strict=True):
        if kind.id in _WITHOUT_EQUAL:
            raise UsageError(f"Parquet cannot hold the column {name}, of type {kind}. Cast it to VARCHAR")
    batches, count = result.to_arrow_reader(_GROUP_ROWS), 0
    schema = pa.schema(
        (name, pa.json_() if str(kind) == "JSON" else field.type)
        for name, kind, field in zip(names, kinds, batches.schema, strict=True)
    )
    try:
        with ParquetWriter(file, schema, compression="zstd") as writer:
            while (batch := _next_batch(batches)) is not None:
                batch.validate(full=True)  # A HUGEINT can have more digits than its Arrow type.
                writer.write_batch(batch.rename_columns(names).cast(schema))
                count += batch.num_rows
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
        raise UsageError(f"Parquet cannot hold this result: {error}") from error
    return count


def _next_batch(batches: pa.RecordBatchReader) -> "pa.RecordBatch | None":
    try:
        return next(batches, None)
    except OSError as error:  # Arrow's name for any error of its source, which is not the disk here.
        raise UsageError(f"the query failed: {error}") from error
