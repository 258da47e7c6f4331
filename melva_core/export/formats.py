"""Exports a view or query in one of the file formats."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import IO, Literal, get_args

from duckdb import DuckDBPyConnection

from melva_core.datasets.names import quoted
from melva_core.errors import UsageError
from melva_core.export.ntriples import triple_lines
from melva_core.export.text import csv_lines, json_lines
from melva_core.store.query import querying, relation_of, rows_of

FileFormat = Literal["parquet", "csv", "jsonl", "nt"]

_BY_SUFFIX: dict[str, FileFormat] = {f".{name}": name for name in get_args(FileFormat)} | {".ndjson": "jsonl"}
_VIEWS = """
SELECT schema_name, view_name FROM duckdb_views()
WHERE NOT internal AND schema_name IN ('main', 'data', 'history', 'diff', 'topics')
ORDER BY schema_name, view_name
"""
_NAME = re.compile(r"[\w.-]+")  # No query is one word.


def format_of(path: Path) -> FileFormat:
    if (suffix := path.suffix.lower()) not in _BY_SUFFIX:
        raise UsageError(f"{path}: end the name with one of {', '.join(_BY_SUFFIX)}, or give --format")
    return _BY_SUFFIX[suffix]


def export(database: Path, view_or_query: str, format: FileFormat, file: IO[bytes]) -> int:
    """Streams the result into the file, and returns the number of its rows."""
    with querying(database) as connection:
        return write_result(connection, query_for(connection, view_or_query), format, file)


def write_result(connection: DuckDBPyConnection, query: str, format: FileFormat, file: IO[bytes]) -> int:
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


def query_for(connection: DuckDBPyConnection, view_or_query: str) -> str:
    views = {
        (name if schema == "main" else f"{schema}.{name}"): f"{schema}.{quoted(name)}"
        for schema, name in connection.execute(_VIEWS).fetchall()
    }
    # A typed view may go without its schema, unless a main view has that name.
    spellings = {name.lower().removeprefix("data."): name for name in views}
    spellings |= {name.lower(): name for name in views}
    wanted = view_or_query.strip().replace('"', "").lower().removeprefix("main.")
    if wanted in spellings:
        return f"SELECT * FROM {views[spellings[wanted]]}"
    if not _NAME.fullmatch(wanted):
        return view_or_query
    nearest = get_close_matches(wanted, spellings, n=1)
    hint = f"Did you mean {spellings[nearest[0]]}?" if nearest else "`melva status` lists the typed views"
    raise UsageError(f"there is no view {view_or_query.strip()}. {hint}")
