"""Recognises dates as pages write them. Typed views parse them."""

import re

_MONTH = (
    r"(?:jan(?:uary?|vier|v|uari|eiro)?|feb(?:ruary?|rero|braio|ruari)?|f[ée]v(?:rier|r|ereiro)?"
    r"|m[aä]r(?:ch|z|s|zo|ço|ts)?|maart|a[pbv]r(?:ile?)?|ma[yij]o?|maggio|mei|ju[nl](?:[eyi]|[ih]o)?|juin"
    r"|juil(?:let)?|giugno|luglio|aug(?:ust(?:i|us)?)?|ago(?:sto)?|août|se[pt]t?(?:i?emb(?:er|re|ro))?"
    r"|o[cktu]t(?:ober|[ou]bre|ubro)?|nov(?:i?emb(?:er|re|ro))?|d[eéi][cz](?:i?emb(?:er|re|ro))?|ene(?:ro)?"
    r"|gennaio|(?:янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек)\w{0,5})"
)
_YEAR = r"(?:19|20|١٩|٢٠|۱۳|۱۴)\d\d"
_ABSOLUTE = re.compile(
    rf"\b{_YEAR}([-/.])\d\d?\1\d\d?(?!\d)|\b[0-3]?\d([-/.]) ?[0-3]?\d\2 ?(?:{_YEAR}|\d\d)\b(?![-/.]\d)"
    rf"|\b[0-3]?\d(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?(?!ago\b){_MONTH}\b"
    rf"|\b{_MONTH}\.? (?:[0-3]?\d|{_YEAR})(?:st|nd|rd|th)?\b"
    rf"|\b[0-3]?\d\.? [^\W\d]{{3,12}}\.?,? {_YEAR}\b|\d ?[月월] ?\d\d? ?[日일]",
    re.I,
)
_RELATIVE = re.compile(
    r"\w ago\b|^(?:vor|il y a|hace|há) (?:\d+|[eu]\w+) \w+$|\w (?:fa|geleden|sedan|siden|temu|назад|önce)$"
    r"|\d ?\w{1,3}[前전]$"
    r"|^(?:today|yesterday|just now|heute|gestern|aujourd.hui|hier|hoy|ayer)(?:\W+(?:\w+ )?\d|$)",
    re.I,
)
_CLOCK_OR_YEAR = re.compile(rf"^\d\d?[:.h]\d\d(?: ?[ap]\.?m\.?)?$|\b{_YEAR}\b", re.I)
_TIME_OR_DAY = re.compile(r"\d[:h]\d\d|\d ?[ap]\.?m\b|^[^\W\d]{2,3}\.?$", re.I)
_CALENDAR_LEAF = re.compile(
    rf"(?:[^\W\d]{{2,9}}\.?,? )?(?:[0-3]?\d\.? {_MONTH}|{_MONTH}\.? [0-3]?\d)\.?,?(?: {_YEAR})?", re.I
)
_DIGIT = re.compile(r"\d")
_LONGEST = 60
_MOST_LETTERS = 20  # Beside the date, as in "Posted on Wednesday".


def is_date(text: str) -> bool:
    """Whether a text is a date, absolute or relative, with at most a time and a few words."""
    if len(text) > _LONGEST:
        return False
    if not (found := (_DIGIT.search(text) and _ABSOLUTE.search(text)) or _RELATIVE.search(text)):
        return False
    return sum(map(str.isalpha, text[: found.start()] + text[found.end() :])) <= _MOST_LETTERS


def is_part_of_date(text: str) -> bool:
    """Whether a text beside a date may be its time or the abbreviation of its weekday."""
    return _TIME_OR_DAY.search(text) is not None


def is_bare_date(text: str) -> bool:
    """Whether a text is a day and the name of its month, with at most a weekday and a year."""
    return _CALENDAR_LEAF.fullmatch(text) is not None


def lasting_text(text: str, datetime: str) -> str:
    """A `time` element's text, or its `datetime` where the text will change, as "3 hours ago" does."""
    is_lasting = (_ABSOLUTE.search(text) or _CLOCK_OR_YEAR.search(text)) and not _RELATIVE.search(text)
    return text if is_lasting or datetime.startswith("P") else datetime  # "P" opens a duration.
