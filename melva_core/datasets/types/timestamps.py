"""Recognises columns of dates with a time of day. The time stays as written, with any zone beside it."""

import re
from dataclasses import replace

from babel import Locale

from melva_core.datasets.types.dates import keep_dates, read_dates
from melva_core.datasets.types.model import ColumnType, Hints, Reading, TypeSettings
from melva_core.datasets.types.profile import Column, Shape, literal, shown

# Python matches this against shapes and DuckDB against values, so it keeps to what both engines share.
_PATTERN = (
    r"(?:T|,? (?:at |um |à |a las |às |alle |om |kl\. |- )?)(\d\d?):(\d\d)(?::(\d\d(?:\.\d{1,6})?))?"
    r" ?(?:([AaPp])\.? ?[Mm]\.?|Uhr)?"
    r" ?(Z|(?:UTC|GMT)?[-+]\d\d?(?::?\d\d)?|UTC|MES?Z|MSK|[A-Z]{1,4}T)?$"
)
_HOUR, _MINUTE, _SECOND, _HALF, _ZONE = range(1, 6)
_TIME = re.compile(_PATTERN)

Times = dict[Shape, re.Match[str]]


def read_timestamps(
    column: Column, locale: Locale | None, settings: TypeSettings, peers: Hints
) -> ColumnType | None:
    times = _times(column)
    if len(times) < len(column.shapes):
        return None
    dates = read_dates(_days(column, times), locale, settings, peers)
    if dates is None or dates.kind == "text":
        return dates
    moments, misfit = _with_times(column, dates, times)
    return ColumnType(doubt=f"{shown([misfit])} has no possible time of day") if misfit else moments


def keep_timestamps(
    column: Column, reading: Reading, locale: Locale | None, settings: TypeSettings, peers: Hints
) -> ColumnType:
    times = _times(column)
    column = column.only(times)
    dates = keep_dates(_days(column, times), reading, locale, settings, peers)
    moments, misfit = _with_times(column, dates, times)
    return replace(moments, has_misfits=dates.has_misfits or misfit is not None)


def _times(column: Column) -> Times:
    found = ((shape, _TIME.search(shape.form)) for shape in column.shapes)
    return {shape: time for shape, time in found if time and not _may_be_a_range(time)}


def _days(column: Column, times: Times) -> Column:
    """The column without the times of day."""
    forms = (shape.cut(time.start()) for shape, time in times.items())
    text = f"regexp_replace({column.text}, {literal(_PATTERN)}, '')"
    return replace(column, shapes=tuple(forms), text=text)


def _with_times(column: Column, dates: ColumnType, times: Times) -> tuple[ColumnType, str | None]:
    """The type of the whole values, and one that gives no timestamp if there is any."""

    def part(group: int) -> str:
        return f"regexp_extract({column.text}, {literal(_PATTERN)}, {group})"

    hour = f"TRY_CAST({part(_HOUR)} AS INTEGER)"
    of_day = f"""CASE WHEN {part(_HALF)} = '' THEN {hour}
        WHEN {hour} BETWEEN 1 AND 12 THEN {hour} % 12 + if(lower({part(_HALF)}) = 'p', 12, 0) END"""
    clock = f"({of_day}) || ':' || {part(_MINUTE)} || ':' || coalesce(nullif({part(_SECOND)}, ''), '00')"
    moment = f"TRY_CAST({dates.templates[0][1]} || ' ' || {clock} AS TIMESTAMP)"
    [misfit] = column.ask(f"min({column.text}) FILTER ({moment} IS NULL)")
    templates = [("", moment)]
    zones = [time[_ZONE] for time in times.values() if time[_ZONE]]
    if zones:
        templates.append(("_zone", f"nullif({part(_ZONE)}, '')"))
    if any(re.search("^Z|UTC|GMT|[-+]", zone) for zone in zones):
        templates.append(("_utc", f"{moment} - to_minutes({_offset_minutes(part(_ZONE))})"))
    return replace(dates, kind="timestamp", templates=tuple(templates)), misfit


def _may_be_a_range(time: re.Match[str]) -> bool:
    """Whether it is like 09:00-10:00, which more often ends at ten than lies ten hours behind UTC."""
    return (time[_ZONE] or "").startswith("-") and not time[_SECOND] and not time[0].startswith("T")


def _offset_minutes(zone: str) -> str:
    """NULL for an abbreviation: CST and IST each name several zones."""
    hours, minutes = (rf"regexp_extract({zone}, '[-+](\d\d??):?(\d\d)?$', {group})" for group in (1, 2))
    size = f"60 * TRY_CAST({hours} AS INTEGER) + coalesce(TRY_CAST({minutes} AS INTEGER), 0)"
    return f"if({zone} IN ('Z', 'UTC', 'GMT'), 0, if(contains({zone}, '-'), -1, 1) * ({size}))"
