"""Finds listed phrases in a text, in any script.

Phrases are set apart by commas. Each matches whole words in any case, and a final `*` stands for any ending.
"""

import re

_UNSPACED = "\u0e00"  # From Thai on, scripts do not set words apart, or join particles to them.


def _any_of(phrases: str) -> str:
    def pattern(phrase: str) -> str:
        body = re.escape(phrase.rstrip("*")).replace(r"\ ", r"[ .-]{0,2}")
        if phrase.endswith("*"):
            return rf"{body}[^\W\d]*"
        return rf"{body}(?![^\W\d])" if phrase[-1].isalpha() and phrase[-1] < _UNSPACED else body

    listed = sorted((" ".join(each.split()) for each in phrases.split(",")), key=len, reverse=True)
    spaced = "|".join(pattern(each) for each in listed if each[0] < _UNSPACED)
    return "|".join(
        [rf"(?<![^\W\d])(?:{spaced})", *(pattern(each) for each in listed if each[0] >= _UNSPACED)]
    )


class Phrases:
    """Finds the longest of some phrases. Its pattern is compiled on first use, as most pages need few."""

    def __init__(self, phrases: str) -> None:
        self._phrases = phrases
        self._pattern: re.Pattern[str] | None = None

    def search(self, text: str) -> re.Match[str] | None:
        if self._pattern is None:
            self._pattern = re.compile(_any_of(self._phrases))
        return self._pattern.search(text.replace("İ", "i").replace("’", "'").lower())
