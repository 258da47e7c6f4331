"""Recognises columns of dates with a time of day. The time stays as written, with any zone beside it."""

import re
from dataclasses import replace

from babel import Locale

from melva_core.datasets.types.dates import read_dates
from melva_core.datasets.types.model import ColumnType, Hints, TypeSettings
from melva_core.datasets.types.profile import Column, literal, shown

# Python matches this against shapes and DuckDB against values, so it keeps to what both engines share.
_PATTERN = (
    r"(?:T|,? (?:at |um |à |a las |às |alle |om |kl\. |- )?)(\d\d?):(\d\d)(?::(\d\d(?:\.\d{1,6})?))?"
    r" ?(?:([AaPp])\.? ?[Mm]\.?|Uhr)?"
    r" ?(Z|(?:UTC|GMT)?[-+]\d\d?(?::?\d\d)?|UTC|MES?Z|MSK|[A-Z]{1,4}T)?$"
)
_HOUR, _MINUTE, _SECOND, _HALF, _ZONE = range(1, 6)
_TIME = re.compile(_PATTERN)


def read_timestamps(
    column: Column, locale: Locale | None, settings: TypeSettings, peers: Hints
) -> ColumnType | None:
    times = {shape: time for shape in column.shapes if (time := _TIME.search(shape.form))}
    if len(times) < len(column.shapes) or any(map(_may_be_a_range, times.values())):
        return None
    days = replace(
        column,
        shapes=tuple(replace(shape, form=shape.form[: time.start()]) for shape, time in times.items()),
        text=f"regexp_replace({column.text}, {literal(_PATTERN)}, '')",
    )
    dates = read_dates(days, locale, settings, peers)
    if dates is None or dates.kind == "text":
        return dates

    def part(group: int) -> str:
        return f"regexp_extract({column.text}, {literal(_PATTERN)}, {group})"

    hour = f"TRY_CAST({part(_HOUR)} AS INTEGER)"
    of_day = f"""CASE WHEN {part(_HALF)} = '' THEN {hour}
        WHEN {hour} BETWEEN 1 AND 12 THEN {hour} % 12 + if(lower({part(_HALF)}) = 'p', 12, 0) END"""
    clock = f"({of_day}) || ':' || {part(_MINUTE)} || ':' || coalesce(nullif({part(_SECOND)}, ''), '00')"
    moment = f"TRY_CAST({dates.templates[0][1]} || ' ' || {clock} AS TIMESTAMP)"
    [misfit] = column.ask(f"min({column.text}) FILTER ({moment} IS NULL)")
    if misfit is not None:
        return ColumnType(doubt=f"{shown([misfit])} has no possible time of day")
    templates = [("", moment)]
    zones = [time[_ZONE] for time in times.values() if time[_ZONE]]
    if zones:
        templates.append(("_zone", f"nullif({part(_ZONE)}, '')"))
    if any(re.search("^Z|UTC|GMT|[-+]", zone) for zone in zones):
        templates.append(("_utc", f"{moment} - to_minutes({_offset_minutes(part(_ZONE))})"))
    return replace(dates, kind="timestamp", templates=tuple(templates))


def _may_be_a_range(time: re.Match[str]) -> bool:
    """Whether it is like 09:00-10:00, which more often ends at ten than lies ten hours behind UTC."""
    return (time[_ZONE] or "").startswith("-") and not time[_SECOND] and not time[0].startswith("T")


def _offset_minutes(zone: str) -> str:
    """NULL for an abbreviation: CST and IST each name several zones."""
    hours, minutes = (rf"regexp_extract({zone}, '[-+](\d\d??):?(\d\d)?$', {group})" for group in (1, 2))
    size = f"60 * TRY_CAST({hours} AS INTEGER) + coalesce(TRY_CAST({minutes} AS INTEGER), 0)"
    return f"if({zone} IN ('Z', 'UTC', 'GMT'), 0, if(contains({zone}, '-'), -1, 1) * ({size}))"
