"""Tells the class names that say what a field is from those that only set a style."""

from functools import lru_cache

from melva_core.values.words import words


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A class that starts with one of these sets a style.
_UTILITIES = word_set("""
    text font bg border rounded shadow flex grid col row gap space items justify align self order float pull
    clearfix clear d m p w h mt mb ml mr mx my ms me pt pb pl pr px py ps pe min max inline block hidden
    visible relative absolute fixed sticky static overflow truncate line leading tracking whitespace break
    uppercase lowercase capitalize italic underline no not is has u fw fs lh opacity z top bottom left right
    center cursor transition object aspect shrink grow sr visually fa fas far bi glyphicon material mui v tw
    hide show small large bold muted light dark nowrap ellipsis group antialiased position display padding
    margin outline ring divide fill stroke decoration ease place basis typo
""")
_MEASURES = word_set("color size spacing link width height")
_SCALES = word_set("fg bg border text primary secondary muted base small medium large full normal")
# These words say where an element stands or how it looks, but not what it holds.
_VAGUE = word_set("""
    card tile item items product products entry post article listing list result results search teaser job
    wrapper wrap container inner outer box block section row col column cell grid main primary secondary
    info details detail meta data value field fields views content txt text label link js c o a s b el elem
    element component module styles style root header footer head top bottom left right sm md lg xl xs small
    large medium bold light dark default base typography inline icon span div wp woocommerce loop node ui
    holder area btn button muted desktop mobile only the and of with no is has line plain flex body h p url
    href img lazy lazyload loader hidden ico bem red green blue gray grey white black teal
    vcard fn fluid ghost panel responsive hide aligncenter alignleft alignright
""")


@lru_cache(maxsize=2**12)
def is_utility(name: str) -> bool:
    first, *rest = name.lower().split("-")
    # As `ui-color-grey`.
    is_prefixed = len(first) <= 2 and len(rest) > 1 and (rest[0] in _UTILITIES or rest[0] in _MEASURES)
    return first in _UTILITIES or is_prefixed or (first in _MEASURES and bool(rest) and rest[0] in _SCALES)


@lru_cache(maxsize=2**12)
def field_name(name: str) -> str:
    """What a class or a property calls its field: `job-card__company-name` gives `company_name`."""
    if is_utility(name):
        return ""
    own = words(name.partition("--")[0].rpartition("__")[2])
    if telling := [word for word in own if word not in _VAGUE and len(word) > 1]:
        return "_".join(telling[-3:]) if sum(map(len, telling)) > 2 else ""
    return ""
