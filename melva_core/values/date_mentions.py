"""Notices that a text is about a date, also one that cannot be read: "12 March", "3 days ago"."""

import re
from functools import lru_cache

from melva_core.values.lexicon import any_of

_MONTH, _FILLER = any_of("date.month_names"), any_of("date.filler")
_YEAR, _DAY = r"(?:19|20|١٩|٢٠|۱۳|۱۴)\d\d", r"[0-3]?\d"
_ABSOLUTE = re.compile(
    rf"\b{_YEAR}([-/.])\d\d?\1\d\d?(?!\d)|\b{_DAY}([-/.]) ?{_DAY}\2 ?(?:{_YEAR}|\d\d)\b(?![-/.]\d)"
    rf"|\b{_DAY}(?:{_FILLER}|\.)?[ -](?:{_FILLER} )?(?!ago\b|out of){_MONTH}"
    rf"|{_MONTH}\.? (?:{_DAY}|{_YEAR})(?:{_FILLER}|\b)"
    rf"|\b{_DAY}\.? [^\W\d]{{3,12}}\.?,? {_YEAR}\b"
    rf"|\d ?{any_of('date.month_word')} ?\d\d?(?: ?{any_of('date.day_word')}|,? \S* ?{_YEAR})",
    re.I,
)
_NUMBER = rf"(?:\d+\+?|{any_of('date.one')})"
RELATIVE = re.compile(
    rf"\w ago\b|{any_of('date.ago_before')} {_NUMBER} \w+$|{_NUMBER} ?\w+ ?{any_of('date.ago_after')}$"
    rf"|^{any_of('date.today', 'date.yesterday', 'date.now')}(?:\W*(?:\w+ )?\d|$)",
    re.I,
)
_CLOCK_OR_YEAR = re.compile(rf"^\d\d?[:.h]\d\d(?: ?[ap]\.?m\.?)?$|\b{_YEAR}\b", re.I)
_TIME_OR_DAY = re.compile(r"\d[:h]\d\d|\d ?[ap]\.?m\b|^[^\W\d]{2,3}\.?$", re.I)
_CALENDAR_LEAF = re.compile(
    rf"(?:[^\W\d]{{2,10}}\.?,? )?(?:{_DAY}\.? {_MONTH}|{_MONTH}\.? {_DAY})\.?,?"
    rf"(?: {_YEAR},?(?: [^\W\d]{{2,3}}\.?)?)?",
    re.I,
)
_ANY_TIME = re.compile(r"\b(?:19|20)\d\d\b|\d:\d\d|\d[./-]\d\d?[./-]\d|\d[年月]|\bago\b")
_DAY_AND_MONTH = re.compile(
    rf"(?<![\d.,])[0-3]\d\.[01]\d\.(?!\d)|^(?:[^\W\d]{{2,3}}\W+)?{_DAY}\.1?\d\.$"
    r"|^[^\W\d]{2,3}\W+[0-3]\d[./][01]\d\b"
)
_CLOCK = re.compile(r"\D*(?:\d\d?(?:[:h]\d\d| ?[ap]\.?m)\D*){1,2}", re.I)
_DIGIT = re.compile(r"\d")
_LONGEST = 60
_MOST_LETTERS = 20  # Beside the date, as in "Posted on Wednesday".


@lru_cache(maxsize=2**12)
def is_date(text: str) -> bool:
    """Whether a text is a date, absolute or relative, with at most a time and a few words.

    >>> is_date("Posted 12 March"), is_date("vor 3 Tagen"), is_date("12 apples")
    (True, True, False)
    """
    if len(text) > _LONGEST:
        return False
    if not (found := (_DIGIT.search(text) and _ABSOLUTE.search(text)) or RELATIVE.search(text)):
        return False
    return sum(map(str.isalpha, text[: found.start()] + text[found.end() :])) <= _MOST_LETTERS


def mentions_day(text: str) -> bool:
    """Whether a text has a day of a month, among any words.

    >>> mentions_day("Sa 01.08 doors 19:00"), mentions_day("2.8."), mentions_day("August 2026")
    (True, True, False)
    """
    found = _DIGIT.search(text) and (_DAY_AND_MONTH.search(text) or _ABSOLUTE.search(text))
    return found is not None and re.search(r"(?<!\d)\d\d?(?!\d)", found[0]) is not None


def is_clock(text: str) -> bool:
    """Whether its only figures are a time of day, or two.

    >>> is_clock("Doors 7 pm"), is_clock("3 May, 19:30")
    (True, False)
    """
    return _CLOCK.fullmatch(text) is not None


def hints_at_time(text: str) -> bool:
    """A quick and generous test, for counting the texts of a page that have a year, a clock or a date.

    >>> hints_at_time("Since 1998"), hints_at_time("Since then")
    (True, False)
    """
    return _ANY_TIME.search(text) is not None


def is_part_of_date(text: str) -> bool:
    """Whether a text beside a date may be its time or the abbreviation of its weekday.

    >>> is_part_of_date("Thu"), is_part_of_date("7 pm"), is_part_of_date("Town hall")
    (True, True, False)
    """
    return _TIME_OR_DAY.search(text) is not None


def is_bare_date(text: str) -> bool:
    """Whether a text is a day and the name of its month, with at most a weekday and a year.

    >>> is_bare_date("Sat 12 Mar"), is_bare_date("12 Mar at noon")
    (True, False)
    """
    return _CALENDAR_LEAF.fullmatch(text) is not None


def lasting_text(text: str, datetime: str) -> str:
    """An element's text, or its `datetime` where the text will change.

    >>> lasting_text("3 hours ago", "2021-03-04"), lasting_text("4 March", "2021-03-04")
    ('2021-03-04', '4 March')
    """
    is_lasting = (_ABSOLUTE.search(text) or _CLOCK_OR_YEAR.search(text)) and not RELATIVE.search(text)
    return text if is_lasting or datetime.startswith("P") else datetime  # "P" opens a duration.
