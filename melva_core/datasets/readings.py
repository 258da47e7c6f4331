"""Notices when a site begins to write numbers or dates another way, and keeps the old way for its past."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import PublishedView, ViewColumn
from melva_core.datasets.fields import Field
from melva_core.datasets.names import quoted
from melva_core.datasets.types.model import ColumnType, Reading
from melva_core.datasets.versions import shown_rows

Readings = Mapping[int, Reading]  # By field.

_OTHER = {".": ",", ",": ".", "dmy": "mdy", "mdy": "dmy"}
_ALIKE = ({"integer", "decimal", "money", "quantity"}, {"date", "timestamp"})


def switched_readings(
    connection: DuckDBPyConnection,
    view: PublishedView,
    fields: Sequence[Field],
    texts: Sequence[str],
    old: Sequence[ViewColumn],
    readings: Readings,
    decide: Callable[[Readings], Sequence[ColumnType]],
    *,
    has_new_language: bool,
) -> dict[int, Reading]:
    """New readings for the fields of `staged` whose site has taken the other decimal mark or order of dates.

    Most of their texts must be new. Then it is shown by values that fit no other way, by values that go on
    only when read so, or by the pages' new language.
    """
    others = {
        n: reading._replace(convention=_OTHER[reading.convention])
        for n, reading in readings.items()
        if reading.convention in _OTHER and is_rewritten(connection, view, fields[n], texts[n])
    }
    if not others:
        return {}
    kept, switched = decide(readings), decide({**readings, **others})
    fresh = decide({**readings, **{n: each._replace(convention=None) for n, each in others.items()}})
    published = {column.field: column for column in old if column.is_main}
    found = {}
    for n, other in others.items():
        column = published[fields[n].key]
        values = f"unnest({quoted(column.name)})" if column.type.endswith("[]") else quoted(column.name)
        shown = f"SELECT {values} FROM {view.table}"
        old_way, new_way = (kind[n].columns("written")[0][1] for kind in (kept, switched))
        [(unfit, same_old_way, same_new_way, count)] = connection.execute(
            f"""SELECT count(*) FILTER (old_way IS NULL AND new_way IS NOT NULL),
                       count(*) FILTER (old_way IN ({shown})),
                       count(*) FILTER (new_way IN ({shown})), count(*)
                FROM (SELECT {old_way} AS old_way, {new_way} AS new_way
                      FROM (SELECT DISTINCT written FROM (SELECT {texts[n]} AS written FROM staged)))
                WHERE old_way IS DISTINCT FROM new_way"""
        ).fetchall()
        is_proven = unfit > 1 and not fresh[n].ambiguous
        is_suggested = fresh[n].convention == other.convention and (is_proven or has_new_language)
        goes_on = same_new_way > max(same_old_way, 1, count / 2)
        # A setting, or a label that states the order, overrules any reading.
        if switched[n].convention == other.convention and (is_suggested or goes_on):
            found[n] = other
    return found


def is_rewritten(connection: DuckDBPyConnection, view: PublishedView, field: Field, text: str) -> bool:
    """Whether the view shows less than half of the field's texts in `staged` that have a separator."""
    separated = (
        rf"FROM (SELECT row_id, {text} AS written FROM staged) WHERE regexp_matches(written, '\pN\PN\pN')"
    )
    kept = f"SELECT 2 * count(*) FILTER (row_id IN ({shown_rows(view)})) >= count(*) {separated}"
    if connection.execute(kept).fetchall()[0][0]:  # As on most days, which spares reading all the rows.
        return False
    [(is_new,)] = connection.execute(
        f"""WITH shown AS (
                 SELECT unnest([[f.text, f.datetime] FOR f IN fields IF f.name IN $labels]) AS texts
                 FROM _melva.view_rows WHERE view_id = {view.view_id} AND row_id IN ({shown_rows(view)})
                 UNION ALL SELECT [label] FROM _melva.view_rows  -- Of a matrix's row.
                 WHERE row_id IN ({shown_rows(view)}) AND '' IN $labels)
             SELECT 2 * count(*) FILTER (written IN (SELECT unnest(texts) FROM shown)) < count(*)
             {separated}""",
        {"labels": list(field.labels)},
    ).fetchall()
    return bool(is_new)


def note_past_readings(
    connection: DuckDBPyConnection,
    view: PublishedView,
    fields: Sequence[Field],
    texts: Sequence[str],
    old: Sequence[ViewColumn],
    new: Sequence[ViewColumn],
) -> Iterator[ViewColumn]:
    """Keeps the reading of each column that is now read otherwise, for the rows that have ended.

    Yields the columns whose convention the site has changed. Where the texts have stayed, the new
    convention is a correction, which holds for the past too.
    """
    before = {column.field: column.reading for column in old if column.is_main and column.kind != "text"}
    after = {column.field: column for column in new if column.is_main}
    for field, text in zip(fields, texts, strict=True):
        was, column = before.get(field.key), after[field.key]
        if was is None or (was.kind == column.kind and was.convention in (None, column.convention)):
            continue
        is_other = None not in (was.convention, column.convention) and was.convention != column.convention
        if is_other and not is_rewritten(connection, view, field, text):
            continue
        connection.execute(
            f"""INSERT INTO _melva.past_readings SELECT ?, {view.view_id}, ?, ?, ?, ?, max(valid_to)
                FROM _melva.view_rows WHERE view_id = {view.view_id} HAVING count(valid_to) > 0""",
            [view.site, field.key, *was],
        )
        if is_other:
            yield column


def past_readings(
    connection: DuckDBPyConnection, view: PublishedView
) -> dict[str, list[tuple[Reading, datetime]]]:
    """By field, the readings that it has had, newest first, each with the end of its last row."""
    rows = connection.execute(
        f"""SELECT field, kind, type, convention, until FROM _melva.past_readings
            WHERE view_id = {view.view_id} ORDER BY until DESC, rowid DESC"""
    ).fetchall()
    found = defaultdict(list)
    for field, kind, sql_type, convention, until in rows:
        found[field].append((Reading(kind, sql_type, convention), until))
    return found


def by_day(
    present: ColumnType,
    reading: Reading,
    earlier: Iterable[tuple[Reading, datetime]],
    decide: Callable[[Reading], ColumnType],
) -> ColumnType:
    """A type that reads each ended row as in its day, into the SQL type of today's `reading`."""
    templates = dict(present.templates)
    for then, until in earlier:
        if then.kind != reading.kind and not any({then.kind, reading.kind} <= alike for alike in _ALIKE):
            continue
        for suffix, sql in decide(then).templates:
            if not suffix:  # Nothing is rounded.
                cast = f"TRY_CAST({sql} AS {reading.sql_type})"
                sql = f"if({cast} = {sql}, {cast}, NULL)"
            templates[suffix] = f"if(valid_to <= TIMESTAMP '{until}', {sql}, {templates.get(suffix, 'NULL')})"
    return replace(present, templates=tuple(templates.items()))
