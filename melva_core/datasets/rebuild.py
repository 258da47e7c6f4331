"""Builds one view anew, with its history, unless it must keep its last good rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from babel import Locale

from melva_core.datasets import building, cards, contracts, notices, reuse, staging
from melva_core.datasets.catalogue import PublishedView, ViewColumn
from melva_core.datasets.changes import ChangeLog
from melva_core.datasets.contracts import Breach
from melva_core.datasets.copy import Copy
from melva_core.datasets.field_types import FieldTypes
from melva_core.datasets.fields import ROW_LABEL, Field, fields_of
from melva_core.datasets.grouping import TableGroup
from melva_core.datasets.history import past_labels, write_history
from melva_core.datasets.identity import find_identity
from melva_core.datasets.misfits import store_misfits
from melva_core.datasets.names import quoted
from melva_core.datasets.own_columns import OwnColumns
from melva_core.datasets.pagination import unread_page
from melva_core.datasets.readings import note_past_readings
from melva_core.datasets.settings import Contract, ViewSettings
from melva_core.datasets.staging import Staged
from melva_core.datasets.stated_types import StatedTypes
from melva_core.datasets.successors import stored_rewordings
from melva_core.datasets.types.model import ColumnType
from melva_core.datasets.versions import Versions, moments_of
from melva_core.errors import Problem
from melva_core.values.locales import find_locale


@dataclass(frozen=True, slots=True)
class RebuildOptions:
    """What the user has asked of all the views of a site."""

    settings: ViewSettings
    accepted_losses: frozenset[str]  # Those that a run has refused, if this one is to accept them.
    retype: bool

    def locale(self, language: str | None) -> Locale | None:
        return find_locale(self.settings.language or language)


@dataclass(frozen=True, slots=True)
class Outcome:
    problems: list[Problem]
    held: str | None = None  # Why it keeps its last good rows, if it does.
    has_rows: bool = True  # Whether its two tables have been written.
    columns: Sequence[ViewColumn] = ()  # These two, unless it is held.
    row_count: int = 0


class Rebuild:
    def __init__(
        self,
        copy: Copy,
        view: PublishedView,
        old: list[ViewColumn],
        options: RebuildOptions,
        language: str | None,
        seeded: Mapping[str, str],
        own: OwnColumns,
    ) -> None:
        """`seeded` has the names that seeds give to the columns of a list."""
        connection = copy.connection
        self._copy, self._seeded, self._own = copy, seeded, own
        self._connection, self._view, self._options, self._language = connection, view, options, language
        self._contract = options.settings.contracts.get(view.name, Contract())
        self._old = old
        self._locale = options.locale(language)
        self._current = staging.rows_of(view, "valid_to IS NULL")
        self._gone: set[str | None] = set()
        if own.withdrawn:  # Such a column goes, unless Melva now reads it again.
            labels = staging.relations_of(connection, self._current)
            self._gone = {c.field for c in self._old if c.name in own.withdrawn and c.field not in labels} - {
                None
            }
            self._old = [column for column in self._old if column.field not in self._gone]
        redefined = {column.field for column in self._old if column.name in own.redefined} - {None}
        # These keep their types.
        self._typed = [column for column in self._old if column.field not in redefined]
        self._types = (
            StatedTypes(connection, view, options.settings, language, self._current)
            if view.layout == "records"
            else FieldTypes(connection, view, options.settings, language)
        )
        ended = (
            "SELECT DISTINCT view_id FROM _melva.view_rows WHERE view_id IN $keys AND valid_to IS NOT NULL"
        )
        self._has_past = bool(copy.by_view.rows(view.view_id, ended))
        if view.layout == "records":
            staging.mark_json_copies(connection, view)
        if view.kind == "list" or view.layout == "records":
            self._current = staging.rows_of(view, staging.CURRENT)
            self._has_past |= bool(self._old)  # A row that was shown may have given way to a copy.
        # Other settings ask for other types, as their notice had proposed.
        self._retypes = options.retype or view.type_settings not in (None, options.settings.of_types())

    def run(self, dataset: TableGroup | None, log: ChangeLog, *, is_steady: bool) -> Outcome:
        """`dataset` is None for the view of a site's entities. If it `is_steady`, only rows have changed."""
        connection, view, old = self._connection, self._view, self._old
        fields, lists, left_out = self._table_fields(dataset) if dataset else self._entity_fields()
        has_captions = dataset is not None and len({s.caption for s in dataset.shapes if s.tables}) > 1
        build = partial(self._build, fields=fields, lists=lists, has_captions=has_captions)
        moments = moments_of(self._copy.by_view, view)
        changed = is_steady and len(moments) == 1 and reuse.rows_to_type(connection, view)
        is_reused = False
        if changed:  # Anything out of the ordinary must be judged against all the rows.
            staged, types, columns = build(changed)
            is_plain = columns == old and not (staged.crowded or any(each.has_misfits for each in types))
            is_reused = is_plain and reuse.add_kept_rows(connection, view, len(columns))
        if not is_reused:
            staged, types, columns = build(self._current)
        misfits = [] if is_reused else store_misfits(connection, view, staged, types, columns)

        breaches = [
            *self._own.breaches,
            *contracts.misfit_breaches(connection, view, self._contract, misfits, old),
            *map(Breach, contracts.contract_breaches(connection, self._contract, columns)),
        ]
        # New pages beside an old one would lose or double the rows that have shifted.
        if old and (unread := unread_page(self._copy, view)):
            breaches.append(Breach(unread.reason, unread.loss))
        accepted = self._options.accepted_losses
        if breaches := [breach for breach in breaches if breach.loss not in accepted]:
            return self._hold(columns, breaches)

        switched = list(
            note_past_readings(
                connection, view, fields, building.texts_of(view, staged), self._typed, columns
            )
        )
        total_labels = self._total_labels()
        identity = None
        if self._has_past:
            identity = find_identity(connection, view, columns, fields, self._contract.ignore, self._locale)
        if self._has_past and not is_reused:
            self._build_past(staged, columns, total_labels)
        versions = Versions(self._copy, view, columns, fields, identity, self._locale, self._own.redefined)
        losses = versions.advance(moments, self._seeded, log)
        if old and identity:
            removed = losses.removed if identity.has_key else losses.removed - losses.added
            if breach := contracts.loss_breach(connection, view, self._contract, removed, accepted):
                return self._hold(columns, [breach])

        problems = list(notices.column_notices(view, old, columns, switched, misfits))
        if old:
            problems += notices.emptiness_notices(connection, view, old, columns)
        if left_out:
            message = f"data.{view.name} has no room for {left_out:,} rare labels. They are in `records`"
            problems.append(notices.notice(view.site, message))
        row_count = self._write(columns, versions.typed)
        if view.has_totals:
            query = "UPDATE _melva.views SET total_labels = ? WHERE view_id = ?"
            connection.execute(query, [total_labels, view.view_id])
        return Outcome(problems, columns=columns, row_count=row_count)

    def _build(
        self, rows: str, fields: Sequence[Field], lists: set[int], has_captions: bool
    ) -> tuple[Staged, list[ColumnType], list[ViewColumn]]:
        """Fills `built` with these rows, typed."""
        staged = self._stage(rows, fields, lists)
        if self._view.has_totals:
            building.mark_wordings(self._connection, staged)
        types = self._types.of_current(staged, self._typed, afresh=self._retypes)
        columns = building.build_rows(self._connection, self._view, staged, types, self._old, has_captions)
        return staged, types, columns

    def _table_fields(self, dataset: TableGroup) -> tuple[list[Field], set[int], int]:
        lead = (ROW_LABEL,) if dataset.layout == "matrix" else ()
        label_sets = [((*lead, *shape.labels), shape.tables) for shape in dataset.shapes]
        if self._has_past:
            label_sets += [((label,), 0) for label in sorted(past_labels(self._copy.by_view, self._view))]
        rewordings = stored_rewordings(self._copy.by_view, self._view)
        fields, left_out = fields_of(label_sets, self._old, self._contract, rewordings, self._seeded)
        # A label that only past rows have finds their column, but makes none.
        current = {*lead, *(label for shape in dataset.shapes for label in shape.labels)} - self._gone
        published = {column.field for column in self._old}
        fields = [f for f in fields if f.key in published or not current.isdisjoint(f.labels)]
        if isinstance(self._types, StatedTypes):
            return (
                fields,
                self._lists(fields, self._types.list_labels(), self._types.settled(self._typed)),
                left_out,
            )
        if dataset.layout != "list":
            return fields, set(), left_out
        repeated = staging.repeated_labels(self._copy.by_view, self._view)
        return fields, self._lists(fields, repeated, self._typed), left_out

    def _entity_fields(self) -> tuple[list[Field], set[int], int]:
        relations = staging.relations_of(self._connection, self._current)
        fields, left_out = fields_of([(list(relations), 1)], self._old, self._contract)
        repeated = staging.repeated_labels(self._copy.by_view, self._view)
        repeated |= {name for name, is_many in relations.items() if is_many}
        return fields, self._lists(fields, repeated, self._typed), left_out

    def _lists(self, fields: Sequence[Field], repeated: set[str], old: Sequence[ViewColumn]) -> set[int]:
        """The fields whose columns hold lists. `repeated` has the labels with several values in a row."""
        published = {c.field: c.type.endswith("[]") for c in old if c.is_main}

        def is_list(field: Field) -> bool:
            if field.terms.single is not None:
                return not field.terms.single
            is_many = not repeated.isdisjoint(field.labels)
            return is_many if self._retypes else published.get(field.key, is_many)

        return {n for n, field in enumerate(fields) if is_list(field)}

    def _stage(self, rows: str, fields: Sequence[Field], lists: set[int] | frozenset[int]) -> Staged:
        if self._view.kind == "tables":
            staged = staging.stage_tables(self._connection, rows, fields, lists)
        else:
            staged = staging.stage_records(self._connection, rows, fields, lists, self._view.kind)
        if self._view.kind == "list":
            cards.link_to_entities(self._copy, self._view.site, [field.key for field in fields])
        staging.blank_missing(self._connection, staged, self._contract.missing)
        return staged

    def _build_past(self, current: Staged, columns: Sequence[ViewColumn], total_labels: list[str]) -> None:
        rows = staging.rows_of(self._view, "row_id NOT IN (SELECT row_id FROM built)")
        staged = self._stage(rows, current.fields, current.lists)
        if self._view.has_totals:
            building.mark_past_wordings(self._connection, staged, total_labels)
        types = self._types.of_past(staged, columns)
        building.build_past_rows(self._connection, self._view, staged, types, columns, total_labels)

    def _total_labels(self) -> list[str]:
        """Those of all the rows that the view has ever marked as totals."""
        if not self._view.has_totals:
            return []
        found = self._connection.execute(
            "SELECT DISTINCT total FROM built WHERE total IS NOT NULL"
        ).fetchall()
        return sorted({*(self._view.total_labels or ()), *(label for (label,) in found)})

    def _hold(self, columns: Sequence[ViewColumn], breaches: Sequence[Breach]) -> Outcome:
        view = self._view
        consequence = "keeps its last good rows"
        if not self._old:  # It has none, but queries on it should run. Its columns are not settled yet.
            consequence = "stays empty"
            self._connection.execute("DELETE FROM built")
            self._write(columns, "FROM built")
        failures = [
            Problem(
                view.site, view.site, notices.STAGE, f"data.{view.name} {consequence}: {reason}", loss=loss
            )
            for reason, loss in breaches
        ]
        return Outcome(failures, breaches[0].reason, has_rows=not self._old)

    def _write(self, columns: Sequence[ViewColumn], typed: str) -> int:
        """Returns the number of the view's rows."""
        connection, view = self._connection, self._view
        selected = ", ".join(f"t{n} AS {quoted(column.name)}" for n, column in enumerate(columns))
        connection.execute(f"CREATE OR REPLACE TABLE {view.table} AS SELECT {selected} FROM built")
        [(count,)] = connection.fetchall()
        write_history(connection, view, columns, typed)
        return int(count)
