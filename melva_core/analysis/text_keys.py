"""Compares texts as values and as labels, and tells which could be labels."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from melva_core.document.tree import Element
from melva_core.values.currencies import SYMBOLS
from melva_core.values.words import words

LONGEST_LABEL = 60

_LOOKALIKES = str.maketrans("‘’‚´`“”„‐‑‒–—−⁄", "'''''\"\"\"------/")
_SEPARATORS = frozenset(" :：|,，、;/·•-–—>»›()[].*&")
_EDGES = re.compile(r"^(?:[:：|,;·•]|[-–—] )\s*|\s*[|,;·•]$")
_EDGE_MARKS = ":：|,;·•-–—\n"
_ORNAMENT = re.compile(rf"^[^\w{SYMBOLS}%#(]+(?=[^\W\d])")
_PUNCTUATION = re.compile(r"[^\w.,]|(?<!\d)[.,]|[.,](?!\d)")
_ONE_NUMBER = re.compile(
    r"(\D{0,12})([1-9]\d{0,2}(?:(?:[ ,.'’]\d{2,3})*[ ,.'’]\d{3})|\d+)(?:[.,](\d\d?))?(\D{0,24})"
)
_NUMBER_MARKS = (("", "."), (",", "."), ("'", "."), ("", ","), (".", ","))  # Spaces never count.
_NUMBER_ENDINGS = (
    *(("", plural) for plural in ("s", "es", "(s)", "en", "n", "e", "ы")),
    ("y", "ies"),
    ("e", "i"),
    ("o", "i"),
)
_INLINE_LABEL = re.compile(r"([^:：]+)(?!(?<=\d):\d\d)[:：](?!//)\s*")  # Not that of a time or a URL.


@lru_cache(maxsize=2**16)
def value_key(text: str) -> str:
    """A key that is equal despite case, spacing, typographic quotes and outer punctuation."""
    plain = (
        text.replace("`", "'")
        if text.isascii()
        else unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    )
    return "".join(plain.split()).casefold().strip(":|,;.")


def bare_key(text: str) -> str:
    """A key that is equal despite any punctuation, but for a decimal mark: 1.5 is not 15."""
    return _PUNCTUATION.sub("", value_key(text))


def number_forms(text: str) -> list[str]:
    """Other ways to write a text that has one number: `1020.5` as `1,020.5` or `1.020,5`, and the reverse."""
    if not (match := _ONE_NUMBER.fullmatch(text)):
        return []
    before, whole, decimals, after = match.groups("")
    digits = re.sub(r"\D", "", whole)
    groupings = (re.sub(places, ",", digits) for places in (r"\B(?=(\d{3})+$)", r"\B(?=(\d\d)*\d{3}$)"))
    forms = (
        before + grouped.replace(",", separator) + (decimals and point + decimals) + after
        for grouped in groupings
        for separator, point in _NUMBER_MARKS
    )
    return [form for form in dict.fromkeys(forms) if value_key(form) != value_key(text)]


def label_key(text: str) -> str:
    """A label in lower case, without its colon or an icon or bullet before it."""
    key = text.rstrip(" :：").casefold()
    return key if key[:1].isalnum() else _ORNAMENT.sub("", key)


def other_numbers(label: str) -> list[str]:
    """What a label may be in the plural or the singular, by the usual endings of European languages."""
    return [
        label.removesuffix(old) + new
        for endings in _NUMBER_ENDINGS
        for old, new in (endings, endings[::-1])
        if label.endswith(old) and len(label) - len(old) >= 3
    ]


@lru_cache(maxsize=2**12)
def could_be_label(text: str) -> bool:
    """Whether a text is a few words, rather than a figure or a paragraph."""
    letters = sum(map(str.isalpha, text)) if len(text) <= LONGEST_LABEL else 0
    return letters > 0 and text.count(" ") < 7 and 2 * sum(map(str.isdigit, text)) <= letters + 1


def inline_label(text: str) -> str:
    """The label that opens a text such as `Height: 41 m`, with its colon and space; else empty."""
    match = (":" in text or "：" in text) and _INLINE_LABEL.match(text)
    return match[0] if match and could_be_label(match[1]) else ""


def is_separator(text: str) -> bool:
    return _SEPARATORS.issuperset(text)


def trimmed(text: str) -> str:
    """A value without the punctuation that only parts it from its label or the next value."""
    # The search tries every place in the text, and most texts have nothing to trim.
    return _EDGES.sub("", text) if text[:1] in _EDGE_MARKS or text[-1] in _EDGE_MARKS else text


@lru_cache(maxsize=2**16)
def word_similarity(first: str, second: str) -> float:
    """How alike two words are, from 0 to 1. Inflections and compounds count: `directed`, `director`."""
    if first == second:
        return 1.0
    short, long = sorted((first, second), key=len)
    if len(short) < 3 or short.isdigit():
        return 0.0
    shared = next((i for i, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), len(short))
    if shared >= 4 and shared >= 0.6 * len(short):
        return 0.9 if shared >= 0.65 * len(long) else 0.7
    if len(short) >= 4 and short in long:
        return 0.7
    return 0.5 if shared == len(short) else 0.0


@lru_cache(maxsize=2**12)
def name_similarity(relation: str, name: str) -> float:
    """How far a label, or a name in the markup such as `[itemprop=author]`, means the relation."""
    return phrase_similarity(words(relation), words(name.partition("=")[2] or name))


def phrase_similarity(first: tuple[str, ...], second: tuple[str, ...]) -> float:
    """How far each phrase's words are found in the other. Long words weigh more."""
    if not first or not second:
        return 0.0

    def found(these: tuple[str, ...], those: tuple[str, ...]) -> float:
        weights = [min(len(word), 5) if word.isascii() else 5 for word in these]
        best = [max(word_similarity(word, other) for other in those) for word in these]
        return sum(w * b for w, b in zip(weights, best, strict=True)) / sum(weights)

    one, other = found(first, second), found(second, first)
    return 0.4 * max(one, other) + 0.6 * min(one, other)


def label_attribute(cell: Element | Mapping[str, str]) -> str:
    """The label that a cell, given as itself or as its attributes, carries for narrow screens."""
    return " ".join((cell.get("data-label") or cell.get("data-th") or "").split())
