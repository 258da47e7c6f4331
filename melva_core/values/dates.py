"""Finds the dates in a text, and reads them into ISO 8601."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from functools import cache
from typing import NamedTuple

from melva_core.values import locales
from melva_core.values.lexicon import any_of, listed

_ISO = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)[T ] ?((?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?)(?:[.,]\d+)?"
    r" ?(?:(Z|UTC|GMT)|([-+][01]\d)(?::?([0-5]\d))?)?",
    re.ASCII,
)
_PACKED = re.compile(r"([12]\d{3})(\d\d)(\d\d)(?:T.*)?", re.ASCII)
_PARTIAL = re.compile(r"[12]\d{3}(?:-(?:0[1-9]|1[0-2]))?", re.ASCII)
_UNIX_TIME = re.compile(r"([1-3]\d{9})(?:\d{3}|\.\d+)?", re.ASCII)  # From 2001 to 2096, or in milliseconds.
_PLACEHOLDERS = ("1970-01-01", "1969-12-31", "1900-01-01")  # What programs print for no date.
_YEAR = re.compile(r"\d{4}|\d[./]\d\d[./]\d")
_BUDDHIST_ERA = 543
_LAST_SHORT_YEAR = 49  # A later one may be of either century.
YEARS = range(1500, 2400)  # Any other belongs to another calendar, such as the Persian, or to no date.


class WrittenDate(NamedTuple):
    """How a text writes a date. Whether there is such a day is left open."""

    match: re.Match[str]  # With the groups `year` and `day`, and `month` if that is a number.
    month: int | None  # The number of one that is named.

    @property
    def marks(self) -> str | None:
        """What stands between its numbers, if either of the first two could be the day."""
        return self.match.groupdict().get("either")

    @property
    def has_short_year(self) -> bool:
        return len(self.match["year"]) == 2


class Day(NamedTuple):
    """A date within a text."""

    readings: tuple[str, ...]  # Two where nothing says whether the day or the month comes first.
    start: int
    end: int


@cache
def _forms() -> list[re.Pattern[str]]:
    """None matches within a number, or at the end of a range such as "9-10 May"."""
    year, month, day = r"(?P<year>\d{4})", r"(?P<month>\d\d?)", r"(?P<day>\d\d?)"
    name, filler = r"(?P<name>[^\s\d,/|:()（）-]{2,15})", rf"(?:{any_of('date.filler')}\.? ?)"
    of_year, of_month, of_day = (any_of(f"date.{part}_word") for part in ("year", "month", "day"))
    forms = (
        rf"{year}(?P<mark>[-/]|\. ?){month}(?P=mark){day}",
        rf"{year} ?{of_year} ?{month} ?{of_month} ?{day} ?{of_day}",
        rf"{day} {of_month} {month},? {filler}?{year}",
        rf"{day}(?P<either>[-/]|\. ?){month}(?P=either){year}",
        r"(?P<day>\d\d)(?P<either>[./])(?P<month>\d\d)(?P=either)(?P<year>\d\d)(?![./]\d)",
        rf"{day}\.?[ /-]?{filler}{{0,2}}(?:{'|'.join(listed('date.month_prefix'))})?"
        rf"{name},?[ /-]{filler}?{year}",
        rf"(?<!\w){name}[ /-]{filler}?{day}(?:{filler}|\.)?[,/-]? ?(?:\d\d:\d\d:\d\d \w+ )?(?<!\d){year}",
        rf"{year}\.?[ /-]{filler}?{name}[ /-]{day}",
        rf"{year}\.? {filler}?{day}\.? {name}",
    )
    return [
        re.compile(rf"(?<!\d)(?<!\d[.:/])(?<!\d[-–])(?<!\d\.[-–]){form}(?:(?<!\d)|(?!\d))", re.I)
        for form in forms
    ]


def written_dates(text: str, language: str | None) -> Iterator[WrittenDate]:
    """What has the form of a date with a day, a month and a year. The likeliest forms come first.

    >>> [(each.match[0], each.month) for each in written_dates("am 4. März 2021", "de")]
    [('4. März 2021', 3)]
    """
    for form in _forms() if _YEAR.search(text) else ():
        for found in form.finditer(text):
            name = found.groupdict().get("name")
            if name is None or (month := locales.month_named(name, language)):
                yield WrittenDate(found, month if name else None)


def find_days(text: str, language: str | None) -> list[Day]:
    """The dates in a text that have a day, a month and a year, in order.

    >>> [day.readings for day in find_days("3 May 2021, or 03/04/2021", "en")]
    [('2021-05-03',), ('2021-04-03', '2021-03-04')]
    """
    days: list[Day] = []
    for written in written_dates(text, language):
        start, end = written.match.span()
        is_free = all(end <= day.start or day.end <= start for day in days)
        if is_free and (readings := tuple(dict.fromkeys(filter(None, _readings(written, language))))):
            days.append(Day(readings, start, end))
    return sorted(days, key=lambda day: day.start)


def customary_order(marks: str, language: str | None) -> str | None:
    """Whether a page in this language means the day first, "dmy", or the month, "mdy".

    >>> [customary_order("/", tag) for tag in ("en-GB", "en-US", "en")], customary_order(".", "en-US")
    (['dmy', 'mdy', None], 'dmy')
    """
    if marks.startswith("."):  # Full stops are not American, whatever the page declares.
        return "dmy"
    order = locales.date_order(locales.find_locale(language))
    return order if order in ("dmy", "mdy") else None


def era_of(language: str | None) -> int:
    """What to take from a year beyond `YEARS`.

    >>> era_of("th-TH"), era_of("en")
    (543, 0)
    """
    return _BUDDHIST_ERA if (language or "").lower().startswith("th") else 0


def _readings(written: WrittenDate, language: str | None) -> list[str | None]:
    year, day = int(written.match["year"]), int(written.match["day"])
    month = written.month or int(written.match["month"])
    if written.has_short_year:
        is_plain = year <= _LAST_SHORT_YEAR and customary_order("/", language) == "dmy"
        return [_iso(year + 2000, month, day)] if is_plain else []
    year -= era_of(language) * (year >= YEARS.stop)
    if written.marks is None:
        return [_iso(year, month, day)]
    both = {"dmy": _iso(year, month, day), "mdy": _iso(year, day, month)}
    usual = both.get(customary_order(written.marks, language) or "")
    return [usual] if usual else list(both.values())


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        iso = date(year, month, day).isoformat()
    except ValueError:
        return None
    return iso if year in YEARS and iso not in _PLACEHOLDERS else None


def stated_date(text: str, language: str | None) -> str | None:
    """The date that metadata or an attribute states, with its time if that is in a machine's form.

    >>> texts = "2021-03-04 14:05:00+0100", "20210304", "1614866700", "3/4/2021"
    >>> [stated_date(text, None) for text in texts]
    ['2021-03-04T14:05:00+01:00', '2021-03-04', '2021-03-04T14:05:00Z', None]
    """
    if found := _ISO.fullmatch(text):
        year, month, day, time, utc, hours, minutes = found.groups()
        zone = "Z" if utc else f"{hours}:{minutes or '00'}" if hours else ""
        return (iso := _iso(int(year), int(month), int(day))) and f"{iso}T{time}{zone}"
    if found := _PACKED.fullmatch(text):
        return _iso(*map(int, found.groups()))
    if _PARTIAL.fullmatch(text):
        return str(text)
    if moment := unix_time(text):
        return moment
    readings = [reading for day in find_days(text[:100], language) for reading in day.readings]
    return readings[0] if len(readings) == 1 else None


def unix_time(text: str) -> str | None:
    """
    >>> unix_time("1614866700000"), unix_time("1614")
    ('2021-03-04T14:05:00Z', None)
    """
    found = _UNIX_TIME.fullmatch(text)
    return found and f"{datetime.fromtimestamp(int(found[1]), UTC):%Y-%m-%dT%H:%M:%SZ}"
