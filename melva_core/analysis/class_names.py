"""Tells the class names that an author chose from generated ones, and from those of a passing state."""

import re
from functools import lru_cache

from melva_core.document.text_index import Node
from melva_core.values.words import words

# CSS modules add a hash to the author's name: `_title_1x2y3_12`, `Card_title__xyzab`, `card__3xYz`.
_WITH_HASH = re.compile(
    r"_([A-Za-z][A-Za-z-]+)_[a-z\d]{5}_\d+|([A-Z][A-Za-z]*_[A-Za-z]+)__[\w-]{5}"
    r"|(.{3,}?)(?:__|--|_)(?=[\w-]*(?:\d|[A-Z].?[A-Z]|[A-Z]$))[\w-]{4,8}(?:_\d+)?"
)
_GENERATED = re.compile(  # From the start of a name.
    r"(?:css|sc|jsx|jss|emotion|svelte|astro|ng|makeStyles)-"  # A library's prefix.
    r"|[_-]|[a-zA-Z_-]*+.*?(?:\d|[^\w-])"
    r"|[^A-Z]*+.*?[A-Z].?[A-Z]|[a-zA-Z]{4,7}[A-Z]$"  # Capitals where words do not put them.
    r"|(?!is|by|no|my|on|js)[a-z]{1,2}[A-Z][A-Za-z]{2,4}$"
    r"|[b-df-hj-np-tv-xz]{5,}$|(?=.{6,8}$).*[b-df-hj-np-tv-xz]{6}"  # Nobody could say it.
)
# With another word, `first` and `current` may well name a field: `name-first`, `price-current`.
_STATES = re.compile(
    r"first|last|current|alt|hover|focus|(?:lazy)?load(?:ed|ing)"
    r"|(?:.*[-_])?(?:odd|even|active|selected|clearfix)|(?:is|has|no)[-_].*",
    re.I,
)
_STATE = re.compile(r"(?:(?<!\S)|--)(?:with|has|no)[-_](?!tax|vat)\S*")  # A `has-old-price` is no old price.


def names_of(node: Node) -> tuple[str, ...]:
    """The words by which the markup names an element."""
    get = node.attributes.get
    names = f"{get('class', '')} {get('id', '')} {get('itemprop', '')} {get('data-testid', '')}"
    return _words_of(f"{names} {get('data-price-type', '')}")


@lru_cache(maxsize=2**15)
def _words_of(names: str) -> tuple[str, ...]:
    return words(_STATE.sub("", names).replace("price", " price "))  # As in "productprice" and "priceold".


@lru_cache(maxsize=2**15)
def stable_classes(attribute: str) -> tuple[str, ...]:
    """The classes that like elements share, even after a rebuild. `Card_title__x8Kp2` gives `Card_title`.

    They are in the order of the attribute, and each is a substring of it.
    """
    return tuple(dict.fromkeys(filter(None, map(_stable, attribute.split()))))


@lru_cache(maxsize=2**15)
def _stable(name: str) -> str:
    if ("_" in name or "--" in name) and (hashed := _WITH_HASH.fullmatch(name)):
        name = "".join(hashed.groups(""))
    return "" if _GENERATED.match(name) or _STATES.fullmatch(name) else name
