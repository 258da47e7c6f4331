"""Reads a rating from a text, or from the label, class or width of a row of stars."""

import re
from collections.abc import Mapping
from functools import lru_cache

from melva_core.values.lexicon import any_of
from melva_core.values.words import collapse, words

Stretch = tuple[int, int]

_DECIMALS = r"[.,]\d\d?"
_SCORE = rf"(?:10|\d)(?:\.\d{{3,}}(?= ?/)|{_DECIMALS})?"  # Some shops print a mean with all its digits.
_MEAN = re.compile(rf"\D*\d{_DECIMALS}\b(?! [kKM]\b)")
_STARS, _RATED = any_of("rating.star"), any_of("rating.rated")
_RATING = re.compile(
    rf"(?P<lead>(?:[^\W\d]+:? ){{0,4}})(?P<score>{_SCORE})"
    rf"(?: ?(?:{_STARS} )?(?P<of>{any_of('number.of')}) ?(?P<best>5|10)(?:[.,]0)?(?![\d/]))?"
    rf"(?: ?(?P<stars>{_STARS}))?",
    re.I,
)
_VOTES = re.compile(rf"\((?!10\))\d{{2,}}\)|\(?\d+(?:[ .,]\d{{3}})* {any_of('field.review_count')}\)?", re.I)
_IS_RATED = re.compile(_RATED, re.I)
_GLYPHS = re.compile(r"[★⭐][★☆⭐½ ]{2,9}")
_SHARE = re.compile(r"\D{0,30}\d{1,3}%")
_IN_CLASS = re.compile(
    r"(?:stars?|rating|rated)[-_]{0,2}(?:[a-z]+-)?([0-5])(?:([-_.]?)([05]))?(?![\w-])", re.I
)
_DIGIT = re.compile(r"\d")
_WIDTH = re.compile(r"(?<![\w-])width: ?(\d{1,3}(?:\.\d+)?)%")
_NUMBERS = {word: str(n) for n, word in enumerate(("zero", "one", "two", "three", "four", "five"))}
_NAMES = frozenset({"rating", "ratings", "stars", "star", "rated"})
_COUNTS = frozenset({"count", "total", "number", "num", "votes", "amount", "best", "worst"})
_LONGEST = 80


def rating_in(text: str) -> tuple[Stretch, Stretch | None] | None:
    """The places of the score and of the best one, if the text, or its first clause, is a rating.

    >>> rating_in("Rated 4.5 out of 5"), rating_in("4 étoiles"), rating_in("4/5")
    (((6, 9), (17, 18)), ((0, 1), None), None)
    """
    found = _RATING.match(text)
    if not (found and _says_so(found)):
        return None
    if found.end() < len(text) and not (found["best"] and found["stars"] and text[found.end()] in ".,"):
        return None
    return found.span("score"), found.span("best") if found["best"] else None


def opens_with_mean(text: str) -> bool:
    """Whether its first number has the form of a mean score, and so counts nothing.

    >>> [opens_with_mean(text) for text in ("4.5", "Note 4,25 (12)", "(1,204)", "2.7 K", "4")]
    [True, True, False, False, False]
    """
    return _MEAN.match(text) is not None


def counts_votes(text: str) -> bool:
    """Whether it is the number of ratings, and cannot be a score.

    >>> [counts_votes(text) for text in ("(45)", "1,204 ratings", "(4)", "87")]
    [True, True, False, False]
    """
    return _VOTES.fullmatch(text) is not None


def _says_so(found: re.Match[str]) -> bool:
    """A bare "4/5" may be a date, and "3 of 10" a count."""
    score, best, lead = found["score"], found["best"], found["lead"]
    if _IS_RATED.search(lead) or (found["stars"] and (best or score < "6")):
        return True
    return bool(best) and not lead and (not score.isdecimal() or found["of"].lower() == "out of")


def _is_score(text: str) -> bool:
    """Whether a text that is known to be about a rating has one."""
    found = _RATING.search(text)
    is_first = found is not None and not _DIGIT.search(text[: found.start()]) and found.start() <= 30
    return (found is not None and is_first and bool(found["best"] or found.end() == len(text))) or bool(
        _SHARE.fullmatch(text)
    )


def _opens_with_rating(text: str) -> bool:
    """As does "4.5 out of 5 stars, 120 reviews"."""
    found = _RATING.match(text)
    return found is not None and _says_so(found) and not text[found.end() :][:1].isalnum()


@lru_cache(maxsize=2**12)
def names_rating(name: str) -> bool:
    """Whether a class or a property is that of a rating, and not of the number of ratings.

    >>> names_rating("star-rating"), names_rating("ratingCount")
    (True, False)
    """
    return not _NAMES.isdisjoint(words(name)) and _COUNTS.isdisjoint(words(name))


def is_rating(text: str, name: str = "") -> bool:
    """Whether a text says that it is a rating, or is a score under a name that says so.

    >>> is_rating("★★★☆☆"), is_rating("4.5", "product-rating"), is_rating("5 star hotel"), is_rating("4.5")
    (True, True, False, False)
    """
    if len(text) > _LONGEST:
        return False
    if _GLYPHS.fullmatch(text):
        return True
    if not _DIGIT.search(text):
        return False
    found = _RATING.match(text)
    if found and _says_so(found) and found["lead"].count(" ") < 2:
        is_plain = found["best"] or _IS_RATED.search(found["lead"])
        if found.end() == len(text) or (is_plain and _opens_with_rating(text)):
            return True
    return "rating" in words(name) and names_rating(name) and _is_score(text)


def drawn_rating(attributes: Mapping[str, str], outer_class: str = "") -> str | None:
    """The rating that an element draws. A width counts only within an element that is named for stars.

    >>> [drawn_rating({"class": name}) for name in ("stars-45", "star-rating Three", "star-1-0", "star-10")]
    ['4.5', '3', '1', None]
    >>> drawn_rating({"style": "width: 90%"}, "star-rating")
    '4.5'
    """
    classes = attributes.get("class", "")
    is_named = names_rating(classes)
    for key in ("aria-label", "title", "alt"):
        label = collapse(attributes[key]) if key in attributes and _DIGIT.search(attributes[key]) else ""
        if 0 < len(label) <= _LONGEST and (_opens_with_rating(label) or (is_named and _is_score(label))):
            return label
    if attributes.get("itemprop") == "ratingValue" and _is_score(attributes.get("content", "")):
        return attributes["content"]
    for key in ("data-rating", "data-score") if is_named else ("data-rating",):
        if key in attributes and re.fullmatch(r"\d\d?(?:[.,]\d\d?)?", attributes[key]):
            return attributes[key]
    if is_named:
        if found := _IN_CLASS.search(classes):
            is_ten = found.groups() == (
                "1",
                "",
                "0",
            )  # It is 1.0 of five on one site, and 10 of ten on another.
            return None if is_ten else found[1] + (".5" if found[3] == "5" else "")
        if number := next((_NUMBERS[word] for word in words(classes) if word in _NUMBERS), None):
            return number
    width = _WIDTH.search(attributes.get("style", ""))
    is_bar = "star" in (classes + outer_class).lower() and names_rating(f"{classes} {outer_class}")
    return f"{float(width[1]) / 20:.3g}" if width and is_bar and float(width[1]) <= 100 else None
