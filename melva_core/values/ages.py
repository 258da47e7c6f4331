"""Reads relative dates, such as "3 days ago", whose text changes though nothing has happened."""

import re
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple

from babel import Locale
from babel.dates import format_timedelta
from dateutil.relativedelta import relativedelta

from melva_core.values.date_mentions import is_date
from melva_core.values.lexicon import Phrases, listed
from melva_core.values.locales import ENGLISH, find_locale
from melva_core.values.moments import find_clock, is_afternoon, says_nothing_more

_DAY = 86_400
_UNITS: dict[Literal["year", "month", "week", "day", "hour", "minute", "second"], int] = {
    "year": 365 * _DAY,
    "month": 30 * _DAY,
    "week": 7 * _DAY,
    "day": _DAY,
    "hour": 3600,
    "minute": 60,
    "second": 1,
}
_NAMED_DAYS = {0: Phrases("date.today", "date.now"), 1: Phrases("date.yesterday")}
_TOMORROW, _POSTED = Phrases("date.tomorrow"), Phrases("byline.published")
_ONE, _MORNING = Phrases("date.one"), Phrases("date.morning")
_AMOUNTS = (1, 2, 3, 5, 11, 21, 100)  # These reach the plural forms of every language.
_LONGEST = 80
_OLDEST = 100 * _UNITS["year"]


class Age(NamedTuple):
    """A span of time within a text."""

    least: int  # Seconds.
    limit: int  # What it is known to be below, as "2 weeks" may stand for 20 days.
    is_past: bool  # Otherwise it may be a time that is left, or a mere duration.
    rest: str  # The text without it.
    is_exact: bool = True  # Unlike "several days", "30+ days" and the last part of "1 year, 2 months".


@lru_cache(maxsize=65_536)
def age_in(text: str, locale: Locale | None) -> Age | None:
    """The relative date or the duration that a short text has, in its page's language or in English.

    >>> age_in("Listed 2 days ago", None)
    Age(least=172800, limit=259200, is_past=True, rest='Listed', is_exact=True)
    """
    if len(text) > _LONGEST:
        return None
    for is_past in (True, False):
        for pattern, unit in _patterns(locale or ENGLISH, is_past):
            if found := pattern.search(text):
                count = int(digits[0]) if (digits := re.search(r"\d+", found[0])) else 1
                rest = whole = pattern.sub("", text, count=1)
                for smaller, _ in _patterns(locale or ENGLISH, False):  # As in "2d 4h".
                    rest = smaller.sub("", rest)
                is_exact = rest == whole and "+" not in found[0] and bool(digits or _ONE.search(found[0]))
                return Age(count * unit, (count + 1) * unit, is_past, rest.strip(), is_exact)
    for days, named in _NAMED_DAYS.items():
        if (found := named.search(text)) and is_date(text[found.start() :]):
            return Age(
                days * _DAY, (days + 1) * _DAY, True, (text[: found.start()] + text[found.end() :]).strip()
            )
    return None


def date_meant(text: str, language: str | None, now: datetime) -> str | None:
    """The day, or the day and time, that a text which is a relative date meant at some moment.

    >>> now = datetime(2021, 3, 4, 12)
    >>> [date_meant(text, "de", now) for text in ("vor 2 Monaten", "Gestern, 18:30", "3 Tage")]
    ['2021-01-04', '2021-03-03 18:30', None]
    """
    if not _marks(locale := find_locale(language) or ENGLISH).search(text) or _MORNING.is_all_of(text):
        return None
    if (ahead := _TOMORROW.match(text)) is not None:
        then, rest = now + timedelta(days=1), text[ahead.end() :]
    elif (age := age_in(text, locale)) and age.is_past and age.is_exact:
        unit = age.limit - age.least
        months = {_UNITS["month"]: 1, _UNITS["year"]: 12}.get(unit, 0) * (age.least // unit)
        if age.least > _OLDEST:
            return None
        then, rest = (
            now - (relativedelta(months=months) if months else timedelta(seconds=age.least)),
            age.rest,
        )
    else:
        return None
    time = ""
    if clock := find_clock(rest):
        half, hour = is_afternoon(clock), int(clock["hour"])
        hour = hour if half is None else hour % 12 + 12 * half
        time = f" {hour:02}:{clock['minute']} {clock['zone'] or ''}".rstrip()
        rest = rest[: clock.start()] + rest[clock.end() :]
    if said := _POSTED.match(rest):
        rest = rest[said.end() :].lstrip(":")
    return f"{then:%Y-%m-%d}{time}" if says_nothing_more(rest, language) else None


def has_only_aged(old: str, new: str, locale: Locale | None) -> bool:
    """Whether both name one moment in the past. A date that has become younger is another one.

    >>> has_only_aged("yesterday", "2 days ago", None), has_only_aged("2 days ago", "today", None)
    (True, False)
    """
    before, after = age_in(old, locale), age_in(new, locale)
    if not (before and before.is_past):
        return False
    if after is None:  # Many sites give the date itself once it is a week old.
        return is_date(new)
    return after.is_past and after.rest == before.rest and after.limit > before.least


def has_counted_down(old: str, new: str, locale: Locale | None) -> bool:
    """Whether the same words stand around a shorter time.

    >>> has_counted_down("3 days left", "2 days left", None)
    True
    """
    before, after = age_in(old, locale), age_in(new, locale)
    if not (before and after) or before.is_past or after.is_past:
        return False
    return after.rest == before.rest and after.least < before.limit


@lru_cache(maxsize=64)
def _marks(locale: Locale) -> re.Pattern[str]:
    """A quick first test: the names of days, and the words that only a time in the past has."""

    def words(*, is_past: bool) -> set[str]:
        texts = (
            format_timedelta(timedelta(seconds=-3 * seconds), unit, 1000, is_past, "long", source)
            for unit, seconds in _UNITS.items()
            for source in (locale, ENGLISH)
        )
        return set(re.findall(r"[^\s\d]+", " ".join(texts)))

    keys = ("date.today", "date.now", "date.yesterday", "date.tomorrow")
    marks = {each for key in keys for language in (locale.language, "en") for each in listed(key, language)}
    return re.compile("|".join(map(re.escape, marks | (words(is_past=True) - words(is_past=False)))), re.I)


@lru_cache(maxsize=64)
def _patterns(locale: Locale, is_past: bool) -> list[tuple[re.Pattern[str], int]]:
    """For each unit of time, with its seconds, the ways in which CLDR writes so many of it."""
    patterns = []
    for unit, seconds in _UNITS.items():
        written = {
            format_timedelta(timedelta(seconds=-count * seconds), unit, 1000, is_past, width, source)
            for count in _AMOUNTS
            for width in ("long", "short", "narrow")
            for source in (locale, ENGLISH)
        }
        # A word may stand for the number of a past one, as in "an hour ago".
        number = r"(?:\\d+\\+?\\s*|\\w+ )" if is_past else r"\\d+\\s*"
        forms = {re.sub(r"\d+(?:\\\s)?", number, re.escape(text)) for text in written}
        either = "|".join(sorted(forms, key=len, reverse=True))
        patterns.append((re.compile(rf"(?<![a-z\d])(?:{either})(?![a-z])", re.I), seconds))
    return patterns
