"""Recognises columns of whole dates with four-digit years."""

import re
from dataclasses import replace

from babel import Locale

from melva_core.datasets.types.model import ColumnType, Hints, Reading, TypeSettings
from melva_core.datasets.types.profile import Column, Shape, literal, near_miss, shown
from melva_core.extract import languages

_YEAR_FIRST = re.compile(r"9999([-/]|\. ?)99?\1[9]9?\.?|9999 ?[年년] ?99? ?[月월] ?99? ?[日일]")
_YEAR_LAST = re.compile(r"99?([-/]|\. ?)99?\1[9]999(?:\.| ?[гр]\.)?")
_DAY, _MONTH = "(?:dd|tt|jj|gg|дд)", "(?:mm|мм)"
_STATED_ORDERS = {
    "dmy": re.compile(rf"(?<![\w./-]){_DAY}[./-]{_MONTH}[./-]", re.I),
    "mdy": re.compile(rf"(?<![\w./-]){_MONTH}[./-]{_DAY}[./-]", re.I),
}
_ORDERS = ("dmy", "mdy")
# Years beyond these belong to another calendar, such as the Thai or the Persian, or to no date.
_YEARS = "BETWEEN 1500 AND 2399"


def stated_order(label: str) -> str | None:
    """The order that a label such as "Date (DD/MM/YYYY)" gives."""
    return next((order for order, pattern in _STATED_ORDERS.items() if pattern.search(label)), None)


def read_dates(
    column: Column, locale: Locale | None, settings: TypeSettings, peers: Hints
) -> ColumnType | None:
    year_last, numeric, named = _date_shapes(column, locale)
    if len(numeric) + len(named) < len(column.shapes):
        return near_miss(column, lambda shape: shape in numeric or shape in named, "dates")

    stated = settings.date_order if settings.date_order in _ORDERS else None
    orders = [stated] if stated else list(_ORDERS if year_last else _ORDERS[:1])
    sql = {order: _date_sql(column.text, order, dict(named.values()), bool(numeric)) for order in orders}
    misfits = {order: _first_misfit(column, sql[order]) for order in orders}
    typed = {order: ColumnType("date", (("", sql[order]),)) for order in orders if misfits[order] is None}
    if not typed:
        examples = shown(list(dict.fromkeys(filter(None, misfits.values()))))
        rule = f'date_order = "{stated}"' if stated and year_last else "one reading of the dates"
        return ColumnType(doubt=f"{rule} does not fit every value: see {examples}")
    if len(typed) == 1:
        [(order, only)] = typed.items()
        proven = replace(only, proves=Hints(date_orders=frozenset(typed)), convention=order)
        return proven if year_last else only
    [example] = column.ask(f"min({column.text}) FILTER ({sql['dmy']} <> {sql['mdy']})")
    if example is None:
        return typed["dmy"]
    customary = languages.date_order(locale)
    if customary == "mdy" and "." in example:  # Full stops are not American, whatever the page declares.
        customary = None
    suggested = peers.date_orders or {customary}
    for order in _ORDERS:
        if suggested == {order}:
            return replace(typed[order], ambiguous=True, convention=order)
    doubt = f'{shown([example])} may begin with the day or the month: set date_order to "dmy" or "mdy"'
    return ColumnType(doubt=doubt, ambiguous=True)


def keep_dates(
    column: Column, reading: Reading, locale: Locale | None, settings: TypeSettings, peers: Hints
) -> ColumnType:
    """Reads the values that are dates in the column's order. No value changes that order."""
    year_last, numeric, named = _date_shapes(column, locale)
    order = settings.date_order if settings.date_order in _ORDERS else reading.convention
    is_ambiguous, doubt = False, None
    if order is None and year_last:
        chosen = read_dates(column.only(year_last), locale, settings, peers) or ColumnType()
        order, is_ambiguous, doubt = chosen.convention, chosen.ambiguous, chosen.doubt
        if chosen.kind == "text":
            numeric = numeric.difference(year_last)
    column = column.only(shape for shape in column.shapes if shape in numeric or shape in named)
    sql = _date_sql(column.text, order or "dmy", dict(named.values()), bool(numeric) or not named)
    has_impossible = _first_misfit(column, sql) is not None
    return ColumnType(
        "date",
        (("", f"CASE WHEN year({sql}) {_YEARS} THEN {sql} END" if has_impossible else sql),),
        doubt=doubt,
        proves=Hints(date_orders=frozenset([order] if order and not is_ambiguous else [])),
        ambiguous=is_ambiguous,
        convention=order if year_last else reading.convention,
        has_misfits=column.is_partial or has_impossible,
    )


def _date_shapes(
    column: Column, locale: Locale | None
) -> tuple[list[Shape], set[Shape], dict[Shape, tuple[str, int]]]:
    """Those that end with the year; all that are in digits; and those that name their month, with it."""
    forms = {shape: shape.form.replace("0", "9") for shape in column.shapes}
    year_last = [shape for shape, form in forms.items() if _YEAR_LAST.fullmatch(form)]
    numeric = {*year_last, *(shape for shape, form in forms.items() if _YEAR_FIRST.fullmatch(form))}
    named = {shape: month for shape, form in forms.items() if (month := _month_in(form, locale))}
    return year_last, numeric, named


def _month_in(form: str, locale: Locale | None) -> tuple[str, int] | None:
    """Returns the month as written and its number, if the rest is a day, a year and filler words."""
    if sorted(re.findall("9+", form)) not in (["9", "9999"], ["99", "9999"]):
        return None
    months, fillers = languages.month_numbers(locale), languages.date_fillers(locale)
    match [word for word in languages.words(form) if word.lower() in months or word.lower() not in fillers]:
        case [word] if word.lower() in months:
            return word, months[word.lower()]
    return None


def _first_misfit(column: Column, date_sql: str) -> str | None:
    misfit = f"(year({date_sql}) {_YEARS}) IS NOT TRUE"
    example: str | None = column.ask(f"min({column.text}) FILTER ({misfit})")[0]
    return example


def _date_sql(text: str, order: str, months: dict[str, int], numeric: bool) -> str:
    parsers = []
    if months:
        parsers.append(_named_sql(text, months))
    if numeric:
        year_last = r"\3-\2-\1" if order == "dmy" else r"\3-\1-\2"
        dashed = rf"regexp_replace({text}, '^(\d+)\D+(\d+)\D+(\d+)\D*$', '\1-\2-\3')"
        iso = rf"regexp_replace({dashed}, '^(\d\d?)-(\d+)-(\d+)$', '{year_last}')"
        parsers.append(rf"regexp_extract({iso}, '^\d{{4}}-\d+-\d+$')")
    return f"TRY_CAST(coalesce({', '.join(parsers)}) AS DATE)"


def _named_sql(text: str, months: dict[str, int]) -> str:
    names = "|".join(re.escape(name) for name in sorted(months))
    word = f"regexp_extract({text}, {literal(f'(?:^|[0-9 .,/-])({names})(?:$|[0-9 .,/-])')}, 1)"
    cases = " ".join(f"WHEN {literal(name)} THEN '-{number}-'" for name, number in sorted(months.items()))
    year = rf"regexp_extract({text}, '\d{{4}}')"
    day = rf"regexp_extract({text}, '(?:^|\D)(\d\d?)(?:$|\D)', 1)"
    return f"{year} || CASE {word} {cases} END || {day}"
