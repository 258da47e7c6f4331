"""Reads dates, as metadata states them and as pages show them, into ISO 8601."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

from melva_core.extract import languages

_ISO = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)[T ] ?((?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?)(?:[.,]\d+)?"
    r" ?(?:(Z|UTC|GMT)|([-+][01]\d)(?::?([0-5]\d))?)?",
    re.ASCII,
)
_PACKED = re.compile(r"([12]\d{3})(\d\d)(\d\d)(?:T.*)?", re.ASCII)
_PARTIAL = re.compile(r"[12]\d{3}(?:-(?:0[1-9]|1[0-2]))?", re.ASCII)
_PLACEHOLDERS = ("1970-01-01", "1969-12-31", "1900-01-01")  # What programs print for no date.
_YEAR = re.compile(r"\d{4}|\d[./]\d\d[./]\d")
_MONTH = r"(?P<name>[^\s\d,/|:()-]{2,15})"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º|°|\.)?"
_FORMS = (
    r"(?P<year>\d{4})(?P<mark>[-/]|\. ?)(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    r"(?P<year>\d{4}) ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?)(?= ?[日일])",
    r"(?P<day>\d\d?) tháng (?P<month>\d\d?),? (?:năm )?(?P<year>\d{4})",
    r"(?P<day>\d\d?)(?P<either>[-/]|\. ?)(?P<month>\d\d?)(?P=either)(?P<year>\d{4})",
    r"(?P<day>\d\d)(?P<short>[./])(?P<month>\d\d)(?P=short)(?P<year>\d\d)(?![./]\d)",
    rf"{_DAY}[ /-]?(?:de |of |d'|ב(?=\w))?{_MONTH},?[ /-](?:del? |พ\.ศ\. )?(?P<year>\d{{4}})",
    rf"(?<!\w){_MONTH} {_DAY},? (?:\d\d:\d\d:\d\d \w+ )?(?P<year>\d{{4}})",
    rf"(?P<year>\d{{4}})(?:\.| m\.|\. gada)? {_MONTH} {_DAY}",
    rf"(?P<year>\d{{4}})\. gada {_DAY} {_MONTH}",
)
# Tried where a page declares no language, or the English that its template came with.
_COMMON_LANGUAGES = ("de", "fr", "es", "pt", "it", "nl", "sv", "da", "pl", "cs", "tr", "id", "ru", "uk", "ar")
_BUDDHIST_ERA = 543
_LAST_SHORT_YEAR = 49  # A later one may be of either century.


class Day(NamedTuple):
    """A date within a text."""

    readings: tuple[str, ...]  # Two where nothing says whether the day or the month comes first.
    start: int
    end: int


def stated_date(text: str, language: str | None) -> str | None:
    """The date that a property states, with its time if that is in ISO's form. None if it is in doubt."""
    if found := _ISO.fullmatch(text):
        year, month, day, time, utc, hours, minutes = found.groups()
        zone = "Z" if utc else f"{hours}:{minutes or '00'}" if hours else ""
        return (iso := _iso(int(year), int(month), int(day))) and f"{iso}T{time}{zone}"
    if found := _PACKED.fullmatch(text):
        return _iso(*map(int, found.groups()))
    if _PARTIAL.fullmatch(text):
        return str(text)
    readings = [reading for day in find_days(text[:100], language) for reading in day.readings]
    return readings[0] if len(readings) == 1 else None


def find_days(text: str, language: str | None) -> list[Day]:
    """The dates in a text that have a day, a month and a year, in order."""
    days: list[Day] = []
    for form in _forms() if _YEAR.search(text) else ():
        for found in form.finditer(text):
            is_free = all(found.end() <= day.start or day.end <= found.start() for day in days)
            if is_free and (readings := tuple(dict.fromkeys(filter(None, _readings(found, language))))):
                days.append(Day(readings, *found.span()))
    return sorted(days, key=lambda day: day.start)


@cache
def _forms() -> list[re.Pattern[str]]:
    """None matches within a number, or at the end of a range such as "9-10 May"."""
    return [re.compile(rf"(?<!\d)(?<!\d[.:/])(?<!\d[-–])(?<!\d\.[-–]){form}(?!\d)", re.I) for form in _FORMS]


def _readings(found: re.Match[str], language: str | None) -> Iterator[str | None]:
    parts = found.groupdict()
    year, day = int(parts["year"]), int(parts["day"])
    if (language or "").lower().startswith("th") and year > 2400:
        year -= _BUDDHIST_ERA
    if "short" in parts:
        if year > _LAST_SHORT_YEAR or not _puts_day_first(language):
            return
        year += 2000
    month = _month(parts["name"], language) if "name" in parts else int(parts["month"])
    yield (day_first := _iso(year, month, day))
    # Full stops are not American. And "en-US" proves nothing, as templates declare it all over the world.
    if parts.get("either") in ("-", "/") and not (day_first and _puts_day_first(language)):
        yield _iso(year, day, month)


def _puts_day_first(language: str | None) -> bool:
    return languages.date_order(languages.find_locale(language)) == "dmy"


def _month(name: str, language: str | None) -> int:
    """0 for a word that is no month."""
    if not (held := languages.words(name.replace("İ", "i").lower())):
        return 0
    locale = languages.find_locale(language)
    if locale and len(held) > 1:  # Thai abbreviates with several full stops.
        short: dict[int, str] = locale.months["format"]["abbreviated"]
        return next((number for number, each in short.items() if each == name), 0)
    months = languages.month_numbers(locale)
    if held[-1] in months or len(held[-1]) < 3:
        return months.get(held[-1], 0)
    if locale is None or locale.language == "en":
        others = (languages.month_numbers(languages.find_locale(each)) for each in _COMMON_LANGUAGES)
        meanings = {each[held[-1]] for each in others if held[-1] in each}
    else:  # Sites abbreviate as they like.
        meanings = {number for each, number in months.items() if each.startswith(held[-1])}
    return meanings.pop() if len(meanings) == 1 else 0


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        iso = date(year, month, day).isoformat()
    except ValueError:
        return None
    return iso if 1500 <= year < 2400 and iso not in _PLACEHOLDERS else None
