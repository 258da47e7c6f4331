"""Reads relative dates, such as "3 days ago", whose text changes though nothing has happened."""

import re
from datetime import timedelta
from functools import lru_cache
from typing import Literal, NamedTuple

from babel import Locale
from babel.dates import format_timedelta

from melva_core.extract.dates import is_date
from melva_core.extract.languages import ENGLISH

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
_NAMED_DAYS = {
    0: re.compile(
        r"\b(?:today|just now|heute|aujourd.hui|hoy|hoje|oggi|vandaag|сегодня)\b|今[日天]|오늘", re.I
    ),
    1: re.compile(r"\b(?:yesterday|gestern|hier|ayer|ontem|ieri|gisteren|вчера)\b|昨[日天]|어제", re.I),
}
_AMOUNTS = (1, 2, 3, 5, 11, 21, 100)  # These reach the plural forms of every language.
_LONGEST = 80


class Age(NamedTuple):
    """A span of time within a text."""

    least: int  # Seconds.
    limit: int  # What it is known to be below, as "2 weeks" may stand for 20 days.
    is_past: bool  # Otherwise it may be a time that is left, or a mere duration.
    rest: str  # The text without it.


@lru_cache(maxsize=65_536)
def age_in(text: str, locale: Locale | None) -> Age | None:
    """The relative date or the duration that a short text has, in its page's language or in English."""
    if len(text) > _LONGEST:
        return None
    for is_past in (True, False):
        for pattern, unit in _patterns(locale or ENGLISH, is_past):
            if found := pattern.search(text):
                count = int(digits[0]) if (digits := re.search(r"\d+", found[0])) else 1
                rest = pattern.sub("", text, count=1)
                for smaller, _ in _patterns(locale or ENGLISH, False):  # As in "2d 4h".
                    rest = smaller.sub("", rest)
                return Age(count * unit, (count + 1) * unit, is_past, rest.strip())
    for days, pattern in _NAMED_DAYS.items():
        if pattern.fullmatch(text) or (pattern.search(text) and is_date(text)):
            return Age(days * _DAY, (days + 1) * _DAY, True, pattern.sub("", text, count=1).strip())
    return None


def has_only_aged(old: str, new: str, locale: Locale | None) -> bool:
    """Whether both name one moment in the past. A date that has become younger is another one."""
    before, after = age_in(old, locale), age_in(new, locale)
    if not (before and before.is_past):
        return False
    if after is None:  # Many sites give the date itself once it is a week old.
        return is_date(new)
    return after.is_past and after.rest == before.rest and after.limit > before.least


def has_counted_down(old: str, new: str, locale: Locale | None) -> bool:
    """Whether the same words stand around a shorter time, as in "2 days left"."""
    before, after = age_in(old, locale), age_in(new, locale)
    if not (before and after) or before.is_past or after.is_past:
        return False
    return after.rest == before.rest and after.least < before.limit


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
