"""What a page's language says about numbers and dates, from Unicode's CLDR through Babel."""

import re
from collections import defaultdict
from functools import lru_cache

from babel import Locale, localedata
from babel.core import get_global
from babel.numbers import get_decimal_symbol, get_group_symbol

ENGLISH = Locale("en")
_TAG = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|[0-9]{3}))?(?:-.*)?")
_WORD = re.compile(r"[^\d .,/()（）、،|·–-]+")
# Tried where a page declares no language, or the English that its template came with.
_COMMON_LANGUAGES = ("de", "fr", "es", "pt", "it", "nl", "sv", "da", "pl", "cs", "tr", "id", "ru", "uk", "ar")


@lru_cache(maxsize=256)
def find_locale(tag: str | None) -> Locale | None:
    """The closest known locale. A region is never guessed.

    >>> str(find_locale("de-ch")), str(find_locale("en")), find_locale("x-klingon")
    ('de_CH', 'en', None)
    """
    match = _TAG.fullmatch((tag or "").strip().lower().replace("_", "-"))
    if not match:
        return None
    language, script, region = match[1], (match[2] or "").title(), (match[3] or "").upper()
    for parts in ((script, region), ("", region), (script, ""), ("", "")):
        if localedata.exists("_".join(filter(None, (language, *parts)))):
            return Locale(language, script=parts[0] or None, territory=parts[1] or None)
    return None


def decimal_mark(locale: Locale | None, separators: set[str]) -> str | None:
    """The locale's decimal mark, if it writes numbers with these separators at all.

    >>> decimal_mark(Locale("de"), {"."}), decimal_mark(Locale("fr"), {"."})
    (',', None)
    """
    if locale is None or str(locale) == "es":  # Spain and Mexico disagree.
        return None
    mark = get_decimal_symbol(locale)
    return mark if separators <= {mark, get_group_symbol(locale)} else None


@lru_cache(maxsize=256)
def decimal_symbol(language: str | None) -> str | None:
    """The decimal mark of a language, or of a country's main one.

    >>> decimal_symbol("pt-BR"), decimal_symbol("und-DE"), decimal_symbol(None)
    (',', ',', None)
    """
    if language and language.startswith("und-"):
        language = get_global("likely_subtags").get(language.replace("-", "_"))
    locale = find_locale(language)
    return get_decimal_symbol(locale) if locale else None


def date_order(locale: Locale | None) -> str | None:
    """
    >>> date_order(Locale("en", "US")), date_order(Locale("ja")), date_order(Locale("en"))
    ('mdy', 'ymd', None)
    """
    if locale is None or (locale.language == "en" and not locale.territory):
        return None
    return "".join(dict.fromkeys(re.findall("[dmy]", locale.date_formats["short"].pattern.lower())))


def date_words(text: str) -> list[str]:
    """
    >>> date_words("Thu, 4-Mar. (月)")
    ['Thu', 'Mar', '月']
    """
    return _WORD.findall(text)


def month_named(name: str, language: str | None) -> int:
    """The number of a month, or 0 for a word that is none.

    >>> said = ("Sept.", "en"), ("marzo", "es"), ("März", None), ("Main", "en")
    >>> tuple(month_named(*each) for each in said)
    (9, 3, 3, 0)
    """
    if not (held := date_words(name.replace("İ", "i").lower())):
        return 0
    locale = find_locale(language)
    if locale and len(held) > 1:  # Thai abbreviates with several full stops.
        short: dict[int, str] = locale.months["format"]["abbreviated"]
        return next((number for number, each in short.items() if each == name), 0)
    months = _month_numbers(locale)
    if held[-1] in months or len(held[-1]) < 3:
        return months.get(held[-1], 0)
    if locale is None or locale.language == "en":
        others = (_month_numbers(find_locale(each)) for each in _COMMON_LANGUAGES)
        meanings = {each[held[-1]] for each in others if held[-1] in each}
    else:  # Sites abbreviate as they like.
        meanings = {number for each, number in months.items() if each.startswith(held[-1])}
    return meanings.pop() if len(meanings) == 1 else 0


@lru_cache(maxsize=256)
def _month_numbers(locale: Locale | None) -> dict[str, int]:
    """Maps each lower-case name or abbreviation that means only one month, in English too, to its number."""
    meanings = defaultdict(set, sept={9})
    for source in (ENGLISH, locale or ENGLISH):
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for number, name in source.months[context][width].items():
                    if not re.search(r"\d", name):
                        meanings[date_words(name.lower())[-1]].add(number)
    return {name: min(numbers) for name, numbers in meanings.items() if len(numbers) == 1}


@lru_cache(maxsize=256)
def date_fillers(locale: Locale | None) -> frozenset[str]:
    """The weekdays, and the words that the locale's dates are written with.

    >>> {"thu", "jueves", "de"} <= date_fillers(Locale("es"))
    True
    """
    texts: list[str] = []
    for source in (ENGLISH, locale or ENGLISH):
        for width in ("wide", "abbreviated", "short"):
            texts += source.days["format"][width].values()
        for length in ("full", "long", "medium"):
            texts += re.findall("'([^']+)'", source.date_formats[length].pattern)
    return frozenset(date_words(" ".join(texts).lower()))


def weekday_in(text: str, language: str | None) -> int | None:
    """The day of the week that a text names, from 1 for Monday, in its page's language or in English.

    >>> weekday_in("Thu,", None), weekday_in("Mo.", "de"), weekday_in("at", "en")
    (4, 1, None)
    """
    said = date_words(text.lower())
    for locale in filter(None, (find_locale(language), ENGLISH)) if said else ():
        for width in ("wide", "abbreviated", "short"):
            for number, name in locale.days["format"][width].items():
                if date_words(name.lower()) == said:
                    return int(number) + 1
    return None
