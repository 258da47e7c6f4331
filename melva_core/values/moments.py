"""Reads a text that is one date, with or without its weekday and its time of day."""

import re
from functools import cache
from typing import NamedTuple

from melva_core.values import locales
from melva_core.values.dates import WrittenDate, written_dates
from melva_core.values.lexicon import Phrases, any_of

_PM = Phrases("date.pm")


class Moment(NamedTuple):
    date: WrittenDate
    clock: re.Match[str] | None  # With the groups `hour`, `minute`, `second`, `fraction` and `zone`.
    weekday: int | None = None  # Where the order of day and month is open, and one is named. Monday is 1.


@cache
def _clock() -> re.Pattern[str]:
    half = f"(?i:{any_of('date.am', 'date.pm')})"
    return re.compile(
        rf"(?:(?P<half_before>{half}) ?)?(?<![\d:+])(?P<hour>\d\d?):(?P<minute>\d\d)"
        rf"(?::(?P<second>\d\d)(?:\.(?P<fraction>\d{{1,6}}))?)?(?: ?(?P<half>{half})\.?)?"
        r"(?: ?(?P<zone>Z|(?:UTC|GMT)?[-+]\d\d?(?::?\d\d)?|UTC|MES?Z|MSK|[A-Z]{1,4}T)$)?"
    )


@cache
def _fillers() -> re.Pattern[str]:
    return re.compile(any_of("date.filler", "date.at"), re.I)


def find_clock(text: str, start: int = 0) -> re.Match[str] | None:
    """The first time of day. "09:00-10:00" is none: it more often ends at ten than lies ten hours behind UTC.

    >>> find_clock("at 2:05 PM CET").group("hour", "half", "zone"), find_clock("09:00-10:00")
    (('2', 'PM', 'CET'), None)
    """
    found = _clock().search(text, start)
    is_range = found and (found["zone"] or "").startswith("-") and not found["second"]
    return None if found and is_range and text[found.start() - 1 : found.start()] != "T" else found


def is_afternoon(clock: re.Match[str]) -> bool | None:
    """None on a clock of 24 hours.

    >>> [is_afternoon(find_clock(text)) for text in ("午後3:00", "3:00 a.m.", "15:00")]
    [True, False, None]
    """
    half = clock["half"] or clock["half_before"]
    return _PM.is_all_of(half) if half else None


def says_nothing_more(text: str, language: str | None) -> bool:
    """Whether what is left beside a date is only its weekday, marks and words such as "at".

    >>> said = ("Tue, at", "en"), ("（月）", "ja"), ("Closes", "en")
    >>> tuple(says_nothing_more(*each) for each in said)
    (True, True, False)
    """
    known = locales.date_fillers(locales.find_locale(language))
    left = (word for word in locales.date_words(text.lower()) if word not in known)
    return not re.search(r"\d", text) and not locales.date_words(_fillers().sub("", " ".join(left)))


def read_moment(text: str, language: str | None) -> Moment | None:
    """The date that the whole text is. Its numbers are left as written, as a column may know their order.

    >>> moment = read_moment("Thursday, March 4th, 2021 at 2:05 PM", "en")
    >>> moment.date.match["day"], moment.date.month, moment.clock["hour"]
    ('4', 3, '2')
    >>> read_moment("Closes 4 March 2021", "en")
    """
    for written in written_dates(text, language):
        start, end = written.match.span()
        clock = find_clock(text, end) or find_clock(text[:start])
        spans = sorted([(start, end), *([clock.span()] if clock else [])])
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        rest = [text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)]
        is_plain = all(each == "T" or says_nothing_more(each, language) for each in rest)
        if is_plain and not written.has_short_year and ":" not in written.match[0]:
            weekday = locales.weekday_in(rest[0], language) or locales.weekday_in(
                " ".join(rest[1:]), language
            )
            return Moment(written, clock, weekday if written.marks else None)
    return None
