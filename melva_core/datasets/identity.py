"""Finds what tells the rows of a view apart: the key of its contract, a link, or a unique column."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import Column, View
from melva_core.datasets.fields import Field
from melva_core.store.diff import Identity

_KEY_COLUMNS = 4  # A key stands at the left.
_NAMING = ("text", "date", "timestamp")


class Key(NamedTuple):
    """The positions of its columns. With none, each table has one row."""

    columns: tuple[int, ...]
    spans_pages: bool


def find_key(
    connection: DuckDBPyConnection,
    view: View,
    columns: Sequence[Column],
    fields: Sequence[Field],
    paginated: bool,
) -> Key | None:
    """The first candidate that is unique among the rows of `built`, totals aside."""
    stated = {field.key for field in fields if field.terms.key}
    if stated:
        return Key(tuple(n for n, c in enumerate(columns) if c.is_main and c.field in stated), True)
    values = ", ".join(f"t{n}" for n, column in enumerate(columns) if column.field is not None)
    rows = "FROM built WHERE total IS NULL"
    candidates = list(_candidates(connection, view, columns, paginated))
    tests = ["true"]
    for key in candidates:
        parts = ", ".join(f"t{n}" for n in key.columns)
        if key.spans_pages:  # The same row may stand on two pages.
            is_whole = f"count(t{key.columns[0]}) = count(*)"
            tests.append(f"{is_whole} AND count(DISTINCT row({parts})) = count(DISTINCT row({values}))")
        else:
            tests.append(f"count(DISTINCT row(member, {parts or 0})) = count(*)")
    [(_, *results)] = connection.execute(f"SELECT {', '.join(tests)} {rows}").fetchall()
    return next((key for key, is_unique in zip(candidates, results, strict=True) if is_unique), None)


def identity_of(
    key: Key | None, columns: Sequence[Column], fields: Sequence[Field], paginated: bool
) -> Identity:
    """The key in terms of the rows as they are stored."""
    if key is None:
        return Identity(None, False, paginated, paginated)
    labels = {field.key: frozenset(field.labels) for field in fields}
    parts = [columns[n] for n in key.columns]
    of_fields = tuple(labels[part.field] for part in parts if part.field is not None)
    return Identity(of_fields, any(part.is_link for part in parts), key.spans_pages or paginated, paginated)


def _candidates(
    connection: DuckDBPyConnection, view: View, columns: Sequence[Column], paginated: bool
) -> Iterator[Key]:
    if view.kind == "entities":
        yield Key((next(n for n, column in enumerate(columns) if column.name == "subject"),), True)
        yield Key((), False)
        return
    main = [n for n, column in enumerate(columns) if column.is_main and column.field != "section"]
    if main and columns[main[0]].kind == "integer" and _is_running_number(connection, main[0]):
        main = main[1:]
    # A number can name a row only in the first place. Further right, it is a measure.
    naming = [
        n
        for n in main[:_KEY_COLUMNS]
        if columns[n].kind in _NAMING or (n == main[0] and columns[n].kind == "integer")
    ]
    links = {column.field: n for n, column in enumerate(columns) if column.suffix == "_link"}
    if view.kind == "list":
        addresses = [n for n in main if columns[n].field == "link"]
        yield from (Key((n,), True) for n in (*addresses, *naming[:1]))
        yield from (Key(tuple(naming[:count]), True) for count in range(2, len(naming) + 1))
        return
    if view.layout == "vertical":
        yield Key((), False)
    for place, n in enumerate(naming):
        if columns[n].field in links:
            yield Key((links[columns[n].field],), True)
        yield Key((n,), True)
        if place == 0 and not paginated:
            yield Key((n,), False)
    yield from (Key((n,), True) for n in links.values())
    sections = [n for n, column in enumerate(columns) if column.is_main and column.field == "section"]
    for count in range(1, len(naming) + 1):
        yield Key((*naming[:count], *sections), paginated)
    yield Key((), False)


def _is_running_number(connection: DuckDBPyConnection, n: int) -> bool:
    """Whether it is a rank, which an inserted row gives to another."""
    query = f"SELECT min(t{n}) <= 1 AND max(t{n}) <= count(*) FROM built"
    return bool(connection.execute(query).fetchall()[0][0])
