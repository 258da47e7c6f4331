"""Reads what an amount is for: a month, an hour, a kilogram."""

import re

from melva_core.values.lexicon import Phrases

_PER, _MEASURE = Phrases("period.per"), Phrases("price.measure")
_ADVERBS = {
    "hour": "hourly",
    "day": "daily",
    "night": "nightly",
    "week": "weekly",
    "month": "monthly",
    "year": "yearly",
}
_PERIODS = {
    name: (Phrases(f"period.{name}"), Phrases(f"period.{adverb}")) for name, adverb in _ADVERBS.items()
}
_ANY_PERIOD = Phrases(*(f"period.{name}" for name in _ADVERBS))
_ANY_ADVERB = Phrases(*(f"period.{adverb}" for adverb in _ADVERBS.values()))


def period_of(text: str) -> str | None:
    """The period that the whole text names.

    >>> [period_of(text) for text in ("per month", "pcm", "/ Jahr", "an hour", "month", "per kg")]
    ['month', 'month', 'year', 'hour', None, None]
    """
    text = text.strip(" ().")
    if not (per := _PER.match(text)) and not _ANY_ADVERB.is_all_of(text):
        return None
    unit = text[per.end() :].lstrip(" ./") if per else ""
    named = (
        name for name, (noun, adverb) in _PERIODS.items() if noun.is_all_of(unit) or adverb.is_all_of(text)
    )
    return next(named, None)


def opens_with_rate(text: str) -> bool:
    """Whether the words after an amount make it one for a period or for a measure.

    >>> opens_with_rate("/ 100 g"), opens_with_rate("a month for 2 years"), opens_with_rate("per set")
    (True, True, False)
    """
    text = text.lstrip(" (")
    return bool(_ANY_ADVERB.match(text)) or _is_rate(text, _PER.match(text))


def mentions_rate(text: str) -> bool:
    """The same for the words before it.

    >>> mentions_rate("Price per kg"), mentions_rate("Price")
    (True, False)
    """
    return _is_rate(text, _PER.search(text))


def _is_rate(text: str, per: re.Match[str] | None) -> bool:
    return per is not None and names_measure(" ".join(text[per.end() :].split()[:2]))


def names_measure(text: str) -> bool:
    """Whether it has the name of a period or of a measure.

    >>> names_measure("500 ml"), names_measure("500 kr")
    (True, False)
    """
    return bool(_ANY_PERIOD.search(text) or _MEASURE.search(text))
