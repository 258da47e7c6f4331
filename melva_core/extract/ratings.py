"""Reads a rating from a text, or from the label, class or width of a row of stars."""

import re
from collections.abc import Mapping
from functools import lru_cache

from melva_core.document.text import collapse, words

_SCORE = r"\d\d?(?:[.,]\d\d?)?"
_STARS = r"(?:stars?|sterne?n?|étoiles?|estrell?as?|stell[ae]|sterren|звезд\w*|星)"
_OUT_OF = rf"{_SCORE} ?(?:out of|von|sur|de|su|van|av|z|из|/) ?(?:5|10)(?:[.,]0)?(?![\d/])"
_STATED = re.compile(
    rf"(?:rated|rating:?) {_SCORE}\b.*|{_SCORE} out of 5\b.*|(?:\w+:? )?(?:{_OUT_OF}|{_SCORE}) ?{_STARS}"
    r"|[0-5][.,]\d ?/ ?5",
    re.I,
)
_GLYPHS = re.compile(r"[★⭐][★☆⭐½ ]{2,9}")
_SCORED = re.compile(
    rf"\D{{0,30}}(?:{_OUT_OF}.{{0,30}}|\d{{1,3}}%|(?:10|\d)(?:[.,]\d\d?)?(?: ?{_STARS})?)", re.I
)
_OF_FIVE = re.compile(
    rf"rat(?:ed|ing):? [0-5](?:[.,]\d\d?)? out of 5\b.*|[0-5] out of 5|[0-5][.,]\d\d? ?(?:out of|\w+|/) ?5"
    rf"|(?:[^\W\d]+:? ){{0,4}}[0-5](?:[.,]\d\d?)? (?:(?:out of|\w+) 5 )?{_STARS}(?!\w).*",
    re.I,
)
_IN_CLASS = re.compile(r"(?:stars?|rating|rated)[-_]{0,2}(?:[a-z]+-)?([0-5])(?:[-_.]?([05]))?(?![\w-])", re.I)
_DIGIT = re.compile(r"\d")
_WIDTH = re.compile(r"(?<![\w-])width: ?(\d{1,3}(?:\.\d+)?)%")
_NUMBERS = {word: str(n) for n, word in enumerate(("zero", "one", "two", "three", "four", "five"))}
_NAMES = frozenset({"rating", "ratings", "stars", "star", "rated"})
_COUNTS = frozenset({"count", "total", "number", "num", "votes", "amount", "best", "worst"})
_LONGEST = 80


@lru_cache(maxsize=2**12)
def names_rating(name: str) -> bool:
    """Whether a class or a property is that of a rating, and not of the number of ratings."""
    return not _NAMES.isdisjoint(words(name)) and _COUNTS.isdisjoint(words(name))


def is_rating(text: str, name: str = "") -> bool:
    """Whether a text says that it is a rating, or is a score under a name that says so."""
    if len(text) > _LONGEST:
        return False
    if _GLYPHS.fullmatch(text) or (_STATED.fullmatch(text) and not re.match(r"\d\d|[6-9]", text)):
        return True
    return "rating" in words(name) and names_rating(name) and _SCORED.fullmatch(text) is not None


def drawn_rating(attributes: Mapping[str, str], outer_class: str = "") -> str | None:
    """The rating that an element draws. A width counts only within an element that is named for stars."""
    classes = attributes.get("class", "")
    is_named = names_rating(classes)
    for key in ("aria-label", "title", "alt"):
        label = collapse(attributes[key]) if _DIGIT.search(attributes.get(key, "")) else ""
        if 0 < len(label) <= _LONGEST and (
            _OF_FIVE.fullmatch(label) or (is_named and _SCORED.fullmatch(label))
        ):
            return label
    if attributes.get("itemprop") == "ratingValue" and _SCORED.fullmatch(attributes.get("content", "")):
        return attributes["content"]
    for key in ("data-rating", "data-score") if is_named else ("data-rating",):
        if key in attributes and re.fullmatch(_SCORE, attributes[key]):
            return attributes[key]
    if is_named:
        if found := _IN_CLASS.search(classes):
            return found[1] + (".5" if found[2] == "5" else "")
        if number := next((_NUMBERS[word] for word in words(classes) if word in _NUMBERS), None):
            return number
    width = _WIDTH.search(attributes.get("style", ""))
    if (
        width
        and float(width[1]) <= 100
        and "star" in (classes + outer_class).lower()
        and names_rating(f"{classes} {outer_class}")
    ):
        return f"{float(width[1]) / 20:.3g}"
    return None
