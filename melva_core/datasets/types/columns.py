"""Decides the type of new columns, and reads published ones as they were read before."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import TypeVar

from babel import Locale
from duckdb import DuckDBPyConnection

from melva_core.datasets.types.booleans import keep_booleans, read_booleans
from melva_core.datasets.types.dates import keep_dates, read_dates, stated_order
from melva_core.datasets.types.model import ColumnType, Hints, Reading, TypeSettings
from melva_core.datasets.types.numbers import keep_numbers, read_numbers
from melva_core.datasets.types.profile import TextColumn, profile_columns, without_stray_words
from melva_core.values.locales import find_locale

K = TypeVar("K")

_KEEPERS = {"date": keep_dates, "timestamp": keep_dates, "boolean": keep_booleans}


def decide_types(
    connection: DuckDBPyConnection,
    texts_sql: Mapping[K, str],
    readings: Mapping[K, Reading] | None = None,
    *,
    language: str | None,
    settings: TypeSettings,
    normalised: Collection[K] = (),
    labels: Mapping[K, str] | None = None,
    naming: Collection[K] = (),
    review_counts: Collection[K] = (),
) -> dict[K, ColumnType]:
    """Returns the type of each column. A convention that one column proves decides for ambiguous ones.

    The `normalised` columns have a decimal point however their pages write numbers, so they prove nothing.
    The `naming` ones say what each row is about, so a word among their figures is a value like any other.
    The `review_counts` are known to count, so their brackets are no minus.
    """
    locale, fixed = find_locale(settings.language or language), readings or {}
    texts = {name for name, reading in fixed.items() if reading.kind == "text"}
    queries = {name: sql for name, sql in texts_sql.items() if name not in texts}
    columns = dict(zip(queries, profile_columns(connection, list(queries.values())), strict=True))
    for name in columns.keys() & review_counts:
        columns[name] = replace(columns[name], counts_reviews=True)

    def decide(name: K, peers: Hints) -> ColumnType:
        if name in texts:
            return ColumnType()
        own = settings.model_copy(update={"decimal_mark": "."}) if name in normalised else settings
        if own.date_order is None and labels and (order := stated_order(labels[name])):
            own = own.model_copy(update={"date_order": order})
        if reading := fixed.get(name):
            return _KEEPERS.get(reading.kind, keep_numbers)(columns[name], reading, locale, own, peers)
        column = columns[name] if name in naming else without_stray_words(columns[name])
        return _decide(column, locale, own, peers)

    types = {name: decide(name, Hints()) for name in texts_sql}
    peers = Hints()
    for name in types.keys() - set(normalised):
        peers |= types[name].proves
    return {name: decide(name, peers) if alone.ambiguous else alone for name, alone in types.items()}


def _decide(column: TextColumn, locale: Locale | None, settings: TypeSettings, peers: Hints) -> ColumnType:
    """A type is given only if every value fits it or marks a missing one."""
    if not column.shapes:
        return ColumnType()
    readers = read_numbers, read_dates, read_booleans
    found = next(filter(None, (read(column, locale, settings, peers) for read in readers)), ColumnType())
    return replace(found, has_misfits=column.is_partial and found.kind != "text")
