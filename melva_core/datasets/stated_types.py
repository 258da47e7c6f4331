"""Types the view of a JSON source by what the source states, and not by how its texts look."""

import re
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from melva_core.datasets.building import texts_of
from melva_core.datasets.catalogue import PublishedView, ViewColumn
from melva_core.datasets.fields import Field
from melva_core.datasets.names import quoted
from melva_core.datasets.staging import Staged
from melva_core.datasets.types.columns import decide_types
from melva_core.datasets.types.model import TEXT, ColumnType, Kind, Reading, TypeSettings
from melva_core.extract.records import UNSTATED

_FORMS = {"integer": r"-?(0|[1-9]\d*)", "decimal": r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?"}
_DATE = r"\d{4}-\d\d-\d\d"
_TIMESTAMP = rf"{_DATE}[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d:?\d\d)?"
_DIGITS = 38  # Of the widest exact type.


class StatedTypes:
    """As `FieldTypes`. A column of numbers widens for those that come later, so that none is rounded."""

    def __init__(
        self,
        connection: DuckDBPyConnection,
        view: PublishedView,
        settings: TypeSettings,
        language: str | None,
        rows: str,
    ) -> None:
        """`rows` is a query for the view's current rows."""
        self._connection, self._view, self._settings, self._language = connection, view, settings, language
        self._stated: dict[str, list[str]] = dict(
            connection.execute(
                f"""SELECT f.name, list(DISTINCT f.type) FROM (SELECT unnest(fields) AS f FROM ({rows}))
                    WHERE f.type IS NOT NULL GROUP BY f.name"""
            ).fetchall()
        )

    def list_labels(self) -> set[str]:
        return {label for label, own in self._stated.items() if all(each.endswith("[]") for each in own)}

    def settled(self, old: Sequence[ViewColumn]) -> list[ViewColumn]:
        """The published columns, without those that have had only nulls and empty lists, and so no type."""
        untyped = [column for column in old if column.is_main and column.kind == "text"]
        if not untyped:
            return list(old)
        tests = (f"bool_or({quoted(column.name)}::VARCHAR <> '[]')" for column in untyped)
        [used] = self._connection.execute(f"SELECT {', '.join(tests)} FROM {self._view.table}").fetchall()
        past = {
            label
            for (label,) in self._connection.execute(
                f"""SELECT DISTINCT unnest([f.name FOR f IN fields IF f.text <> '[]']) FROM _melva.view_rows
                    WHERE view_id = {self._view.view_id} AND valid_to IS NOT NULL"""
            ).fetchall()
        }
        blank = {each for each, has in zip(untyped, used, strict=True) if not has and each.field not in past}
        return [column for column in old if column not in blank]

    def of_current(self, staged: Staged, old: Sequence[ViewColumn], *, afresh: bool) -> list[ColumnType]:
        published = {column.field: column.reading for column in self.settled(old) if column.is_main}
        texts, readings = texts_of(self._view, staged), {}
        for n, field in enumerate(staged.fields):
            before = published.get(field.key)
            if self._types_of(field) == {UNSTATED} and (afresh or before is None) and not field.terms.type:
                continue
            reading = Reading(self._kind(field, texts[n])) if afresh or before is None else before
            if field.terms.type and field.terms.type != reading.kind:
                reading = Reading(field.terms.type)
            if self._is_plain(field, reading):
                reading = self._wide_enough(texts[n], before, field.terms.type)
            readings[n] = reading
        return self._types(staged, readings)

    def of_past(self, staged: Staged, columns: Sequence[ViewColumn]) -> list[ColumnType]:
        by_field = {column.field: column.reading for column in columns if column.is_main}
        return self._types(staged, {n: by_field[field.key] for n, field in enumerate(staged.fields)})

    def _types_of(self, field: Field) -> set[str]:
        """Of a field that has only lists, those of their items."""
        own = {each for label in field.labels for each in self._stated.get(label, ())}
        is_list = all(each.endswith("[]") for each in own)
        return {each.removesuffix("[]") for each in own} - {""} if is_list else own

    def _kind(self, field: Field, texts: str) -> Kind:
        stated = self._types_of(field)
        if stated != {"string"}:
            return "decimal" if stated == {"number"} else "boolean" if stated == {"boolean"} else "text"
        tests = (
            f"bool_and(regexp_full_match(text, '{form}') AND TRY_CAST(text AS TIMESTAMP) IS NOT NULL)"
            for form in (_DATE, _TIMESTAMP)
        )
        [(is_date, is_timestamp)] = self._connection.execute(
            f"SELECT {', '.join(tests)} FROM (SELECT {texts} AS text FROM staged) WHERE text <> ''"
        ).fetchall()
        return "date" if is_date else "timestamp" if is_timestamp else "text"

    def _is_plain(self, field: Field, reading: Reading) -> bool:
        """Whether it has JSON's own numbers, and not texts that a contract wants read as such."""
        is_own = not field.terms.type or self._types_of(field) != {"string"}
        return reading.kind in ("integer", "decimal") and is_own and self._types_of(field) != {UNSTATED}

    def _wide_enough(self, texts: str, before: Reading | None, promised: Kind | None) -> Reading:
        """`promised` is the type in its contract."""
        form = _FORMS[promised or "decimal"]
        [(whole, scale, has_exponent, is_long)] = self._connection.execute(
            f"""SELECT coalesce(max(length(ltrim(split_part(text, '.', 1), '-'))), 0),
                       coalesce(max(length(split_part(text, '.', 2))), 0),
                       bool_or(contains(lower(text), 'e')), bool_or(TRY_CAST(text AS BIGINT) IS NULL)
                FROM (SELECT {texts} AS text FROM staged) WHERE regexp_full_match(text, '{form}')"""
        ).fetchall()
        had = (before.sql_type or "") if before and before.kind in ("integer", "decimal") else ""
        if sizes := re.match(r"DECIMAL\((\d+), ?(\d+)", had):
            scale = max(scale, int(sizes[2]))
        if promised == "integer":
            had, scale = had if had.startswith("HUGEINT") else "", 0
        scale = max(scale, int(promised == "decimal"))
        if has_exponent or had.startswith("DOUBLE") or (scale and whole + scale > _DIGITS):
            return Reading("decimal", "DOUBLE")
        if scale:
            # The rows of its history may have longer numbers than those of today.
            is_wide = whole + scale > 18 or (bool(had) and not had.startswith(f"DECIMAL(18,{scale})"))
            return Reading("decimal", f"DECIMAL({_DIGITS if is_wide else 18},{scale})")
        if whole > _DIGITS:
            return Reading("text")
        return Reading("integer", "HUGEINT" if is_long or had.startswith("HUGEINT") else "BIGINT")

    def _types(self, staged: Staged, readings: dict[int, Reading]) -> list[ColumnType]:
        texts, fields = texts_of(self._view, staged), staged.fields
        plain = {n: own for n, own in readings.items() if self._is_plain(fields[n], own)}
        types = decide_types(
            self._connection,
            {n: f"SELECT {texts[n]} FROM staged" for n in range(len(fields)) if n not in plain},
            readings,
            language=self._language,
            settings=self._settings,
            normalised=[n for n in readings if self._types_of(fields[n]) == {"number"}],
        )
        for n, (kind, sql_type, _) in plain.items():
            exact = (sql_type or "").removesuffix("[]")
            number = f"if(regexp_full_match({TEXT}, '{_FORMS[kind]}'), TRY_CAST({TEXT} AS {exact}), NULL)"
            may_misfit = self._types_of(fields[n]) != {"number"} or fields[n].terms.type == "integer"
            types[n] = ColumnType(kind, (("", number),), has_misfits=may_misfit)
        return [types[n] for n in range(len(fields))]
