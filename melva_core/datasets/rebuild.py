"""Builds one view anew, with its history, unless it must keep its last good rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from melva_core.datasets import building, cards, catalogue, contracts, notices, staging
from melva_core.datasets.catalogue import Column, View
from melva_core.datasets.datetimes import adopt_datetimes, fields_with_datetimes
from melva_core.datasets.fields import ROW_LABEL, Field, fields_of
from melva_core.datasets.grouping import TableGroup
from melva_core.datasets.history import past_labels, write_history
from melva_core.datasets.identity import find_key, identity_of
from melva_core.datasets.misfits import store_misfits
from melva_core.datasets.multilingual import disputed_fields
from melva_core.datasets.names import quoted
from melva_core.datasets.pagination import is_paginated, unread_page
from melva_core.datasets.settings import Contract, ViewSettings
from melva_core.datasets.staging import Staged
from melva_core.datasets.successors import stored_rewordings
from melva_core.datasets.types.columns import decide_types
from melva_core.datasets.types.model import ColumnType, Reading
from melva_core.errors import Problem
from melva_core.store.diff import Identity

_PRICES = ("price", "old_price", "high_price")


@dataclass(frozen=True, slots=True)
class Options:
    """What the user has asked of all the views of a site."""

    settings: ViewSettings
    accept_loss: bool
    retype: bool


@dataclass(frozen=True, slots=True)
class Outcome:
    problems: list[Problem]
    identity: Identity | None  # None if no row of the view has ever ended.
    held: str | None = None  # Why it keeps its last good rows, if it does.
    has_rows: bool = True  # Whether its two tables have been written.


class Rebuild:
    def __init__(
        self,
        connection: DuckDBPyConnection,
        view: View,
        options: Options,
        language: str | None,
        seeded: Mapping[str, str],
    ) -> None:
        """`seeded` has the names that seeds give to the columns of a list."""
        self._seeded = seeded
        self._connection, self._view, self._options, self._language = connection, view, options, language
        self._contract = options.settings.contracts.get(view.name, Contract())
        self._old = catalogue.stored_columns(connection, view)
        self._current, self._past = staging.versions_of(view), staging.versions_of(view, past=True)
        if view.kind == "list":
            self._current = cards.current_records(connection, view)
        self._has_past = bool(connection.execute(f"FROM ({self._past}) LIMIT 1").fetchall())
        supplied = connection.execute("FROM _melva.supplies WHERE site = ?", [view.site]).fetchall()
        self._has_items = view.kind == "entities" and bool(supplied)
        # Other settings ask for other types, as their notice had proposed.
        self._retypes = options.retype or view.type_settings not in (None, options.settings.of_types())

    def run(self, dataset: TableGroup | None) -> Outcome:
        """`dataset` is None for the view of a site's entities."""
        connection, view, old = self._connection, self._view, self._old
        fields, lists, left_out = self._table_fields(dataset) if dataset else self._entity_fields()
        staged = self._stage(self._current, fields, lists)
        if view.has_totals:
            building.mark_wordings(connection, staged)
        readings = self._readings(fields)
        texts = building.texts_of(view, staged)
        timed = fields_with_datetimes(connection, staged, texts, readings, self._decide)
        types = self._types(staged, readings, timed)
        if cents := self._room_for_cents(fields, types, readings):
            types = self._types(staged, readings | cents, timed)
        has_captions = dataset is not None and len({s.caption for s in dataset.shapes if s.tables}) > 1
        columns = building.build_rows(connection, view, staged, types, old, has_captions)
        misfits = store_misfits(connection, view, staged, types, columns)

        breaches = [
            *contracts.misfit_breaches(misfits, self._contract),
            *contracts.contract_breaches(connection, self._contract, columns),
        ]
        identity = unread = None
        if self._has_past:
            paginated = view.kind == "list" or is_paginated(connection, view)
            key = find_key(connection, view, columns, fields, paginated)
            identity = identity_of(key, columns, fields, paginated)
            if old and not self._options.accept_loss:
                # New pages beside an old one would lose or double the rows that have shifted.
                unread = unread_page(connection, view)
                if unread and unread.failure:
                    breaches.append(f"{unread.url}, a page of its listing, could not be read")
                if self._contract.max_removed is not None:
                    breaches += contracts.loss_breaches(connection, view, self._contract, old, columns, key)
        if breaches:
            return self._hold(columns, breaches, identity)
        if unread:
            reason = f"its listing was not read as far as before, but only up to {unread.url}"
            message = f"data.{view.name} keeps its last good rows: {reason}. --accept-loss retires the rest"
            return Outcome([notices.notice(view.site, message)], identity, reason, has_rows=False)

        problems = list(notices.column_notices(view, old, columns, misfits))
        if old:
            problems += notices.emptiness_notices(connection, view, old, columns)
        if left_out:
            message = f"data.{view.name} has no room for {left_out:,} rare labels. They are in `records`"
            problems.append(notices.notice(view.site, message))
        total_labels = self._note_total_labels()
        if self._has_past:
            self._build_past(staged, columns, timed, total_labels)
        self._write(columns, identity)
        catalogue.store_columns(connection, view, columns)
        return Outcome(problems, identity)

    def _table_fields(self, dataset: TableGroup) -> tuple[list[Field], set[int], int]:
        lead = (ROW_LABEL,) if dataset.layout == "matrix" else ()
        label_sets = [((*lead, *shape.labels), shape.tables) for shape in dataset.shapes]
        if self._has_past:
            label_sets += [((label,), 0) for label in sorted(past_labels(self._connection, self._view))]
        rewordings = stored_rewordings(self._connection, self._view)
        fields, left_out = fields_of(label_sets, self._old, self._contract, rewordings, self._seeded)
        # A label that only past rows have finds their column, but makes none.
        current = {*lead, *(label for shape in dataset.shapes for label in shape.labels)}
        published = {column.field for column in self._old}
        fields = [f for f in fields if f.key in published or not current.isdisjoint(f.labels)]
        if dataset.layout != "list":
            return fields, set(), left_out
        return fields, self._lists(fields, staging.repeated_labels(self._connection, self._current)), left_out

    def _entity_fields(self) -> tuple[list[Field], set[int], int]:
        relations = staging.relations_of(self._connection, self._current)
        fields, left_out = fields_of([(list(relations), 1)], self._old, self._contract)
        repeated = staging.repeated_labels(self._connection, self._current)
        repeated |= {name for name, is_many in relations.items() if is_many}
        return fields, self._lists(fields, repeated), left_out

    def _lists(self, fields: Sequence[Field], repeated: set[str]) -> set[int]:
        """The fields whose columns hold lists. `repeated` has the labels with several values in a row."""
        published = {c.field: c.type.endswith("[]") for c in self._old if c.is_main}

        def is_list(field: Field) -> bool:
            if field.terms.single is not None:
                return not field.terms.single
            is_many = not repeated.isdisjoint(field.labels)
            return is_many if self._retypes else published.get(field.key, is_many)

        return {n for n, field in enumerate(fields) if is_list(field)}

    def _stage(self, versions: str, fields: Sequence[Field], lists: set[int] | frozenset[int]) -> Staged:
        if self._view.kind == "tables":
            staged = staging.stage_tables(self._connection, versions, fields)
        else:
            order = cards.PAGE_ORDER if self._view.kind == "list" else "url"
            staged = staging.stage_records(self._connection, versions, fields, lists, order)
        if self._view.kind == "list":
            cards.link_to_entities(self._connection, self._view.site, [field.key for field in fields])
        staging.blank_missing(self._connection, staged, self._contract.missing)
        return staged

    def _readings(self, fields: Sequence[Field]) -> dict[int, Reading]:
        """A published column is read as before, unless its contract names another type."""
        published = {} if self._retypes else {c.field: c.reading for c in self._old if c.is_main}
        readings = {}
        for n, field in enumerate(fields):
            reading, kind = published.get(field.key), field.terms.type
            if kind and not (reading and reading.kind == kind):
                reading = Reading(kind)
            if reading:
                readings[n] = reading
        return readings

    def _room_for_cents(
        self, fields: Sequence[Field], types: Sequence[ColumnType], readings: Mapping[int, Reading]
    ) -> dict[int, Reading]:
        """A new column of the prices of cards or items has decimals, as the next sale may well need them."""
        if not (self._view.kind == "list" or self._has_items):
            return {}
        return {
            n: Reading("money" if own.kind == "money" else "decimal", convention=own.convention)
            for n, (field, own) in enumerate(zip(fields, types, strict=True))
            if field.key in _PRICES and n not in readings and own.kind in ("money", "integer", "decimal")
        }

    def _decide(self, queries: Mapping[int, str]) -> dict[int, ColumnType]:
        settings = self._options.settings
        return decide_types(self._connection, queries, language=self._language, settings=settings)

    def _types(self, staged: Staged, readings: Mapping[int, Reading], timed: list[int]) -> list[ColumnType]:
        connection, settings = self._connection, self._options.settings
        adopt_datetimes(connection, staged, timed)
        texts = building.texts_of(self._view, staged)
        normalised = [n for n, field in enumerate(staged.fields) if self._has_items and field.key in _PRICES]
        labels = {n: field.key for n, field in enumerate(staged.fields)}

        def decide(rows: str, language: str | None) -> dict[int, ColumnType]:
            queries = {n: f"SELECT {sql} FROM {rows}" for n, sql in enumerate(texts)}
            return decide_types(
                connection,
                queries,
                readings,
                language=language,
                settings=settings,
                normalised=normalised,
                labels=labels,
            )

        types = decide("staged", self._language)
        if not settings.language:
            types |= disputed_fields(connection, list(types.values()), readings, decide)
        return list(types.values())

    def _build_past(
        self, current: Staged, columns: Sequence[Column], timed: list[int], total_labels: list[str]
    ) -> None:
        staged = self._stage(self._past, current.fields, current.lists)
        if self._view.has_totals:
            building.mark_past_wordings(self._connection, staged, total_labels)
        by_field = {column.field: column.reading for column in columns if column.is_main}
        readings = {n: by_field[field.key] for n, field in enumerate(staged.fields)}
        types = self._types(staged, readings, timed)
        building.build_past_rows(self._connection, self._view, staged, types, columns, total_labels)

    def _note_total_labels(self) -> list[str]:
        if not self._view.has_totals:
            return []
        found = self._connection.execute(
            "SELECT DISTINCT total FROM built WHERE total IS NOT NULL"
        ).fetchall()
        labels = sorted({*(self._view.total_labels or ()), *(label for (label,) in found)})
        if labels != (self._view.total_labels or []):
            query = "UPDATE _melva.views SET total_labels = ? WHERE view_id = ?"
            self._connection.execute(query, [labels, self._view.view_id])
        return labels

    def _hold(self, columns: Sequence[Column], reasons: list[str], identity: Identity | None) -> Outcome:
        view = self._view
        consequence = "keeps its last good rows"
        if not self._old:  # It has none, but queries on it should run. Its columns are not settled yet.
            consequence = "stays empty"
            self._connection.execute("DELETE FROM built")
            self._write(columns, None)
        messages = (f"data.{view.name} {consequence}: {reason}" for reason in reasons)
        failures = [Problem(view.site, view.site, notices.STAGE, message) for message in messages]
        return Outcome(failures, identity, reasons[0], has_rows=not self._old)

    def _write(self, columns: Sequence[Column], identity: Identity | None) -> None:
        connection, view = self._connection, self._view
        selected = ", ".join(f"t{n} AS {quoted(column.name)}" for n, column in enumerate(columns))
        connection.execute(f"CREATE OR REPLACE TABLE {view.table} AS SELECT {selected} FROM built")
        write_history(connection, view, columns, identity)
