"""Decides whether a column is of dates or timestamps, and in which order. `values/moments.py` reads each.

A time stays as written, with any zone beside it.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from babel import Locale

from melva_core.datasets.types.model import ColumnType, Hints, Reading, TypeSettings
from melva_core.datasets.types.profile import TextColumn, TextShape, near_miss, shown
from melva_core.values.dates import YEARS, customary_order, era_of
from melva_core.values.lexicon import any_of
from melva_core.values.moments import Moment, is_afternoon, read_moment

_DAY, _MONTH = any_of("date.day_letters"), any_of("date.month_letters")
_STATED_ORDERS = {
    "dmy": re.compile(rf"(?<![\w./-]){_DAY}[./-]{_MONTH}[./-]", re.I),
    "mdy": re.compile(rf"(?<![\w./-]){_MONTH}[./-]{_DAY}[./-]", re.I),
}
_ORDERS = ("dmy", "mdy")
_NUMBER = re.compile(r"\d+")

Moments = dict[TextShape, Moment]
DateKind = Literal["date", "timestamp"]


def stated_order(label: str) -> str | None:
    """The order that a label such as "Date (DD/MM/YYYY)" gives."""
    return next((order for order, pattern in _STATED_ORDERS.items() if pattern.search(label)), None)


def read_dates(
    column: TextColumn, locale: Locale | None, settings: TypeSettings, peers: Hints
) -> ColumnType | None:
    language = str(locale) if locale else None
    kind: DateKind = "timestamp" if ":" in column.shapes[0].form else "date"
    moments = _moments(column, language, kind)
    if len(moments) < len(column.shapes):
        return near_miss(column, moments.get, f"{kind}s")
    marks = {moment.date.marks for moment in moments.values()} - {None}
    stated = settings.date_order if settings.date_order in _ORDERS else None
    orders = [stated] if stated else list(_ORDERS if marks else _ORDERS[:1])
    types = {order: _typed(column, moments, kind, order, language) for order in orders}
    misfits = {order: _first_misfit(column, own) for order, own in types.items()}
    typed = {order: types[order] for order in orders if misfits[order] is None}
    if not typed:
        examples = shown(list(dict.fromkeys(filter(None, misfits.values()))))
        rule = f'date_order = "{stated}"' if stated and marks else f"one reading of the {kind}s"
        return ColumnType(doubt=f"{rule} does not fit every value: see {examples}")
    if len(typed) == 1:
        [(order, only)] = typed.items()
        return replace(only, proves=Hints(date_orders=frozenset(typed)), convention=order) if marks else only
    [example] = column.ask(f"min({column.text}) FILTER ({typed['dmy'].main} <> {typed['mdy'].main})")
    if example is None:
        return typed["dmy"]
    suggested = peers.date_orders or {customary_order(str(each), language) for each in marks}
    for order in _ORDERS:
        if suggested == {order}:
            return replace(typed[order], ambiguous=True, convention=order)
    doubt = f'{shown([example])} may begin with the day or the month: set date_order to "dmy" or "mdy"'
    return ColumnType(doubt=doubt, ambiguous=True)


def keep_dates(
    column: TextColumn, reading: Reading, locale: Locale | None, settings: TypeSettings, peers: Hints
) -> ColumnType:
    """Reads the values that are dates in the column's order. No value changes that order."""
    language = str(locale) if locale else None
    kind: DateKind = "timestamp" if reading.kind == "timestamp" else "date"
    moments = _moments(column, language, kind)
    open_order = [shape for shape, moment in moments.items() if moment.date.marks]
    order = settings.date_order if settings.date_order in _ORDERS else reading.convention
    is_ambiguous, doubt = False, None
    if order is None and open_order:
        chosen = read_dates(column.only(open_order), locale, settings, peers) or ColumnType()
        order, is_ambiguous, doubt = chosen.convention, chosen.ambiguous, chosen.doubt
        if chosen.kind == "text":
            moments = {shape: moment for shape, moment in moments.items() if not moment.date.marks}
    column = column.only(moments)
    typed = _typed(column, moments, kind, order or "dmy", language)
    return replace(
        typed,
        doubt=doubt,
        proves=Hints(date_orders=frozenset([order] if order and not is_ambiguous else [])),
        ambiguous=is_ambiguous,
        convention=order if open_order else reading.convention,
        has_misfits=column.is_partial or _first_misfit(column, typed) is not None,
    )


def _moments(column: TextColumn, language: str | None, kind: DateKind) -> Moments:
    read = ((shape, read_moment(shape.form, language)) for shape in column.shapes)
    return {shape: each for shape, each in read if each and (each.clock is None) == (kind == "date")}


def _first_misfit(column: TextColumn, typed: ColumnType) -> str | None:
    example: str | None = column.ask(f"min({column.text}) FILTER ({typed.main} IS NULL)")[0]
    return example


def _typed(
    column: TextColumn, moments: Moments, kind: DateKind, order: str, language: str | None
) -> ColumnType:
    """SQL that takes from each value the numbers that the reader has found in its shape."""

    def iso(shape: TextShape, moment: Moment) -> str:
        places = {number.start(): n for n, number in enumerate(_NUMBER.finditer(shape.form), 1)}
        return _iso(
            moment, lambda found, group: f"numbers[{places[found.start(group)]}]", order, era_of(language)
        )

    numbers = f"regexp_extract_all({column.text}, '[0-9]+')"
    written = column.by_shape({shape: iso(shape, moment) for shape, moment in moments.items()})
    cast = f"list_transform([{numbers}], lambda numbers: TRY_CAST({written} AS {kind.upper()}))"
    known = f"year(moment) BETWEEN {YEARS.start} AND {YEARS.stop - 1}"
    if weekdays := {shape: str(each.weekday) for shape, each in moments.items() if each.weekday}:
        known += f" AND coalesce(isodow(moment) = ({column.by_shape(weekdays)})::INTEGER, true)"
    templates = {"": f"list_filter({cast}, lambda moment: {known})[1]"}
    zones = {
        shape: each.clock["zone"] for shape, each in moments.items() if each.clock and each.clock["zone"]
    }
    if zones:
        zone = column.by_shape({shape: f"right({column.text}, {len(text)})" for shape, text in zones.items()})
        templates["_zone"] = zone
        if any(re.search("^Z|UTC|GMT|[-+]", text) for text in zones.values()):
            offset = f"list_transform([{zone}], lambda stated: {_offset_minutes('stated')})[1]"
            templates["_utc"] = f"{templates['']} - to_minutes({offset})"
    return ColumnType(kind, tuple(templates.items()))


def _iso(moment: Moment, number: Callable[[re.Match[str], str], str], order: str, era: int) -> str:
    """SQL for the moment in ISO's form, given SQL for each of the numbers that the reader has matched."""
    date, clock, _ = moment
    year, day = number(date.match, "year"), number(date.match, "day")
    month = str(date.month) if date.month else number(date.match, "month")
    if date.marks and order == "mdy":
        day, month = month, day
    if era:
        year = f"({year}::INTEGER - if({year}::INTEGER >= {YEARS.stop}, {era}, 0))"
    parts = [year, "'-'", month, "'-'", day]
    if clock:
        hour, half = number(clock, "hour"), is_afternoon(clock)
        if half is not None:  # Japanese counts the hours of each half from 0.
            least = 0 if clock["half_before"] else 1
            hour = f"if({hour}::INTEGER BETWEEN {least} AND 12, {hour}::INTEGER % 12 + {12 * half}, 99)"
        second = number(clock, "second") if clock["second"] else "'00'"
        parts += ["' '", hour, "':'", number(clock, "minute"), "':'", second]
        parts += ["'.'", number(clock, "fraction")] if clock["fraction"] else []
    return f"concat({', '.join(parts)})"


def _offset_minutes(zone: str) -> str:
    """NULL for an abbreviation: CST and IST each name several zones."""
    hours, minutes = (rf"regexp_extract({zone}, '[-+](\d\d??):?(\d\d)?$', {group})" for group in (1, 2))
    size = f"60 * TRY_CAST({hours} AS INTEGER) + coalesce(TRY_CAST({minutes} AS INTEGER), 0)"
    return f"if({zone} IN ('Z', 'UTC', 'GMT'), 0, if(contains({zone}, '-'), -1, 1) * ({size}))"
