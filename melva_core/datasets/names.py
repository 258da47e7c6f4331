"""Makes SQL names from a page's text in any script, and quotes names."""

import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from functools import cache
from itertools import chain, count

import duckdb

from melva_core import limits

_SEPARATOR = " / "  # Between the levels of a label.
_SHORT_LABEL = 24
_GROUP_WORDS = 3
_SIGNS = {"%": "pct", "#": "number", "&": "and", "+": "plus", "€": "eur", "£": "gbp", "'": "", "’": ""}


def identifier(text: str, fallback: str) -> str:
    """Returns a name that needs no quotes: `FG%` gives `fg_pct`, `2019` `_2019`, and `Order` `order_`."""
    plain = unicodedata.normalize("NFKC", text).lower()
    name = "_".join("".join(map(_spelt, plain)).split())[: limits.MAX_NAME_CHARS].rstrip("_") or fallback
    if name[0].isdigit():
        return f"_{name}"
    return f"{name}_" if name in _keywords() else name


def shortened(labels: Sequence[str]) -> list[str]:
    """Drops the shared heading from each long label that is still unique without it."""
    parts = [label.rpartition(_SEPARATOR) for label in labels]
    groups = Counter(group for group, _, _ in parts)
    leaves = Counter(identifier(leaf, "_") for _, _, leaf in parts)
    short = []
    for label, (group, _, leaf) in zip(labels, parts, strict=True):
        is_clear = groups[group] >= 3 and leaves[identifier(leaf, "_")] == 1 and any(map(str.isalpha, leaf))
        if is_clear and len(label) > _SHORT_LABEL:
            short.append(leaf)
        elif len(label) > limits.MAX_NAME_CHARS:  # Its end is what tells it from its neighbours.
            short.append(" ".join([*group.split()[:_GROUP_WORDS], leaf]))
        else:
            short.append(label)
    return short


def joined(*parts: str) -> str:
    return "_".join(part.strip("_") if n else part.rstrip("_") for n, part in enumerate(parts))


def free_name(choices: Iterable[str], taken: Container[str]) -> str:
    """Returns the first choice that is free, or else the last one with a number."""
    names = list(choices)
    numbered = (joined(names[-1], str(number)) for number in count(2))
    return next(name for name in chain(names, numbered) if name not in taken)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _spelt(character: str) -> str:
    if character in _SIGNS:
        return _SIGNS[character] and f" {_SIGNS[character]} "
    return character if unicodedata.category(character)[0] in "LMN" else " "


@cache
def _keywords() -> frozenset[str]:
    """Returns the words that DuckDB refuses as a column's name, always or in some places."""
    with duckdb.connect() as connection:
        words = connection.execute(
            """SELECT keyword_name FROM duckdb_keywords()
               WHERE keyword_category IN ('reserved', 'type_function')"""
        ).fetchall()
    return frozenset(word for (word,) in words)
