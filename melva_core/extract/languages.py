"""What a page's language says about numbers and dates, from Unicode's CLDR through Babel."""

import re
from collections import defaultdict
from functools import lru_cache

from babel import Locale, localedata
from babel.numbers import get_decimal_symbol, get_group_symbol

ENGLISH = Locale("en")
_TAG = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|[0-9]{3}))?(?:-.*)?")
_WORD = re.compile(r"[^0-9 .,/-]+")


@lru_cache(maxsize=256)
def find_locale(tag: str | None) -> Locale | None:
    """Returns the closest known locale. A region is never guessed: `en` is not `en-US`."""
    match = _TAG.fullmatch((tag or "").strip().lower().replace("_", "-"))
    if not match:
        return None
    language, script, region = match[1], (match[2] or "").title(), (match[3] or "").upper()
    for parts in ((script, region), ("", region), (script, ""), ("", "")):
        if localedata.exists("_".join(filter(None, (language, *parts)))):
            return Locale(language, script=parts[0] or None, territory=parts[1] or None)
    return None


def decimal_mark(locale: Locale | None, separators: set[str]) -> str | None:
    """Returns the locale's decimal mark, if it writes numbers with these separators at all."""
    if locale is None or str(locale) == "es":  # Spain and Mexico disagree.
        return None
    mark = get_decimal_symbol(locale)
    return mark if separators <= {mark, get_group_symbol(locale)} else None


def date_order(locale: Locale | None) -> str | None:
    if locale is None or (locale.language == "en" and not locale.territory):
        return None
    return "".join(dict.fromkeys(re.findall("[dmy]", locale.date_formats["short"].pattern.lower())))


def words(text: str) -> list[str]:
    return _WORD.findall(text)


@lru_cache(maxsize=256)
def month_numbers(locale: Locale | None) -> dict[str, int]:
    """Maps each lower-case name or abbreviation that means only one month, in English too, to its number."""
    meanings = defaultdict(set, sept={9})
    for source in (ENGLISH, locale or ENGLISH):
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for number, name in source.months[context][width].items():
                    if not re.search(r"\d", name):
                        meanings[words(name.lower())[-1]].add(number)
    return {name: min(numbers) for name, numbers in meanings.items() if len(numbers) == 1}


@lru_cache(maxsize=256)
def date_fillers(locale: Locale | None) -> frozenset[str]:
    """Returns the words that add nothing to a date: weekdays, ordinal endings, the `de` of Spanish."""
    texts = ["st nd rd th of er º °"]
    for source in (ENGLISH, locale or ENGLISH):
        for width in ("wide", "abbreviated"):
            texts += source.days["format"][width].values()
        for length in ("full", "long", "medium"):
            texts += re.findall("'([^']+)'", source.date_formats[length].pattern)
    return frozenset(words(" ".join(texts).lower()))
