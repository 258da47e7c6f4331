"""Decides the type of columns. A type is given only if every value fits it or marks a missing one."""

from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from melva_core.datasets.types.booleans import read_booleans
from melva_core.datasets.types.dates import read_dates
from melva_core.datasets.types.languages import find_locale
from melva_core.datasets.types.model import ColumnType, Hints, TypeSettings
from melva_core.datasets.types.numbers import read_numbers
from melva_core.datasets.types.profile import Column, profile_column
from melva_core.datasets.types.timestamps import read_timestamps


def decide_types(
    connection: DuckDBPyConnection,
    texts_sql: Mapping[str, str],
    *,
    language: str | None,
    settings: TypeSettings,
) -> dict[str, ColumnType]:
    """Returns the type of each column. A convention that one column proves decides for ambiguous ones."""
    columns = {name: profile_column(connection, sql) for name, sql in texts_sql.items()}
    types = {name: _decide(column, language, settings, Hints()) for name, column in columns.items()}
    peers = Hints()
    for alone in types.values():
        peers |= alone.proves
    return {
        name: _decide(columns[name], language, settings, peers) if alone.ambiguous else alone
        for name, alone in types.items()
    }


def _decide(column: Column, language: str | None, settings: TypeSettings, peers: Hints) -> ColumnType:
    if not column.shapes:
        return ColumnType()
    locale = find_locale(settings.language or language)
    readers = read_numbers, read_dates, read_timestamps, read_booleans
    types = (read(column, locale, settings, peers) for read in readers)
    return next(filter(None, types), ColumnType())
