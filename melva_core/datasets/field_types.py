"""Decides how each field of a view is read: as before, as its contract says, or afresh."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from duckdb import DuckDBPyConnection

from melva_core.datasets import building, readings
from melva_core.datasets.catalogue import PublishedView, ViewColumn
from melva_core.datasets.datetimes import adopt_datetimes, drop_times, fields_of_days, fields_with_datetimes
from melva_core.datasets.fields import Field
from melva_core.datasets.multilingual import disputed_fields
from melva_core.datasets.readings import Readings
from melva_core.datasets.staging import Staged
from melva_core.datasets.types.columns import decide_types
from melva_core.datasets.types.model import ColumnType, Reading, TypeSettings

_PRICES = ("price", "old_price", "high_price")


class FieldTypes:
    """Types the texts in the table `staged`: first those of the current rows, then those of the past."""

    def __init__(
        self,
        connection: DuckDBPyConnection,
        view: PublishedView,
        settings: TypeSettings,
        language: str | None,
    ) -> None:
        self._connection, self._view, self._settings, self._language = connection, view, settings, language
        supplied = "FROM _melva.supplies WHERE site = ?"
        self._has_items = view.kind == "entities" and bool(
            connection.execute(supplied, [view.site]).fetchall()
        )
        self._timed: list[int] = []
        self._of_days: list[int] = []

    def of_current(self, staged: Staged, old: Sequence[ViewColumn], *, afresh: bool) -> list[ColumnType]:
        connection, view, fields = self._connection, self._view, staged.fields
        published = {column.field: column.reading for column in old if column.is_main}
        fixed = _fixed_readings(fields, {} if afresh else published)
        texts = building.texts_of(view, staged)
        alone = partial(decide_types, connection, language=self._language, settings=self._settings)
        self._of_days = fields_of_days(connection, staged, fixed)
        drop_times(connection, staged, self._of_days)
        self._timed = fields_with_datetimes(connection, staged, texts, fixed, alone)
        adopt_datetimes(connection, staged, self._timed)
        decide = partial(self._decide, staged)
        if old and not afresh:
            is_new = view.language is not None and self._language not in (None, view.language)
            fixed |= readings.switched_readings(
                connection, view, fields, texts, old, fixed, decide, has_new_language=is_new
            )
        types = decide(fixed)
        wider = {
            n: reading
            for n, (field, own) in enumerate(zip(fields, types, strict=True))
            if n not in fixed and (reading := self._with_more_decimals(field, own, published.get(field.key)))
        }
        return decide(fixed | wider) if wider else types

    def of_past(self, staged: Staged, columns: Sequence[ViewColumn]) -> list[ColumnType]:
        """Each row is read as in its day, into the types of these columns."""
        drop_times(self._connection, staged, self._of_days)
        adopt_datetimes(self._connection, staged, self._timed)
        by_field = {column.field: column.reading for column in columns if column.is_main}
        present = {n: by_field[field.key] for n, field in enumerate(staged.fields)}
        types = self._decide(staged, present)
        texts = building.texts_of(self._view, staged)

        def as_then(n: int, reading: Reading) -> ColumnType:
            query = {n: f"SELECT {texts[n]} FROM staged"}  # Today's settings are not those of that day.
            return decide_types(
                self._connection,
                query,
                {n: reading},
                language=self._language,
                settings=TypeSettings(),
                labels={n: staged.fields[n].key},
                review_counts=_review_counts(staged.fields),
            )[n]

        earlier = readings.past_readings(self._connection, self._view)
        return [
            readings.by_day(types[n], present[n], earlier.get(field.key, ()), partial(as_then, n))
            for n, field in enumerate(staged.fields)
        ]

    def _with_more_decimals(self, field: Field, own: ColumnType, before: Reading | None) -> Reading | None:
        """A column that is typed anew has room for its past, and one of prices for the next sale's cents."""
        if own.kind not in ("money", "integer", "decimal", "quantity", "percent"):
            return None
        kind = "decimal" if own.kind == "integer" else own.kind
        if before and before.sql_type and _scale(before.sql_type) > _scale(own.main):
            return Reading(kind, before.sql_type, own.convention)
        is_price = field.key in _PRICES and (self._view.kind == "list" or self._has_items)
        return Reading(kind, None, own.convention) if is_price and kind in ("money", "decimal") else None

    def _decide(self, staged: Staged, fixed: Readings) -> list[ColumnType]:
        connection, settings = self._connection, self._settings
        texts = building.texts_of(self._view, staged)
        normalised = [n for n, field in enumerate(staged.fields) if self._has_items and field.key in _PRICES]
        normalised += staged.numbers
        labels = {n: field.key for n, field in enumerate(staged.fields)}

        def decide(rows: str, language: str | None) -> dict[int, ColumnType]:
            queries = {n: f"SELECT {sql} FROM {rows}" for n, sql in enumerate(texts)}
            return decide_types(
                connection,
                queries,
                fixed,
                language=language,
                settings=settings,
                normalised=normalised,
                labels=labels,
                naming=[0] if self._view.has_totals else [],
                review_counts=_review_counts(staged.fields),
            )

        types = decide("staged", self._language)
        if not settings.language:
            types |= disputed_fields(connection, self._view.site, list(types.values()), fixed, decide)
        return list(types.values())


def _review_counts(fields: Sequence[Field]) -> list[int]:
    return [n for n, field in enumerate(fields) if field.key == "review_count"]


def _fixed_readings(fields: Sequence[Field], published: Mapping[str | None, Reading]) -> dict[int, Reading]:
    """A published column is read as before, unless its contract names another type."""
    fixed = {}
    for n, field in enumerate(fields):
        reading, kind = published.get(field.key), field.terms.type
        if kind and not (reading and reading.kind == kind):
            reading = Reading(kind)
        if reading:
            fixed[n] = reading
    return fixed


def _scale(sql: str) -> int:
    """The decimals of a type, or of the type that some SQL casts to."""
    found = re.search(r"DECIMAL\(\d+, ?(\d+)\)", sql)
    return int(found[1]) if found else 0
