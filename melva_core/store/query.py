"""A person's query, which can read the database and do nothing else."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation, StatementType
from duckdb.sqltypes import DuckDBPyType

from melva_core.errors import UsageError
from melva_core.store.connection import reading

ResultRow = tuple[Any, ...]


@contextmanager
def run_query(
    database: Path, query: str, *, parse_json: bool
) -> Iterator[tuple[list[str], Iterator[ResultRow]]]:
    """The column names, and the rows as a stream. With `parse_json`, JSON comes as objects, not text."""
    with querying(database) as connection:
        yield rows_of(connection, query, parse_json=parse_json)


@contextmanager
def querying(database: Path) -> Iterator[DuckDBPyConnection]:
    """A connection on which a failure is the query's fault, however late in the stream it comes."""
    with reading(database) as connection:
        try:
            yield connection
        except duckdb.PermissionException as error:
            raise UsageError(f"a query reads only the database, and no other file. {error}") from error
        except duckdb.Error as error:
            raise UsageError(f"the query failed: {error}") from error


def relation_of(connection: DuckDBPyConnection, query: str) -> DuckDBPyRelation:
    _check_read_only(connection, query)
    return connection.sql(query)


def rows_of(
    connection: DuckDBPyConnection, query: str, *, parse_json: bool
) -> tuple[list[str], Iterator[ResultRow]]:
    _check_read_only(connection, query)
    columns = connection.execute(query).description
    parsers = [_json_parser(column[1]) if parse_json else None for column in columns]
    rows = chain.from_iterable(iter(lambda: connection.fetchmany(2048), []))
    return [column[0] for column in columns], (tuple(map(_parsed, row, parsers)) for row in rows)


def _check_read_only(connection: DuckDBPyConnection, query: str) -> None:
    """For the sake of a clear message: it is the connection that makes writing impossible."""
    statements = connection.extract_statements(query)
    if not statements:
        raise UsageError('the query is empty. Try "select * from records"')
    if len(statements) > 1:
        raise UsageError(f"give one query at a time, not {len(statements)}")
    kind = statements[0].type
    if kind not in (StatementType.SELECT, StatementType.EXPLAIN, StatementType.MULTI):  # A PIVOT is MULTI.
        raise UsageError(f"queries are read-only, so Melva does not run {kind.name} statements")


def _parsed(value: Any, parser: Callable[[Any], Any] | None) -> Any:
    return value if value is None or parser is None else parser(value)


def _json_parser(kind: DuckDBPyType) -> Callable[[Any], Any] | None:
    """What parses the JSON in a value of this type, also inside lists and structs."""
    if str(kind) == "JSON":
        return json.JSONDecoder(parse_float=Decimal).decode
    if kind.id not in ("list", "struct"):
        return None
    inner = {name: _json_parser(child) for name, child in kind.children if isinstance(child, DuckDBPyType)}
    if not any(inner.values()):
        return None
    if kind.id == "list":
        return lambda items: [_parsed(item, inner["child"]) for item in items]
    return lambda fields: (
        {name: _parsed(value, inner[name]) for name, value in fields.items()}
        if isinstance(fields, dict)
        else fields
    )
