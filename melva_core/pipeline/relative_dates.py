"""Gives values such as "3 days ago" the date that they meant when their page was served."""

from dataclasses import replace
from datetime import datetime
from functools import cache

from melva_core.extract.records import WORKED_OUT, RecordSet, Value
from melva_core.values.ages import date_meant

_LONGEST = 48


def with_dates_meant(found: RecordSet, language: str | None, served_at: datetime) -> RecordSet:
    """The record set, with a `datetime` for each relative date that has none."""

    @cache
    def meant(text: str | None) -> str | None:
        return date_meant(text, language, served_at) if text and len(text) <= _LONGEST else None

    def dated(value: Value) -> Value:
        day = None if value.datetime else meant(value.text)
        return value._replace(datetime=WORKED_OUT + day) if day else value

    if not any(meant(value.text) for row in found.rows for value in row.values):
        return found
    return replace(
        found, rows=tuple(row._replace(values=tuple(map(dated, row.values))) for row in found.rows)
    )
