"""Which of the usual fields a label or a class name speaks of."""

from functools import cache, lru_cache
from itertools import pairwise

from melva_core.values.lexicon import listed
from melva_core.values.words import words

USUAL_FIELDS = (
    *("title", "text", "category", "brand", "availability", "review_count", "author", "publisher", "isbn"),
    *("director", "genre", "company", "location", "address", "telephone", "department"),
)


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
