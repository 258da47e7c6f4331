"""Exports a view or query in one of the file formats."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal, get_args

from melva_core.errors import UsageError
from melva_core.export.ntriples import triple_lines
from melva_core.export.text import csv_lines, json_lines

FileFormat = Literal["parquet", "csv", "jsonl", "nt"]

_BY_SUFFIX: dict[str, FileFormat] = {f".{name}": name for name in get_args(FileFormat)} | {".ndjson": "jsonl"}


def format_of(path: Path) -> FileFormat:
    if (suffix := path.suffix.lower()) not in _BY_SUFFIX:
        raise UsageError(f"{path}: end the name with one of {', '.join(_BY_SUFFIX)}, or give --format")
    return _BY_SUFFIX[suffix]


def export(database: Path, view_or_query: str, format: FileFormat, file: IO[bytes]) -> int:
    """Streams the result into the file, and returns the number of its rows."""
    from melva_core.export.selection import query_for
    from melva_core.store.query import querying, relation_of, rows_of

    with querying(database) as connection:
        query = query_for(connection, view_or_query)
        if format == "parquet":
            from melva_core.export.parquet import write_parquet

            return write_parquet(relation_of(connection, query), file)
        columns, found = rows_of(connection, query, parse_json=format == "jsonl")
        count = 0

        def rows() -> Iterator[tuple[object, ...]]:
            nonlocal count
            for row in found:
                count += 1
                yield row

        if format == "csv":
            lines = csv_lines(columns, rows(), for_terminal=file.isatty())
        else:
            lines = (json_lines if format == "jsonl" else triple_lines)(columns, rows())
        file.writelines(line.encode(errors="backslashreplace") for line in lines)
        return count
