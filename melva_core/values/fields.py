"""Which of the usual fields a label or a class name speaks of, or a value plainly is."""

import re
from functools import cache, lru_cache
from itertools import pairwise

from melva_core.values.lexicon import listed
from melva_core.values.words import words

USUAL_FIELDS = (
    *("title", "text", "category", "brand", "availability", "review_count", "author", "publisher", "isbn"),
    *("director", "genre", "company", "location", "address", "telephone", "department"),
)
_TOWN = re.compile(r"\d{5} [A-ZÀ-Þ]\D{2,40}|[A-Z][a-z]\D{1,30}, [A-Z]{2}(?: \d{5})?")


@cache
def _field_of_phrase() -> dict[tuple[str, ...], str]:
    return {words(phrase): field for field in USUAL_FIELDS for phrase in listed(f"field.{field}")}


def field_called(label: str) -> str | None:
    """The field that a whole label names.

    >>> field_called("Verlag:"), field_called("Company size")
    ('publisher', None)
    """
    return _field_of_phrase().get(words(label))


@lru_cache(maxsize=2**13)
def fields_named(text: str) -> frozenset[str]:
    """The fields that any word of a text names, or any two words in a row.

    >>> sorted(fields_named("card__reviewCount vendor"))
    ['brand', 'review_count']
    """
    known, held = _field_of_phrase(), words(text)
    return frozenset(known[each] for each in (*zip(held), *pairwise(held)) if each in known)


def is_town(text: str) -> bool:
    """Whether a text is a town after its postcode, or before the code of its state.

    >>> is_town("40599 Düsseldorf"), is_town("Huntsville, AL"), is_town("2026 Edition")
    (True, True, False)
    """
    return _TOWN.fullmatch(text) is not None
