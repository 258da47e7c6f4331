"""The words that Melva knows, with a file for each language. `en.toml` has every key, and says what it means.

Pages often declare the wrong language, so most words count on any page.
"""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import groupby
from operator import itemgetter
from pathlib import Path

_UNSPACED = "\u0e00"  # From Thai on, scripts do not set words apart, or join particles to them.
_LETTER = r"[^\W\d]"


@cache
def _languages() -> dict[str, dict[str, dict[str, str]]]:
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}


@cache
def listed(key: str, language: str | None = None) -> tuple[str, ...]:
    """The phrases under a key: in all languages, or in one and those that count in any.

    >>> listed("boolean.yes", "nl")
    ('yes', 'y', 'true', '✓', '✔', '☑', '✅', 'ja')
    """
    section, name = key.split(".")
    languages = _languages()
    if name not in languages["en"][section]:
        raise KeyError(key)
    chosen = languages if language is None else ("any", {"no": "nb", "nn": "nb"}.get(language, language))
    texts = (languages.get(each, {}).get(section, {}).get(name, "") for each in chosen)
    return tuple(dict.fromkeys(" ".join(each.split()) for text in texts if text for each in text.split(",")))


def any_of(*keys: str) -> str:
    """A regular expression, with no group, for the longest of the phrases under these keys.

    >>> re.search(any_of("stock.out_of_stock"), "Sorry: sold-out", re.I)[0]
    'sold-out'
    """
    phrases = sorted({each for key in keys for each in listed(key)}, key=lambda each: (-len(each), each))
    spaced = _either(each for each in phrases if each[0].isalpha() and each[0] < _UNSPACED)
    others = _either(each for each in phrases if not each[0].isalpha() or each[0] >= _UNSPACED)
    return f"(?:{'|'.join(filter(None, (spaced and f'(?<!{_LETTER})(?:{spaced})', others)))})"


def _either(phrases: Iterable[str]) -> str:
    """They are grouped by their first letter, as `re` tries every alternative at every place."""

    def rest(phrase: str) -> str:
        body = re.escape(phrase[1:].rstrip("*")).replace(r"\ ", r"[ .-]{0,2}")
        if phrase.endswith("*"):
            return f"{body}{_LETTER}*"
        return f"{body}(?!{_LETTER})" if phrase[-1].isalpha() and phrase[-1] < _UNSPACED else body

    groups = groupby(sorted(phrases, key=itemgetter(0)), itemgetter(0))
    return "|".join(f"{re.escape(first)}(?:{'|'.join(map(rest, own))})" for first, own in groups)


def folded(text: str) -> str:
    """In lower case and of the same length, so that a match's place holds for the text itself.

    >>> folded("İndirim l’été")
    "indirim l'été"
    """
    return text.replace("İ", "i").replace("’", "'").lower()


class Phrases:
    """Finds the phrases under some keys in a text.

    >>> Phrases("price.old").search("UVP 12 €")[0]
    'uvp'
    """

    def __init__(self, *keys: str) -> None:
        self._keys = keys

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Compiled on first use, as most pages need few."""
        return re.compile(any_of(*self._keys))

    def search(self, text: str) -> re.Match[str] | None:
        return self._pattern.search(folded(text))

    def match(self, text: str, start: int = 0) -> re.Match[str] | None:
        return self._pattern.match(folded(text), start)

    def is_all_of(self, text: str) -> bool:
        return self._pattern.fullmatch(folded(text)) is not None
