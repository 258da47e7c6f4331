"""Lets the `datetime` of `time` elements stand for their texts, such as "2 days ago"."""

from collections.abc import Callable, Collection, Mapping, Sequence

from duckdb import DuckDBPyConnection

from melva_core.datasets.staging import Staged
from melva_core.datasets.types.model import ColumnType, Reading


def fields_with_datetimes(
    connection: DuckDBPyConnection,
    staged: Staged,
    texts: Sequence[str],
    readings: Mapping[int, Reading],
    decide: Callable[[Mapping[int, str]], Mapping[int, ColumnType]],
) -> list[int]:
    """Those where that gives dates or timestamps, and changes no column's type. `texts` is SQL, by field."""
    adopted = []
    for n in staged.timed:
        # In a published column one stray text must not change where all the others are read from.
        values = f"datetime{n}" if n in readings else f"coalesce(datetime{n}, {texts[n]})"
        kind = decide({n: f"SELECT {values} FROM staged"})[n].kind
        if kind in ("date", "timestamp") and (n not in readings or readings[n].kind == kind):
            adopted.append(n)
    return adopted


def adopt_datetimes(connection: DuckDBPyConnection, staged: Staged, fields: Collection[int]) -> None:
    for n in set(fields).intersection(staged.timed):
        connection.execute(f"UPDATE staged SET c{n} = datetime{n} WHERE datetime{n} IS NOT NULL")


def fields_of_days(
    connection: DuckDBPyConnection, staged: Staged, readings: Mapping[int, Reading]
) -> list[int]:
    """Those whose relative dates are to be days: a column of dates, or a new one where some lack a time."""

    def is_of_days(n: int) -> bool:
        if n in readings:
            return readings[n].kind == "date"
        query = f"FROM staged WHERE regexp_full_match(coalesce(datetime{n}, c{n}), '[^:]*[0-9][^:]*') LIMIT 1"
        return bool(connection.execute(query).fetchall())

    return list(filter(is_of_days, staged.relative))


def drop_times(connection: DuckDBPyConnection, staged: Staged, fields: Collection[int]) -> None:
    for n in set(fields).intersection(staged.relative):
        connection.execute(f"UPDATE staged SET datetime{n} = datetime{n}[:10] WHERE written{n} IS NOT NULL")
